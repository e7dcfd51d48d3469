//! Turns terms into the ops of a [`Program`](crate::math::expression::Program), for `halves` and for sampling.
//!
//! The program does not work out a *local* term, such as one that reads a single suit: that is looked
//! up beforehand, and comes in as an input. Local parts of a sum are added up beforehand too.
//!
//! The number of ops decides how `halves` pairs the suits and cuts its tiles, so it belongs to that
//! method's version.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::term::{Id, Term, Terms};
use crate::math::expression::{Interval, Op, Operator, Register};
use crate::stack::with_stack;

/// What a method looks up for its program. It numbers its inputs from 0.
pub(crate) trait Inputs {
    /// Every term that reads one holding must be local, and no constant may be.
    fn is_local(&self, id: Id) -> bool;

    /// Inputs whose sum is that of these multiples of local terms, each with how many of them it has.
    fn sums(&mut self, parts: Vec<(i64, Id)>) -> Vec<(usize, usize)>;

    /// The input that has the value of a [`Term::Shape`]; or a mask that has it, and the number of its bit.
    fn shape(&mut self, id: Id) -> (usize, Option<usize>);
}

/// The ops that work out some terms, and the register of each of those.
pub(crate) fn lower(
    terms: &Terms,
    roots: &[Id],
    inputs: &mut dyn Inputs,
) -> (Vec<Op>, Vec<Register>) {
    let mut lowering = Lowering { terms, inputs, ops: IndexSet::new(), done: FxHashMap::default() };
    let roots = roots.iter().map(|&root| lowering.term(root)).collect();
    (Vec::from_iter(lowering.ops), roots)
}

struct Lowering<'a> {
    terms: &'a Terms,
    inputs: &'a mut dyn Inputs,
    ops: IndexSet<Op>,
    done: FxHashMap<Id, Register>,
}

impl Lowering<'_> {
    fn op(&mut self, op: Op) -> Register {
        self.ops.insert_full(op).0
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
        let op = match *self.terms.term(id) {
            _ if self.inputs.is_local(id) => return self.local_sums(&[(1, id)])[0].0,
            Term::Points { .. } | Term::Rating { .. } => unreachable!("these are local"),
            Term::Sum { constant, ref parts } => return self.sum(constant, parts),
            Term::All(ref tests) => return self.connect(tests, Operator::And),
            Term::Any(ref tests) => return self.connect(tests, Operator::Or),
            Term::Constant(value) => Op::Constant(value as i32),
            Term::Shape { .. } => match self.inputs.shape(id) {
                (value, None) => Op::Input(value),
                (mask, Some(bit)) => {
                    Op::Bit { mask: self.op(Op::Input(mask)), index: self.op(Op::Input(bit)) }
                }
            },
            Term::Within(value, range) => Op::Within(self.term(value), range),
            Term::Binary(operator, a, b) => Op::Binary(operator, self.term(a), self.term(b)),
            Term::Choose(test, then, otherwise) => {
                Op::Choose(self.term(test), self.term(then), self.term(otherwise))
            }
        };
        self.op(op)
    }

    /// As [`Inputs::sums`], of those parts that are local.
    fn local_sums(&mut self, parts: &[(i64, Id)]) -> Vec<(Register, i64)> {
        let local = parts.iter().copied().filter(|&(_, id)| self.inputs.is_local(id)).collect();
        let sums = self.inputs.sums(local).into_iter();
        sums.map(|(input, parts)| (self.op(Op::Input(input)), parts as i64)).collect()
    }

    fn sum(&mut self, constant: i64, parts: &[(i64, Id)]) -> Register {
        let mut addends = self.local_sums(parts).into_iter().map(|(sum, _)| sum).collect_vec();
        for &(times, id) in parts {
            if !self.inputs.is_local(id) {
                let (value, factor) = (self.term(id), self.op(Op::Constant(times as i32)));
                let product = Op::Binary(Operator::Multiply, value, factor);
                addends.push(if times == 1 { value } else { self.op(product) });
            }
        }
        addends.extend((constant != 0).then(|| self.op(Op::Constant(constant as i32))));
        self.chain(Operator::Add, &addends)
    }

    /// Local tests are counted, so that the inputs need not say which of them passed.
    fn connect(&mut self, tests: &[Id], operator: Operator) -> Register {
        let mut operands = Vec::new();
        for (passed, of) in self.local_sums(&tests.iter().map(|&id| (1, id)).collect_vec()) {
            let least = if operator == Operator::And { of } else { 1 };
            operands.push(self.op(Op::Within(passed, Interval::new(least, of))));
        }
        for &id in tests {
            if !self.inputs.is_local(id) {
                operands.push(self.term(id));
            }
        }
        self.chain(operator, &operands)
    }

    fn chain(&mut self, operator: Operator, operands: &[Register]) -> Register {
        operands[1..].iter().fold(operands[0], |a, &b| self.op(Op::Binary(operator, a, b)))
    }
}
