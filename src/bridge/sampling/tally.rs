//! What the actions of a script come to in a sample.

use rayon::prelude::*;

use super::compiled_terms::CompiledTerms;
use crate::bridge::cards::Hands;
use crate::bridge::language::{Action, Tree, bin};
use crate::math::statistics::Moments;

/// Few enough parts that their tables of bins take little memory.
const PARTS: usize = 16;

pub(crate) struct SampleTotals {
    /// The deals that met the condition.
    pub(crate) matches: u64,
    /// For each action. Only an average has moments, and only a frequency has bins.
    pub(crate) actions: Vec<(Moments, Vec<u64>)>,
}

impl SampleTotals {
    pub(super) fn new(tree: &Tree) -> Self {
        Self {
            matches: 0,
            actions: tree
                .actions
                .iter()
                .map(|action| (Moments::NONE, vec![0; action.bins()]))
                .collect(),
        }
    }

    /// `compiled` has the measures of all the actions, in order.
    pub(super) fn add(&mut self, tree: &Tree, compiled: &CompiledTerms, deals: &[Hands]) {
        let of_part = |deals: &[Hands]| {
            let mut part = Self::new(tree);
            compiled.run(deals, |deals, values| part.add_values(tree, deals.len(), values));
            part
        };
        let parts: Vec<_> =
            deals.par_chunks(deals.len().div_ceil(PARTS).max(1)).map(of_part).collect();
        self.matches += deals.len() as u64;
        for part in parts {
            for ((moments, bins), (more, counts)) in self.actions.iter_mut().zip(part.actions) {
                *moments = moments.with(more);
                bins.iter_mut().zip(counts).for_each(|(bin, count)| *bin += count);
            }
        }
    }

    fn add_values(&mut self, tree: &Tree, deals: usize, mut values: &[&[i32]]) {
        for (action, (moments, bins)) in tree.actions.iter().zip(&mut self.actions) {
            let own;
            (own, values) = values.split_at(action.measures().len());
            match action {
                Action::Average { .. } => {
                    *moments =
                        own[0].iter().map(|&value| Moments::of(value)).fold(*moments, Moments::with)
                }
                Action::Frequency { axes, .. } => (0..deals).for_each(|deal| {
                    bins[bin(axes, own.iter().map(|values| values[deal].into()))] += 1
                }),
            }
        }
    }
}
