//! Costs of time and memory, and the limits on them.

use crate::backend::Backend;
use crate::error::{Detail, Error, Limit, Problem, Result};

/// A job expected to take longer than this is refused, unless it is forced.
pub(crate) const MAX_SECONDS: f64 = 3600.0;
/// What tables may take. Lists, the driver and the program share the rest of 1 GiB.
const MAX_TABLE_BYTES: f64 = 600.0 * 1024.0 * 1024.0;
/// Positions in a plan are `u128`; this leaves room for the error of an estimate.
const MAX_LAYOUTS: f64 = 1e30;

/// Multiply-adds a second on one core, a little under what a recent server gives.
pub(crate) const CORE_STEPS_PER_SECOND: f64 = 1.4e10;

/// The expected size of a count. Seconds are those of one core of a recent server.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cost {
    /// Layouts to visit; 0 for a formula.
    pub(crate) layouts: f64,
    /// The joins that they lie in.
    pub(crate) joins: f64,
    /// The kernel's work, in multiply-adds.
    pub(crate) steps: f64,
    /// The ops of programs that a GPU would have to compile.
    pub(crate) ops: f64,
    /// Host work that threads and shards share out.
    pub(crate) shared_seconds: f64,
    /// Host work that one thread of every shard must do.
    pub(crate) serial_seconds: f64,
    pub(crate) bytes: f64,
    /// What makes the job large, as a sentence, if the rules do not make it plain.
    pub(crate) cause: Option<String>,
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            cause: if part.steps > total.steps { part.cause } else { total.cause },
            layouts: total.layouts + part.layouts,
            joins: total.joins + part.joins,
            steps: total.steps + part.steps,
            ops: total.ops + part.ops,
            shared_seconds: total.shared_seconds + part.shared_seconds,
            serial_seconds: total.serial_seconds + part.serial_seconds,
            bytes: total.bytes + part.bytes,
        })
    }
}

impl Cost {
    /// For a method that works on one thread.
    pub(crate) fn serial(layouts: f64, serial_seconds: f64, bytes: f64) -> Self {
        Self { layouts, serial_seconds, bytes, ..Self::default() }
    }

    pub(crate) fn seconds(&self, steps_per_second: f64, threads: usize, shards: u64) -> f64 {
        let shared = self.steps / steps_per_second + self.shared_seconds / threads as f64;
        let seconds = self.serial_seconds + shared / shards as f64;
        if seconds.is_nan() { f64::INFINITY } else { seconds }
    }

    /// For the whole job on one core.
    pub(crate) fn core_seconds(&self) -> f64 {
        self.seconds(CORE_STEPS_PER_SECOND, 1, 1)
    }

    /// By which methods are compared: [`Self::core_seconds`], or infinity if the job is impossible.
    pub(crate) fn rank(&self) -> f64 {
        if self.is_possible() { self.core_seconds() } else { f64::INFINITY }
    }

    /// Whether the job is within the limits that cannot be forced.
    pub(crate) fn is_possible(&self) -> bool {
        self.layouts <= MAX_LAYOUTS && self.bytes <= MAX_TABLE_BYTES
    }

    /// Refuses a job that would take `seconds`, if that or its size is past a limit.
    pub(crate) fn check(&self, backend: Backend, seconds: f64, allowed_seconds: f64) -> Result<()> {
        if self.is_possible() && seconds <= allowed_seconds {
            return Ok(());
        }
        let Self { layouts, bytes, .. } = *self;
        let mut needs = format!("an estimated {}", duration(seconds));
        if layouts > 0.0 {
            needs += &format!(" for {} layouts", rough(layouts));
        }
        let (limit, in_words) = if layouts > MAX_LAYOUTS {
            (Limit::Layouts(MAX_LAYOUTS), format!("{MAX_LAYOUTS:e} layouts"))
        } else if self.is_possible() {
            (Limit::Seconds(allowed_seconds), duration(allowed_seconds))
        } else {
            needs += &format!(", and {} GiB of memory", rough(bytes / f64::from(1 << 30) + 0.4));
            (Limit::Bytes(MAX_TABLE_BYTES), "1 GiB".to_owned())
        };
        let cause = self.cause.as_ref().map_or(String::new(), |cause| format!(" {cause}"));
        let message = format!("{backend} would take {needs}; the limit is {in_words}.{cause}");
        let detail = Detail::TooLarge { backend, seconds, layouts, bytes, limit };
        Err(Problem::from(Error::Limit(message)).with_detail(detail))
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

pub(crate) fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let unit = units.into_iter().find(|(length, _)| seconds >= 2.0 * length);
    let (length, name) = unit.unwrap_or((1.0, "seconds"));
    format!("{} {name}", rough(seconds / length))
}
