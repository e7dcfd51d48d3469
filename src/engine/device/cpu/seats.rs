//! Joins the tables of two halves, one seat at a time. `shaders/sweep.wgsl` and `weigh.wgsl` are its twins.
//!
//! The sweeps are nested, and each keeps only its running sums, so most of the work stays in the cache.

use std::ops::Range;

use itertools::Itertools;

use super::scratch::Scratch;
use super::{halves, vectorised};
use crate::engine::kernel::seats::{Sweep, SweepOp, TableJoin, Tables};
use crate::math::Matrix;
use crate::watch::{Stopped, Watch};

/// Adds the deals of a join to their bins, and returns the pairs of suit layouts that it tried.
pub(crate) fn count(
    tables: &Tables,
    join: &TableJoin,
    scratch: &Scratch,
    bins: &mut [u128],
    watch: &Watch,
) -> Result<u64, Stopped> {
    visit(
        tables,
        join,
        &mut scratch.lend(join.cells(0) + join.cells(1)),
        watch,
        #[inline(always)]
        |term| bins[term.bin] += term.deals(),
    )
}

/// Some first halves that all fit the second halves of one cell, and go to one bin with them.
pub(super) struct Term<'a> {
    bin: usize,
    /// The second halves' cell, and how many they are.
    pub(super) states: [usize; 4],
    pub(super) weight: u64,
    /// The first halves: a node of the last sweep, and some of the last seat's states.
    pub(super) node: usize,
    pub(super) stretch: Range<usize>,
    /// That node's row, as the sums before each state and then the sum of all.
    pub(super) sums: &'a [u64],
    /// What each sweep is reading: tables end to end, and whether each is zero.
    pub(super) swept: &'a Swept<'a>,
}

type Swept<'a> = [(&'a [u64], &'a [bool]); 3];

impl Term<'_> {
    #[inline(always)]
    pub(super) fn deals(&self) -> u128 {
        u128::from(self.sums[self.stretch.end] - self.sums[self.stretch.start])
            * u128::from(self.weight)
    }
}

/// Calls `found` with each term of a join, always in the same order. Returns the pairs tried.
/// `cells` has room for both tables.
#[inline(always)]
pub(super) fn visit(
    tables: &Tables,
    join: &TableJoin,
    cells: &mut [u64],
    watch: &Watch,
    mut found: impl FnMut(&Term),
) -> Result<u64, Stopped> {
    vectorised(
        #[inline(always)]
        || {
            let (first, second) =
                cells[..join.cells(0) + join.cells(1)].split_at_mut(join.cells(0));
            let tried = halves::build(tables, join, 0, first, watch)?
                + halves::build(tables, join, 1, second, watch)?;
            // Sweeps only add rows, so sums along the last axis can be taken now, once.
            for row in first.chunks_exact_mut(join.axes(0)[3]) {
                accumulate(row);
            }
            sweep(tables, join, [first, second], watch, &mut found).map(|()| tried)
        },
    )
}

#[inline(always)]
fn accumulate(row: &mut [u64]) {
    let mut sum = 0;
    for cell in row {
        sum += *cell;
        *cell = sum;
    }
}

