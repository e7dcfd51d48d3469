//! Exact and estimated odds in one form, from which every format is made.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::estimated::{EstimatedAverage, EstimatedFrequency, EstimatedOdds};
use super::exact::{Average, Frequency, Odds};
use crate::math::{Chance, Estimated, ratio};

/// [`Odds`] or [`EstimatedOdds`], ready to be shown.
#[non_exhaustive]
pub struct OddsView<'a> {
    /// The deals that meet the condition: of all, or of the sample.
    pub matches: BigUint,
    /// The deals that the predeal allows.
    pub total: &'a BigUint,
    /// The chance of the condition. A shard has no chances or means.
    pub probability: Option<Chance>,
    /// In the script's order.
    pub averages: Vec<AverageView<'a>>,
    /// In the script's order. They hold the deals of `matches`; see [`Self::chance`].
    pub frequencies: Vec<Frequency>,
    /// What the figures are estimated from, unless they are exact.
    pub sample: Option<&'a EstimatedOdds>,
}

/// An `average`, exact or estimated.
#[non_exhaustive]
pub struct AverageView<'a> {
    /// Empty if the script gives none.
    pub label: &'a str,
    /// What is averaged, as written.
    pub expression: &'a str,
    /// Its sum over the deals that match, if they were counted.
    pub sum: Option<&'a BigInt>,
    /// Its mean, if any deal matches.
    pub mean: Option<Chance>,
}

impl<'a> OddsView<'a> {
    /// Unless it `is_whole`, the count is a shard's.
    pub fn exact(odds: &'a Odds, is_whole: bool) -> Self {
        let average = |Average { label, expression, sum, value }: &'a Average| {
            let mean = value.clone().filter(|_| is_whole).map(Chance::from);
            AverageView { label, expression, sum: Some(sum), mean }
        };
        Self {
            matches: odds.count.clone(),
            total: &odds.total,
            probability: is_whole.then(|| odds.probability.clone().into()),
            averages: odds.averages.iter().map(average).collect(),
            frequencies: odds.frequencies.clone(),
            sample: None,
        }
    }

    /// Each of its figures has an interval.
    pub fn estimated(odds: &'a EstimatedOdds) -> Self {
        let average = |EstimatedAverage { label, expression, value }: &'a EstimatedAverage| {
            AverageView { label, expression, sum: None, mean: value.map(Chance::from) }
        };
        let frequency = |EstimatedFrequency { label, rows, columns, matches }| {
            let widened = |row: Vec<u64>| row.into_iter().map(BigUint::from).collect();
            Frequency { label, rows, columns, counts: matches.into_iter().map(widened).collect() }
        };
        Self {
            matches: odds.matches.into(),
            total: &odds.total,
            probability: Some(odds.probability.into()),
            averages: odds.averages.iter().map(average).collect(),
            frequencies: odds.frequencies.iter().cloned().map(frequency).collect(),
            sample: Some(odds),
        }
    }

    /// The chance of something among the deals that match, if so many of [`Self::matches`] have it.
    /// There is none in a shard, or without a match.
    pub fn chance(&self, deals: &BigUint) -> Option<Chance> {
        self.probability.as_ref().filter(|_| self.matches != BigUint::ZERO)?;
        Some(match self.sample {
            Some(sample) => Estimated::of_share(deals.to_u64()?, sample.matches).into(),
            None => Chance::inexact(ratio(deals.clone().into(), self.matches.clone().into())),
        })
    }
}
