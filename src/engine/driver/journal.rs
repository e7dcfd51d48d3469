//! Shows the progress of a running count, and saves it.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use web_time::Instant;

use super::checkpoint;
use super::options::Options;
use crate::engine::count::Count;
use crate::error::{Error, Result};

const SHOW_EVERY: Duration = Duration::from_millis(200);
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// A panic that left a count half updated must not be followed by an answer.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("another thread of the count panicked")
}

pub(super) struct Journal<'a> {
    options: &'a Options,
    shown_at: Instant,
    saved_at: Instant,
}

impl<'a> Journal<'a> {
    /// Saves at once, which finds a bad path before any work is at stake.
    pub(super) fn open(options: &'a Options, count: &Mutex<Count>) -> Result<Self> {
        let mut journal = Self { options, shown_at: Instant::now(), saved_at: Instant::now() };
        journal.save(count)?;
        journal.show(count);
        Ok(journal)
    }

    /// Does whatever is due.
    pub(super) fn keep_up(&mut self, count: &Mutex<Count>) -> Result<()> {
        if self.shown_at.elapsed() >= SHOW_EVERY {
            self.show(count);
        }
        if self.saved_at.elapsed() >= SAVE_EVERY { self.save(count) } else { Ok(()) }
    }

    /// Saves the count however it ended. An early end then says how far it came.
    pub(super) fn close<T>(mut self, count: &Mutex<Count>, ending: Result<T>) -> Result<T> {
        self.save(count)?;
        self.show(count);
        let progress = lock(count).progress();
        let percent = (1000.0 * progress.done as f64 / progress.total.max(1) as f64).floor() / 10.0;
        let saved =
            self.options.checkpoint.as_ref().map(|path| format!("saved in {}", path.display()));
        ending.map_err(|problem| match (problem.cause(), saved) {
            (Error::Interrupted(_), _) => {
                problem.reworded(|cause| format!("{cause} at {percent}%"))
            }
            (Error::Device(_), Some(saved)) => problem
                .reworded(|cause| format!("{cause}. The count reached {percent}%, and is {saved}")),
            _ => problem,
        })
    }

    fn show(&mut self, count: &Mutex<Count>) {
        if let Some(show) = &self.options.progress {
            let progress = lock(count).progress();
            show(progress);
        }
        self.shown_at = Instant::now();
    }

    fn save(&mut self, count: &Mutex<Count>) -> Result<()> {
        if let Some(path) = &self.options.checkpoint {
            // The devices go on while the file is written.
            let record = lock(count).record();
            checkpoint::save(path, &record.to_json())?;
        }
        self.saved_at = Instant::now();
        Ok(())
    }
}
