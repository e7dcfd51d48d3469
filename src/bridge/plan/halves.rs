//! Merges the classes of two suits into those of half a deal.
//!
//! Trying each class of one suit with each of the other is the dear part, so it is put off until a
//! unit is loaded, and made cheap. What lengths give and what cards give are worked out apart, once
//! for each pair of groups and once for each pair of vectors. What is left for a pair of classes is
//! one lookup and one multiply-add.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::classes::{Classes, Counts, Vectors, View, number_of};
use super::lower::{Pairing, Quantity};
use super::terms::{Evaluator, Term, Terms};
use super::too_large;
use crate::bridge::cards::{CARDS, Deal, Lengths, Shapes};
use crate::engine::rough;
use crate::error::Result;

const MAX_VECTOR_PAIRS: usize = 8_000_000;
const MAX_VALUES: usize = 8_000_000;

/// Two suits, before anything is ruled out.
pub(super) struct Draft {
    suits: [Classes; 2],
    /// Its distinct shares of the quantities: those of cards, and those of lengths.
    pub(super) vectors: [Vectors; 2],
    /// For each pair of the suits' vectors, their sum's number.
    sums: Vec<u32>,
    /// The pairs of groups that fit, each with its counts and its vector of lengths.
    pairs: Vec<(Counts, u32, [u16; 2])>,
}

impl Draft {
    pub(super) fn new(
        terms: &Terms,
        view: &View,
        quantities: &[Quantity],
        pairing: Pairing,
        side: usize,
    ) -> Result<Self> {
        let suits = pairing[side].map(|suit| Classes::of(terms, view, quantities, suit));
        let [a, b] = &suits;
        let refuse = |count: f64| {
            let estimate = format!(
                "half a deal has up to {} classes of cards, too many for memory",
                rough(count)
            );
            too_large(&estimate, &view.describe())
        };
        let vector_pairs = a.vectors.len() * b.vectors.len();
        if vector_pairs > MAX_VECTOR_PAIRS {
            return Err(refuse(vector_pairs as f64));
        }
        // Each vector costs some words besides its values.
        let is_full = |vectors: &Vectors| vectors.len() * (quantities.len() + 6) > MAX_VALUES;

        let (mut cards, mut sums) = (Vectors::default(), Vec::with_capacity(vector_pairs));
        let mut values = vec![0; quantities.len()];
        for (x, y) in iproduct!(&a.vectors, &b.vectors) {
            values.iter_mut().zip(x.iter().zip(y)).for_each(|(sum, (x, y))| *sum = x + y);
            sums.push(number_of(&mut cards, &values));
            if is_full(&cards) {
                return Err(refuse(vector_pairs as f64));
            }
        }

        let mut reader = LengthReader::new(terms, quantities, pairing, side);
        let (mut lengths, mut pairs) = (Vectors::default(), Vec::new());
        for ((i, x), (j, y)) in iproduct!((0..).zip(&a.groups), (0..).zip(&b.groups)) {
            if let Some(counts) = view.fit(x.counts, y.counts) {
                let mut deal = Deal::default();
                [deal[pairing[side][0]], deal[pairing[side][1]]] = [x.example, y.example];
                reader.read(&deal, &mut values);
                pairs.push((counts, number_of(&mut lengths, &values), [i, j]));
                if is_full(&lengths) {
                    return Err(refuse((vector_pairs * a.groups.len() * b.groups.len()) as f64));
                }
            }
        }
        Ok(Self { suits, vectors: [cards, lengths], sums, pairs })
    }

    /// `numbers` gives each vector's new number, or `None` if it is ruled out; `cards` is how many
    /// numbers of cards there are.
    pub(super) fn finish(self, numbers: &[Vec<Option<u32>>; 2], cards: usize) -> Half {
        let Self { mut suits, sums, pairs, .. } = self;
        let ruled_out = cards as u32;
        let sums =
            sums.into_iter().map(|sum| numbers[0][sum as usize].unwrap_or(ruled_out)).collect_vec();
        let width = suits[1].vectors.len();
        let mut is_used = suits.each_ref().map(|suit| vec![false; suit.vectors.len()]);
        for pair in sums.iter().positions(|&sum| sum != ruled_out) {
            (is_used[0][pair / width], is_used[1][pair % width]) = (true, true);
        }
        for (suit, is_used) in suits.iter_mut().zip(is_used) {
            suit.groups
                .iter_mut()
                .for_each(|group| group.classes.retain(|&(vector, _)| is_used[vector as usize]));
        }

        let mut by_counts = BTreeMap::<Counts, BTreeMap<u32, Key>>::new();
        for (counts, lengths, groups) in pairs {
            let tries: usize = (0..2)
                .map(|suit| suits[suit].groups[usize::from(groups[suit])].classes.len())
                .product();
            if let Some(lengths) = numbers[1][lengths as usize].filter(|_| tries > 0) {
                let key = by_counts.entry(counts).or_default().entry(lengths).or_default();
                key.groups.push(groups);
                key.tries += tries as u64;
                (key.lengths, key.span) = (lengths, key.tries.min(cards as u64));
            }
        }
        let keys = by_counts
            .into_iter()
            .map(|(counts, keys)| (counts, keys.into_values().collect()))
            .collect();
        Half { suits, sums, cards, keys }
    }
}

