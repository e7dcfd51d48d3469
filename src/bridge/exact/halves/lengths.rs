//! What the suit lengths of half a deal give to each quantity.

use itertools::Itertools;

use super::lower::{Pairing, Quantity};
use crate::bridge::cards::{CARDS, Deal, Lengths, Shapes};
use crate::bridge::terms::{Evaluator, Term, Terms};

/// A value for each pair of lengths in the two suits of a half.
type ByLengths = [[i64; CARDS + 1]; CARDS + 1];

/// Reads one half's part of each quantity of lengths.
pub(super) struct LengthReader<'a> {
    evaluator: Evaluator<'a>,
    suits: [usize; 2],
    readings: Vec<Reading>,
}

enum Reading {
    Sum(Vec<(i64, usize)>),
    Shape { seat: usize, table: Box<ByLengths> },
}

impl<'a> LengthReader<'a> {
    pub(super) fn new(
        terms: &'a Terms,
        quantities: &[Quantity],
        pairing: Pairing,
        side: usize,
    ) -> Self {
        let suits = pairing[side];
        let is_own =
            |&(_, id): &(i64, usize)| terms.reads(id).suits & (1 << suits[0] | 1 << suits[1]) != 0;
        let mut roots = Vec::new();
        let reading = |quantity: &Quantity| match (quantity, side) {
            (Quantity::OfLengths(parts), _) => {
                let own = parts.iter().copied().filter(is_own).collect_vec();
                roots.extend(own.iter().map(|&(_, id)| id));
                Reading::Sum(own)
            }
            (&Quantity::ShapeMask(id), 0) | (&Quantity::ShapeClass(id), 1) => match *terms.term(id)
            {
                Term::Shape { seat, ref shapes } => {
                    Reading::Shape { seat, table: Box::new(split_shapes(shapes, pairing)[side]) }
                }
                _ => unreachable!("only a shape is lowered to a mask and a class"),
            },
            _ => Reading::Sum(Vec::new()),
        };
        let readings = quantities.iter().map(reading).collect();
        Self { evaluator: Evaluator::new(terms, roots), suits, readings }
    }

    pub(super) fn read(&mut self, deal: &Deal, values: &mut [i64]) {
        let known = self.evaluator.run(deal);
        for (value, reading) in values.iter_mut().zip(&self.readings) {
            *value = match reading {
                Reading::Sum(parts) => parts.iter().map(|&(times, id)| times * known[id]).sum(),
                Reading::Shape { seat, table } => {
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
