//! Estimates the answers to a script from a sample of deals.

use std::num::NonZeroU64;

use rayon::prelude::*;

use super::compiled_terms::CompiledTerms;
use super::sampler::Sampler;
use crate::bridge::cards::Hands;
use crate::bridge::language::{Action, Script, Tree, bin};
use crate::bridge::odds::{EstimatedAverage, EstimatedFrequency, EstimatedOdds, lay_out};
use crate::bridge::terms::Asked;
use crate::error::Result;
use crate::math::{Estimated, Moments, ratio};
use crate::watch::Watch;

/// Few enough parts that their tables of bins take little memory.
const PARTS: usize = 16;

impl EstimatedOdds {
    /// Draws so many deals, on the current pool of `rayon`. A seed gives the same estimates on any
    /// machine, within a release.
    ///
    /// # Errors
    /// If a deal divides by zero, or the work is stopped.
    pub fn sample(script: &Script, samples: NonZeroU64, seed: u64, watch: &Watch) -> Result<Self> {
        let (tree, samples) = (script.tree(), samples.get());
        let sampler = Sampler::new(script, true, seed, watch)?;
        let Asked { terms, values, .. } = &sampler.asked;
        let measures = tree.actions.iter().flat_map(Action::nodes).map(|node| values[node]);
        let compiled = CompiledTerms::new(terms, &Vec::from_iter(measures));
        let bounds = Vec::from_iter(
            tree.actions.iter().map(|action| terms.bounds(values[action.nodes()[0]])),
        );

        let (mut matches, mut totals) = (0, SampleTotals::new(tree));
        let drawn_from = sampler.sample(samples, watch, |deals| {
            matches += deals.len() as u64;
            totals.add(tree, &compiled, deals);
        })?;
        let (mut averages, mut frequencies) = (Vec::new(), Vec::new());
        for ((action, (moments, bins)), bounds) in tree.actions.iter().zip(totals.0).zip(bounds) {
            match action {
                Action::Average { label, of } => averages.push(EstimatedAverage {
                    label: label.clone(),
                    expression: of.source.clone(),
                    value: (matches > 0).then(|| moments.mean(matches, bounds)),
                }),
                Action::Frequency { label, axes } => {
                    let (rows, columns, matches) = lay_out(axes, &bins);
                    frequencies.push(EstimatedFrequency {
                        label: label.clone(),
                        rows,
                        columns,
                        matches,
                    });
                }
            }
        }
        let total = tree.predeal.deals();
        let part = ratio(drawn_from.into(), total.into());
        Ok(Self {
            seed,
            samples: if drawn_from == 0 { 0 } else { samples },
            drawn_from: drawn_from.into(),
            matches,
            total: total.into(),
            probability: Estimated::of_share(matches, samples)
                .map(|share| f64::min(1.0, share * part)),
            averages,
            frequencies,
        })
    }
}

/// What each action comes to in a sample. Only an average has moments, and only a frequency has bins.
struct SampleTotals(Vec<(Moments, Vec<u64>)>);

impl SampleTotals {
    fn new(tree: &Tree) -> Self {
        Self(tree.actions.iter().map(|action| (Moments::NONE, vec![0; action.bins()])).collect())
    }

    /// `compiled` has the measures of all the actions, in order.
    fn add(&mut self, tree: &Tree, compiled: &CompiledTerms, deals: &[Hands]) {
        let of_part = |deals: &[Hands]| {
            let mut part = Self::new(tree);
            compiled.run(deals, |deals, values| part.add_values(tree, deals.len(), values));
            part
        };
        let parts: Vec<_> =
            deals.par_chunks(deals.len().div_ceil(PARTS).max(1)).map(of_part).collect();
        for part in parts {
            for ((moments, bins), (more, counts)) in self.0.iter_mut().zip(part.0) {
                *moments = moments.with(more);
                bins.iter_mut().zip(counts).for_each(|(bin, count)| *bin += count);
            }
        }
    }

    fn add_values(&mut self, tree: &Tree, deals: usize, mut values: &[&[i32]]) {
        for (action, (moments, bins)) in tree.actions.iter().zip(&mut self.0) {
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
