//! Bounds on the planner's own work, so that a script that is too large is refused in a moment.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::frozen::seats_v1::{MAX_STEP_CELLS, SECONDS_PER_CELL};
use crate::watch::{Stopped, Watch};

/// Why the planner gave up on a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    TooLarge,
    Stopped,
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

pub(super) type Planned<T> = Result<T, Halt>;

/// `None` if the step was too large.
pub(super) fn attempt<T>(result: Planned<T>) -> Result<Option<T>, Stopped> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Halt::TooLarge) => Ok(None),
        Err(Halt::Stopped) => Err(Stopped),
    }
}

pub(super) fn require(is_within_limits: bool) -> Planned<()> {
    if is_within_limits { Ok(()) } else { Err(Halt::TooLarge) }
}

/// Counts cells and not time, so that every machine makes the same plan.
pub(super) struct Effort<'a> {
    pub(super) watch: &'a Watch,
    cells: AtomicU64,
    most_seconds: f64,
}

impl<'a> Effort<'a> {
    pub(super) fn new(most_seconds: f64, watch: &'a Watch) -> Self {
        Self { watch, cells: AtomicU64::new(0), most_seconds }
    }

    /// Call it before the cells are made. What each caller spends decides plans, and so is frozen.
    pub(super) fn spend(&self, cells: usize) -> Planned<()> {
        self.watch.check()?;
        require(cells <= MAX_STEP_CELLS)?;
        self.cells.fetch_add(cells as u64, Relaxed);
        require(self.seconds() <= self.most_seconds)
    }

    /// The cells spent so far, in seconds of the imagined core.
    pub(super) fn seconds(&self) -> f64 {
        self.cells.load(Relaxed) as f64 * SECONDS_PER_CELL
    }
}
