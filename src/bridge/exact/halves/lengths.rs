//! What the suit lengths of half a deal give to each quantity.

use itertools::Itertools;

use super::lower::{Pairing, Quantity};
use crate::bridge::cards::{CARDS, Deal, Lengths, Shapes};
use crate::bridge::terms::{SumEvaluator, Term, Terms};

/// A value for each pair of lengths in the two suits of a half.
type ByLengths = [[i64; CARDS + 1]; CARDS + 1];

/// Reads one half's part of each quantity of lengths.
pub(super) struct LengthReader<'a> {
    sums: SumEvaluator<'a>,
    suits: [usize; 2],
    /// For each quantity that is a part of a shape: its place, the seat, and its values.
    shapes: Vec<(usize, usize, ByLengths)>,
}

impl<'a> LengthReader<'a> {
    pub(super) fn new(
        terms: &'a Terms,
        quantities: &[Quantity],
        pairing: Pairing,
        side: usize,
    ) -> Self {
        let (suits, mut sums, mut tables) = (pairing[side], Vec::new(), Vec::new());
        for (place, quantity) in quantities.iter().enumerate() {
            sums.push(match quantity {
                Quantity::OfLengths(parts) => terms.parts_in(parts, 1 << suits[0] | 1 << suits[1]),
                _ => Vec::new(),
            });
            if let (&Quantity::ShapeMask(id), 0) | (&Quantity::ShapeClass(id), 1) = (quantity, side)
                && let Term::Shape { seat, shapes } = terms.term(id)
            {
                tables.push((place, *seat, split_shapes(shapes, pairing)[side]));
            }
        }
        Self { sums: SumEvaluator::new(terms, sums), suits, shapes: tables }
    }

    /// A value for each quantity.
    pub(super) fn read(&mut self, deal: &Deal) -> &[i64] {
        let values = self.sums.run(deal);
        for (place, seat, table) in &self.shapes {
            let [first, second] = self.suits.map(|suit| deal[suit][*seat].count_ones() as usize);
            values[*place] = table[first][second];
        }
        values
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
