//! Renders an explanation as text. Routes are drawn in ASCII, so that the columns are aligned in
//! every terminal.
//!
//! ```text
//!   1 2 3 4 5
//! 1 # # v # #      an arrow is the direction in which the route leaves a cell,
//! 2 S > 2 > E      and a digit is the visit count of a revisited cell
//! 3 # # # # #
//! ```

use crate::maze::{Batch, Cell, Format, MazeView, OPEN, START};
use crate::problem::{Explanation, Route};
use std::hint::select_unpredictable;
use std::io::Write;

/// The maximum side of a maze that is drawn, in cells. A larger maze would wrap or scroll.
pub const MAX_TEXT_SIDE: usize = 50;
/// The assumed size of the terminal, in characters.
const SCREEN_WIDTH: usize = 80;
const SCREEN_HEIGHT: usize = 24;
/// The number of columns between two adjacent panels.
const PANEL_GAP: usize = 4;

const EXCLUDED_GLYPH: u8 = b'-';
const DARK_GLYPH: u8 = b'o';

/// The optional parts of an explanation's text.
#[derive(Clone, Copy)]
pub struct Style {
    pub has_colour: bool,
    /// If true, the number of squares follows the moves of each route.
    pub has_square_counts: bool,
}

/// Appends a heading with the location of case `index`, and then its explanation.
pub fn write_case(
    format: &Format,
    batch: &Batch,
    index: usize,
    explanation: &Explanation,
    use_colour: bool,
    text: &mut Vec<u8>,
) {
    let case = batch.get_case(index);
    let answer = &explanation.answer;
    let _ = match format.target_moves_bounds {
        Some(_) => {
            writeln!(text, "{}, T = {}: {answer}", batch.get_location(index), case.target_moves)
        }
        None => writeln!(text, "{}: {answer}", batch.get_location(index)),
    };
    let style = Style { has_colour: use_colour, has_square_counts: false };
    if !write_explanation(format, case.maze, explanation, style, text) {
        let _ = writeln!(text, "answer: {answer}");
        if case.maze.size.longest_side() <= super::MAX_SVG_SIDE {
            let _ = writeln!(
                text,
                "(`explain --case {} --svg FILE` draws it as one picture)",
                batch.get_case_number(index)
            );
        }
    }
}

/// Appends the panels, the routes and the notes to `text`. Returns true if the panels were drawn
/// and take at most [`SCREEN_HEIGHT`] lines.
pub fn write_explanation(
    format: &Format,
    maze: MazeView,
    explanation: &Explanation,
    style: Style,
    text: &mut Vec<u8>,
) -> bool {
    let fits_screen = if maze.size.longest_side() > MAX_TEXT_SIDE {
        let _ = writeln!(text, "(not drawn: a side is over {MAX_TEXT_SIDE})");
        false
    } else {
        draw_panels(format, maze, explanation, style.has_colour, text) <= SCREEN_HEIGHT
    };
    for route in &explanation.routes {
        text.extend(route.name.as_bytes());
        text.extend(b": ");
        text.extend(route.moves.iter().map(|&direction| b"URDL"[direction as usize]));
        if style.has_square_counts {
            let _ = write!(text, " ({} squares, including S and E)", route.moves.len() + 1);
        }
        text.push(b'\n');
    }
    for note in &explanation.notes {
        text.extend(note.as_bytes());
        text.push(b'\n');
    }
    fits_screen
}

