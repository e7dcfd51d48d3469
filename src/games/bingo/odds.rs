//! From winning sets of marks to the chance of a win by each call.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::json::{Decimal, extend, fraction};
use crate::math::binomial;

/// A chance or a mean.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Chance {
    /// Rounded from `exact`; or, with several cards, computed to about 12 significant digits.
    pub value: f64,
    /// The reduced fraction, for one card.
    pub exact: Option<BigRational>,
}

impl Chance {
    /// How good a value that is not exact is, in words.
    pub const ACCURACY: &str = "floating point, good to about 12 significant digits";
}

impl From<BigRational> for Chance {
    fn from(exact: BigRational) -> Self {
        Self { value: exact.to_f64().unwrap_or(f64::NAN), exact: Some(exact) }
    }
}

/// The odds of one prize. For a shard, only `winning_by_marks` means anything.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// How many lines of the pattern the prize needs.
    pub lines: u32,
    /// The winning sets of marks on one card, by their size from 0. A free cell is no mark.
    pub winning_by_marks: Vec<BigUint>,
    /// The chance of a win by each call, from call 0.
    pub by_call: Vec<Chance>,
    /// The mean number of calls to a win.
    pub mean_calls: Chance,
    /// The first call by which a win is at least as likely as not.
    pub median_call: usize,
}

impl Odds {
    /// The calls so far are any set of that many balls; those on the card are its marks.
    pub(super) fn of_one_card(lines: u32, winning_by_marks: Vec<BigUint>, balls: u32) -> Self {
        let off_card = u64::from(balls) + 1 - winning_by_marks.len() as u64;
        let misses: Vec<_> = (0..=balls).map(|missed| binomial(off_card, missed.into())).collect();
        let chance = |calls: usize| {
            let ways = winning_by_marks.iter().zip(misses[..=calls].iter().rev());
            let winning: BigUint = ways.map(|(sets, misses)| sets * misses).sum();
            BigRational::new(winning.into(), binomial(balls.into(), calls as u64).into())
        };
        let by_call: Vec<_> = (0..=balls as usize).map(chance).collect();
        let mean: BigRational = by_call.iter().map(|won| BigRational::one() - won).sum();
        let half = BigRational::new(BigInt::one(), 2.into());
        Self {
            lines,
            winning_by_marks,
            mean_calls: mean.into(),
            median_call: by_call.partition_point(|won| *won < half),
            by_call: by_call.into_iter().map(Chance::from).collect(),
        }
    }

    /// Unless it `is_whole` it is a shard's, and has only the winning sets.
    pub(super) fn json(&self, is_whole: bool) -> Value {
        let mut json =
            json!({ "winning_by_marks": self.winning_by_marks.iter().map(Decimal).collect_vec() });
        let exact = |chance: &Chance| chance.exact.as_ref().map(fraction);
        let call = |(call, won): (usize, &Chance)| json!({ "call": call, "probability": won.value, "fraction": exact(won) });
        if is_whole {
            let derived = json!({
                "by_call": self.by_call.iter().enumerate().map(call).collect_vec(),
                "mean_calls": self.mean_calls.value,
                "mean_calls_fraction": exact(&self.mean_calls),
                "median_call": self.median_call,
            });
            extend(&mut json, derived);
        }
        json
    }

    pub(super) fn from_floats(
        lines: u32,
        winning_by_marks: Vec<BigUint>,
        by_call: Vec<f64>,
    ) -> Self {
        let inexact = |value| Chance { value, exact: None };
        Self {
            lines,
            winning_by_marks,
            mean_calls: inexact(by_call.iter().map(|won| 1.0 - won).sum()),
            median_call: by_call.partition_point(|&won| won < 0.5),
            by_call: by_call.into_iter().map(inexact).collect(),
        }
    }
}

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.json(true).serialize(to)
    }
}
