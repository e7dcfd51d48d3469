//! Folds the count column by column.
//!
//! After some columns, all that matters is how many rows still need each number of cells. A column
//! takes some of the rows with each need, in a number of ways that binomials give.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::rules::Rules;
use crate::engine::count::{Cost, CostedWork, Tally};
use crate::math::{pascal, rough_binomial};
use crate::watch::{Stopped, Watch};

/// For each need from 0 up, the rows that have it.
type Needs = Vec<u8>;

pub(super) fn prepare(rules: &Rules) -> CostedWork<'_> {
    CostedWork::direct(cost(rules), |watch| {
        Ok(Tally::unvisited(fold(rules, watch)?.into_iter().map_into().collect()))
    })
}

fn cost(rules: &Rules) -> Cost {
    let (rows, columns) = (f64::from(rules.rows()), rules.columns().len() as u32);
    let bins = rules.sums() as f64;
    let bits =
        rules.columns().iter().map(|&size| rules.ways_by_fill(size).iter().sum::<BigUint>().bits());
    let number_bytes = 48.0 + (bits.sum::<u64>() as f64 + rows * f64::from(columns)) / 8.0;
    let mut cost = Cost::default();
    for done in 0..columns {
        let needs =
            1 + done.min(columns - done).min(rules.per_row()).min(columns - rules.per_row());
        let states = rough_binomial(rows + f64::from(needs) - 1.0, rows);
        // Each row has a need, and is taken or not.
        let moves = rough_binomial(rows + 2.0 * f64::from(needs) - 1.0, rows);
        cost.serial_seconds += moves * (2e-7 + bins * number_bytes * 3e-10);
        cost.bytes = cost.bytes.max(2.0 * states * (100.0 + bins * number_bytes));
    }
    cost
}

/// The sums, laid out as the job's are.
fn fold(rules: &Rules, watch: &Watch) -> Result<Vec<BigUint>, Stopped> {
    let (rows, per_row) = (rules.rows() as usize, rules.per_row() as usize);
    let pascal = pascal(rows).collect_vec();
    let zero = vec![BigUint::ZERO; rules.sums()];
    let mut start: (Needs, _) = (vec![0; per_row + 1], zero.clone());
    start.0[per_row] = rows as u8;
    start.1[..2].fill(1u32.into());
    let mut states = FxHashMap::from_iter([start]);
    for (columns_left, &size) in (1..=rules.columns().len()).rev().zip(rules.columns()) {
        let ways = rules.ways_by_fill(size);
        let mut next = FxHashMap::<Needs, _>::default();
        let watch = watch.part(rules.columns().len() - columns_left, rules.columns().len());
        for (done, (needs, sums)) in states.iter().enumerate() {
            watch.report(done as f64, states.len() as f64)?;
            // A row that needs nothing is never taken, and one that needs every column always is.
            let options = (0..).zip(needs).map(|(need, &rows)| match need {
                0 => 0..=0,
                _ if need == columns_left => rows..=rows,
                _ => 0..=rows,
            });
            for taken in options.multi_cartesian_product() {
                watch.check()?;
                let fill = usize::from(taken.iter().sum::<u8>());
                if ways[fill] == BigUint::ZERO {
                    continue;
                }
                let choices =
                    needs.iter().zip(&taken).map(|(&n, &k)| &pascal[n as usize][k as usize]);
                let layouts: BigUint = choices.product();
                let after = |need| needs[need] - taken[need] + taken.get(need + 1).unwrap_or(&0);
                let target =
                    next.entry((0..=per_row).map(after).collect()).or_insert_with(|| zero.clone());
                target[0] += &sums[0] * &layouts;
                // What moves past the last bin has too many full columns to be completed.
                let tickets = layouts * &ways[fill];
                for (target, sum) in
                    target[1 + usize::from(fill == rows)..].iter_mut().zip(&sums[1..])
                {
                    *target += sum * &tickets;
                }
            }
        }
        states = next;
    }
    Ok(states.into_values().next().unwrap_or(zero))
}
