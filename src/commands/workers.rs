//! Converts cases to output text, batch by batch and in input order, for solving and `explain`.
//!
//! Each worker locks the reader, fills a batch, unlocks the reader, solves the batch, and writes
//! the output after all earlier batches are written. A batch stays on the core that read it, and
//! output and errors keep the input order. There is only one worker unless the input is long.
//!
//! Three operations block until all earlier batches are written:
//!
//! - a read that would block, so that no answer or error is delayed by a wait for input;
//! - a long search, so that earlier answers are flushed, and only one search uses much memory;
//! - solving an oversized batch, which keeps the reader locked, so that only one is in memory.

use super::write_and_flush;
use crate::input::Reader;
use crate::maze::Batch;
use crate::simd::InstructionSet;
use crate::util::{Result, TimerConfig, core_count, run_with_time_limit};
use std::cell::Cell;
use std::io::Write;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// Only one worker reads at a time, so additional workers would be idle.
const MAX_WORKERS: usize = 4;
/// Extra workers start after this many cases have been parsed.
const LONG_INPUT_CASES: u64 = 256;
/// Extra workers also start if a batch other than the first has at least this many words.
const LONG_INPUT_WORDS: usize = 4 << 10;
/// A batch with more words is oversized, because a solver needs several times its memory.
const MAX_CONCURRENT_BATCH_WORDS: usize = 96 << 10;

/// Appends the output for each case of a batch, up to the first case that fails.
pub type Job<'a> =
    &'a (dyn Fn(&Batch, InstructionSet, TimerConfig, &mut Vec<u8>) -> Result<()> + Sync);

/// Runs `job` on every batch of `reader`, and writes the text to `output`. Stops at the first
/// error.
pub fn write_all_batches(
    job: Job,
    reader: &mut Reader,
    time_limit: Option<Duration>,
    output: impl Write + Send,
) -> Result<()> {
    let input = Mutex::new((reader, 0));
    let context = WorkerContext {
        input,
        output: Mutex::new(output),
        sequencer: Arc::default(),
        job,
        time_limit,
    };
    thread::scope(|scope| {
        let mut extra_workers = None;
        let result = context.process_batches(|| {
            extra_workers.get_or_insert_with(|| {
                // A failure to spawn a thread is ignored, because it only reduces the speed.
                let spawn_worker = |_| {
                    thread::Builder::new().spawn_scoped(scope, || context.process_batches(|| {}))
                };
                (1..core_count().min(MAX_WORKERS)).flat_map(spawn_worker).collect::<Vec<_>>()
            });
        });
        // At most one worker returns an error, because no batch is written after a failure.
        let extra_workers = extra_workers.into_iter().flatten();
        extra_workers
            .map(|worker| worker.join().expect("a worker thread should not panic"))
            .fold(result, Result::and)
    })
}

struct WorkerContext<'a, W> {
    /// The reader, and the sequence number of the next batch.
    input: Mutex<(&'a mut Reader, u64)>,
    output: Mutex<W>,
    sequencer: Arc<Sequencer>,
    job: Job<'a>,
    time_limit: Option<Duration>,
}

impl<W: Write> WorkerContext<'_, W> {
    /// Processes batches until the input ends or a batch fails. Calls `spawn_workers` if the input
    /// is long.
    fn process_batches(&self, mut spawn_workers: impl FnMut()) -> Result<()> {
        let mut batch = Batch::default();
        let mut text = Vec::new();
        loop {
            let mut input = lock_ignoring_poison(&self.input);
            let (reader, next_sequence_number) = &mut *input;
            let sequence_number =
                std::mem::replace(next_sequence_number, *next_sequence_number + 1);
            let sequencer = self.sequencer.clone();
            reader.set_wait_hook(move || sequencer.wait_for_predecessors(sequence_number));
            let read_result = reader.fill_batch(&mut batch);
            let instruction_set = reader.instruction_set();
            if reader.parsed_count() >= LONG_INPUT_CASES
                || sequence_number > 0 && batch.used_word_count() >= LONG_INPUT_WORDS
            {
                spawn_workers();
            }
            // An oversized batch keeps the reader locked until the end of this iteration.
            if batch.used_word_count() <= MAX_CONCURRENT_BATCH_WORDS {
                drop(input);
            } else if !self.sequencer.wait_for_predecessors(sequence_number) {
                return Ok(());
            }

            text.clear();
            let written_len = Cell::new(0);
            let flush_pending = |text: &[u8]| {
                write_and_flush(
                    &mut *lock_ignoring_poison(&self.output),
                    &text[written_len.get()..],
                )
                .inspect(|()| written_len.set(text.len()))
            };
            let before_long_search = |text: &[u8]| {
                self.sequencer.wait_for_predecessors(sequence_number) && flush_pending(text).is_ok()
            };
            let run_job = |timer_config: TimerConfig| {
                (self.job)(&batch, instruction_set, timer_config, &mut text)
            };
            let job_result = read_result
                .and_then(|_| run_with_time_limit(self.time_limit, before_long_search, run_job));
            if !self.sequencer.wait_for_predecessors(sequence_number) {
                return Ok(());
            }
            let result = flush_pending(&text).and(job_result);
            self.sequencer.advance_to(result.is_ok().then_some(sequence_number + 1));
            if result.is_err() || batch.is_empty() {
                return result;
            }
        }
    }
}

