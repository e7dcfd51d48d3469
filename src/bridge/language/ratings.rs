//! Values of a holding that are no sum over its cards.
//!
//! `Quality` and `FourCs` are Kaplan and Rubens's (The Bridge World, October 1982), in hundredths of a
//! point, with the choices that `dealer` makes where their text leaves any.

use crate::bridge::cards::{Holding, WHOLE_SUIT};
use crate::math::expression::Interval;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rating {
    Losers,
    Quality,
    /// A suit's part of `cccc`: its honours, its quality and its shortness.
    FourCs,
}

impl Rating {
    /// What `cccc` adds to the sum of its suits: the first doubleton is worth nothing.
    pub(crate) const FOUR_CS_BASE: i32 = -100;
    /// A hand with no short suit loses only this much less.
    pub(crate) const FOUR_CS_IF_FLAT: i32 = 50;

    /// The ranks that it tells apart. Of the others, it sees only how many there are.
    pub(crate) fn ranks(self) -> Holding {
        match self {
            Self::Losers => 0b111,
            Self::Quality | Self::FourCs => 0b111_1111,
        }
    }

    pub(crate) fn of(self, holding: Holding) -> i64 {
        let length = i64::from(holding.count_ones());
        let held = |rank: usize| i64::from(holding >> rank & 1);
        let top = |ranks: i64| i64::from((holding & ((1 << ranks) - 1)).count_ones());
        let [ace, king, queen, jack, ten, nine, eight] = std::array::from_fn(held);
        match self {
            Self::Losers => length.min(3) - top(length.min(3)),
            Self::Quality => {
                // In half points. A long suit is as good as if it had some of its missing honours.
                let support = if length > 6 {
                    2 * (3 - 2 * queen - jack).min(length - 6)
                } else {
                    ten * (1 + i64::from(top(4) > 1 || jack == 1))
                        + nine * i64::from(top(4) == 2 || ten + eight > 0)
                };
                5 * length * (8 * ace + 6 * king + 4 * queen + 2 * jack + support)
            }
            Self::FourCs => {
                // In quarter points.
                let [king_worth, queen_worth] = match length {
                    1 => [2, 1],
                    2 => [8, 3],
                    _ => [8, 4],
                };
                let honours = 12 * ace
                    + king * king_worth
                    + queen * (queen_worth - i64::from(top(2) == 0))
                    + jack * (top(3) % 3)
                    + ten * i64::from(top(4) == 2 || top(4) == 1 && nine == 1);
                25 * honours + 100 * (3 - length).max(0) + Self::Quality.of(holding)
            }
        }
    }

    /// Over all holdings.
    pub(crate) fn bounds(self) -> Interval {
        Interval::new(0, if self == Self::Losers { 3 } else { self.of(WHOLE_SUIT) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_holding_is_within_the_bounds_and_rated_by_the_stated_ranks() {
        for rating in [Rating::Losers, Rating::Quality, Rating::FourCs] {
            for holding in 0..=WHOLE_SUIT {
                let spots = (1 << (holding & !rating.ranks()).count_ones()) - 1;
                let alike = holding & rating.ranks() | spots << rating.ranks().count_ones();
                assert!(rating.bounds().contains(rating.of(holding)));
                assert_eq!(rating.of(holding), rating.of(alike));
            }
        }
    }
}
