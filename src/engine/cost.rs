//! Estimates of time and memory, and the limits on them.

use crate::error::{Result, fail};

/// A job expected to take longer than this is refused, unless it is forced.
pub(super) const MAX_SECONDS: f64 = 3600.0;
/// What tables may take. Batches, the driver and the program share the rest of 1 GiB.
const MAX_TABLE_BYTES: f64 = 600.0 * 1024.0 * 1024.0;
/// Positions in a plan are `u128`; this leaves room for the error of an estimate.
const MAX_LAYOUTS: f64 = 1e30;

/// Multiply-adds a second on one core, a little under what a recent server gives.
pub(super) const CORE_STEPS_PER_SECOND: f64 = 1.4e10;

/// The expected size of a count. Seconds are those of one core of a recent server.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cost {
    /// Layouts to visit; 0 for a formula.
    pub(crate) layouts: f64,
    /// The kernel's work, in multiply-adds.
    pub(crate) steps: f64,
    /// Host work that threads and shards share out.
    pub(crate) shared_seconds: f64,
    /// Host work that one thread of every shard must do.
    pub(crate) serial_seconds: f64,
    pub(crate) bytes: f64,
    /// What makes the job large, as a sentence, if the rules do not make it plain.
    pub(crate) cause: Option<String>,
}

/// Work that has been estimated but not started.
pub(crate) struct Deferred<'a, T> {
    pub(crate) cost: Cost,
    pub(crate) run: Box<dyn FnOnce() -> Result<T> + 'a>,
}

impl<'a, T> Deferred<'a, T> {
    pub(crate) fn new(cost: Cost, run: impl FnOnce() -> Result<T> + 'a) -> Self {
        Self { cost, run: Box::new(run) }
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            cause: if part.steps > total.steps { part.cause } else { total.cause },
            layouts: total.layouts + part.layouts,
            steps: total.steps + part.steps,
            shared_seconds: total.shared_seconds + part.shared_seconds,
            serial_seconds: total.serial_seconds + part.serial_seconds,
            bytes: total.bytes + part.bytes,
        })
    }
}

impl Cost {
    pub(super) fn seconds(&self, steps_per_second: f64, threads: usize, shards: u64) -> f64 {
        let shared = self.steps / steps_per_second + self.shared_seconds / threads as f64;
        let seconds = self.serial_seconds + shared / shards as f64;
        if seconds.is_nan() { f64::INFINITY } else { seconds }
    }

    /// Whether the job is within the limits that cannot be forced.
    pub(super) fn is_possible(&self) -> bool {
        self.layouts <= MAX_LAYOUTS && self.bytes <= MAX_TABLE_BYTES
    }

    /// Refuses a job that is past a limit. `mends` says what else the user could do.
    pub(super) fn check(
        &self,
        backend: &str,
        seconds: f64,
        allowed_seconds: f64,
        mends: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.is_possible() && seconds <= allowed_seconds {
            return Ok(());
        }
        let mut needs = format!("an estimated {}", duration(seconds));
        if self.layouts > 0.0 {
            needs += &format!(" for {} layouts", rough(self.layouts));
        }
        let limit = if self.layouts > MAX_LAYOUTS {
            format!("{MAX_LAYOUTS:e} layouts")
        } else if self.is_possible() {
            duration(allowed_seconds)
        } else {
            needs +=
                &format!(", and {} GiB of memory", rough(self.bytes / f64::from(1 << 30) + 0.4));
            "1 GiB".to_owned()
        };
        let cause = self.cause.as_ref().map_or(String::new(), |cause| format!(" {cause}"));
        fail!(Limit, "{backend} would take {needs}; the limit is {limit}.{cause} {}", mends())
    }
}

/// A number to about two figures.
pub(crate) fn rough(value: f64) -> String {
    match value {
        ..9.95 => format!("{value:.1}"),
        ..1e5 => format!("{value:.0}"),
        ..1e300 => format!("{value:.1e}"),
        _ => "1e300 or more".to_owned(),
    }
}

fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let unit = units.into_iter().find(|(length, _)| seconds >= 2.0 * length);
    let (length, name) = unit.unwrap_or((1.0, "seconds"));
    format!("{} {name}", rough(seconds / length))
}
