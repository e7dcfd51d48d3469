//! The first win among several random cards.
//!
//! `1 - (1 - p)^K` is wrong, because the cards share the calls: calls that crowd one column help
//! every card at once. But given how many calls fell in each column, the cards are independent. So
//! that formula is applied to each such split, and the splits are weighed by their chances.
//!
//! This is the one result in floating point. No term is negative, so nothing cancels.

use std::sync::atomic::{AtomicU32, Ordering};

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use crate::math::rough_binomial;
use crate::problem::{Mend, Result, Setting, refuse};
use crate::watch::{Stopped, Watch};

const MAX_SPLITS: f64 = 3e8;

pub(super) fn check_size(balls: u32, columns: u32) -> Result<()> {
    let most = (MAX_SPLITS.powf(1.0 / f64::from(columns)) as u32 - 1) * columns;
    if balls > most {
        refuse!(
            Limit,
            [Mend::Lower(Setting::Balls)],
            "with several cards, a card of this size is limited to {most} balls"
        );
    }
    Ok(())
}

/// The chance that some card has won by each call. `winning` is binned by the marks in each column.
pub(super) fn first_win(
    columns: &[u32],
    winning: &[BigInt],
    balls: u32,
    cards: u64,
    watch: &Watch,
) -> Result<Vec<f64>, Stopped> {
    let per_column = balls / columns.len() as u32;
    let column = |&cells: &u32| {
        (0..=per_column).map(|calls| Called::new(per_column, cells, calls)).collect_vec()
    };
    let columns = columns.iter().map(column).collect_vec();
    let winning = winning.iter().map(|sets| sets.to_f64().unwrap_or(0.0)).collect_vec();
    let begun = AtomicU32::new(0);
    let from_first = |(calls, called): (usize, &Called)| {
        watch.report(begun.fetch_add(1, Ordering::Relaxed).into(), columns[0].len() as f64)?;
        let mut sums = vec![[0.0; 2]; balls as usize + 1];
        add_splits(
            &columns[1..],
            &called.apply(&winning),
            called.ways,
            cards as f64,
            &mut sums[calls..],
            watch,
        )?;
        Ok(sums)
    };
    let parts: Vec<_> =
        columns[0].par_iter().enumerate().map(from_first).collect::<Result<_, Stopped>>()?;
    let total = |call: usize, which: usize| parts.iter().map(|sums| sums[call][which]).sum::<f64>();
    Ok((0..=balls as usize).map(|call| total(call, 0) / total(call, 1)).collect())
}

/// A column after some of its balls have been called.
struct Called {
    /// The ways to choose those balls.
    ways: f64,
    /// The chance that a card's marks in it are one particular set, by the size of that set.
    chances: Vec<f64>,
}

impl Called {
    fn new(balls: u32, cells: u32, calls: u32) -> Self {
        let ways = rough_binomial(balls.into(), calls.into());
        let chance = |marks: u32| match calls.checked_sub(marks) {
            Some(missed) => rough_binomial((balls - cells).into(), missed.into()) / ways,
            None => 0.0,
        };
        Self { ways, chances: (0..=cells).map(chance).collect() }
    }

    /// Sums out the highest digit of the bins.
    fn apply(&self, bins: &[f64]) -> Vec<f64> {
        let len = bins.len() / self.chances.len();
        (0..len).map(|rest| self.weigh(bins[rest..].iter().step_by(len))).collect()
    }

    fn weigh<'a>(&self, by_marks: impl Iterator<Item = &'a f64>) -> f64 {
        by_marks.zip(&self.chances).map(|(sets, chance)| sets * chance).sum()
    }
}

/// Adds, by calls in these columns, the ways in which some card has won and the ways in all.
fn add_splits(
    columns: &[Vec<Called>],
    winning: &[f64],
    ways: f64,
    cards: f64,
    sums: &mut [[f64; 2]],
    watch: &Watch,
) -> Result<(), Stopped> {
    let [column, later @ ..] = columns else { return Ok(()) };
    // Summing each level apart keeps the rounding error small.
    let mut own = vec![[0.0; 2]; columns.len() * (column.len() - 1) + 1];
    for (calls, called) in column.iter().enumerate() {
        let ways = ways * called.ways;
        if later.is_empty() {
            let one_card = called.weigh(winning.iter()).min(1.0);
            own[calls] = [ways * -(cards * (-one_card).ln_1p()).exp_m1(), ways];
        } else {
            add_splits(later, &called.apply(winning), ways, cards, &mut own[calls..], watch)?;
        }
    }
    for (sum, own) in sums.iter_mut().zip(own) {
        *sum = [sum[0] + own[0], sum[1] + own[1]];
    }
    watch.check()
}
