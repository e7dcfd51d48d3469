//! The tables behind a count: how a suit's unique cards can lie, and each suit pattern's weight.

use itertools::Itertools;
use num_bigint::BigUint;
use serde::Serialize;

use super::deck::Deck;
use super::rough;
use super::weights::{self, START, WeightTable};
use crate::error::{Error, Result, fail};
use crate::json::AsText;
use crate::math::multinomial;
use crate::watch::{Stopped, Watch};

const MAX_PATTERNS: f64 = 200_000.0;
const MAX_SECONDS: f64 = 20.0;
const MAX_BYTES: f64 = 5e8;

/// The tables of one suit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Weights {
    /// How the unique cards can be split among the hands, most uneven first.
    pub honours: Vec<HonourSplit>,
    /// How the whole suit can be split among the hands, most even first.
    #[serde(rename = "weights")]
    pub patterns: Vec<SuitPattern>,
}

/// A split of the unique cards, such as 3-1-1-0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HonourSplit {
    /// The numbers of unique cards, descending.
    pub pattern: Vec<u32>,
    /// The ways to choose the cards, once it is known which hand gets how many.
    #[serde(with = "AsText")]
    pub combinations: BigUint,
    /// The ways to say which hand gets how many, among those that the hands have room for.
    #[serde(with = "AsText")]
    pub permutations: BigUint,
    /// Their product.
    #[serde(with = "AsText")]
    pub count: BigUint,
}

/// A split of a suit, such as 4-4-3-2.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SuitPattern {
    /// The lengths, descending.
    pub pattern: Vec<u32>,
    /// The ways to place the unique cards within them.
    #[serde(rename = "count", with = "AsText")]
    pub weight: BigUint,
}

impl Deck {
    /// The tables that every suit of this deck shares. An undealt pile counts as a hand.
    ///
    /// # Errors
    /// If the suits differ, or the tables would have more than about 200,000 rows.
    pub fn weights(&self) -> Result<Weights, Error> {
        let Ok(suit) = self.each_suit().all_equal_value() else {
            fail!(
                Input,
                "the weights describe one suit, and these differ; give the suits one size, and one number of unique cards"
            );
        };
        let hands = self.hands_and_pile().into_iter().sorted().rev().collect_vec();
        let rows = rough::partitions(
            suit.cards,
            hands.len() - 1,
            suit.cards.min(*hands.get(1).unwrap_or(&0)),
        );
        let cost = weights::cost(&self.normal_form().0, suit);
        if rows > MAX_PATTERNS || cost.serial_seconds > MAX_SECONDS || cost.bytes > MAX_BYTES {
            fail!(
                Limit,
                "the tables of weights are too large to list; use a shorter suit or fewer hands"
            );
        }
        let table = WeightTable::<BigUint>::new(&hands, suit, &Watch::default())
            .unwrap_or_else(Stopped::never);
        let weigh = |pattern: Vec<u32>| {
            let state = pattern.iter().fold(START, |state, &length| table.step(state, length));
            SuitPattern { weight: table.weight(state).clone(), pattern }
        };
        let split = |pattern: Vec<u32>| {
            let combinations = multinomial(pattern.iter().copied());
            let permutations = seatings(&pattern, &hands);
            HonourSplit {
                count: &combinations * &permutations,
                pattern,
                combinations,
                permutations,
            }
        };
        Ok(Weights {
            honours: partitions(suit.unique, u32::MAX, &hands)
                .into_iter()
                .rev()
                .map(split)
                .collect(),
            patterns: partitions(suit.cards, u32::MAX, &hands).into_iter().map(weigh).collect(),
        })
    }
}

/// The descending lists with this sum that fit the descending `hands`, in lexicographic order.
fn partitions(total: u32, most: u32, hands: &[u32]) -> Vec<Vec<u32>> {
    let Some((&hand, later)) = hands.split_first() else {
        return vec![Vec::new()];
    };
    let leaves_room =
        |&first: &u32| first + later.iter().map(|&hand| hand.min(first)).sum::<u32>() >= total;
    let starting_with = |first: u32| {
        partitions(total - first, first, later)
            .into_iter()
            .map(move |rest| [vec![first], rest].concat())
    };
    let firsts = (0..=most.min(hand).min(total)).rev().take_while(leaves_room).collect_vec();
    firsts.into_iter().rev().flat_map(starting_with).collect()
}

/// The distinct orders of a descending pattern in which each part fits its hand.
fn seatings(pattern: &[u32], hands: &[u32]) -> BigUint {
    let mut seated = 0;
    let seat_run = |(equal, &part): (usize, &u32)| {
        let free = hands.iter().filter(|&&hand| hand >= part).count() - seated;
        seated += equal;
        crate::math::binomial(free as u64, equal as u64)
    };
    pattern.iter().dedup_with_count().map(seat_run).product()
}
