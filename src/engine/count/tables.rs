//! Joins that a device builds for itself, from the tables of [`crate::engine::kernel::seats`].

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigInt;
use rayon::prelude::*;

use crate::engine::frozen::seats_v1::{MAX_CASE_WORDS, MAX_JOIN_CELLS};
use crate::engine::kernel::seats::{Counts, TableJoin, Tables, shares};
use crate::watch::{Stopped, Watch};

/// The sums of the job that a deal adds to, each with how much.
pub(crate) type Worth = Vec<(usize, BigInt)>;

pub(crate) struct TableJoins {
    pub(crate) tables: Arc<Tables>,
    /// The joins that have any deals, each with its work first.
    pub(crate) joins: Vec<(u64, TableJoin)>,
    /// For each bin.
    worths: Vec<Worth>,
}

impl TableJoins {
    /// `None` if the tables, or the smallest part of some join, would not fit in memory.
    pub(crate) fn new(
        tables: Tables,
        worths: Vec<Worth>,
        watch: &Watch,
    ) -> Result<Option<Box<Self>>, Stopped> {
        Self::within(MAX_JOIN_CELLS, tables, worths, watch)
    }

    pub(crate) fn within(
        most_cells: usize,
        tables: Tables,
        worths: Vec<Worth>,
        watch: &Watch,
    ) -> Result<Option<Box<Self>>, Stopped> {
        let rooms = tables.seats.each_ref().map(|seat| seat.room());
        let lengths = tables.suits[..2]
            .iter()
            .filter_map(|suit| suit.groups.first())
            .flat_map(|group| group.0);
        let shares = shares(rooms, lengths.sum()).collect_vec();
        let cut = |cards: Counts| {
            watch.check()?;
            let with_work = |join| Some((tables.work(&join), join)).filter(|&(work, _)| work > 0);
            Ok(tables
                .joins(cards, most_cells)
                .map(|joins| joins.into_iter().filter_map(with_work).collect_vec()))
        };
        let joins: Option<Vec<_>> = shares.into_par_iter().map(cut).collect::<Result<_, _>>()?;
        let joins = joins.filter(|_| tables.words() <= MAX_CASE_WORDS);
        Ok(joins
            .map(|joins| Box::new(Self { tables: tables.into(), joins: joins.concat(), worths })))
    }

    pub(super) fn has(&self, join: u32) -> bool {
        (join as usize) < self.joins.len()
    }

    pub(super) fn work(&self, join: u32) -> u64 {
        self.joins[join as usize].0
    }

    pub(super) fn credit(&self, bin: u32, deals: u128, sums: &mut [BigInt]) {
        self.worths[bin as usize].iter().for_each(|(sum, times)| sums[*sum] += times * deals);
    }
}
