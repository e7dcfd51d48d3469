//! Splits a question into quantities, which each half of a deal knows its part of, and a program
//! that the kernel runs on their totals. As much as possible is settled within a half.

use indexmap::IndexSet;

use crate::bridge::terms::{self, Id, Inputs, Question, Terms};
use crate::math::expression::Program;

/// The suits of each half.
pub(super) type Pairing = [[usize; 2]; 2];
const PAIRINGS: [Pairing; 3] = [[[0, 1], [2, 3]], [[0, 2], [1, 3]], [[0, 3], [1, 2]]];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Quantity {
    /// A sum of terms that each read one suit.
    OfCards(Vec<(i64, Id)>),
    /// A sum of terms that each read only lengths, within one half.
    OfLengths(Vec<(i64, Id)>),
    /// The first half's part of a shape: a bit for each class of second halves that completes it.
    ShapeMask(Id),
    /// The second half's part: its class from 1, or 0 if nothing completes it.
    ShapeClass(Id),
}

pub(super) struct Lowered {
    pub(super) pairing: Pairing,
    /// The inputs of the program.
    pub(super) quantities: Vec<Quantity>,
    /// Its fields are not laid out yet.
    pub(super) program: Program,
}

/// Tries each way to pair the suits, and keeps the one with the shortest program.
pub(super) fn lower(terms: &Terms, question: &Question) -> Lowered {
    let with = |pairing| {
        let mut inputs = Quantities { terms, pairing, known: IndexSet::new() };
        let (ops, roots) =
            terms::lower(terms, &[question.condition, question.outcome], &mut inputs);
        let program = Program {
            ops,
            condition: roots[0],
            outcome: roots[1],
            bins: question.bins,
            fields: Vec::new(),
        };
        Lowered { pairing, quantities: Vec::from_iter(inputs.known), program }
    };
    let all = PAIRINGS.into_iter().map(with);
    all.min_by_key(|lowered| lowered.program.ops.len()).expect("there are three pairings")
}

struct Quantities<'a> {
    terms: &'a Terms,
    pairing: Pairing,
    known: IndexSet<Quantity>,
}

impl Inputs for Quantities<'_> {
    /// Whether exactly one half knows the term's value.
    fn is_local(&self, id: Id) -> bool {
        let reads = self.terms.reads(id);
        let in_half = |[a, b]: [usize; 2]| reads.suits == 1 << a | 1 << b;
        reads.suits.count_ones() == 1 || !reads.cards && self.pairing.into_iter().any(in_half)
    }

    /// At most two: one of cards, and one of lengths.
    fn sums(&mut self, parts: Vec<(i64, Id)>) -> Vec<(usize, usize)> {
        let any_cards = parts.iter().any(|&(_, id)| self.terms.reads(id).cards);
        let by_suit =
            |&(_, id): &(i64, Id)| any_cards && self.terms.reads(id).suits.count_ones() == 1;
        let (cards, lengths): (Vec<_>, Vec<_>) = parts.into_iter().partition(by_suit);
        let quantities = [
            (cards.len(), Quantity::OfCards(cards)),
            (lengths.len(), Quantity::OfLengths(lengths)),
        ];
        let filled = quantities.into_iter().filter(|&(len, _)| len > 0);
        filled.map(|(len, quantity)| (self.known.insert_full(quantity).0, len)).collect()
    }

    fn shape(&mut self, id: Id) -> (usize, Option<usize>) {
        let quantities = [Quantity::ShapeMask(id), Quantity::ShapeClass(id)];
        let [mask, class] = quantities.map(|quantity| self.known.insert_full(quantity).0);
        (mask, Some(class))
    }
}
