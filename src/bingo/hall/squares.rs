//! A hall of square cards, split by split.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::shape::PatternShape;
use super::{SplitTotals, median};
use crate::bingo::odds::{FirstWin, Odds, Sets, formula};
use crate::error::{Mend, Result, Setting, fail};
use crate::math::{Chance, rough_binomial};
use crate::watch::{Stopped, Watch};

const MAX_SPLITS: f64 = 3e8;

pub(crate) fn check_size(balls: u32, columns: u32) -> Result<()> {
    let most = (MAX_SPLITS.powf(1.0 / f64::from(columns)) as u32 - 1) * columns;
    if balls > most {
        fail!(
            Limit,
            [Mend::Lower(Setting::Balls)],
            "with several cards, a card of this size is limited to {most} balls"
        );
    }
    Ok(())
}

/// Makes one card's odds those of a hall. `winning` is binned by the marks in each column.
pub(crate) fn first_win(
    odds: Odds,
    sets: &Sets,
    shape: &PatternShape,
    winning: &[BigInt],
    cards: u64,
    watch: &Watch,
) -> Result<Odds, Stopped> {
    let (balls, kinds) = (odds.by_call.len() - 1, &shape.kinds);
    let each = balls / sets.groups.len();
    let column =
        |&cells: &u32| (0..=each).map(|calls| Called::new(each, cells, calls)).collect_vec();
    let ways = (0..=balls).map(|calls| rough_binomial(balls as f64, calls as f64)).collect();
    let walk =
        Walk { columns: sets.groups.iter().map(column).collect(), ways, shape, cards, watch };

    let mut tables = vec![winning.iter().map(|sets| sets.to_f64().unwrap_or(0.0)).collect_vec()];
    let wanted = kinds.iter().cartesian_product(0..sets.groups.len()).collect_vec();
    let made =
        wanted.into_par_iter().map(|((_, lines), column)| completing(sets, lines, column, watch));
    tables.extend(made.collect::<Result<Vec<_>, _>>()?);
    let begin = watch.tally();
    let from_first = |calls| {
        begin(each + 1)?;
        let mut found = walk.nothing();
        walk.call(&mut Vec::new(), calls, &tables, 1.0, &mut found).map(|()| found)
    };
    let parts: Vec<_> = (0..=each).into_par_iter().map(from_first).collect::<Result<_, _>>()?;
    let mut found = walk.nothing();
    parts.iter().for_each(|part| found.extend(part));

    let (by_call, mut hall) = found.finish();
    let first = |(&(kind, _), chance): (&(&'static str, _), f64)| FirstWin {
        kind,
        probability: Chance::inexact(chance),
    };
    hall.first_win = kinds.iter().zip(found.kinds).map(first).collect();
    let median = median::of(&by_call, &sets.groups, winning, cards, watch)?;
    Ok(Odds { median_call: median, ..odds.in_hall(by_call, hall) })
}

/// By bin, the sets of marks that have not won, each with every cell of a column that would complete a
/// line of this kind, which is given by the places of its lines.
fn completing(
    sets: &Sets,
    kind: &[usize],
    column: usize,
    watch: &Watch,
) -> Result<Vec<f64>, Stopped> {
    let first: u32 = sets.groups[..column].iter().sum();
    let after: usize = sets.groups[column + 1..].iter().map(|&cells| cells as usize + 1).product();
    let (mut table, cells) = (vec![0.0; sets.bins()], sets.groups[column] as usize);
    for cell in first..first + sets.groups[column] {
        // The card without that cell, whose line is complete once the rest of it is.
        let close_up = |line: u64| line & ((1 << cell) - 1) | line >> (cell + 1) << cell;
        let mut rest = Sets { lines: Vec::new(), ..sets.clone() };
        rest.groups[column] -= 1;
        rest.lines.extend(
            sets.lines.iter().filter(|&line| line >> cell & 1 == 0).map(|&line| close_up(line)),
        );
        let won = formula::winning_sets(&rest, &watch.silent())?;
        let own = kind.iter().map(|&line| sets.lines[line]);
        rest.lines.extend(own.filter(|line| line >> cell & 1 == 1).map(close_up));
        for (bin, (either, won)) in
            formula::winning_sets(&rest, &watch.silent())?.into_iter().zip(won).enumerate()
        {
            table[bin + bin / (cells * after) * after] += (either - won) as f64;
        }
    }
    Ok(table)
}

/// A column after some of its balls have been called.
struct Called {
    /// The ways to choose those balls.
    ways: f64,
    /// The chance that a card's marks in it are one particular set, by the size of that set.
    chances: Vec<f64>,
}

impl Called {
    fn new(balls: usize, cells: u32, calls: usize) -> Self {
        let ways = rough_binomial(balls as f64, calls as f64);
        let chance = |marks: usize| match calls.checked_sub(marks) {
            Some(missed) => rough_binomial((balls - cells as usize) as f64, missed as f64) / ways,
            None => 0.0,
        };
        Self { ways, chances: (0..=cells as usize).map(chance).collect() }
    }

    /// Sums out the highest digit of the bins.
    fn apply(&self, bins: &[f64]) -> Vec<f64> {
        let len = bins.len() / self.chances.len();
        (0..len).map(|rest| self.weigh(bins[rest..].iter().step_by(len))).collect()
    }

    fn weigh<'a>(&self, by_marks: impl IntoIterator<Item = &'a f64>) -> f64 {
        by_marks.into_iter().zip(&self.chances).map(|(sets, chance)| sets * chance).sum()
    }
}

