//! From winning sets of marks to the chance of a win by each call.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::One;

use crate::math::{Chance, binomial};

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
    /// How the prize is won, with several cards.
    pub hall: Option<Hall>,
    /// If there are any, the figures of the hall are estimates from so many games.
    pub simulated_games: Option<u64>,
}

/// The first win among several cards.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Hall {
    /// The chance that more than one card wins on that call.
    pub tie_probability: Chance,
    /// The mean number that do.
    pub mean_winners: Chance,
    /// Empty unless one line wins, and the pattern has rows, columns or diagonals of several kinds.
    pub first_win: Vec<FirstWin>,
}

/// How often a winner has a line of one kind. One call can complete several, so these add up to more than 1.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FirstWin {
    /// `row`, `column` or `diagonal`.
    pub kind: &'static str,
    /// The chance that some winner has one.
    pub probability: Chance,
}

impl Odds {
    /// The calls so far are any set of that many balls; those on the card are its marks.
    pub(crate) fn of_one_card(lines: u32, winning_by_marks: Vec<BigUint>, balls: u32) -> Self {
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
            hall: None,
            simulated_games: None,
        }
    }

    /// One card's odds become a hall's, in which some card has won by each call with these chances.
    pub(crate) fn in_hall(self, by_call: Vec<f64>, hall: Hall) -> Self {
        Self {
            mean_calls: Chance::inexact(by_call.iter().map(|won| 1.0 - won).sum()),
            median_call: by_call.partition_point(|&won| won < 0.5),
            by_call: by_call.into_iter().map(Chance::inexact).collect(),
            hall: Some(hall),
            ..self
        }
    }
}
