//! Seeded maze generators for the tests and the benchmarks. Walls are `X`, until
//! [`add_poj_endpoints`] converts a maze to the POJ format.

use super::grid::{Coordinates, Grid, step};
use super::reference;
use mazejudge::Random;

pub fn generate_scattered_maze(
    random: &mut Random,
    height: usize,
    width: usize,
    wall_percent: usize,
) -> Grid {
    Grid::from_fn(height, width, |_| if random.next_bool(wall_percent) { b'X' } else { b'.' })
}

/// Generates walls on `wall_percent` percent of the cells whose row and column are both odd.
pub fn generate_pillar_maze(
    random: &mut Random,
    height: usize,
    width: usize,
    wall_percent: usize,
) -> Grid {
    let mut is_wall = |(row, column): Coordinates| {
        row % 2 == 1 && column % 2 == 1 && random.next_bool(wall_percent)
    };
    Grid::from_fn(height, width, |cell| if is_wall(cell) { b'X' } else { b'.' })
}

/// Generates square rooms with random openings in their walls.
pub fn generate_room_maze(random: &mut Random, height: usize, width: usize) -> Grid {
    let wall_spacing = random.next_in_range(4..=8);
    let mut is_wall = |(row, column): Coordinates| {
        let is_room_boundary = (row + 1) % wall_spacing == 0 || (column + 1) % wall_spacing == 0;
        random.next_bool(if is_room_boundary { 75 } else { 3 })
    };
    Grid::from_fn(height, width, |cell| if is_wall(cell) { b'X' } else { b'.' })
}

/// Generates acyclic corridors by randomized DFS, then removes `removal_percent` percent of the
/// walls.
pub fn generate_corridor_maze(
    random: &mut Random,
    height: usize,
    width: usize,
    removal_percent: usize,
) -> Grid {
    let mut maze = Grid::from_fn(height, width, |cell| if cell == (0, 0) { b'.' } else { b'X' });
    let mut stack = vec![(0, 0)];
    while let Some(&cell) = stack.last() {
        let unvisited_directions: Vec<_> = (0..4)
            .filter(|&direction| maze.get(step(step(cell, direction), direction)) == b'X')
            .collect();
        if let Some(direction) = random.choose(&unvisited_directions) {
            let next_cell = step(step(cell, direction), direction);
            maze.set(step(cell, direction), b'.');
            maze.set(next_cell, b'.');
            stack.push(next_cell);
        } else {
            stack.pop();
        }
    }
    maze.cells()
        .filter(|_| random.next_bool(removal_percent))
        .for_each(|cell| maze.set(cell, b'.'));
    maze
}

/// Generates a square lattice with `junctions_per_side` junctions on each side, `spacing` cells
/// apart. Each corridor between adjacent junctions is open with probability `open_percent / 100`.
pub fn generate_lattice_maze(
    random: &mut Random,
    junctions_per_side: usize,
    spacing: usize,
    open_percent: usize,
) -> Grid {
    let side = (junctions_per_side - 1) * spacing + 1;
    let open_corridors: Vec<_> = (0..junctions_per_side * junctions_per_side)
        .map(|_| [(); 2].map(|()| random.next_bool(open_percent)))
        .collect();
    Grid::from_fn(side, side, |(row, column)| {
        let [is_open_right, is_open_down] =
            open_corridors[row / spacing * junctions_per_side + column / spacing];
        match (row % spacing, column % spacing) {
            (0, 0) => b'.',
            (0, _) if is_open_right => b'.',
            (_, 0) if is_open_down => b'.',
            _ => b'X',
        }
    })
}

/// Generates scattered walls, pillars, rooms or corridors, chosen at random.
pub fn generate_any_maze(random: &mut Random, height: usize, width: usize) -> Grid {
    let percent = random.next_in_range(0..=35);
    match random.next_below(4) {
        0 => generate_scattered_maze(random, height, width, percent),
        1 => generate_pillar_maze(random, height, width, 100 - percent),
        2 => generate_room_maze(random, height, width),
        _ => generate_corridor_maze(random, height, width, percent),
    }
}

/// Puts S and D on two distinct random cells. `maze` must have at least two cells.
pub fn add_hdu_endpoints(random: &mut Random, mut maze: Grid) -> Grid {
    for letter in *b"SD" {
        let candidates: Vec<_> = maze.cells().filter(|&cell| maze.get(cell) != b'S').collect();
        maze.set(random.choose(&candidates).expect("the maze should have two cells"), letter);
    }
    maze
}

/// Converts the walls to `#`, and puts S and E on random edge cells. E may be unreachable.
pub fn add_poj_endpoints(random: &mut Random, maze: &Grid) -> Grid {
    let height = maze.height();
    let width = maze.width();
    let mut maze =
        Grid::from_fn(height, width, |cell| if maze.is_open(cell) { b'.' } else { b'#' });
    let mut edge_cells: Vec<_> = maze.cells().filter(|&cell| is_on_edge(&maze, cell)).collect();
    for letter in *b"SE" {
        maze.set(edge_cells.swap_remove(random.next_below(edge_cells.len())), letter);
    }
    maze
}

pub fn is_on_edge(maze: &Grid, (row, column): Coordinates) -> bool {
    row == 0 || column == 0 || row == maze.height() - 1 || column == maze.width() - 1
}

/// Generates a solvable POJ maze that has a border of walls around a result of `generate_interior`.
pub fn generate_bordered_maze(
    random: &mut Random,
    mut generate_interior: impl FnMut(&mut Random) -> Grid,
) -> Grid {
    loop {
        let interior = generate_interior(random);
        let bordered_maze =
            Grid::from_fn(interior.height() + 2, interior.width() + 2, |(row, column)| {
                interior.get((row.wrapping_sub(1), column.wrapping_sub(1)))
            });
        let maze = add_poj_endpoints(random, &bordered_maze);
        if reference::find_shortest_distance(&maze, b'E').is_some() {
            return maze;
        }
    }
}

/// Enumerates all mazes of `height` by `width` cells, with all positions of the endpoints.
pub fn enumerate_mazes(
    height: usize,
    width: usize,
    [wall_letter, goal_letter]: [u8; 2],
) -> impl Iterator<Item = Grid> {
    let cell_count = height * width;
    let endpoint_pairs =
        (0..cell_count).flat_map(move |start| (0..cell_count).map(move |goal| (start, goal)));
    endpoint_pairs.filter(|(start, goal)| start != goal).flat_map(move |(start, goal)| {
        let wall_masks = (0_u32..1 << cell_count)
            .filter(move |wall_mask| wall_mask & (1 << start | 1 << goal) == 0);
        wall_masks.map(move |wall_mask| {
            Grid::from_fn(height, width, |(row, column)| match row * width + column {
                index if index == start => b'S',
                index if index == goal => goal_letter,
                index if wall_mask >> index & 1 == 1 => wall_letter,
                _ => b'.',
            })
        })
    })
}

/// Generates an HDU maze with few cycles, so that all of its walks can be enumerated.
pub fn generate_enumerable_maze(random: &mut Random, max_side: usize) -> Grid {
    loop {
        let height = random.next_in_range(2..=max_side);
        let width = random.next_in_range(2..=max_side);
        let maze = generate_any_maze(random, height, width);
        let maze = add_hdu_endpoints(random, maze);
        let iter_open_cells = || maze.cells().filter(|&cell| maze.is_open(cell));
        let edge_count: usize = iter_open_cells()
            .map(|cell| (1..3).filter(|&direction| maze.is_open(step(cell, direction))).count())
            .sum();
        if edge_count < iter_open_cells().count() + 15 {
            return maze;
        }
    }
}
