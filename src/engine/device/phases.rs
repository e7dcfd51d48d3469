//! Where a device's time goes.

use std::time::Duration;

/// Where the time of a run went. The host prepares while the device works, so these can overlap.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Phases {
    /// Finding and opening the device; zero if it was open already.
    pub start_up: Duration,
    /// Compiling shaders; zero if they were compiled already.
    pub compile: Duration,
    /// Planning, and listing the halves of layouts.
    pub prepare: Duration,
    /// Visiting the layouts.
    pub kernel: Duration,
    /// Reading, checking and adding up what the device found.
    pub read_back: Duration,
    /// Whether `kernel` comes from the device's timestamps rather than the host's clock.
    pub timestamps: bool,
}

impl Phases {
    /// No time yet, and no reason to doubt the timestamps.
    pub(crate) fn with_timestamps() -> Self {
        Self { timestamps: true, ..Self::default() }
    }

    /// The longer time of each phase, for two devices that worked side by side.
    pub(crate) fn beside(self, other: Self) -> Self {
        self.combine(other, Duration::max)
    }

    /// Adds those of later work on the same device.
    pub(crate) fn extend(&mut self, later: Self) {
        *self = self.combine(later, Duration::saturating_add);
    }

    fn combine(self, other: Self, combine: fn(Duration, Duration) -> Duration) -> Self {
        Self {
            start_up: combine(self.start_up, other.start_up),
            compile: combine(self.compile, other.compile),
            prepare: combine(self.prepare, other.prepare),
            kernel: combine(self.kernel, other.kernel),
            read_back: combine(self.read_back, other.read_back),
            timestamps: self.timestamps && other.timestamps,
        }
    }
}
