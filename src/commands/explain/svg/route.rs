//! Draws routes as SVG paths, with direction arrows and numbered labels.
//!
//! A wall-following walk is drawn offset towards the wall that it follows. It then never overlaps
//! itself or the walk of the other hand, and the centre of each corridor is free for the shortest
//! route.

use super::{Canvas, FOREGROUND_COLOUR, Label};
use crate::maze::{Cell, Direction, Turn};
use crate::problem::Route;

/// The distance of a wall-following walk from the cell centre, as a fraction of the cell size.
const WALL_OFFSET: f64 = 0.3;

/// The stroke style of a route. Colour-blind readers can distinguish the blue and the orange.
#[derive(Clone, Copy)]
pub struct RouteStyle {
    colour: &'static str,
    is_dashed: bool,
}

impl RouteStyle {
    pub fn from_route(route: &Route, has_target_moves: bool) -> Self {
        match route.wall_side {
            Some(Turn::Right) => Self { colour: "#d55e00", is_dashed: false },
            None if !has_target_moves => Self { colour: FOREGROUND_COLOUR, is_dashed: true },
            _ => Self { colour: "#0072b2", is_dashed: false },
        }
    }

    pub fn format_attributes(self, width: f64) -> String {
        let dash_attribute = if self.is_dashed { r#" stroke-dasharray="5 4""# } else { "" };
        format!(r#"fill="none" stroke="{}" stroke-width="{width:.1}"{dash_attribute}"#, self.colour)
    }
}

/// One square of a route.
struct Visit {
    cell: Cell,
    /// The vertices of the path in this cell, relative to the cell's centre, in units of
    /// [`WALL_OFFSET`]. The two vertices differ only for a U-turn.
    vertices: [[f64; 2]; 2],
    /// The direction of the next move, or `None` at the last square.
    exit_direction: Option<Direction>,
}

fn to_unit_vector(direction: Direction) -> [f64; 2] {
    let (row_offset, column_offset) = direction.offset();
    [column_offset as f64, row_offset as f64]
}

/// Returns `point + scale * vector`.
fn add_scaled(point: [f64; 2], vector: [f64; 2], scale: f64) -> [f64; 2] {
    [point[0] + scale * vector[0], point[1] + scale * vector[1]]
}

fn list_visits(route: &Route, start: Cell) -> Vec<Visit> {
    let make_visit = |(index, cell): (usize, Cell)| {
        let exit_direction = route.moves.get(index).copied();
        let incoming = route.moves[index.saturating_sub(1)];
        let vertices = route.wall_side.map_or([[0.0; 2]; 2], |wall_side| {
            let outgoing = exit_direction.unwrap_or(incoming);
            let [incoming_offset, outgoing_offset] =
                [incoming, outgoing].map(|direction| to_unit_vector(direction.rotate(wall_side)));
            if outgoing == incoming {
                [incoming_offset; 2]
            } else if outgoing == incoming.opposite() {
                [incoming_offset, outgoing_offset]
                    .map(|offset| add_scaled(offset, to_unit_vector(incoming), 1.0))
            } else {
                [add_scaled(incoming_offset, outgoing_offset, 1.0); 2]
            }
        });
        Visit { cell, vertices, exit_direction }
    };
    route.iter_squares(start).enumerate().map(make_visit).collect()
}

/// Draws the path of each route, and then the labels on top. Labels count moves from 0 if
/// `has_target_moves` is true, and otherwise squares from 1.
pub fn draw_routes(canvas: &mut Canvas, routes: &[Route], has_target_moves: bool) {
    let styled_routes: Vec<_> = routes
        .iter()
        .map(|route| {
            (RouteStyle::from_route(route, has_target_moves), list_visits(route, canvas.maze.start))
        })
        .collect();
    for (style, visits) in &styled_routes {
        canvas.draw_path(*style, visits);
    }
    canvas.labels = [canvas.maze.start, canvas.maze.goal]
        .map(|endpoint| Label { centre: canvas.get_centre(endpoint), half_width: 12.0 })
        .into();
    for ((style, visits), route) in styled_routes.iter().zip(routes) {
        let label_interval = match (has_target_moves, canvas.cell_size, visits.len()) {
            (true, 40.0.., _) | (false, 64.0.., ..=60) => 1,
            (false, 40.0.., _) => 5,
            // A route without a wall side has its labels on the path, where they hide the adjacent
            // cells, so its interval is larger.
            (_, 20.0.., ..=600) if route.wall_side.is_some() => 10,
            (_, 20.0.., _) => 20,
            _ => 100,
        };
        canvas.draw_labels(
            *style,
            visits,
            usize::from(!has_target_moves),
            label_interval,
            route.wall_side.is_some(),
        );
    }
}

impl Canvas<'_> {
    fn get_vertex(&self, visit: &Visit, vertex_index: usize) -> [f64; 2] {
        add_scaled(
            self.get_centre(visit.cell),
            visit.vertices[vertex_index],
            WALL_OFFSET * self.cell_size,
        )
    }

    fn draw_path(&mut self, style: RouteStyle, visits: &[Visit]) {
        let turns = visits.array_windows().filter_map(|[previous, visit]| {
            (previous.exit_direction != visit.exit_direction).then_some(visit)
        });
        let mut points = vec![self.get_vertex(&visits[0], 0)];
        points.extend(
            turns.flat_map(|visit| [0, 1].map(|vertex_index| self.get_vertex(visit, vertex_index))),
        );
        points.dedup();
        let points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.0} {y:.0}")).collect();
        let stroke_width = (self.cell_size / 16.0).clamp(1.6, 3.0);
        append_line!(
            self.svg,
            r#"<path d="M{}" {}/>"#,
            points.join(" "),
            style.format_attributes(stroke_width)
        );

        // Every `arrow_interval` moves, an arrow marks where the route leaves a cell.
        let arrow_interval = if self.cell_size >= 40.0 { 2 } else { 7 };
        let arrows = visits.iter().step_by(arrow_interval).filter_map(|visit| {
            let direction = visit.exit_direction?;
            let arrow_size = 3.0 + stroke_width;
            let forward = to_unit_vector(direction);
            let lateral = to_unit_vector(direction.rotate(Turn::Right));
            let lateral_offset =
                visit.vertices[1][0] * lateral[0] + visit.vertices[1][1] * lateral[1];
            let arrow_centre = add_scaled(
                add_scaled(self.get_centre(visit.cell), forward, self.cell_size / 2.0),
                lateral,
                lateral_offset * WALL_OFFSET * self.cell_size,
            );
            let corners =
                [(1.0, 0.0), (-1.0, 0.8), (-1.0, -0.8)].map(|(forward_scale, lateral_scale)| {
                    let [x, y] = add_scaled(
                        add_scaled(arrow_centre, forward, forward_scale * arrow_size),
                        lateral,
                        lateral_scale * arrow_size,
                    );
                    format!("{x:.1} {y:.1}")
                });
            Some(format!("M{}z", corners.join(" ")))
        });
        let arrows: String = arrows.collect();
        append_line!(self.svg, r#"<path d="{arrows}" fill="{}"/>"#, style.colour);
    }

    /// Labels every `interval`th square with its number, counting from `first_number`. If
    /// `follows_wall` is true, the label is beside a dot on the path; otherwise it is on the path.
    /// A label that would overlap another is deferred to the next square.
    fn draw_labels(
        &mut self,
        style: RouteStyle,
        visits: &[Visit],
        first_number: usize,
        interval: usize,
        follows_wall: bool,
    ) {
        let font_size = (0.42 * self.cell_size).clamp(10.0, 13.0);
        let mut is_label_pending = false;
        append_line!(
            self.svg,
            r#"<g font-size="{font_size:.1}" font-weight="bold" text-anchor="middle" fill="{}">"#,
            style.colour
        );
        for (number, visit) in (first_number..).zip(visits).take(visits.len() - 1).skip(1) {
            is_label_pending |= number % interval == 0;
            if !is_label_pending {
                continue;
            }
            let [offset_x, offset_y] =
                [0, 1].map(|axis| visit.vertices[0][axis].midpoint(visit.vertices[1][axis]));
            let dot_centre = add_scaled(
                self.get_centre(visit.cell),
                [offset_x, offset_y],
                WALL_OFFSET * self.cell_size,
            );
            let half_width = 0.36 * font_size * f64::from(number.ilog10() + 1) + 2.0;
            let [x, y] = [
                dot_centre[0] + offset_x * (half_width + 3.0),
                dot_centre[1] + offset_y * (0.6 * font_size + 3.0),
            ];
            let overlaps = |other: &Label| {
                let [other_x, other_y] = other.centre;
                (x - other_x).abs() < half_width + other.half_width
                    && (y - other_y).abs() < 1.2 * font_size
            };
            if self.labels.iter().any(overlaps) {
                continue;
            }
            self.labels.push(Label { centre: [x, y], half_width });
            is_label_pending = false;
            if follows_wall {
                append_line!(
                    self.svg,
                    r#"<circle cx="{:.0}" cy="{:.0}" r="3"/>"#,
                    dot_centre[0],
                    dot_centre[1]
                );
            }
            let left = x - half_width;
            let top = y - 0.6 * font_size;
            let height = 1.2 * font_size;
            append_line!(
                self.svg,
                r#"<rect x="{left:.1}" y="{top:.1}" width="{:.1}" height="{height:.1}" rx="4" fill="white"/>"#,
                2.0 * half_width
            );
            self.draw_centred_text([x, y], font_size, number);
        }
        append_line!(self.svg, "</g>");
    }
}
