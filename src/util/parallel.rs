//! Runs independent jobs on several cores, and cancels those whose results are not needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::mem::DropGuard;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, mpsc};
use std::{iter, thread};

thread_local! {
    /// The cancellation flag. It is initialized only on the threads that this module spawns.
    static CANCEL_FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Returns the number of available cores. The value is cached, because the query reads several
/// files.
pub fn core_count() -> usize {
    static CORE_COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *CORE_COUNT
}

/// Returns true if the current thread's job is cancelled. A long job should poll this function.
pub fn is_cancelled() -> bool {
    CANCEL_FLAG.with(|cell| cell.get().is_some_and(|flag| flag.load(Relaxed)))
}

/// Runs `background` on each of `thread_count` threads, and cancels those threads when `foreground`
/// returns or panics.
pub fn run_with_background<T>(
    thread_count: usize,
    background: impl FnOnce() + Clone + Send,
    foreground: impl FnOnce() -> T,
) -> T {
    let flag = Arc::new(AtomicBool::new(false));
    thread::scope(|scope| {
        for (background, flag) in iter::repeat_n((background, flag.clone()), thread_count) {
            scope.spawn(move || {
                CANCEL_FLAG
                    .with(|thread_flag| thread_flag.set(flag))
                    .expect("a new thread should have no flag");
                background();
            });
        }
        let _cancel_on_drop = DropGuard::new(flag, |flag| flag.store(true, Relaxed));
        foreground()
    })
}

/// Applies `job` to each of `items`, and passes the results to `consume` in order. A call from
/// inside another job uses one thread, because all cores are already in use.
pub fn map_in_order<T: Sync, R: Send, U>(
    items: &[T],
    max_threads: usize,
    job: impl Fn(&T) -> R + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = R>) -> U,
) -> U {
    let thread_count = core_count().min(max_threads).min(items.len());
    if thread_count <= 1 || CANCEL_FLAG.with(|cell| cell.get().is_some()) {
        return consume(&mut items.iter().map(job));
    }
    let next_index = &AtomicUsize::new(0);
    let job = &job;
    let (sender, receiver) = mpsc::channel();
    let run_jobs = move || {
        while let index = next_index.fetch_add(1, Relaxed)
            && let Some(item) = items.get(index)
            && sender.send((index, job(item))).is_ok()
        {}
    };
    let mut buffered_results = BTreeMap::new();
    let receive_result = move |index| {
        while !buffered_results.contains_key(&index) {
            buffered_results.extend([receiver.recv().expect("a job should not panic")]);
        }
        buffered_results.remove(&index)
    };
    run_with_background(thread_count, run_jobs, || {
        consume(&mut (0..items.len()).filter_map(receive_result))
    })
}