/// The half-deals that have one vector of lengths, among those with some counts.
#[derive(Default)]
pub(super) struct Key {
    pub(super) lengths: u32,
    groups: Vec<[u16; 2]>,
    /// The pairs of classes in those groups.
    pub(super) tries: u64,
    /// The rows that it takes in a join: at least as many as it has classes.
    pub(super) span: u64,
}

pub(super) struct Half {
    suits: [Classes; 2],
    sums: Vec<u32>,
    /// The vectors of cards. This number in `sums` stands for one that is ruled out.
    pub(super) cards: usize,
    pub(super) keys: BTreeMap<Counts, Vec<Key>>,
}

impl Half {
    /// The key's classes in order: each a vector of cards, and its ways.
    pub(super) fn classes(&self, key: &Key) -> Vec<(u32, u128)> {
        let [a, b] = &self.suits;
        let mut weights = vec![0u128; self.cards + 1];
        for &[i, j] in &key.groups {
            for &(x, ways) in &a.groups[usize::from(i)].classes {
                let sums = &self.sums[x as usize * b.vectors.len()..];
                for &(y, more) in &b.groups[usize::from(j)].classes {
                    // The second suit never has the pool, so it is dealt in at most 4^13 ways.
                    weights[sums[y as usize] as usize] += ways * u128::from(more as u32);
                }
            }
        }
        (0..).zip(weights).take(self.cards).filter(|&(_, ways)| ways > 0).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        let classes = self
            .suits
            .iter()
            .flat_map(|suit| &suit.groups)
            .map(|group| 64 + 32 * group.classes.capacity());
        let keys = self.keys.values().flatten().map(|key| 64 + 4 * key.groups.capacity());
        4 * self.sums.len() + classes.sum::<usize>() + keys.sum::<usize>()
    }
}

/// A value for each pair of lengths in the two suits of a half.
type ByLengths = [[i64; CARDS + 1]; CARDS + 1];

/// Reads one half's share of each quantity of lengths.
struct LengthReader<'a> {
    evaluator: Evaluator<'a>,
    suits: [usize; 2],
    shares: Vec<Share>,
}

enum Share {
    Sum(Vec<(i64, usize)>),
    Shape { seat: usize, table: Box<ByLengths> },
}

impl<'a> LengthReader<'a> {
    fn new(terms: &'a Terms, quantities: &[Quantity], pairing: Pairing, side: usize) -> Self {
        let suits = pairing[side];
        let is_own =
            |&(_, id): &(i64, usize)| terms.reads(id).suits & (1 << suits[0] | 1 << suits[1]) != 0;
        let mut roots = Vec::new();
        let share = |quantity: &Quantity| match (quantity, side) {
            (Quantity::OfLengths(parts), _) => {
                let own = parts.iter().copied().filter(is_own).collect_vec();
                roots.extend(own.iter().map(|&(_, id)| id));
                Share::Sum(own)
            }
            (&Quantity::ShapeMask(id), 0) | (&Quantity::ShapeClass(id), 1) => match *terms.term(id)
            {
                Term::Shape { seat, ref shapes } => {
                    Share::Shape { seat, table: Box::new(split_shapes(shapes, pairing)[side]) }
                }
                _ => unreachable!("only a shape is lowered to a mask and a class"),
            },
            _ => Share::Sum(Vec::new()),
        };
        let shares = quantities.iter().map(share).collect();
        Self { evaluator: Evaluator::new(terms, roots), suits, shares }
    }

    fn read(&mut self, deal: &Deal, values: &mut [i64]) {
        let known = self.evaluator.run(deal);
        for (value, share) in values.iter_mut().zip(&self.shares) {
            *value = match share {
                Share::Sum(parts) => parts.iter().map(|&(times, id)| times * known[id]).sum(),
                Share::Shape { seat, table } => {
                    let [first, second] =
                        self.suits.map(|suit| deal[suit][*seat].count_ones() as usize);
                    table[first][second]
                }
            };
        }
    }
}

/// The masks of the first half and the classes of the second. Two second halves of one size are of
/// one class if the same first halves complete them.
fn split_shapes(shapes: &Shapes, [[a, b], [c, d]]: Pairing) -> [ByLengths; 2] {
    let [mut masks, mut classes] = [ByLengths::default(); 2];
    for size in 0..=CARDS {
        let rest = CARDS - size;
        let mut seen = indexmap::IndexSet::new();
        for third in 0..=rest {
            let completes = |&first: &usize| {
                let mut shape = Lengths::default();
                [shape[a], shape[b], shape[c], shape[d]] =
                    [first, size - first, third, rest - third].map(|length| length as u8);
                shapes.contains(shape)
            };
            let firsts = (0..=size).filter(completes).collect_vec();
            if !firsts.is_empty() {
                let class = 1 + seen.insert_full(firsts.clone()).0;
                classes[third][rest - third] = class as i64;
                firsts.into_iter().for_each(|first| masks[first][size - first] |= 1 << class);
            }
        }
    }
    [masks, classes]
}
