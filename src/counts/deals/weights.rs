//! A suit's weight for any lengths, by one table lookup a hand.
//!
//! A weight does not depend on the order of the lengths, nor on how far a length exceeds the unique
//! cards. So a state is the multiset of lengths so far, each cut down to that number. There are far
//! fewer of these than there are lists of lengths, however many hands there are.

use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::deck::Suit;
use super::rough;
use crate::engine::count::Cost;
use crate::engine::kernel::Weight;
use crate::math::pascal;
use crate::watch::{Stopped, Watch};

pub(super) type State = u32;
pub(super) const START: State = 0;

pub(super) struct WeightTable<W> {
    pub(super) cards: u32,
    /// Lengths beyond this one change nothing.
    pub(super) longest: u32,
    /// A row of `longest + 1` for each state. After the last hand it gives an index of `weights`.
    next: Vec<State>,
    weights: Vec<W>,
}

/// The ways to give `cards` distinct cards to some hands and one more, which has room for `length`.
/// `ways[j]` is the ways to give `j` distinct cards to those first hands alone.
pub(super) fn with_another_hand(
    ways: &[BigUint],
    length: u32,
    cards: usize,
    pascal: &[Vec<BigUint>],
) -> BigUint {
    let taken = (cards + 1).saturating_sub(ways.len())..=cards.min(length as usize);
    taken.map(|taken| &pascal[cards][taken] * &ways[cards - taken]).sum()
}

impl<W: Weight> WeightTable<W> {
    /// The hands take their steps in this order.
    pub(super) fn new(hands: &[u32], suit: Suit, watch: &Watch) -> Result<Self, Stopped> {
        let unique = suit.unique as usize;
        let longest = suit.unique.min(hands.iter().copied().max().unwrap_or(0));
        let pascal =
            pascal(unique).map(|row| watch.check().map(|()| row)).collect::<Result<Vec<_>, _>>()?;
        let mut table = Self { cards: suit.cards, longest, next: Vec::new(), weights: Vec::new() };
        let mut level = vec![(Vec::new(), vec![BigUint::one()])];
        let mut states = 1;
        for (hand, &room) in (1..).zip(hands) {
            let is_last = hand == hands.len();
            let mut numbers = FxHashMap::<Vec<u32>, State>::default();
            let mut next_level = Vec::new();
            let watch = watch.part(hand - 1, hands.len());
            for (done, (lengths, ways)) in level.iter().enumerate() {
                watch.report(done as f64, level.len() as f64)?;
                for length in 0..=longest {
                    watch.check()?;
                    let total = lengths.iter().sum::<u32>() + length;
                    let mut lengths: Vec<u32> = lengths.clone();
                    lengths.insert(lengths.partition_point(|&other| other < length), length);
                    let can_end = total == suit.cards || lengths.contains(&suit.unique);
                    if length > room || total > suit.cards || (is_last && !can_end) {
                        table.next.push(State::MAX);
                        continue;
                    }
                    let ways_for = |cards| with_another_hand(ways, length, cards, &pascal);
                    let number = numbers.entry(lengths).or_insert_with_key(|lengths| {
                        if is_last {
                            table.weights.push(W::from_big(&ways_for(unique)));
                            return table.weights.len() as State - 1;
                        }
                        let ways = (0..=unique.min(total as usize)).map(ways_for).collect();
                        next_level.push((lengths.clone(), ways));
                        states += 1;
                        states - 1
                    });
                    table.next.push(*number);
                }
            }
            level = next_level;
        }
        Ok(table)
    }

    /// The state after the next hand gets `length` cards.
    #[inline]
    pub(super) fn step(&self, state: State, length: u32) -> State {
        self.next[state as usize * (self.longest as usize + 1) + length.min(self.longest) as usize]
    }

    /// The weight, once every hand has had its step.
    #[inline]
    pub(super) fn weight(&self, state: State) -> &W {
        &self.weights[state as usize]
    }
}

/// What it takes to build the table. `hands` is largest first.
pub(super) fn cost(hands: &[u32], suit: Suit) -> Cost {
    let longest = suit.unique.min(hands[0]);
    let in_box = |parts: usize| rough::partitions(suit.cards, parts, longest);
    // However long the first hand's holding is, the others are no longer than the second hand.
    let beside_first = |parts: usize| {
        f64::from(longest + 1) * rough::partitions(suit.cards, parts - 1, longest.min(hands[1]))
    };
    let states: f64 = (1..hands.len()).map(|parts| in_box(parts).min(beside_first(parts))).sum();
    let row = f64::from(suit.unique + 1);
    let number_bytes = 40.0 + row * (hands.len() as f64).log2() / 8.0;
    let terms = if hands.len() == 2 { 1.0 } else { 1.0 + row / 8.0 };
    let seconds = (states * terms + row) * row * (1e-7 + number_bytes * 1e-9);
    Cost::serial(0.0, seconds, (states + row / 2.0) * row * number_bytes)
}
