//! Runs the solver in the test process, with control over the read size and the instruction set.

use crate::commands::run_solve;
use crate::input::{InputSource, Reader, SourceKind, parse_cases};
use crate::maze::{Case, Direction, Maze};
use crate::problem_list::list_formats;
use crate::simd::InstructionSet;
use crate::support::grid::{self, Grid, format_hdu_input, format_poj_input};
use crate::support::run::CapturedOutput;
use crate::{exact_time, wall_follower};
use std::io::{self, Cursor, Read};

/// A reader that returns at most `read_size` bytes from each call to `read`.
struct ChunkedReader {
    bytes: Cursor<Vec<u8>>,
    read_size: usize,
}

impl Read for ChunkedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let max_len = buffer.len().min(self.read_size);
        self.bytes.read(&mut buffer[..max_len])
    }
}

pub fn make_source(bytes: impl Read + Send + 'static, kind: SourceKind) -> InputSource {
    InputSource { bytes: Box::new(bytes), kind, name: "the test".into() }
}

/// Solves `source`. The `stderr` of the result has no program name prefix and no final newline.
pub fn solve_source(
    source: InputSource,
    instruction_set: Option<InstructionSet>,
) -> CapturedOutput {
    let mut stdout = Vec::new();
    let result = Reader::open(source, &list_formats()).and_then(|mut reader| {
        if let Some(instruction_set) = instruction_set {
            reader.set_instruction_set(instruction_set);
        }
        run_solve(&mut reader, None, &mut stdout)?;
        Ok(reader.notices.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    });
    let (status, stderr) =
        result.map_or_else(|error| (2, error.to_string()), |notices| (0, notices));
    CapturedOutput { status, stdout: String::from_utf8(stdout).unwrap(), stderr }
}

pub fn make_chunked_source(input: &[u8], read_size: usize, kind: SourceKind) -> InputSource {
    make_source(ChunkedReader { bytes: Cursor::new(input.to_vec()), read_size }, kind)
}

pub fn solve_in_chunks(
    input: impl AsRef<[u8]>,
    read_size: usize,
    kind: SourceKind,
) -> CapturedOutput {
    solve_source(make_chunked_source(input.as_ref(), read_size, kind), None)
}

/// Solves `input` with every instruction set that the CPU supports, and asserts equal results.
pub fn solve_text(input: impl AsRef<[u8]>) -> CapturedOutput {
    let solve_with = |instruction_set| {
        solve_source(
            make_source(Cursor::new(input.as_ref().to_vec()), SourceKind::Pipe(None)),
            Some(instruction_set),
        )
    };
    let mut results = InstructionSet::detect_all().map(solve_with);
    let first_result = results.next().unwrap();
    assert!(
        results.all(|result| result == first_result),
        "the result depends on the instruction set"
    );
    first_result
}

pub fn to_hdu_maze(maze: &Grid) -> Maze {
    let Case { maze, .. } =
        parse_cases(&exact_time::FORMAT, format_hdu_input(&[(maze.clone(), 1)])).remove(0);
    maze
}

pub fn to_poj_maze(maze: &Grid) -> Maze {
    parse_cases(&wall_follower::FORMAT, format_poj_input(std::slice::from_ref(maze))).remove(0).maze
}

#[track_caller]
pub fn assert_walk(maze: &Grid, moves: &[Direction], target_moves: usize) {
    grid::assert_walk(maze, moves.iter().map(|&direction| direction as usize), target_moves);
}
