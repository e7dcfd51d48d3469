//! The settings of a counter.

use std::{
    num::NonZeroUsize,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use super::{shard::Shard, visit::Progress};

/// How a [`Counter`](crate::Counter) works. Start from `Options::default()` and set what you need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The adapter's number in [`adapters`](crate::adapters), or part of its name.
    pub adapter: Option<String>,
    /// Host threads; one a core by default.
    pub threads: Option<NonZeroUsize>,
    /// Count only this share.
    pub shard: Option<Shard>,
    /// Save the count here as it goes, and resume from it.
    pub checkpoint: Option<PathBuf>,
    /// Lift the limit of about an hour.
    pub force: bool,
    /// Set this to make a count on `gpu` or `cpu` save its checkpoint and stop.
    pub stop: Arc<AtomicBool>,
    /// Called as a count on `gpu` or `cpu` starts, and then a few times a second.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}
