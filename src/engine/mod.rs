//! Runs the plans of every game: backends, limits, progress, checkpoints and shards.
//!
//! A game cuts each layout in two, and lists the halves that fit together as a [`Join`]. The engine
//! cuts joins into [`Unit`]s, has the game load each into a [`Batch`], and runs a [`Kernel`] on every
//! pair of halves.

mod batch;
mod checkpoint;
mod cost;
mod counter;
mod cpu;
mod cursor;
mod gpu;
mod job;
mod kept;
mod limbs;
mod options;
mod outcome;
mod plan;
mod record;
mod selection;
mod shard;
mod threads;
mod visit;

use crate::backend;
pub use counter::Counter;
pub use gpu::{Adapter, AdapterKind, adapters};
pub use job::Job;
pub use options::Options;
pub use outcome::{LeftOut, Outcome, Phases, Run};
pub use shard::{Shard, Share, merge};
pub use visit::Progress;

pub(crate) use batch::{Batch, Block, Kernel, Label, List, MAX_BINS, Subtotal};
pub(crate) use cost::{Cost, Deferred, rough};
pub(crate) use job::{Work, parse_rules};
pub(crate) use kept::KeptLists;
pub(crate) use limbs::{Weight, Width, with_weight_type};
pub(crate) use plan::{Join, Plan, SIDE, Section, Tally, Unit};
