//! Splits a question into quantities, which each half of a deal knows its part of, and a program
//! that the kernel runs on their totals. As much as possible is settled within a half.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::bridge::terms::{Id, Question, Term, Terms};
use crate::math::expression::{Interval, Op, Operator, Program, Register};
use crate::stack::with_stack;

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
        let mut lowering = Lowering {
            terms,
            pairing,
            quantities: IndexSet::new(),
            ops: IndexSet::new(),
            done: FxHashMap::default(),
        };
        let (condition, outcome) =
            (lowering.term(question.condition), lowering.term(question.outcome));
        let ops = lowering.ops.into_iter().collect();
        let program = Program { ops, condition, outcome, bins: question.bins, fields: Vec::new() };
        Lowered { pairing, quantities: lowering.quantities.into_iter().collect(), program }
    };
    let [first, rest @ ..] = PAIRINGS.map(with);
    rest.into_iter().fold(first, |best, other| {
        if other.program.ops.len() < best.program.ops.len() { other } else { best }
    })
}

struct Lowering<'a> {
    terms: &'a Terms<'a>,
    pairing: Pairing,
    quantities: IndexSet<Quantity>,
    ops: IndexSet<Op>,
    done: FxHashMap<Id, Register>,
}

impl Lowering<'_> {
    fn op(&mut self, op: Op) -> Register {
        self.ops.insert_full(op).0
    }

    fn input(&mut self, quantity: Quantity) -> Register {
        let index = self.quantities.insert_full(quantity).0;
        self.op(Op::Input(index))
    }

    /// Whether exactly one half knows the term's value. A constant is neither half's.
    fn is_local(&self, id: Id) -> bool {
        let reads = self.terms.reads(id);
        let in_half = |[a, b]: [usize; 2]| reads.suits == 1 << a | 1 << b;
        reads.suits.count_ones() == 1 || !reads.cards && self.pairing.into_iter().any(in_half)
    }

    fn term(&mut self, id: Id) -> Register {
        if let Some(&register) = self.done.get(&id) {
            return register;
        }
        let register = with_stack(|| self.work_out(id));
        self.done.insert(id, register);
        register
    }

    fn work_out(&mut self, id: Id) -> Register {
        match *self.terms.term(id) {
            Term::Constant(value) => self.op(Op::Constant(value as i32)),
            Term::Shape { .. } => {
                let (mask, index) =
                    (self.input(Quantity::ShapeMask(id)), self.input(Quantity::ShapeClass(id)));
                self.op(Op::Bit { mask, index })
            }
            Term::Sum { constant, ref parts } if !self.is_local(id) => self.sum(constant, parts),
            Term::All(ref tests) if !self.is_local(id) => self.connect(tests, Operator::And),
            Term::Any(ref tests) if !self.is_local(id) => self.connect(tests, Operator::Or),
            Term::Within(value, range) if !self.is_local(id) => {
                let value = self.term(value);
                self.op(Op::Within(value, range))
            }
            Term::Binary(operator, a, b) if !self.is_local(id) => {
                let op = Op::Binary(operator, self.term(a), self.term(b));
                self.op(op)
            }
            Term::Choose(test, then, otherwise) if !self.is_local(id) => {
                let op = Op::Choose(self.term(test), self.term(then), self.term(otherwise));
                self.op(op)
            }
            _ => self.gather(&[(1, id)])[0].0,
        }
    }

    /// Adds up the local parts in at most two quantities. Returns each, and how many parts it has.
    fn gather(&mut self, parts: &[(i64, Id)]) -> Vec<(Register, i64)> {
        let local = parts.iter().copied().filter(|&(_, id)| self.is_local(id)).collect_vec();
        let any_cards = local.iter().any(|&(_, id)| self.terms.reads(id).cards);
        let by_suit =
            |&(_, id): &(i64, Id)| any_cards && self.terms.reads(id).suits.count_ones() == 1;
        let (cards, lengths): (Vec<_>, Vec<_>) = local.into_iter().partition(by_suit);
        let quantities = [
            (cards.len(), Quantity::OfCards(cards)),
            (lengths.len(), Quantity::OfLengths(lengths)),
        ];
        let filled = quantities.into_iter().filter(|&(len, _)| len > 0);
        filled.map(|(len, quantity)| (self.input(quantity), len as i64)).collect()
    }

    fn sum(&mut self, constant: i64, parts: &[(i64, Id)]) -> Register {
        let mut addends =
            self.gather(parts).into_iter().map(|(register, _)| register).collect_vec();
        for &(times, id) in parts {
            if !self.is_local(id) {
                let (value, factor) = (self.term(id), self.op(Op::Constant(times as i32)));
                addends.push(if times == 1 {
                    value
                } else {
                    self.op(Op::Binary(Operator::Multiply, value, factor))
                });
            }
        }
        addends.extend((constant != 0).then(|| self.op(Op::Constant(constant as i32))));
        self.chain(Operator::Add, &addends)
    }

    /// Local tests are counted, so that the halves need not say which of them passed.
    fn connect(&mut self, tests: &[Id], operator: Operator) -> Register {
        let mut operands = Vec::new();
        for (passed, of) in self.gather(&tests.iter().map(|&id| (1, id)).collect_vec()) {
            let least = if operator == Operator::And { of } else { 1 };
            operands.push(self.op(Op::Within(passed, Interval::new(least, of))));
        }
        for &id in tests {
            if !self.is_local(id) {
                operands.push(self.term(id));
            }
        }
        self.chain(operator, &operands)
    }

    fn chain(&mut self, operator: Operator, operands: &[Register]) -> Register {
        operands[1..].iter().fold(operands[0], |a, &b| self.op(Op::Binary(operator, a, b)))
    }
}
