//! The progress bar, and the notes that come while a count runs.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use cardtally::requests::{Context, Request};
use cardtally::{Event, Options, Progress, device::Fault};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use parking_lot::Mutex;

use crate::drivers;
use crate::failure::{Result, tell};

/// A short count shows no bar.
const QUIET: Duration = Duration::from_secs(1);
const STEPS: u64 = 1000;

/// The default one shows only notes.
#[derive(Default)]
pub struct Meter {
    bar: Option<ProgressBar>,
    /// When the present visit of layouts began, and how many were done then.
    start: Mutex<Option<(Instant, u128)>>,
}

impl Meter {
    /// With a bar, if standard error is a terminal.
    pub fn new() -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
            let template = ProgressStyle::with_template("{spinner} {bar:30} {percent:>3}%  {msg}");
            bar.set_style(template.unwrap_or_else(|_| ProgressStyle::default_bar()));
            // By a thread of its own, since some stages cannot say how far they are.
            let shown = bar.clone();
            std::thread::spawn(move || {
                std::thread::sleep(QUIET);
                if !shown.is_finished() {
                    shown.set_draw_target(ProgressDrawTarget::stderr());
                    shown.enable_steady_tick(Duration::from_millis(100));
                }
            });
            bar
        });
        Self { bar, start: Mutex::default() }
    }

    /// Answers a request, and shows its progress and its notes as they come.
    pub fn ask<R: Request>(self, request: R, options: Options) -> Result<R::Answer> {
        let meter = Arc::new(self);
        let answer = meter.begin(request, options);
        meter.clear();
        answer
    }

    /// The same for an answer that is a stream, so the bar stays.
    pub fn begin<R: Request>(
        self: &Arc<Self>,
        request: R,
        mut options: Options,
    ) -> Result<R::Answer> {
        let (on_progress, on_event) = (Arc::clone(self), Arc::clone(self));
        options.progress = Some(Arc::new(move |progress| on_progress.show_layouts(progress)));
        options.events = Some(Arc::new(move |event| on_event.tell(event)));
        Ok(pollster::block_on(Context::new(options, "--").ask(request))?.answer)
    }

    pub fn clear(&self) {
        self.bar.as_ref().inspect(|bar| bar.finish_and_clear());
    }

    fn tell(&self, event: Event) {
        let (kind, message) = match event {
            Event::Stage(stage, done) if self.show(done, stage) => {
                return *self.start.lock() = None;
            }
            Event::Fault { adapter, fault, retired, .. } => {
                if matches!(fault, Fault::Lost(_) | Fault::Hung) {
                    drivers::doubt();
                }
                let next = if retired {
                    "It takes no further part"
                } else {
                    "Its work is being done again"
                };
                (
                    "warning",
                    format!("adapter {} ({adapter}) failed: {fault}. {next}", adapter.number),
                )
            }
            Event::Step(done, step) if self.show(done, &step) => return,
            Event::Note(note) => ("note", note),
            Event::Warning(warning) => ("warning", warning),
            _ => return,
        };
        match &self.bar {
            Some(bar) => bar.suspend(|| tell(kind, message)),
            None => tell(kind, message),
        }
    }

    /// Shows so much done, from 0 to 1, if there is a bar to show it on.
    pub fn show(&self, done: f64, message: impl ToString) -> bool {
        let show = |bar: &&ProgressBar| {
            bar.set_position((done * STEPS as f64) as u64);
            bar.set_message(message.to_string());
        };
        self.bar.as_ref().inspect(show).is_some()
    }

    fn show_layouts(&self, Progress { done, total, .. }: Progress) {
        let Some(bar) = &self.bar else { return };
        let (began, before) = *self.start.lock().get_or_insert((Instant::now(), done));
        bar.set_position((done as f64 / total as f64 * STEPS as f64) as u64);
        if done > before {
            let rate = (done - before) as f64 / began.elapsed().as_secs_f64();
            let left = Duration::try_from_secs_f64((total - done) as f64 / rate)
                .unwrap_or(Duration::from_secs(u32::MAX.into()));
            bar.set_message(format!("{rate:.2e} layouts a second, {} left", HumanDuration(left)));
        }
    }
}
