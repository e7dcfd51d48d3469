//! Visits every dealprint cell by cell. Uses nothing from the plan or the formula.

use num_bigint::BigUint;
use num_integer::binomial;
use rustc_hash::FxHashMap;

use super::{Deck, deck::Suit, estimate};
use crate::engine::{Cost, Deferred, Tally};
use crate::math::{Exact, count_compositions};

/// A suit's remembered weights are forgotten when their keys reach this many numbers.
const REMEMBERED_NUMBERS: usize = 1 << 23;

pub(super) fn count(decks: &[Deck]) -> Deferred<'_, Tally> {
    let hands = decks[0].hands_and_pile();
    let layouts = estimate::tables(&hands, decks[0].suits());
    let per_layout = 7e-9 * hands.len() as f64;
    let cost = |deck: &Deck| {
        let weighing = |suit: Suit| {
            let terms = hands.len() as f64 * f64::from(suit.unique + 1).powi(2);
            count_compositions::<f64>(&hands, suit.cards) * terms * 1e-7
        };
        let weights: f64 = deck.each_suit().map(weighing).sum();
        Cost { layouts, serial_seconds: layouts * per_layout + weights, ..Cost::default() }
    };
    Deferred::new(decks.iter().map(cost).sum(), move || {
        let mut tally = Tally::zero(0);
        for deck in decks {
            let mut dealer = Dealer::new(deck);
            dealer.deal_suit(0, &Exact::ONE);
            tally.sums.push(dealer.total.into());
            tally.visited += dealer.visited;
        }
        Ok(tally)
    })
}

struct Dealer {
    suits: Vec<Suit>,
    /// What each hand still needs.
    room: Vec<u32>,
    /// Each suit's length in each hand.
    lengths: Vec<Vec<u32>>,
    weights: Vec<FxHashMap<Vec<u32>, Exact>>,
    total: Exact,
    visited: u128,
}

impl Dealer {
    fn new(deck: &Deck) -> Self {
        let (room, suits) = (deck.hands_and_pile(), deck.suits().len());
        Self {
            suits: deck.each_suit().collect(),
            lengths: vec![vec![0; room.len()]; suits],
            room,
            weights: vec![FxHashMap::default(); suits],
            total: Exact::ZERO,
            visited: 0,
        }
    }

    fn deal_suit(&mut self, suit: usize, product: &Exact) {
        if suit + 1 < self.suits.len() {
            return self.give(suit, 0, self.suits[suit].cards, product);
        }
        // The last suit fills the room that is left.
        self.lengths[suit].copy_from_slice(&self.room);
        let product = self.times_weight(product, suit);
        self.total.add(&product);
        self.visited += 1;
    }

    /// Gives `cards` of a suit to `hand` and the hands after it, in every way.
    fn give(&mut self, suit: usize, hand: usize, cards: u32, product: &Exact) {
        if hand == self.room.len() {
            let product = self.times_weight(product, suit);
            return self.deal_suit(suit + 1, &product);
        }
        let later: u32 = self.room[hand + 1..].iter().sum();
        for length in cards.saturating_sub(later)..cards.min(self.room[hand]) + 1 {
            self.lengths[suit][hand] = length;
            self.room[hand] -= length;
            self.give(suit, hand + 1, cards - length, product);
            self.room[hand] += length;
        }
    }

    fn times_weight(&mut self, product: &Exact, suit: usize) -> Exact {
        let (lengths, remembered) = (&self.lengths[suit], &mut self.weights[suit]);
        if let Some(weight) = remembered.get(lengths) {
            return product.times(weight);
        }
        if remembered.len() * (lengths.len() + 24) * self.suits.len() > REMEMBERED_NUMBERS {
            remembered.clear();
        }
        let weight = weigh(lengths, self.suits[suit].unique).into();
        product.times(remembered.entry(lengths.clone()).or_insert(weight))
    }
}

/// The ways to give `unique` distinct cards to hands that hold these lengths of the suit.
fn weigh(lengths: &[u32], unique: u32) -> BigUint {
    // `ways[n]`: the ways for the hands so far to take cards and leave `n`.
    let mut ways = vec![BigUint::ZERO; unique as usize + 1];
    ways[unique as usize] = 1u32.into();
    for &length in lengths {
        for left in 0..=unique {
            for taken in 1..=length.min(unique - left) {
                let before = left + taken;
                let more = &ways[before as usize] * binomial(BigUint::from(before), taken.into());
                ways[left as usize] += more;
            }
        }
    }
    ways.swap_remove(0)
}
