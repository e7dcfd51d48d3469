//! The progress bar.

use std::{
    sync::{Mutex, OnceLock},
    time::{Duration, Instant},
};

use cardtally::Progress;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

/// A progress bar that appears after the first second.
#[derive(Default)]
pub struct Meter {
    /// When the present count began, and how much of it was done then.
    start: Mutex<Option<(Instant, u128)>>,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    const STEPS: u64 = 1000;

    pub fn clear(&self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }

    pub fn show(&self, Progress { done, total, .. }: Progress) {
        let Ok(mut start) = self.start.lock() else { return };
        let (began, before) = *start.get_or_insert((Instant::now(), done));
        if done == total {
            *start = None;
        } else if began.elapsed() >= Duration::from_secs(1) && done > before {
            let style = || {
                ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let bar = self.bar.get_or_init(|| ProgressBar::new(Self::STEPS).with_style(style()));
            let rate = (done - before) as f64 / began.elapsed().as_secs_f64();
            let left = Duration::try_from_secs_f64((total - done) as f64 / rate)
                .unwrap_or(Duration::from_secs(u32::MAX.into()));
            bar.set_position((done as f64 / total as f64 * Self::STEPS as f64) as u64);
            bar.set_message(format!("{rate:.2e} layouts a second, {} left", HumanDuration(left)));
        }
    }
}