/// Goes through the splits, a column at a time, and sums that column out of each table.
///
/// The first table has the winning sets. Those of [`completing`] follow, by kind and column. Each
/// column adds one more: the winning sets, if it had one call more.
struct Walk<'a> {
    columns: Vec<Vec<Called>>,
    /// The ways to choose each number of calls.
    ways: Vec<f64>,
    shape: &'a PatternShape,
    cards: u64,
    watch: &'a Watch,
}

impl Walk<'_> {
    fn nothing(&self) -> SplitTotals {
        SplitTotals::new(self.cards, self.ways.len() - 1, self.shape.kinds.len())
    }

    /// Adds the splits that give the next column so many calls, after those of `split`.
    fn call(
        &self,
        split: &mut Vec<usize>,
        calls: usize,
        tables: &[Vec<f64>],
        ways: f64,
        into: &mut SplitTotals,
    ) -> Result<(), Stopped> {
        let column = &self.columns[split.len()];
        let (called, one_more) = (&column[calls], column.get(calls + 1).unwrap_or(&column[calls]));
        split.push(calls);
        let alike = self.shape.alike(split) as f64;
        if alike > 0.0 && split.len() == self.columns.len() {
            self.add(split, [called, one_more], tables, alike * ways * called.ways, into);
        } else if alike > 0.0 {
            let tables = tables
                .iter()
                .map(|table| called.apply(table))
                .chain([one_more.apply(&tables[0])])
                .collect_vec();
            // Summing each level apart keeps the rounding error small.
            let mut own = self.nothing();
            (0..column.len()).try_for_each(|next| {
                self.call(split, next, &tables, ways * called.ways, &mut own)
            })?;
            into.extend(&own);
        }
        split.pop();
        self.watch.check()
    }

    /// Adds a whole split. The tables have only the last column left.
    fn add(
        &self,
        split: &[usize],
        [called, one_more]: [&Called; 2],
        tables: &[Vec<f64>],
        ways: f64,
        into: &mut SplitTotals,
    ) {
        let (calls, each, columns) =
            (split.iter().sum::<usize>(), self.columns[0].len() - 1, split.len());
        let (won, left) = (called.weigh(&tables[0]), (each * columns - calls) as f64);
        let later = |column: usize| match tables.get(1 + self.shape.kinds.len() * columns + column)
        {
            Some(table) => called.weigh(table),
            None => one_more.weigh(&tables[0]),
        };
        let open_columns = || (0..columns).filter(|&column| split[column] < each);
        let chance = |column: usize| (each - split[column]) as f64 / left;
        let next = open_columns().map(|column| (chance(column), later(column)));
        let open = into.add(calls, ways / self.ways[calls], won, next);
        for (kind, sum) in into.kinds.iter_mut().enumerate().filter(|_| open > 0.0) {
            for column in open_columns() {
                let cells = called.weigh(&tables[1 + kind * columns + column]);
                let now = cells / (each - split[column]) as f64 / (1.0 - won);
                *sum -=
                    open * chance(column) * SplitTotals::none_of(self.cards as f64, now).exp_m1();
            }
        }
    }
}