/// Appends a panel for each route, or one panel of the maze if there is no route. Returns the
/// number of lines that the panels take.
fn draw_panels(
    format: &Format,
    maze: MazeView,
    explanation: &Explanation,
    use_colour: bool,
    text: &mut Vec<u8>,
) -> usize {
    let size = maze.size;
    let base_glyphs = make_base_glyphs(format, maze, explanation);
    let mut panels: Vec<_> = explanation
        .routes
        .iter()
        .map(|route| make_route_panel(&base_glyphs, maze, route))
        .collect();
    let has_dark_cells = explanation.uses_colours && base_glyphs.contains(&DARK_GLYPH);
    let has_revisits = panels.iter().any(|panel| panel.has_revisits);
    if panels.is_empty() {
        panels.push(Panel { name: "", glyphs: base_glyphs, has_revisits });
    }
    let panel_width = 2 * size.width - 1;
    let has_titles = panels.len() > 1;
    // Row numbers are omitted if the lines fit in `SCREEN_WIDTH` only without them.
    let gutter_width = Some(size.height.ilog10() as usize + 2).filter(|gutter_width| {
        panel_width > SCREEN_WIDTH || gutter_width + panel_width <= SCREEN_WIDTH
    });
    let indent = gutter_width.unwrap_or(0);
    let panel_stride =
        panels.iter().map(|panel| panel.name.len()).fold(panel_width, usize::max) + PANEL_GAP;
    let panels_per_row = if indent + panel_stride * panels.len() - PANEL_GAP <= SCREEN_WIDTH {
        panels.len()
    } else {
        1
    };
    let column_headers = [get_tens_digit, get_units_digit]
        .map(|get_digit| (1..=size.width).map(get_digit).collect::<Vec<_>>());
    let column_headers = &column_headers[usize::from(size.width < 10)..];

    let blank_gutter = &b"   "[..indent];
    for panel_row in panels.chunks(panels_per_row) {
        text.push(b'\n');
        if has_titles {
            write_panel_line(blank_gutter, panel_row, panel_stride, text, |panel, text| {
                text.extend(panel.name.as_bytes());
                panel.name.len()
            });
        }
        for column_header in column_headers {
            write_panel_line(blank_gutter, panel_row, panel_stride, text, |_, text| {
                write_glyphs(column_header, false, text)
            });
        }
        for row in 0..size.height {
            let row_label =
                &[get_tens_digit(row + 1), get_units_digit(row + 1), b' '][3 - indent..];
            write_panel_line(row_label, panel_row, panel_stride, text, |panel, text| {
                write_glyphs(
                    &panel.glyphs[row * (size.width + 1)..][..size.width],
                    use_colour,
                    text,
                )
            });
        }
    }
    for (is_shown, legend) in [
        (has_revisits, "(a digit counts the visits to a cell)\n"),
        (has_dark_cells, "(o is a dark cell, like S, and . is a light one)\n"),
        (
            !explanation.excluded_cells.is_empty(),
            "(- is ruled out: no walk from S to D can use it)\n",
        ),
    ] {
        text.extend(if is_shown { legend.as_bytes() } else { &[] });
    }
    text.push(b'\n');
    panels.len() / panels_per_row
        * (1 + usize::from(has_titles) + column_headers.len() + size.height)
}

fn get_units_digit(number: usize) -> u8 {
    b"0123456789"[number % 10]
}

fn get_tens_digit(number: usize) -> u8 {
    if number < 10 { b' ' } else { get_units_digit(number / 10) }
}

/// One drawing of the maze. `glyphs` has a byte for each cell, and a newline after each row.
struct Panel {
    name: &'static str,
    glyphs: Vec<u8>,
    has_revisits: bool,
}

fn get_glyph_index(maze: MazeView, cell: Cell) -> usize {
    cell.row * (maze.size.width + 1) + cell.column
}

fn make_base_glyphs(format: &Format, maze: MazeView, explanation: &Explanation) -> Vec<u8> {
    let mut glyphs = Vec::new();
    format.write_rows(maze, &mut glyphs);
    explanation
        .excluded_cells
        .iter()
        .for_each(|&cell| glyphs[get_glyph_index(maze, cell)] = EXCLUDED_GLYPH);
    if explanation.uses_colours {
        for cell in maze.size.cells().filter(|&cell| cell.has_same_colour(maze.start)) {
            let glyph = &mut glyphs[get_glyph_index(maze, cell)];
            *glyph = if *glyph == OPEN { DARK_GLYPH } else { *glyph };
        }
    }
    glyphs
}

