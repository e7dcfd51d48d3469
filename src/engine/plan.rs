//! What a game gives the engine in order to have its layouts visited.

use std::{ops::Range, sync::Arc};

use num_bigint::BigInt;

use super::batch::{Batch, Kernel, Label, Subtotal};

/// The usual limit on the rows and columns of a unit: large enough that listing its halves costs
/// little beside visiting its pairs, and small enough to finish in milliseconds.
pub(crate) const SIDE: u64 = 8192;

/// Sections are visited in order. Their joins, and the rows and columns of each, must come in the
/// same order on every machine and in every release: checkpoints and shards are positions in it.
pub(crate) type Plan<'a> = Vec<Box<dyn Section + 'a>>;

/// Two lists of half-layouts, each of which fits every one of the other.
pub(crate) struct Join {
    /// Tells the section which lists these are.
    pub(crate) key: Vec<u32>,
    pub(crate) rows: u128,
    pub(crate) columns: u128,
}

/// A rectangle of a join.
pub(crate) struct Unit {
    pub(crate) join: Arc<Join>,
    pub(crate) rows: Range<u128>,
    pub(crate) columns: Range<u128>,
}

/// A part of a plan that runs on one kernel.
pub(crate) trait Section: Send + Sync {
    fn kernel(&self) -> &Kernel;

    fn joins(&self) -> Box<dyn Iterator<Item = Join> + Send + '_>;

    /// Lists the halves of a unit, and the blocks that pair them.
    fn load(&self, unit: &Unit, batch: &mut Batch);

    /// The most rows or columns in a unit.
    fn side(&self) -> u64;

    /// About the most words that [`Section::load`] adds for so many rows plus columns.
    fn footprint(&self, entries: u64) -> u64;

    /// Whether each row meets each column, so that the engine can check the number of visits.
    /// Otherwise rows and columns are only upper bounds.
    fn visits_every_pair(&self) -> bool {
        true
    }

    /// Adds what a kernel found to the sums of the job.
    fn credit(&self, label: Label, found: Subtotal, sums: &mut [BigInt]) {
        sums[label.bin as usize] += BigInt::from(found.sum) << label.shift;
    }
}

/// The additive result of a job, or of a part of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Their meaning is the job's own.
    pub(crate) sums: Vec<BigInt>,
    pub(crate) visited: u128,
}

impl Tally {
    pub(crate) fn zero(bins: usize) -> Self {
        Self { sums: vec![BigInt::ZERO; bins], visited: 0 }
    }
}
