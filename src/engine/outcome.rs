//! What a count returns.

use std::time::Duration;

use super::{backend::Backend, gpu::Adapter, shard::Share};

/// An answer, and how it was reached.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome<A> {
    /// What every run agreed on. For a shard, its counts cover that shard alone.
    pub answer: A,
    /// One for each backend that ran, or for each shard that was merged. Never empty.
    pub runs: Vec<Run>,
    /// The backends that [`Choice::All`](crate::Choice::All) did not run.
    pub left_out: Vec<LeftOut>,
    /// What [`merge`](crate::merge) needs, if this was a shard.
    pub share: Option<Share>,
}

/// One backend's count.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// The backend that ran.
    pub backend: Backend,
    /// The adapter or the number of threads, in words.
    pub device: String,
    /// The adapter, for [`Backend::Gpu`].
    pub adapter: Option<Adapter>,
    /// The count itself, without device start-up and shader compilation.
    pub time: Duration,
    /// Layouts visited, as counted in the loop. A formula visits none.
    pub visited: Option<u128>,
    /// Whether it went on from a checkpoint. If so, `visited` includes the earlier work and `time`
    /// does not.
    pub resumed: bool,
    /// Where the time went.
    pub phases: Phases,
}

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

/// A backend that was not run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LeftOut {
    /// Which.
    pub backend: Backend,
    /// Why.
    pub reason: String,
}