#[inline(always)]
fn sweep(
    tables: &Tables,
    join: &TableJoin,
    [first, second]: [&[u64]; 2],
    watch: &Watch,
    found: &mut impl FnMut(&Term),
) -> Result<(), Stopped> {
    let sums = |seat| RunningSums::new(tables.sweep(join, seat), join.beside(seat)[1]);
    let (mut slabs, mut planes, mut weigher) = (sums(0), sums(1), Weigher::new(tables, join));
    let [_, down, across, deep] = join.axes(1);
    for _ in 0..join.states[1][0].start {
        slabs.advance(first, &[false]);
    }
    for (outer, slab) in second.chunks_exact(down * across * deep).enumerate() {
        slabs.advance(first, &[false]);
        if !slabs.is_zero.contains(&false) || is_zero(slab) {
            continue;
        }
        planes.rewind();
        for (inner, plane) in slab.chunks_exact(across * deep).enumerate() {
            watch.check()?;
            planes.advance(&slabs.cells, &slabs.is_zero);
            if planes.is_zero.contains(&false) && weigher.load(plane, deep) {
                let swept: Swept = [
                    (first, &[false]),
                    (&slabs.cells, &slabs.is_zero),
                    (&planes.cells, &planes.is_zero),
                ];
                weigher.weigh([outer, inner], &swept, found);
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn is_zero(cells: &[u64]) -> bool {
    cells.chunks(64).all(|cells| cells.iter().fold(0, |any, cell| any | cell) == 0)
}

/// The running sum of each node of a sweep.
struct RunningSums<'a> {
    sweep: &'a Sweep,
    /// The cells of a row.
    len: usize,
    cells: Vec<u64>,
    /// Whether each node's sum is zero. Its cells are then stale, which saves clearing them.
    is_zero: Vec<bool>,
    next_ops: Vec<usize>,
}

impl<'a> RunningSums<'a> {
    fn new(sweep: &'a Sweep, len: usize) -> Self {
        let (nodes, next_ops) = (sweep.nodes.len(), Vec::new());
        let mut sums =
            Self { sweep, len, cells: vec![0; nodes * len], is_zero: vec![true; nodes], next_ops };
        sums.rewind();
        sums
    }

    fn rewind(&mut self) {
        self.next_ops.clear();
        self.next_ops.extend(self.sweep.nodes.iter().map(|ops| ops.start));
    }

    /// Brings each sum to its next row. `tables` are the earlier ones, end to end.
    #[inline(always)]
    fn advance(&mut self, tables: &[u64], are_zero: &[bool]) {
        let rows = Rows::new(tables, are_zero, self.len);
        for (node, sum) in self.cells.chunks_exact_mut(self.len).enumerate() {
            let next = &mut self.next_ops[node];
            while rows.apply(self.sweep.ops[*next], sum, &mut self.is_zero[node]).is_none() {
                *next += 1;
            }
            *next += 1;
        }
    }
}

/// The rows that a sweep reads.
struct Rows<'a> {
    cells: &'a [u64],
    are_zero: &'a [bool],
    table_len: usize,
    len: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    fn new(cells: &'a [u64], are_zero: &'a [bool], len: usize) -> Self {
        Self { cells, are_zero, table_len: cells.len() / are_zero.len(), len }
    }

    /// Returns the state, if the op emits a row. A sum may wrap on the way there, but not at its end.
    #[inline(always)]
    fn apply(&self, op: SweepOp, sum: &mut [u64], is_zero: &mut bool) -> Option<usize> {
        let row = |table: u16, state: u16| {
            &self.cells[usize::from(table) * self.table_len + usize::from(state) * self.len..]
                [..self.len]
        };
        match op {
            SweepOp::Emit(state) => return Some(state.into()),
            SweepOp::Clear => *is_zero = true,
            SweepOp::Add(table, _) | SweepOp::Subtract(table, _)
                if self.are_zero[usize::from(table)] => {}
            SweepOp::Add(table, state) if *is_zero => {
                sum.copy_from_slice(row(table, state));
                *is_zero = false;
            }
            SweepOp::Add(table, state) => {
                sum.iter_mut().zip(row(table, state)).for_each(|(a, &b)| *a = a.wrapping_add(b))
            }
            SweepOp::Subtract(table, state) => {
                sum.iter_mut().zip(row(table, state)).for_each(|(a, &b)| *a = a.wrapping_sub(b))
            }
        }
        None
    }
}

/// Makes the last sweep, and weighs each of its rows against the second table.
struct Weigher<'a> {
    tables: &'a Tables,
    sweep: &'a Sweep,
    /// For each of the last seat's states in the second half: the stretches of its states in the first
    /// that give one outcome.
    stretches: Vec<Vec<(u16, Range<u16>)>>,
    /// The cells of a plane of the second table that are not zero, each with its place in its row.
    weights: Vec<(u64, usize)>,
    /// Where each row's start among them, and then where the last ones end.
    starts: Vec<usize>,
    /// The running sum, after a zero.
    sum: Vec<u64>,
}

impl<'a> Weigher<'a> {
    fn new(tables: &'a Tables, join: &TableJoin) -> Self {
        let stretches = |row: &[u16]| {
            let mut end = 0;
            let all = row[join.states[0][3].clone()].chunk_by(u16::eq).map(|alike| {
                end += alike.len() as u16;
                (alike[0], end - alike.len() as u16..end)
            });
            all.filter(|&(outcome, _)| outcome != Matrix::NONE).collect_vec()
        };
        let [_, _, across, deep] = join.axes(1);
        Self {
            tables,
            sweep: tables.sweep(join, 2),
            stretches: tables.seats[3].outcomes[usize::from(join.cards[3])]
                .rows()
                .map(stretches)
                .collect(),
            weights: vec![(0, 0); across * deep + 1],
            starts: vec![0; across + 1],
            sum: vec![0; 1 + join.axes(0)[3]],
        }
    }

    /// Takes a plane of the second table, and says whether there is anything in it.
    #[inline(always)]
    fn load(&mut self, plane: &[u64], deep: usize) -> bool {
        let mut len = 0;
        for (row, end) in plane.chunks_exact(deep).zip(&mut self.starts[1..]) {
            if !is_zero(row) {
                for (state, &weight) in row.iter().enumerate() {
                    self.weights[len] = (weight, state);
                    len += usize::from(weight != 0);
                }
            }
            *end = len;
        }
        len > 0
    }

    #[inline(always)]
    fn weigh(&mut self, [outer, inner]: [usize; 2], swept: &Swept, found: &mut impl FnMut(&Term)) {
        let rows = Rows::new(swept[2].0, swept[2].1, self.sum.len() - 1);
        for (node, ops) in self.sweep.nodes.iter().enumerate() {
            let first_bin = self.tables.first_bins[node] as usize;
            let (bin_of, mut is_zero) = (self.tables.bins.row(node), true);
            for &op in &self.sweep.ops[ops.clone()] {
                let Some(row) =
                    rows.apply(op, &mut self.sum[1..], &mut is_zero).filter(|_| !is_zero)
                else {
                    continue;
                };
                for &(weight, state) in &self.weights[self.starts[row]..self.starts[row + 1]] {
                    for (outcome, states) in &self.stretches[state] {
                        let bin = bin_of[usize::from(*outcome)];
                        if bin != Matrix::NONE {
                            found(&Term {
                                bin: first_bin + usize::from(bin),
                                states: [outer, inner, row, state],
                                weight,
                                node,
                                stretch: states.start.into()..states.end.into(),
                                sums: &self.sum,
                                swept,
                            });
                        }
                    }
                }
            }
        }
    }
}
