//! A one-to-one map between the ways to fill a ticket's columns and the numbers below their count.
//!
//! The order defines the tickets that an index or a seed gives, so it must never change. Column by column,
//! the rows are sorted by how many cells they still need, ties from the top, and the column's cells
//! are read as a binary number in that order. Ways come by that number, then by the column's
//! choice of numbers, then by the rest of the ticket.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::counts::tickets::{MAX_ROWS, Rules};
use crate::error::{Result, fail};
use crate::watch::Watch;

const MAX_NUMBERS_IN_A_COLUMN: u32 = 100_000;

/// Counts the moves that are tried while tables are built, to bound time and memory.
#[derive(Default)]
pub(crate) struct MoveLimit {
    spent: u64,
    watch: Watch,
}

impl MoveLimit {
    const LIMIT: u64 = 3_000_000;

    pub(super) fn new(watch: &Watch) -> Self {
        Self { spent: 0, watch: watch.clone() }
    }

    pub(super) fn spend(&mut self, moves: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(moves);
        if self.spent > Self::LIMIT {
            fail!(
                Limit,
                "numbering these needs tables past the limit of {} entries; use fewer rows, columns or numbers",
                Self::LIMIT
            );
        }
        Ok(self.watch.report_seldom(self.spent.into(), Self::LIMIT as f64)?)
    }
}

/// Ranks subsets in colexicographic order.
pub(super) struct Choices {
    /// `binomials[k][n]`
    binomials: Vec<Vec<u128>>,
}

impl Choices {
    /// For up to `most` things of up to `size`.
    pub(super) fn new(size: u32, most: u32) -> Result<Self> {
        if size > MAX_NUMBERS_IN_A_COLUMN {
            fail!(
                Limit,
                "numbering stops at {MAX_NUMBERS_IN_A_COLUMN} numbers a column; use smaller columns"
            );
        }
        let mut binomials = vec![vec![1u128; size as usize + 1]];
        for k in 0..most as usize {
            let mut row = vec![0u128];
            for n in 0..size as usize {
                let Some(ways) = row[n].checked_add(binomials[k][n]) else {
                    fail!(
                        Limit,
                        "numbering stops at 2^128 ways to fill a column; use smaller columns"
                    );
                };
                row.push(ways);
            }
            binomials.push(row);
        }
        Ok(Self { binomials })
    }

    pub(super) fn for_columns(rules: &Rules) -> Result<Self> {
        Self::new(rules.columns().iter().copied().max().unwrap_or(0), *rules.fill().end())
    }

    pub(super) fn count(&self, size: usize, chosen: usize) -> u128 {
        self.binomials[chosen][size]
    }

    /// The members of the subset, largest first.
    pub(super) fn members(&self, chosen: usize, mut rank: u128) -> impl Iterator<Item = usize> {
        self.binomials[1..=chosen].iter().rev().map(move |row| {
            let member = row.partition_point(|&below| below <= rank) - 1;
            rank -= row[member];
            member
        })
    }

    pub(super) fn rank(&self, ascending: impl Iterator<Item = usize>) -> u128 {
        ascending.zip(&self.binomials[1..]).map(|(member, row)| row[member]).sum()
    }
}

/// How one column is filled.
#[derive(Debug, Clone, Copy)]
pub(super) struct Filling {
    /// A bit for each row that has a number, from the top.
    pub(super) rows: u32,
    /// Which of the column's ways for that many cells.
    pub(super) choice: u128,
}

pub(crate) struct Ranking {
    rows: usize,
    per_row: u8,
    /// A node is a column, reached with certain needs. A step has a bit for each row taken, in sorted order.
    paths: Paths<u32>,
}

/// Numbers the paths through a graph whose nodes are added from the end back. The last is the start.
#[derive(Default)]
pub(super) struct Paths<S>(Vec<Node<S>>);

pub(super) struct Node<S> {
    moves: Vec<Move<S>>,
    /// The paths from here.
    count: BigUint,
}

struct Move<S> {
    step: S,
    next: usize,
    /// The paths that come before this move's.
    before: BigUint,
}

impl<S> Node<S> {
    pub(super) fn new(is_end: bool) -> Self {
        Self { moves: Vec::new(), count: u32::from(is_end).into() }
    }

    /// Adds a step that can be taken in so many ways, unless it leads to no end.
    pub(super) fn add(&mut self, step: S, ways: BigUint, next: usize, paths: &Paths<S>) {
        let more = ways * &paths.0[next].count;
        if more != BigUint::ZERO {
            self.moves.push(Move { step, next, before: self.count.clone() });
            self.count += more;
        }
    }
}

impl<S> Paths<S> {
    pub(super) fn push(&mut self, node: Node<S>) -> usize {
        self.0.push(node);
        self.0.len() - 1
    }

    fn start(&self) -> &Node<S> {
        &self.0[self.0.len() - 1]
    }

