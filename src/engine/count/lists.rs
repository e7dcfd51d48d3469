//! What a game provides in order to have its layouts visited.
//!
//! The game meets in the middle. It cuts each layout in two halves, and groups the halves so that
//! each in one list fits every one in another. Such a pair of lists is a *join*, and each layout is
//! one pair of one join. Listing the halves costs about the square root of visiting the pairs.

use std::ops::Range;

use num_bigint::BigInt;
use smallvec::SmallVec;

use crate::engine::kernel::{Block, Kernel, Label, List, Segment, Subtotal};
use crate::watch::{Stopped, Watch};

/// Tells a section which of its joins is meant.
pub(crate) type JoinKey = SmallVec<[u32; 8]>;

/// Joins of lists that run on one kernel.
///
/// The order of the joins, and of the entries of their lists, belongs to the version of the method:
/// checkpoints and shards are positions in it. Side 0 of a join is its rows, and side 1 its columns.
pub(crate) trait ListJoins: Send + Sync {
    fn kernel(&self) -> &Kernel;

    fn first_join(&self) -> Option<JoinKey>;

    /// Steps on to the next join, unless this was the last.
    fn next_join(&self, join: &mut JoinKey) -> bool;

    /// The lengths of the two lists.
    fn lengths(&self, join: &[u32], watch: &Watch) -> Result<[u128; 2], Stopped>;

    /// Equal only for equal lists, so that a device can keep them. `None` if it is not worth keeping.
    fn list_name(&self, join: &[u32], side: usize) -> Option<u128>;

    /// The entries with these ranks.
    fn list(
        &self,
        join: &[u32],
        side: usize,
        ranks: &Range<u128>,
        watch: &Watch,
    ) -> Result<List, Stopped>;

    /// Appends the blocks that pair two lists of a join.
    fn pair(&self, join: &[u32], sides: [&[Segment]; 2], blocks: &mut Vec<Block>);

    /// The most entries on a side of a tile. It belongs to the version of the method.
    fn tile_side(&self) -> u64;

    /// The kernel's work for one row with one column.
    fn steps_per_pair(&self) -> u64 {
        self.kernel().steps()
    }

    /// The most words in a list of so many entries.
    fn most_words(&self, entries: u64) -> u64;

    /// The most blocks in a tile.
    fn most_blocks(&self) -> u64;

    /// Whether each row meets each column, so that the number of visits can be checked. Otherwise
    /// the lengths are only upper bounds.
    fn visits_every_pair(&self) -> bool {
        true
    }

    /// Adds what a kernel found to the sums of the job.
    fn credit(&self, label: Label, found: Subtotal, sums: &mut [BigInt]) {
        sums[label.bin as usize] += BigInt::from(found.sum) << label.shift;
    }
}

/// A name for the list that `digits`, each at most `largest`, pick out on one side; if one fits.
pub(crate) fn list_name(side: usize, digits: &[u32], largest: u32) -> Option<u128> {
    let append = |name: u128, &digit: &u32| {
        name.checked_mul(u128::from(largest) + 1)?.checked_add(digit.into())
    };
    digits.iter().try_fold(0, append)?.checked_mul(2).map(|name| name + side as u128)
}
