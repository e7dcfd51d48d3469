//! The answers to a script from a sample of deals, each with its interval.

use std::num::NonZeroU64;

use super::exact::Axis;
use crate::bridge::language::{Action, Script, axis_bins};
use crate::bridge::sampling::Sampler;
use crate::error::Result;
use crate::math::statistics::{Estimated, ratio};
use crate::watch::Watch;

/// What a sample says of a [`Script`]. None of its answers is exact.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EstimatedOdds {
    /// The seed of the sample.
    pub seed: u64,
    /// The deals that were drawn: none, if counting showed that none can match.
    pub samples: u64,
    /// The size of the set that they were drawn from, exactly. It has every deal that matches, and for a
    /// rare condition it is far smaller than `total`.
    pub drawn_from: num_bigint::BigUint,
    /// Those of them that meet the condition.
    pub matches: u64,
    /// The deals that the predeal allows. This is exact too.
    pub total: num_bigint::BigUint,
    /// The chance of the condition.
    pub probability: Estimated,
    /// In the script's order.
    pub averages: Vec<EstimatedAverage>,
    /// In the script's order.
    pub frequencies: Vec<EstimatedFrequency>,
}

/// What a sample says of an `average`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EstimatedAverage {
    /// Empty if the script gives none.
    pub label: String,
    /// What is averaged, as written.
    pub expression: String,
    /// Its mean, if any deal matched.
    pub value: Option<Estimated>,
}

/// What a sample says of a `frequency`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EstimatedFrequency {
    /// Empty if the script gives none.
    pub label: String,
    /// The first expression.
    pub rows: Axis,
    /// The second, in a table of two dimensions.
    pub columns: Option<Axis>,
    /// The matching deals of the sample, laid out as [`Frequency::counts`](super::Frequency::counts).
    /// [`EstimatedOdds::share`] makes a chance of one.
    pub matches: Vec<Vec<u64>>,
}

impl EstimatedOdds {
    /// Draws so many deals, on the current pool of `rayon`. A seed gives the same estimates on any
    /// machine, within a release.
    ///
    /// # Errors
    /// If a deal divides by zero, or the work is stopped.
    pub fn sample(script: &Script, samples: NonZeroU64, seed: u64, watch: &Watch) -> Result<Self> {
        let (tree, samples) = (script.tree(), samples.get());
        let sampler = Sampler::new(tree, true, seed, watch)?;
        let bounds: Vec<_> =
            tree.actions.iter().map(|action| sampler.bounds(action.nodes()[0])).collect();
        let (tally, drawn_from) = sampler
            .estimate(samples, watch)?
            .map_err(|division| script.division_in_sample(division.0))?;
        let (mut averages, mut frequencies) = (Vec::new(), Vec::new());
        for ((action, (moments, bins)), bounds) in
            tree.actions.iter().zip(tally.actions).zip(bounds)
        {
            match action {
                Action::Average { label, of } => averages.push(EstimatedAverage {
                    label: label.clone(),
                    expression: of.source.clone(),
                    value: (tally.matches > 0).then(|| moments.mean(tally.matches, bounds)),
                }),
                Action::Frequency { label, axes } => frequencies.push(EstimatedFrequency {
                    label: label.clone(),
                    rows: Axis::new(&axes[0]),
                    columns: axes.get(1).map(Axis::new),
                    matches: bins
                        .chunks(axes.get(1).map_or(1, |&(_, range)| axis_bins(range)))
                        .map(Vec::from)
                        .collect(),
                }),
            }
        }
        let total = tree.predeal.deals();
        let part = ratio(drawn_from.into(), total.into());
        let probability =
            Estimated::of_share(tally.matches, samples).map(|share| f64::min(1.0, share * part));
        Ok(Self {
            seed,
            samples: if drawn_from == 0 { 0 } else { samples },
            drawn_from: drawn_from.into(),
            matches: tally.matches,
            total: total.into(),
            probability,
            averages,
            frequencies,
        })
    }

    /// The chance of something among the deals that meet the condition, if so many of the sample's had it.
    pub fn share(&self, matches: u64) -> Option<Estimated> {
        (self.matches > 0).then(|| Estimated::of_share(matches, self.matches))
    }
}
