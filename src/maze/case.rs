//! Single test cases, and batches of test cases.

use super::{Cell, Maze, ROW_GROUP, Size};
use crate::util::{Location, Position};

/// The case limit of the first batch. Small batches distribute a short file over the threads.
const INITIAL_BATCH_CASES: u64 = 256;
/// The largest case limit. Large batches reduce the synchronization cost per case.
const MAX_BATCH_CASES: u64 = 4096;
/// The case limit of a batch is the number of preceding cases divided by this value, so the batch
/// size grows geometrically and the last batch is a small fraction of the input.
const BATCH_GROWTH_DIVISOR: u64 = 4;
/// A batch is full at this word count, so that it fits in the cache.
const MAX_BATCH_WORDS: usize = 32 << 10;

/// One test case of either problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case<Words = Vec<u64>> {
    pub maze: Maze<Words>,
    /// HDU's T: the required number of moves. The value is 0 in a format that has no T.
    pub target_moves: usize,
}

/// A case that borrows the words of its maze.
pub type CaseView<'a> = Case<&'a [u64]>;

impl<Words: AsRef<[u64]>> Case<Words> {
    pub fn as_view(&self) -> CaseView<'_> {
        Case { maze: self.maze.as_view(), target_moves: self.target_moves }
    }

    pub fn to_owned_case(&self) -> Case {
        Case { maze: self.maze.to_owned_maze(), target_moves: self.target_moves }
    }
}

/// An element of a case's text that a diagnostic can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CasePart {
    /// The header number with this 0-based index.
    Number(usize),
    Cell(Cell),
}

/// A case in a [`Batch`].
#[derive(Clone, Copy, Debug)]
struct BatchEntry {
    size: Size,
    endpoints: [Cell; 2],
    target_moves: usize,
    /// The index in [`Batch::words`] of the maze's first word.
    first_word_index: usize,
    header_position: Position,
}

/// Consecutive cases whose mazes share one array.
#[derive(Debug, Default)]
pub struct Batch {
    /// The pushed mazes end at `used_len`, and the reserved maze ends at `reserved_len`. All later
    /// words are zero.
    words: Vec<u64>,
    used_len: usize,
    reserved_len: usize,
    entries: Vec<BatchEntry>,
    preceding_count: u64,
    max_case_count: u64,
}

impl Batch {
    /// Creates a batch of `cases`, which follow `preceding_count` other cases in the input.
    pub fn from_cases<'a>(
        preceding_count: u64,
        cases: impl IntoIterator<Item = CaseView<'a>>,
    ) -> Self {
        let mut batch = Self { preceding_count, ..Self::default() };
        for Case { maze: Maze { size, start, goal, words }, target_moves } in cases {
            batch.reserve_words(size)[..words.len()].copy_from_slice(words);
            batch.push(size, [start, goal], target_moves, Position::START);
        }
        batch
    }

    /// Clears the batch. Its next case follows `preceding_count` other cases in the input.
    pub fn reset(&mut self, preceding_count: u64) {
        self.used_len = 0;
        self.discard_reserved();
        self.entries.clear();
        self.preceding_count = preceding_count;
        self.max_case_count =
            (preceding_count / BATCH_GROWTH_DIVISOR).clamp(INITIAL_BATCH_CASES, MAX_BATCH_CASES);
    }

    /// Returns zeroed words for a maze of `size`, followed by [`ROW_GROUP`] words of padding that
    /// must stay zero. The caller must then call [`Self::push`] or [`Self::discard_reserved`].
    #[inline(always)]
    pub fn reserve_words(&mut self, size: Size) -> &mut [u64] {
        self.reserved_len = self.used_len + size.word_count();
        if self.reserved_len + ROW_GROUP > self.words.len() {
            self.words.resize(self.reserved_len + ROW_GROUP, 0);
        }
        &mut self.words[self.used_len..self.reserved_len + ROW_GROUP]
    }

    /// Adds a case whose maze is in the words from the last call to [`Self::reserve_words`].
    pub fn push(
        &mut self,
        size: Size,
        endpoints: [Cell; 2],
        target_moves: usize,
        header_position: Position,
    ) {
        self.entries.push(BatchEntry {
            size,
            endpoints,
            target_moves,
            first_word_index: self.used_len,
            header_position,
        });
        self.used_len = self.reserved_len;
    }

    /// Zeroes and releases the words that were reserved but not pushed.
    pub fn discard_reserved(&mut self) {
        self.words[self.used_len..self.reserved_len].fill(0);
        self.reserved_len = self.used_len;
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns true if the batch has reached its case limit or its word limit.
    pub fn is_full(&self) -> bool {
        self.len() as u64 >= self.max_case_count || self.used_len >= MAX_BATCH_WORDS
    }

    /// The total number of words in the pushed mazes.
    pub fn used_word_count(&self) -> usize {
        self.used_len
    }

    /// Returns the case at the 0-based `index` in the batch.
    pub fn get_case(&self, index: usize) -> CaseView<'_> {
        let BatchEntry { size, endpoints: [start, goal], target_moves, first_word_index, .. } =
            self.entries[index];
        let words = &self.words[first_word_index..][..size.word_count()];
        Case { maze: Maze { size, start, goal, words }, target_moves }
    }

    pub fn iter_cases(&self) -> impl Iterator<Item = CaseView<'_>> {
        (0..self.len()).map(|index| self.get_case(index))
    }

    /// Returns the 1-based number, in the whole input, of the case at `index`.
    pub fn get_case_number(&self, index: usize) -> u64 {
        self.preceding_count + index as u64 + 1
    }

    /// Returns the location of the header line of the case at `index`.
    pub fn get_location(&self, index: usize) -> Location {
        Location::new(Some(self.get_case_number(index)), self.entries[index].header_position)
            .without_column()
    }
}