    pub(super) fn count(&self) -> &BigUint {
        &self.start().count
    }

    /// The steps of the path with this rank, each with which of its ways is taken.
    pub(super) fn unrank(&self, mut rank: BigUint) -> impl Iterator<Item = (&S, BigUint)> {
        let mut node = self.start();
        std::iter::from_fn(move || {
            let taken = node.moves[..node.moves.partition_point(|m| m.before <= rank)].last()?;
            node = &self.0[taken.next];
            rank -= &taken.before;
            let way;
            (way, rank) = rank.div_rem(&node.count);
            Some((&taken.step, way))
        })
    }
}

impl Ranking {
    /// `ways[column][cells]` is the number of choices for so many cells of a column.
    pub(super) fn new(rules: &Rules, ways: &[Vec<u128>], limit: &mut MoveLimit) -> Result<Self> {
        let (rows, per_row) = (rules.rows() as usize, rules.per_row() as u8);
        let mut ranking = Self { rows, per_row, paths: Paths::default() };
        ranking.add_node(ways, vec![per_row; rows], &mut FxHashMap::default(), limit)?;
        Ok(ranking)
    }

    /// Numbers the layouts that have exactly these fills in their columns.
    pub(crate) fn of_fills(rules: &Rules, fills: &[u32], limit: &mut MoveLimit) -> Result<Self> {
        let exactly =
            |&fill: &u32| (0..=rules.rows()).map(|cells| u128::from(cells == fill)).collect();
        Self::new(rules, &Vec::from_iter(fills.iter().map(exactly)), limit)
    }

    fn add_node(
        &mut self,
        columns: &[Vec<u128>],
        needs: Vec<u8>,
        known: &mut FxHashMap<(usize, Vec<u8>), usize>,
        limit: &mut MoveLimit,
    ) -> Result<usize> {
        let key = (columns.len(), needs);
        if let Some(&node) = known.get(&key) {
            return Ok(node);
        }
        let needs = &key.1;
        let can_finish = needs.iter().all(|&need| usize::from(need) <= columns.len());
        let mut node = Node::new(can_finish && columns.is_empty());
        if let Some((ways, later)) = columns.split_first().filter(|_| can_finish) {
            let done = needs.iter().filter(|&&need| need == 0).count();
            limit.spend(1 << (self.rows - done))?;
            for taken in (0..1u64 << (self.rows - done)).map(|open| (open << done) as u32) {
                let ways = ways[taken.count_ones() as usize];
                if ways == 0 {
                    continue;
                }
                let mut after: Vec<_> =
                    (0..).zip(needs).map(|(i, need)| need - (taken >> i & 1) as u8).collect();
                after.sort_unstable();
                let next = self.add_node(later, after, known, limit)?;
                node.add(taken, ways.into(), next, &self.paths);
            }
        }
        Ok(*known.entry(key).or_insert(self.paths.push(node)))
    }

    pub(crate) fn count(&self) -> &BigUint {
        self.paths.count()
    }

    /// `rank` must be below the count.
    pub(super) fn unrank(&self, rank: BigUint) -> impl Iterator<Item = Filling> {
        let mut needs = Needs::new(self);
        self.paths.unrank(rank).map_while(move |(taken, choice)| {
            let sorted = (0..).zip(needs.order());
            let rows = sorted.map(|(place, row)| (taken >> place & 1) << row).sum();
            needs.take(rows);
            Some(Filling { rows, choice: choice.to_u128()? })
        })
    }

    /// `None` if the rows that are filled break the rules.
    pub(super) fn rank(&self, fillings: &[Filling]) -> Option<BigUint> {
        let (mut node, mut needs) = (self.paths.start(), Needs::new(self));
        let mut rank = BigUint::ZERO;
        for filling in fillings {
            let sorted = (0..).zip(needs.order());
            let taken: u32 = sorted.map(|(place, row)| (filling.rows >> row & 1) << place).sum();
            let step = &node.moves[node.moves.binary_search_by_key(&taken, |m| m.step).ok()?];
            node = &self.paths.0[step.next];
            rank += &node.count * filling.choice;
            rank += &step.before;
            needs.take(filling.rows);
        }
        Some(rank)
    }
}

/// Each row's need and its place from the top, in sorted order.
struct Needs([(u8, u8); MAX_ROWS], usize);

impl Needs {
    fn new(ranking: &Ranking) -> Self {
        Self(std::array::from_fn(|row| (ranking.per_row, row as u8)), ranking.rows)
    }

    fn order(&self) -> impl Iterator<Item = u8> {
        self.0[..self.1].iter().map(|&(_, row)| row)
    }

    fn take(&mut self, rows: u32) {
        let needs = &mut self.0[..self.1];
        needs.iter_mut().for_each(|(need, row)| *need -= (rows >> *row & 1) as u8);
        needs.sort_unstable();
    }
}
