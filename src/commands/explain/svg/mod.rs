//! Renders one case as a self-contained SVG image: a legend, the numbered grid and the [`route`]s.

#![expect(clippy::cast_precision_loss, reason = "coordinates are small")]

/// Appends a formatted line to the string `$svg`.
macro_rules! append_line {
    ($svg:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $svg, format_args!($($format)*));
        $svg.push('\n');
    }};
}

mod route;

use crate::maze::{CaseView, Cell, Format, MazeView, START};
use crate::problem::Explanation;
use crate::util::format_count;
use route::RouteStyle;

/// The maximum side of a maze, in cells. In a larger maze the labels would be unreadable.
pub const MAX_SVG_SIDE: usize = 200;

const MARGIN: f64 = 44.0;
/// The height of a legend line, in pixels.
const LINE_HEIGHT: f64 = 22.0;
const FOREGROUND_COLOUR: &str = "#1a1a1a";
const DARK_CELL_COLOUR: &str = "#ead9b0";
const EXCLUDED_COLOUR: &str = "#d55e00";

/// The SVG elements written so far, and the geometry of the grid.
struct Canvas<'a> {
    svg: String,
    maze: MazeView<'a>,
    /// The side of a cell, in pixels.
    cell_size: f64,
    /// The y coordinate of the grid's top edge. It increases while the legend is drawn.
    grid_top: f64,
    /// The labels drawn so far, which a new label must not overlap.
    labels: Vec<Label>,
}

/// The position and width of a text label, in pixels.
struct Label {
    centre: [f64; 2],
    half_width: f64,
}

/// Returns the SVG document for the case with `case_number`.
pub fn render_case(
    format: &Format,
    case_number: u64,
    CaseView { maze, target_moves }: CaseView,
    explanation: &Explanation,
) -> String {
    // HDU 1010 counts moves, so its image needs chessboard colours and larger cells for labels.
    let has_target_moves = format.target_moves_bounds.is_some();
    let cell_size =
        (1000 / maze.size.longest_side()).clamp(if has_target_moves { 24 } else { 14 }, 64) as f64;
    let mut canvas =
        Canvas { svg: String::new(), maze, cell_size, grid_top: 14.0, labels: Vec::new() };
    let title_suffix =
        if has_target_moves { format!(", T = {target_moves}") } else { String::new() };
    let title =
        format!("{}, case {case_number}{title_suffix}: {}", format.name, explanation.answer);
    let legend_width = canvas.draw_legend(&title, explanation, has_target_moves);
    canvas.draw_grid(has_target_moves);
    canvas.draw_crosses(&explanation.excluded_cells);
    route::draw_routes(&mut canvas, &explanation.routes, has_target_moves);
    canvas.draw_endpoint(maze.start, START);
    canvas.draw_endpoint(maze.goal, format.goal);

    let width = (2.0 * MARGIN + cell_size * maze.size.width as f64).max(legend_width).ceil();
    let height = canvas.grid_top + cell_size * maze.size.height as f64 + MARGIN / 2.0;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" fill="{FOREGROUND_COLOUR}">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="white"/>
{}</svg>
"#,
        canvas.svg
    )
}

