//! The first win among several random cards.
//!
//! `1 - (1 - p)^K` is wrong, because the cards share the calls: calls that crowd one column help
//! every card at once. But given how many calls fell in each column, the cards are independent. So
//! that formula is applied to each such split, and the splits are weighed by their chances.
//!
//! These results are in floating point. A ticket's lines depend on which balls are out and not only on
//! how many, so they are simulated.

mod house;
mod median;
mod shape;
mod simulation;
mod squares;

pub(super) use house::full_house;
pub(super) use shape::PatternShape;
pub(super) use simulation::{MAX_TICKETS, simulate};
pub(super) use squares::{check_size, first_win};

use super::odds::Hall;
use crate::math::Chance;

/// What the splits add up to. Each is weighed by its chance.
#[derive(Clone)]
struct SplitTotals {
    cards: f64,
    /// For each number of calls: the weight of the splits in which some card has won, and of all.
    by_call: Vec<[f64; 2]>,
    /// The chance that exactly one card wins first, and the mean number that do.
    alone: f64,
    winners: f64,
    /// For each kind of line, the chance that some first winner has one.
    kinds: Vec<f64>,
}

/// Less than this adds nothing that twelve digits would show.
const NEGLIGIBLE: f64 = 1e-26;

impl SplitTotals {
    fn new(cards: u64, balls: usize, kinds: usize) -> Self {
        let (by_call, kinds) = (vec![[0.0; 2]; balls + 1], vec![0.0; kinds]);
        Self { cards: cards as f64, by_call, alone: 0.0, winners: 0.0, kinds }
    }

    /// The logarithm of the chance that no card has won, if each has with this chance.
    fn none_of(cards: f64, won: f64) -> f64 {
        cards * (-won.min(1.0)).ln_1p()
    }

    /// Adds a split of so many calls. `weight` is the chance that the calls pass through it, and `won` is one
    /// card's chance to have won. `next` has, for each way on, its chance and one card's chance to have
    /// won after it. Returns the chance that the game gets to the split with no winner.
    fn add(
        &mut self,
        calls: usize,
        weight: f64,
        won: f64,
        next: impl Iterator<Item = (f64, f64)>,
    ) -> f64 {
        let none = Self::none_of(self.cards, won);
        let [some, all] = &mut self.by_call[calls];
        (*some, *all) = (*some - weight * none.exp_m1(), *all + weight);
        let open = weight * none.exp();
        if open < NEGLIGIBLE {
            return 0.0;
        }
        for (chance, later) in next.filter(|&(chance, later)| chance > 0.0 && later > won) {
            // The chance that a card which has not won yet wins on this call.
            let now = (later - won) / (1.0 - won);
            let winners = open * chance * self.cards * now;
            self.winners += winners;
            self.alone += winners * Self::none_of(self.cards - 1.0, now).exp();
        }
        open
    }

    fn extend(&mut self, other: &Self) {
        for (own, other) in self.by_call.iter_mut().zip(&other.by_call) {
            *own = [own[0] + other[0], own[1] + other[1]];
        }
        (self.alone, self.winners) = (self.alone + other.alone, self.winners + other.winners);
        self.kinds.iter_mut().zip(&other.kinds).for_each(|(own, other)| *own += other);
    }

    /// The chance of a win by each call, and how the prize is shared.
    fn finish(&self) -> (Vec<f64>, Hall) {
        let by_call: Vec<_> = self.by_call.iter().map(|[some, all]| some / all).collect();
        // If free cells alone win, every card does.
        let winners = self.winners + self.cards * by_call[0];
        let hall = Hall {
            tie_probability: Chance::inexact((1.0 - self.alone).max(0.0)),
            mean_winners: Chance::inexact(winners),
            first_win: Vec::new(),
        };
        (by_call, hall)
    }
}
