//! Dealprints as joins.
//!
//! The suits are split in two halves. For each room that the first half may take in the hands, its
//! ways to take it are joined with the second half's ways to take the rest. Each dealprint is one
//! such pair, and listing the halves costs about the square root of visiting them.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::weights::{self, WeightTable};
use super::{Deck, deck::Suit, estimate, halves::Half};
use crate::engine::{
    Batch, Cost, Deferred, Join, KeptLists, Kernel, Plan, Section, Unit, Weight, Width,
    with_weight_type,
};
use crate::error::Result;
use crate::math::{Compositions, binomial, count_compositions};

/// A section for each deck. The decks differ only in their unique cards.
pub(super) fn plan(decks: &[Deck]) -> Result<Deferred<'_, Plan<'_>>> {
    let splits: Vec<_> = decks.iter().map(Split::new).try_collect()?;
    let sizes = splits[0].sizes();
    let cost = splits.iter().map(|split| split.cost(&sizes)).sum();

    let section = move |(bin, split): (u32, Split)| -> Box<dyn Section> {
        with_weight_type!(split.width, W => Box::new(Dealprints::<W>::new(split, bin, decks.len())))
    };
    Ok(Deferred::new(cost, move || {
        Ok((0..).zip(splits).map(|split| section(split) as _).collect())
    }))
}

struct Split {
    hands: Vec<u32>,
    halves: [Vec<Suit>; 2],
    width: Width,
}

/// Estimates that do not depend on the unique cards.
struct Sizes {
    dealprints: f64,
    rooms: f64,
    half_layouts: f64,
}

impl Split {
    /// Gives each suit, largest first, to the half with fewer ways so far. Only integers are
    /// compared, so every machine splits alike.
    fn new(deck: &Deck) -> Result<Self> {
        let (hands, suits) = deck.normal_form();
        let mut halves = [Vec::new(), Vec::new()];
        let mut ways = [BigUint::one(), BigUint::one()];
        let free = hands.len() as u64 - 1;
        for suit in suits {
            let side = usize::from(ways[1] < ways[0]);
            ways[side] *= binomial(u64::from(suit.cards) + free, free);
            halves[side].push(suit);
        }
        // The last two suits of a half are listed fastest, so they should be its largest.
        halves.iter_mut().for_each(|half| half.reverse());
        let bits = |half: &Vec<Suit>| {
            let unique = half.iter().map(|suit| suit.unique).sum();
            weights::bound(&hands, Suit { cards: unique, unique }).bits()
        };
        let width = Width::new(bits(&halves[0]).max(bits(&halves[1])))?;
        Ok(Self { hands, halves, width })
    }

    fn sizes(&self) -> Sizes {
        let [left, right] =
            self.halves.each_ref().map(|half| half.iter().map(|s| s.cards).collect_vec());
        let against_the_rest = |own: &[u32], other: &[u32]| {
            estimate::tables(&self.hands, &[own, &[other.iter().sum()]].concat())
        };
        Sizes {
            dealprints: estimate::tables(&self.hands, &[&left[..], &right].concat()),
            rooms: count_compositions(&self.hands, left.iter().sum()),
            half_layouts: against_the_rest(&left, &right) + against_the_rest(&right, &left),
        }
    }

    fn cost(&self, sizes: &Sizes) -> Cost {
        let limbs = self.width.limbs() as f64;
        let listed = sizes.half_layouts + 2.0 * sizes.dealprints / self.width.side() as f64;
        let per_entry = if self.width.bits > 128 {
            1e-7 + 1e-8 * limbs
        } else {
            2e-9 * self.hands.len() as f64
        };
        // Counting the splits of a suit, for a room or to skip ahead in a long list.
        let longest = self.halves.iter().flatten().map(|suit| suit.cards).max().unwrap_or(0);
        let (longest, hands) = (f64::from(longest.min(self.hands[1])), self.hands.len() as f64);
        let per_count = 2e-9 * longest * (hands - 3.0).max(0.0);
        let pieces = (listed / self.width.side() as f64 - 2.0 * sizes.rooms).max(0.0);
        let skipping = pieces * longest * (2e-8 + per_count * (hands - 4.0).max(0.0));
        let join = Cost {
            layouts: sizes.dealprints,
            steps: sizes.dealprints * limbs * limbs,
            shared_seconds: skipping
                + listed * per_entry
                + sizes.rooms * (5e-7 + 5e-8 * limbs * limbs),
            serial_seconds: sizes.rooms * (3e-7 + per_count),
            ..Cost::default()
        };
        let tables =
            self.halves.iter().flatten().unique().map(|&suit| weights::cost(&self.hands, suit));
        [join].into_iter().chain(tables).sum()
    }
}

struct Dealprints<W> {
    hands: Vec<u32>,
    left: Arc<Half<W>>,
    right: Arc<Half<W>>,
    width: Width,
    bin: u32,
}

impl<W: Weight> Dealprints<W> {
    fn new(Split { hands, halves, width }: Split, bin: u32, sections: usize) -> Self {
        let ascending = hands.iter().rev().copied().collect_vec();
        let mut tables = FxHashMap::default();
        let mut table = |suit: Suit| {
            Arc::clone(
                tables.entry(suit).or_insert_with(|| Arc::new(WeightTable::new(&ascending, suit))),
            )
        };
        let are_alike = halves[0] == halves[1];
        let kept = || KeptLists::new(width, if are_alike { sections } else { 2 * sections });
        let mut half = |suits: &[Suit]| {
            Arc::new(Half::new(suits.iter().copied().map(&mut table).collect(), kept()))
        };
        let left = half(&halves[0]);
        let right = if are_alike { Arc::clone(&left) } else { half(&halves[1]) };
        Self { hands, left, right, width, bin }
    }

    fn rest(&self, room: &[u32]) -> Vec<u32> {
        self.hands.iter().zip(room).map(|(hand, taken)| hand - taken).collect()
    }
}

impl<W: Weight> Section for Dealprints<W> {
    fn kernel(&self) -> &Kernel {
        &Kernel::Product
    }

    fn joins(&self) -> Box<dyn Iterator<Item = Join> + Send + '_> {
        Box::new(Compositions::new(&self.hands, self.left.cards()).map(|room| Join {
            rows: self.left.count(0, &room),
            columns: self.right.count(0, &self.rest(&room)),
            key: room,
        }))
    }

    fn load(&self, unit: &Unit, batch: &mut Batch) {
        let room = &unit.join.key;
        let left = self.left.load(room, &unit.rows, batch);
        let right = self.right.load(&self.rest(room), &unit.columns, batch);
        batch.push_products(&left, &right, self.bin);
    }

    fn side(&self) -> u64 {
        self.width.side()
    }

    fn footprint(&self, entries: u64) -> u64 {
        self.width.footprint(entries, 1)
    }
}