impl Canvas<'_> {
    /// Returns the pixel coordinates of the centre of a cell.
    fn get_centre(&self, Cell { row, column }: Cell) -> [f64; 2] {
        [
            MARGIN + (column as f64 + 0.5) * self.cell_size,
            self.grid_top + (row as f64 + 0.5) * self.cell_size,
        ]
    }

    /// Draws `text` centred on the point `[x, y]`.
    fn draw_centred_text(
        &mut self,
        [x, y]: [f64; 2],
        font_size: f64,
        text: impl std::fmt::Display,
    ) {
        append_line!(self.svg, r#"<text x="{x:.1}" y="{:.1}">{text}</text>"#, y + 0.36 * font_size);
    }

    /// Draws `title` and the legend above the grid, and returns their width in pixels.
    fn draw_legend(
        &mut self,
        title: &str,
        explanation: &Explanation,
        has_target_moves: bool,
    ) -> f64 {
        self.grid_top += LINE_HEIGHT;
        append_line!(
            self.svg,
            r#"<text x="{MARGIN}" y="{}" font-size="18" font-weight="bold">{title}</text>"#,
            self.grid_top
        );
        let mut entries: Vec<(String, String)> = Vec::new();
        for route in &explanation.routes {
            let move_count = route.moves.len();
            let attributes = RouteStyle::from_route(route, has_target_moves).format_attributes(2.5);
            let length_text = if has_target_moves {
                format_count(move_count, "move")
            } else {
                format_count(move_count + 1, "square")
            };
            entries.push((
                format!(r#"<path d="M0-5h28" {attributes}/>"#),
                format!("{}: {length_text}", route.name),
            ));
        }
        if has_target_moves {
            let swatch =
                format!(r#"<path d="M6-13h16v16h-16z" fill="{DARK_CELL_COLOUR}" stroke="gray"/>"#);
            entries.push((swatch, "dark, the chessboard colour of S".into()));
        }
        if !explanation.excluded_cells.is_empty() {
            let cross = format!(
                r#"<path d="M8-11l12 12m0-12l-12 12" stroke="{EXCLUDED_COLOUR}" stroke-width="2"/>"#
            );
            entries.push((cross, "ruled out: no walk from S to D can use it".into()));
        }
        entries.extend(explanation.notes.iter().map(|note| (String::new(), note.clone())));
        let mut width = 12.5 * title.len() as f64;
        for (symbol, text) in entries {
            self.grid_top += LINE_HEIGHT;
            let indent =
                if symbol.is_empty() { 10 * (text.len() - text.trim_start().len()) } else { 38 };
            let y = self.grid_top;
            append_line!(
                self.svg,
                r#"<g transform="translate({MARGIN} {y})">{symbol}<text x="{indent}" font-size="14">{}</text></g>"#,
                text.trim_start()
            );
            width = width.max(indent as f64 + 7.8 * text.len() as f64);
        }
        self.grid_top += 40.0;
        width + 1.5 * MARGIN
    }

    /// Draws the cells and the walls, and numbers the rows and the columns.
    fn draw_grid(&mut self, is_chessboard: bool) {
        let maze = self.maze;
        let size = self.maze.size;
        append_line!(
            self.svg,
            r#"<g transform="translate({MARGIN} {}) scale({})">"#,
            self.grid_top,
            self.cell_size
        );
        if is_chessboard {
            self.fill_cells(DARK_CELL_COLOUR, |cell| cell.has_same_colour(maze.start));
        }
        let horizontal_lines = (0..=size.height).map(|row| format!("M0 {row}h{}", size.width));
        let grid_lines: String = horizontal_lines
            .chain((0..=size.width).map(|column| format!("M{column} 0v{}", size.height)))
            .collect();
        self.fill_cells(if is_chessboard { "#454c59" } else { "#cdd3dc" }, |cell| {
            !maze.is_open(cell)
        });
        append_line!(
            self.svg,
            r#"<path d="{grid_lines}" stroke="gray" stroke-opacity=".25" stroke-width="{:.3}"/></g>"#,
            1.0 / self.cell_size
        );

        let label_interval = if self.cell_size < 20.0 { 5 } else { 1 };
        let labelled_indices =
            |side| (0..side).filter(move |index| *index == 0 || (index + 1) % label_interval == 0);
        append_line!(self.svg, r##"<g font-size="11" text-anchor="middle" fill="#555">"##);
        for row in labelled_indices(size.height) {
            self.draw_centred_text(
                [MARGIN - 16.0, self.get_centre(Cell { row, column: 0 })[1]],
                11.0,
                row + 1,
            );
        }
        for column in labelled_indices(size.width) {
            self.draw_centred_text(
                [self.get_centre(Cell { row: 0, column })[0], self.grid_top - 13.0],
                11.0,
                column + 1,
            );
        }
        append_line!(self.svg, "</g>");
    }

    /// Fills the cells for which `predicate` is true. Adjacent cells in a row share one rectangle.
    fn fill_cells(&mut self, colour: &str, predicate: impl Fn(Cell) -> bool) {
        let cells: Vec<_> = self.maze.size.cells().filter(|&cell| predicate(cell)).collect();
        let runs =
            cells.chunk_by(|left, right| left.row == right.row && left.column + 1 == right.column);
        let rectangles = runs.map(|run| {
            let length = run.len();
            format!("M{} {}h{length}v1h-{length}z", run[0].column, run[0].row)
        });
        append_line!(
            self.svg,
            r#"<path d="{}" fill="{colour}" shape-rendering="crispEdges"/>"#,
            rectangles.collect::<Vec<_>>().concat()
        );
    }

    fn draw_crosses(&mut self, cells: &[Cell]) {
        let side = self.cell_size / 2.0;
        let format_cross = |&cell: &Cell| {
            let [x, y] = self.get_centre(cell).map(|coordinate| coordinate - side / 2.0);
            format!("M{x} {y}l{side} {side}m0-{side}l-{side} {side}")
        };
        if !cells.is_empty() {
            let crosses = cells.iter().map(format_cross).collect::<Vec<_>>().concat();
            append_line!(
                self.svg,
                r#"<path d="{crosses}" stroke="{EXCLUDED_COLOUR}" stroke-width="2"/>"#
            );
        }
    }

    /// Draws the start or the goal.
    fn draw_endpoint(&mut self, cell: Cell, letter: u8) {
        let [x, y] = self.get_centre(cell);
        let radius = (0.3 * self.cell_size).max(11.0);
        append_line!(self.svg, r#"<circle cx="{x}" cy="{y}" r="{radius:.1}" stroke="white"/>"#);
        append_line!(
            self.svg,
            r#"<g font-size="{:.1}" font-weight="bold" text-anchor="middle" fill="white">"#,
            1.2 * radius
        );
        self.draw_centred_text([x, y], 1.2 * radius, char::from(letter));
        append_line!(self.svg, "</g>");
    }
}