/// Makes the workers write their batches in the order of the sequence numbers.
#[derive(Default)]
struct Sequencer {
    state: Mutex<SequencerState>,
    state_changed: Condvar,
}

#[derive(Default)]
struct SequencerState {
    /// The sequence number of the next batch to be written.
    current_sequence_number: u64,
    has_failed: bool,
}

impl Sequencer {
    /// Blocks until all batches before `sequence_number` are written. Returns false if one failed.
    fn wait_for_predecessors(&self, sequence_number: u64) -> bool {
        let must_wait = |state: &mut SequencerState| {
            state.current_sequence_number < sequence_number && !state.has_failed
        };
        let state = self.state_changed.wait_while(lock_ignoring_poison(&self.state), must_wait);
        !state.unwrap_or_else(PoisonError::into_inner).has_failed
    }

    /// Lets the batch with `next_sequence_number` be written. `None` records a failure.
    fn advance_to(&self, next_sequence_number: Option<u64>) {
        *lock_ignoring_poison(&self.state) = SequencerState {
            current_sequence_number: next_sequence_number.unwrap_or(0),
            has_failed: next_sequence_number.is_none(),
        };
        self.state_changed.notify_all();
    }
}

fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::{Job, MAX_CONCURRENT_BATCH_WORDS, Mutex, Reader, Write, write_all_batches};
    use crate::input::InputSource;
    use crate::problem::Unsolved;
    use crate::util::SearchTimeout;
    use std::io;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    struct SharedBuffer<'a>(&'a Mutex<Vec<u8>>);

    impl Write for SharedBuffer<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.lock().unwrap().write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn no_input_is_read_while_an_oversized_batch_is_solved() {
        static READ_COUNT: AtomicUsize = AtomicUsize::new(0);
        struct CountingReader(io::Cursor<String>);
        impl io::Read for CountingReader {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                READ_COUNT.fetch_add(1, Relaxed);
                self.0.read(buffer)
            }
        }
        let job: Job = &|batch, _, _, text| {
            if batch.used_word_count() > MAX_CONCURRENT_BATCH_WORDS {
                let initial_read_count = READ_COUNT.load(Relaxed);
                std::thread::sleep(Duration::from_millis(50));
                text.push(if READ_COUNT.load(Relaxed) == initial_read_count { b'=' } else { b'+' });
            }
            Ok(())
        };
        let row = ".".repeat(698);
        let oversized_case = format!("700 9000\nSE{row}\n{}", format!("..{row}\n").repeat(8999));
        let text = format!("303\n{}{}", "2 1\nSE\n".repeat(300), oversized_case.repeat(3));
        let source = InputSource {
            bytes: Box::new(CountingReader(io::Cursor::new(text))),
            ..InputSource::from_bytes("")
        };
        let reader = &mut Reader::open(source, &[&crate::wall_follower::FORMAT]).unwrap();
        let mut output = Vec::new();
        write_all_batches(job, reader, None, &mut output).unwrap();
        assert_eq!(output, b"===");
    }

    #[test]
    fn a_long_search_flushes_earlier_answers_and_the_first_error_is_returned() {
        let output = Mutex::default();
        // Case 701 searches until the earlier answers are written, and case 1402 until it is
        // cancelled.
        let job: Job = &|batch, _, timer_config, text| {
            for index in 0..batch.len() {
                let case_number = batch.get_case_number(index);
                if case_number % 701 == 0 {
                    let timer = timer_config.create_timer(case_number, text);
                    let is_flushed = || {
                        case_number == 701 && Mutex::<Vec<_>>::lock(&output).unwrap().len() == 700
                    };
                    while !is_flushed() && timer.check_timeout().is_ok() {}
                    assert!(is_flushed() || case_number > 701);
                    return Err(Unsolved::from(SearchTimeout(Duration::ZERO))
                        .into_error(batch.get_location(index)));
                }
                text.push(b'.');
            }
            Ok(())
        };
        let source = InputSource::from_bytes("1 2 1\nSD\n".repeat(2000));
        let reader = &mut Reader::open(source, &[&crate::exact_time::FORMAT]).unwrap();
        let result =
            write_all_batches(job, reader, Some(Duration::from_secs(60)), SharedBuffer(&output));
        assert!(result.unwrap_err().to_string().starts_with("case 701, "));
        assert_eq!(output.into_inner().unwrap().len(), 700);
    }
}
