//! Programs that take one seat's axis of a table from the states of one half to those of the other.
//!
//! Each new row is a sum of old rows. Neighbouring states fit nearly the same ones, as do 11 and 12
//! points, so a program keeps one running sum and changes it by the difference.

use std::ops::Range;

use itertools::{EitherOrBoth, Itertools};

use crate::engine::frozen::seats_v1::{MAX_STATES, MAX_SWEEP_TERMS};
use crate::math::Matrix;

/// A table that a sweep makes. It has the deals of each of these earlier tables in which the seat has
/// the outcome beside it.
pub(crate) type Node = Vec<(u16, u16)>;

/// What is done to the running sum.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SweepOp {
    /// The row of this earlier table and this state of the first half.
    Add(u16, u16),
    Subtract(u16, u16),
    Clear,
    /// It is now the row of this state of the second half.
    Emit(u16),
}

pub(crate) struct Sweep {
    pub(crate) ops: Vec<SweepOp>,
    /// The ops of each node. They emit their rows in order.
    pub(crate) nodes: Vec<Range<usize>>,
    pub(crate) strands: Vec<Strand>,
}

/// Ops of one node that start from nothing, and are few enough for one invocation of a shader.
pub(crate) struct Strand {
    pub(crate) node: usize,
    pub(crate) ops: Range<usize>,
    /// The most turns of loops that they take.
    pub(crate) turns: usize,
}

impl Sweep {
    /// The most turns of loops in a strand.
    pub(crate) const MAX_TURNS: usize = MAX_SWEEP_TERMS + MAX_STATES + 2;

    /// `outcomes` is one of a [`Seat`](super::Seat)'s. If the rows are weighed and not kept, `weighing`
    /// is the most turns that one takes, and those that are empty are left out.
    pub(crate) fn new(outcomes: &Matrix, nodes: &[Node], weighing: Option<usize>) -> Self {
        let edges = nodes.iter().enumerate().flat_map(|(node, edges)| {
            edges.iter().map(move |&(parent, outcome)| (usize::from(outcome), node, parent))
        });
        let mut by_outcome = Vec::new();
        for (outcome, node, parent) in edges {
            by_outcome.resize(by_outcome.len().max(outcome + 1), Vec::new());
            by_outcome[outcome].push((node, parent));
        }
        let mut writers = nodes.iter().map(|_| Writer::default()).collect_vec();
        for (new, row) in (0..).zip(outcomes.rows()) {
            for (old, &outcome) in (0..).zip(row) {
                for &(node, parent) in by_outcome.get(usize::from(outcome)).into_iter().flatten() {
                    writers[node].wanted.push((old, parent));
                }
            }
            let writers = writers.iter_mut().filter(|w| weighing.is_none() || !w.wanted.is_empty());
            writers.for_each(|writer| writer.emit(new, weighing.unwrap_or(0)));
        }

        let mut sweep = Self { ops: Vec::new(), nodes: Vec::new(), strands: Vec::new() };
        for (node, Writer { ops, strands, .. }) in writers.into_iter().enumerate() {
            let mut start = sweep.ops.len();
            sweep.nodes.push(start..start + ops.len());
            sweep.ops.extend(ops);
            for (len, turns) in strands {
                sweep.strands.push(Strand { node, ops: start..start + len, turns });
                start += len;
            }
        }
        sweep
    }
}

/// Writes the ops of one node.
#[derive(Default)]
struct Writer {
    ops: Vec<SweepOp>,
    /// The ops and the turns of each.
    strands: Vec<(usize, usize)>,
    /// The rows in the running sum, and those that it should have: each a state and a table, in order.
    held: Vec<(u16, u16)>,
    wanted: Vec<(u16, u16)>,
}

impl Writer {
    fn emit(&mut self, state: u16, extra_turns: usize) {
        let start = self.ops.len();
        let change = |pair| match pair {
            EitherOrBoth::Left(&(old, parent)) => Some(SweepOp::Subtract(parent, old)),
            EitherOrBoth::Right(&(old, parent)) => Some(SweepOp::Add(parent, old)),
            EitherOrBoth::Both(..) => None,
        };
        self.ops.extend(self.held.iter().merge_join_by(&self.wanted, Ord::cmp).filter_map(change));
        let changes = self.ops.len() - start;
        let has_room = |&(_, turns): &(usize, usize)| {
            turns + changes.min(self.wanted.len()) + 2 + extra_turns <= Sweep::MAX_TURNS
        };
        let continues = self.strands.last().is_some_and(has_room);
        if !continues || changes > self.wanted.len() {
            self.ops.truncate(start);
            self.ops.push(SweepOp::Clear);
            self.ops.extend(self.wanted.iter().map(|&(old, parent)| SweepOp::Add(parent, old)));
        }
        self.ops.push(SweepOp::Emit(state));

        let (len, turns) = self.strands.pop_if(|_| continues).unwrap_or_default();
        let written = self.ops.len() - start;
        self.strands.push((len + written, turns + written + extra_turns));
        std::mem::swap(&mut self.held, &mut self.wanted);
        self.wanted.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::{SweepOp::*, *};

    /// The second half's state `q` fits the first's from `q` to `q + 3`.
    fn windows(states: usize) -> Matrix {
        Matrix::from_fn(states, states + 3, |q, p| (q..q + 4).contains(&p).into())
    }

    #[test]
    fn a_sliding_window_costs_two_ops_a_row() {
        let sweep = Sweep::new(&windows(3), &[vec![(0, 1)]], None);
        let first = [Clear, Add(0, 0), Add(0, 1), Add(0, 2), Add(0, 3), Emit(0)];
        let later = [Subtract(0, 0), Add(0, 4), Emit(1), Subtract(0, 1), Add(0, 5), Emit(2)];
        assert_eq!(sweep.ops, [first, later].concat());
    }

    #[test]
    fn long_programs_are_cut_into_strands_that_start_afresh() {
        let sweep = Sweep::new(&windows(40), &[vec![(0, 1)], vec![(0, 7)]], Some(MAX_STATES));
        assert!(sweep.strands.len() == 10 && sweep.nodes[1].is_empty());
        for Strand { ops, turns, .. } in &sweep.strands {
            assert!(sweep.ops[ops.start] == Clear && *turns <= Sweep::MAX_TURNS);
        }
    }
}
