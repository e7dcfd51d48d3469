//! The joins of a plan that run on one kernel, or from one set of tables.

use num_bigint::BigInt;

use super::lists::{JoinKey, ListJoins, Tiling};
use super::tables::TableJoins;
use crate::engine::frozen::seats_v1::PAIR_WORK;
use crate::engine::kernel::seats::STEPS_PER_PAIR;
use crate::engine::kernel::{Kernel, Label, Operations, Subtotal};
use crate::watch::{Stopped, Watch};

/// Its methods are those of [`ListJoins`]. A join of tables cannot be cut, so it has one row, with
/// a column for each pair of layouts, or as much other work.
pub(crate) enum Section {
    Lists(Box<dyn ListJoins>),
    Tables(Box<TableJoins>),
}

impl Section {
    pub(super) fn first_join(&self) -> Option<JoinKey> {
        match self {
            Self::Lists(lists) => lists.first_join(),
            Self::Tables(tables) => tables.has(0).then(|| [0][..].into()),
        }
    }

    pub(super) fn next_join(&self, join: &mut JoinKey) -> bool {
        match self {
            Self::Lists(lists) => lists.next_join(join),
            Self::Tables(tables) => {
                join[0] += 1;
                tables.has(join[0])
            }
        }
    }

    pub(super) fn lengths(&self, join: &[u32], watch: &Watch) -> Result<[u128; 2], Stopped> {
        match self {
            Self::Lists(lists) => lists.lengths(join, watch),
            Self::Tables(tables) => Ok([1, tables.work(join[0]).div_ceil(PAIR_WORK).into()]),
        }
    }

    pub(super) fn tiling(&self) -> Tiling {
        let of_tables =
            Tiling { side: u64::MAX, steps_per_pair: STEPS_PER_PAIR, ..Tiling::default() };
        self.lists().map_or(of_tables, ListJoins::tiling)
    }

    pub(super) fn credit(&self, label: Label, found: Subtotal, sums: &mut [BigInt]) {
        match self {
            Self::Lists(lists) => lists.credit(label, found, sums),
            Self::Tables(tables) => tables.credit(label.bin, found.sum, sums),
        }
    }

    /// The least that so many visits take. Tables are bound by memory, so they claim none.
    pub(super) fn operations(&self, visits: u64) -> Operations {
        self.lists().map(|lists| lists.kernel().operations(visits)).unwrap_or_default()
    }

    /// Whether a GPU's sums are only checked by a sample.
    pub(crate) fn is_sampled(&self) -> bool {
        self.lists().map(ListJoins::kernel).is_none_or(Kernel::is_sampled)
    }

    pub(crate) fn lists(&self) -> Option<&dyn ListJoins> {
        if let Self::Lists(lists) = self { Some(lists.as_ref()) } else { None }
    }
}
