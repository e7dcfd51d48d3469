//! Checks every set of marks against every line.

use num_bigint::BigInt;

use super::sets::Sets;
use crate::engine::count::{Cost, CostedWork, Tally};

pub(crate) fn prepare(prizes: &[Sets]) -> CostedWork<'_> {
    let cost = |sets: &Sets| {
        let layouts = f64::from(sets.cells()).exp2();
        Cost::serial(layouts, layouts * 6e-10 * (sets.lines.len() + 2) as f64, 0.0)
    };
    let cost: Cost = prizes.iter().map(cost).sum();
    let layouts = cost.layouts;
    CostedWork::direct(cost, move |watch| {
        let mut tally = Tally::zero(0);
        for sets in prizes {
            // There are at most 2^36 sets.
            let mut winning = vec![0u64; sets.bins()];
            for marks in 0..1u64 << sets.cells() {
                let complete = sets.lines.iter().filter(|&&line| marks & line == line).count();
                if complete >= sets.need as usize {
                    winning[sets.bin(marks)] += 1;
                }
                tally.visited += 1;
                watch.report_seldom(tally.visited, layouts)?;
            }
            tally.sums.extend(winning.into_iter().map(BigInt::from));
        }
        Ok(tally)
    })
}
