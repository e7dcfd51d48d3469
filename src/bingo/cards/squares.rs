//! The square cards of 75-ball, 80-ball and 30-ball bingo: counting them and numbering them.

use std::{ops::RangeInclusive, str::FromStr};

use itertools::Itertools;
use num_bigint::BigUint;

use super::numbering::{Ticket, check_index};
use crate::error::{Error, Problem, Result, fail};
use crate::math::binomial;
use crate::text::excerpt;

/// A game with square cards. Each column draws on its own share of the balls, in any order. As a
/// [`Job`](crate::Job), it counts the cards. It is shown as its number of balls, and parsed from that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.balls())]
#[non_exhaustive]
pub enum SquareGame {
    /// 5 x 5, with a free centre.
    Balls75,
    /// 4 x 4.
    Balls80,
    /// 3 x 3.
    Balls30,
}

impl SquareGame {
    pub(crate) const ALL: [Self; 3] = [Self::Balls75, Self::Balls80, Self::Balls30];

    /// The rows and columns of a card.
    pub fn size(self) -> usize {
        [5, 4, 3][self as usize]
    }

    /// The balls in all.
    pub fn balls(self) -> u32 {
        [75, 80, 30][self as usize]
    }

    /// The numbers that a column draws on.
    pub(crate) fn range(self, column: usize) -> RangeInclusive<u32> {
        let (each, column) = (self.balls() / self.size() as u32, column as u32);
        each * column + 1..=each * (column + 1)
    }

    /// The rows in which a column has a number.
    fn rows(self, column: usize) -> impl Iterator<Item = usize> {
        (0..self.size()).filter(move |&row| (self, row, column) != (Self::Balls75, 2, 2))
    }

    /// How many cards there are.
    pub fn count(self) -> BigUint {
        let choices =
            |column| (1..=self.range(column).count()).rev().take(self.rows(column).count());
        (0..self.size()).flat_map(choices).map(BigUint::from).product()
    }

    /// How many different sets of numbers they have.
    pub(super) fn sets(self) -> BigUint {
        (0..self.size())
            .map(|column| {
                binomial(self.range(column).count() as u64, self.rows(column).count() as u64)
            })
            .product()
    }

    /// The card with this index, the same in every release. Its free cell is `None`.
    ///
    /// The index has a digit for each cell, the lowest first, down each column from the left. A digit is
    /// the place of the cell's number among those that its column has not used.
    ///
    /// # Errors
    /// If the index is not below the count.
    pub fn card(self, index: &BigUint) -> Result<Ticket, Error> {
        check_index(index, &self.count(), "card").map_err(Problem::into_error)?;
        let mut rest = u128::try_from(index).expect("there are under 2^89 cards");
        let mut rows = vec![vec![None; self.size()]; self.size()];
        let unused = (0..self.size()).map(|column| self.range(column).collect_vec());
        for (column, mut unused) in unused.enumerate() {
            for row in self.rows(column) {
                let radix = unused.len() as u128;
                rows[row][column] = Some(unused.remove((rest % radix) as usize));
                rest /= radix;
            }
        }
        Ok(Ticket { rows })
    }
}

impl FromStr for SquareGame {
    type Err = Error;

    fn from_str(balls: &str) -> Result<Self, Error> {
        match Self::ALL.into_iter().find(|game| game.to_string() == balls) {
            Some(game) => Ok(game),
            None => fail!(
                Input,
                "there is no game of \"{}\" balls with square cards; use 75, 80 or 30",
                excerpt(balls)
            ),
        }
    }
}