fn make_route_panel(base_glyphs: &[u8], maze: MazeView, route: &Route) -> Panel {
    let start_index = get_glyph_index(maze, maze.start);
    let mut glyphs = base_glyphs.to_vec();
    let mut index = start_index;
    let mut has_revisits = false;
    for &direction in &route.moves {
        // A cell is visited at most four times, so one digit is enough. The selects avoid
        // mispredicted branches.
        let old_glyph = glyphs[index];
        let arrow = b"^>v<"[direction as usize];
        let visit_count_glyph =
            select_unpredictable(old_glyph.is_ascii_digit(), old_glyph + 1, b'2');
        glyphs[index] = select_unpredictable(old_glyph == OPEN, arrow, visit_count_glyph);
        has_revisits |= old_glyph != OPEN && index != start_index;
        index = index.wrapping_add(direction.to_index_delta(maze.size.width + 1));
    }
    glyphs[start_index] = START;
    Panel { name: route.name, glyphs, has_revisits }
}

/// Writes `gutter`, and then one line of each of `panels`, `panel_stride` columns apart.
/// `write_panel` returns the number of columns that it wrote.
fn write_panel_line(
    gutter: &[u8],
    panels: &[Panel],
    panel_stride: usize,
    text: &mut Vec<u8>,
    write_panel: impl Fn(&Panel, &mut Vec<u8>) -> usize,
) {
    text.extend(gutter);
    let mut padding = 0;
    for panel in panels {
        text.resize(text.len() + padding, b' ');
        padding = panel_stride - write_panel(panel, text);
    }
    text.push(b'\n');
}

/// Writes `glyphs` separated by spaces, and returns the number of columns written.
fn write_glyphs(glyphs: &[u8], use_colour: bool, text: &mut Vec<u8>) -> usize {
    if use_colour {
        for run in glyphs.chunk_by(|&left, &right| get_ansi_style(left) == get_ansi_style(right)) {
            let _ = write!(text, "\x1B[{}m", get_ansi_style(run[0]));
            write_glyphs(run, false, text);
            text.extend(b"\x1B[0m ");
        }
    } else {
        let start = text.len();
        text.resize(start + 2 * glyphs.len(), b' ');
        text[start..]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(glyphs)
            .for_each(|(pair, &glyph)| *pair = [glyph, b' ']);
    }
    text.pop();
    2 * glyphs.len() - 1
}

/// Returns the parameters of the ANSI escape sequence that styles `glyph`.
fn get_ansi_style(glyph: u8) -> &'static str {
    match glyph {
        b'^' | b'>' | b'v' | b'<' => "1;32",
        b'2'..=b'9' | EXCLUDED_GLYPH => "1;35",
        b'S' | b'E' | b'D' => "1;7",
        DARK_GLYPH => "1",
        OPEN => "2",
        _ => "34",
    }
}

#[cfg(test)]
mod tests {
    use crate::problem_list::{find_problem, list_formats};
    use crate::util::SearchTimer;

    #[test]
    fn colour_adds_only_ansi_escape_sequences() {
        let samples = [include_str!("../../../samples/poj3083.in"), "3 4 9\nS..X\n....\nX..D\n"];
        for (format, sample) in list_formats().into_iter().zip(samples) {
            let case = &crate::parse_cases(format, sample)[0];
            let explanation =
                find_problem(format).explain_case(case.as_view(), &SearchTimer::default()).unwrap();
            let [plain_text, coloured_text] = [false, true].map(|has_colour| {
                let mut text = Vec::new();
                super::write_explanation(
                    format,
                    case.maze.as_view(),
                    &explanation,
                    super::Style { has_colour, has_square_counts: false },
                    &mut text,
                );
                String::from_utf8(text).unwrap()
            });
            let mut segments = coloured_text.split('\x1B');
            let prefix = segments.next().unwrap().to_owned();
            let stripped_text =
                segments.fold(prefix, |text, segment| text + segment.split_once('m').unwrap().1);
            assert!(coloured_text.contains("\x1B[1;7mS\x1B[0m") && stripped_text == plain_text);
        }
    }
}
