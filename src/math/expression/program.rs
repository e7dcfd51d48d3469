//! A straight-line program that asks a question of a pair of entries.

use super::{Interval, Operator};

/// The position of an op in its program, which also names its result.
pub(crate) type Register = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant(i32),
    /// The sum of what the two entries hold in the field of this number.
    Input(usize),
    /// 1 if the value lies in the interval, which lies within 32 bits.
    Within(Register, Interval),
    /// Bit `index` of `mask`. No mask has bit 0 set.
    Bit {
        mask: Register,
        index: Register,
    },
    Binary(Operator, Register, Register),
    Choose(Register, Register, Register),
}

impl Op {
    /// The same op, reading other registers.
    pub(crate) fn map_operands(self, mut f: impl FnMut(Register) -> Register) -> Self {
        match self {
            Self::Constant(_) | Self::Input(_) => self,
            Self::Within(value, range) => Self::Within(f(value), range),
            Self::Bit { mask, index } => Self::Bit { mask: f(mask), index: f(index) },
            Self::Binary(operator, a, b) => Self::Binary(operator, f(a), f(b)),
            Self::Choose(test, then, otherwise) => Self::Choose(f(test), f(then), f(otherwise)),
        }
    }

    pub(crate) fn for_each_operand(self, mut f: impl FnMut(Register)) {
        self.map_operands(|operand| {
            f(operand);
            operand
        });
    }
}

/// Where an input is packed. Fields are wide enough for the sum of two entries, so one addition
/// of words adds them all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub(crate) word: usize,
    pub(crate) shift: u32,
    pub(crate) mask: u32,
    /// The value that a field of zero stands for.
    pub(crate) base: i32,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub(crate) ops: Vec<Op>,
    /// A pair counts if this is not zero.
    pub(crate) condition: Register,
    /// The bin of a pair that counts.
    pub(crate) outcome: Register,
    pub(crate) bins: u32,
    pub(crate) fields: Vec<Field>,
}

impl Program {
    /// The words of packed fields in an entry.
    pub(crate) fn words(&self) -> usize {
        self.fields.iter().map(|field| field.word + 1).max().unwrap_or(0)
    }

    /// Bounds on every register, given bounds on the inputs.
    pub(crate) fn bounds(&self, inputs: &[Interval]) -> Vec<Interval> {
        let mut known: Vec<Interval> = Vec::with_capacity(self.ops.len());
        for &op in &self.ops {
            known.push(match op {
                Op::Constant(value) => Interval::point(value.into()),
                Op::Input(field) => inputs[field],
                Op::Within(value, range) => known[value].within(range),
                Op::Bit { mask, index } => {
                    Interval::new(0, (known[mask].high > 0 && known[index].high > 0).into())
                }
                Op::Binary(operator, a, b) => known[a].apply(operator, known[b]).as_int(),
                Op::Choose(test, then, otherwise) => {
                    known[test].choose(known[then], known[otherwise])
                }
            });
        }
        known
    }

    /// Whether bounds leave any chance that a pair with such inputs counts.
    pub(crate) fn may_hold(&self, inputs: &[Interval]) -> bool {
        self.bounds(inputs)[self.condition] != Interval::ZERO
    }

    /// Which registers `roots` depend on, themselves included.
    pub(crate) fn needed_by(&self, roots: &[Register]) -> Vec<bool> {
        let mut needed = vec![false; self.ops.len()];
        roots.iter().for_each(|&root| needed[root] = true);
        for (register, op) in self.ops.iter().enumerate().rev() {
            if needed[register] {
                op.for_each_operand(|operand| needed[operand] = true);
            }
        }
        needed
    }

    /// For each word of fields, the bits that the outcome depends on.
    pub(crate) fn outcome_bits(&self) -> Vec<u32> {
        let mut bits = vec![0; self.words()];
        for (op, is_needed) in self.ops.iter().zip(self.needed_by(&[self.outcome])) {
            if let (&Op::Input(index), true) = (op, is_needed) {
                let field = self.fields[index];
                bits[field.word] |= field.mask << field.shift;
            }
        }
        bits
    }

    /// Folds what the bounds on the inputs decide, and drops what is then unused.
    pub(crate) fn simplify(&mut self, inputs: &[Interval]) {
        let bounds = self.bounds(inputs);
        for (op, bounds) in self.ops.iter_mut().zip(bounds) {
            if let Some(value) = bounds.only_value() {
                *op = Op::Constant(value as i32);
            }
        }
        let needed = self.needed_by(&[self.condition, self.outcome]);
        let mut moved_to = Vec::with_capacity(self.ops.len());
        let mut kept = Vec::new();
        for (op, needed) in self.ops.iter().zip(needed) {
            moved_to.push(kept.len());
            if needed {
                kept.push(op.map_operands(|operand| moved_to[operand]));
            }
        }
        self.ops = kept;
        self.condition = moved_to[self.condition];
        self.outcome = moved_to[self.outcome];
    }
}
