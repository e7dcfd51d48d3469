//! Counts the winning sets by inclusion and exclusion over the lines.
//!
//! A set with at least `N` lines complete is counted once by giving each choice of `j >= N` lines
//! that it completes the weight `(-1)^(j - N) C(j - 1, N - 1)`. The sets that complete a choice are
//! the supersets of its union, which binomials count.

use num_bigint::BigInt;
use num_integer::binomial;

use super::sets::Sets;
use crate::backend::Backend;
use crate::engine::count::{Cost, CostedWork, Tally};
use crate::error::{Mend, Result, fail};
use crate::watch::{Stopped, Watch};

/// With so many lines, the weights sum to under 3^32 and the supersets to 2^36: both fit an `i128`.
const MAX_LINES: usize = 32;

pub(crate) fn prepare(prizes: &[Sets]) -> Result<CostedWork<'_>> {
    let lines = prizes[0].lines.len();
    if lines > MAX_LINES {
        fail!(
            Limit,
            [Mend::UseBackend(Backend::Cpu)],
            "formula stops at {MAX_LINES} grids, and this pattern has {lines}"
        );
    }
    let cost = Cost::serial(0.0, (lines as f64).exp2() * 1e-8 * prizes.len() as f64, 0.0);
    Ok(CostedWork::direct(cost, |watch| {
        let each =
            prizes.iter().map(|sets| winning_sets(sets, watch)).collect::<Result<Vec<_>, _>>()?;
        Ok(Tally::unvisited(each.into_iter().flatten().map(BigInt::from).collect()))
    }))
}

pub(crate) fn winning_sets(sets: &Sets, watch: &Watch) -> Result<Vec<i128>, Stopped> {
    let need = i128::from(sets.need);
    let weight = |chosen: i128| match chosen - need {
        ..0 => 0,
        extra => binomial(chosen - 1, extra) * if extra % 2 == 0 { 1 } else { -1 },
    };
    let weights: Vec<_> = (0..=sets.lines.len() as i128).map(weight).collect();
    let mut choices = Choices { sets, bins: vec![0; sets.bins()], watch };
    choices.add(&sets.lines, 0, &weights, 0)?;
    let mut bins = choices.bins;

    // Spread each union over its supersets, one group at a time.
    let mut stride = 1;
    for &cells in sets.groups.iter().rev() {
        let cells = cells as usize;
        for marks in (1..=cells).rev() {
            for fewer in 0..marks {
                let extensions =
                    i128::from(binomial((cells - fewer) as u64, (marks - fewer) as u64));
                for block in bins.chunks_mut(stride * (cells + 1)) {
                    let (below, own) = block.split_at_mut(marks * stride);
                    let pairs = own[..stride].iter_mut().zip(&below[fewer * stride..]);
                    pairs.for_each(|(bin, smaller)| *bin += smaller * extensions);
                }
            }
        }
        stride *= cells + 1;
    }
    Ok(bins)
}

/// Goes through the choices of lines, and adds each one's weight to the bin of its union.
struct Choices<'a> {
    sets: &'a Sets,
    bins: Vec<i128>,
    watch: &'a Watch,
}

impl Choices<'_> {
    /// Adds each way to choose more from `lines`. `weights` is indexed by how many more are chosen,
    /// and `before` is how many choices of all the lines come before these.
    fn add(
        &mut self,
        lines: &[u64],
        union: u64,
        weights: &[i128],
        before: u64,
    ) -> Result<(), Stopped> {
        const LINES_PER_REPORT: usize = 14;
        if lines.len() == LINES_PER_REPORT {
            self.watch.report(before as f64, (self.sets.lines.len() as f64).exp2())?;
        }
        match lines {
            [] => self.bins[self.sets.bin(union)] += weights[0],
            // A line with no new cell gives the same union whether it is chosen or not.
            [line, later @ ..] if line & !union == 0 => {
                let either: Vec<_> = weights.windows(2).map(|pair| pair[0] + pair[1]).collect();
                if either.iter().any(|&weight| weight != 0) {
                    self.add(later, union, &either, before)?;
                }
            }
            [line, later @ ..] => {
                self.add(later, union, &weights[..lines.len()], before)?;
                self.add(later, union | line, &weights[1..], before + (1 << later.len()))?;
            }
        }
        Ok(())
    }
}
