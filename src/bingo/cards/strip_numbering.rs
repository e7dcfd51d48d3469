//! Counts and numbers strips, ticket by ticket.
//!
//! After some tickets, all that matters is how many numbers each column has left, in any order. A
//! ticket takes some from each column: its *fills*. Fills that differ only among columns with as many
//! left are one move. A move's tickets are its orders, times its choices of numbers, times its
//! layouts, and the layouts depend only on the sorted fills.
//!
//! The order defines the tickets that an index or a seed gives, so it must never change.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::numbering::{Ticket, check_index};
use super::ranking::{Choices, MoveLimit, Node, Paths, Ranking};
use super::strips::Strips;
use crate::counts::tickets::Rules;
use crate::error::{Error, Problem, Result};
use crate::math::Exact;
use crate::watch::Watch;

/// Gives each strip an index, the same on every platform and in every release.
pub struct StripNumbering {
    rules: Rules,
    numbers: Choices,
    places: Choices,
    layouts: Vec<Ranking>,
    /// A node is how many numbers each column has left, and a step is a ticket's fills.
    paths: Paths<Step>,
}

#[derive(Default)]
struct Step {
    /// For the columns in order of numbers left; ascending among those with as many.
    fills: Vec<u32>,
    /// The place of their ranking in [`StripNumbering::layouts`].
    layouts: usize,
}

#[derive(Default)]
struct Memo {
    nodes: FxHashMap<Vec<u32>, usize>,
    layouts: FxHashMap<Vec<u32>, usize>,
    limit: MoveLimit,
}

impl StripNumbering {
    /// Builds the tables.
    ///
    /// # Errors
    /// If they would be too large. The limits are in `docs/limits.md`.
    pub fn new(strips: &Strips) -> Result<Self, Error> {
        Self::watched(strips, &Watch::default()).map_err(Problem::into_error)
    }

    pub(super) fn watched(strips: &Strips, watch: &Watch) -> Result<Self> {
        let rules = &strips.rules;
        let columns = rules.columns().len() as u32;
        let mut numbering = Self {
            rules: rules.clone(),
            numbers: Choices::for_columns(rules)?,
            places: Choices::new(columns, columns)?,
            layouts: Vec::new(),
            paths: Paths::default(),
        };
        let left = rules.columns().iter().copied().sorted().collect();
        let mut memo = Memo { limit: MoveLimit::new(watch), ..Memo::default() };
        numbering.add_node(left, strips.tickets(), &mut memo)?;
        Ok(numbering)
    }

    /// How many strips there are.
    pub fn count(&self) -> &BigUint {
        self.paths.count()
    }

    /// The tickets of the strip with this index.
    ///
    /// # Errors
    /// If the index is not below the count.
    pub fn strip(&self, index: &BigUint) -> Result<Vec<Ticket>, Error> {
        check_index(index, self.count(), "strip").map_err(Problem::into_error)?;
        let numbers = |range: std::ops::Range<u64>| range.map(|number| number as u32).collect_vec();
        let mut unused = self.rules.ranges().map(numbers).collect_vec();
        let steps = self.paths.unrank(index.clone());
        Ok(steps.map(|(step, way)| self.ticket(step, way.into(), &mut unused)).collect())
    }

    /// Reads `digits` as the order of the fills, the numbers of each column, and the layout.
    fn ticket(&self, step: &Step, mut digits: Exact, unused: &mut [Vec<u32>]) -> Ticket {
        let columns = (0..unused.len()).sorted_by_key(|&column| unused[column].len()).collect_vec();
        let mut fills = vec![0; columns.len()];
        let mut sorted_fills = &step.fills[..];
        for alike in columns.chunk_by(|&a, &b| unused[a].len() == unused[b].len()) {
            let own;
            (own, sorted_fills) = sorted_fills.split_at(alike.len());
            let mut free = alike.to_vec();
            for (times, &fill) in own.iter().dedup_with_count() {
                let digit = digits.take_digit(self.places.count(free.len(), times));
                self.places
                    .members(times, digit)
                    .for_each(|place| fills[free.remove(place)] = fill as usize);
            }
        }
        let choices = (unused.iter().zip(&fills))
            .map(|(unused, &fill)| digits.take_digit(self.numbers.count(unused.len(), fill)))
            .collect_vec();
        let mut ticket = Ticket::blank(&self.rules);
        let by_fill = (0..fills.len()).sorted_by_key(|&column| fills[column]);
        for (column, filling) in by_fill.zip(self.layouts[step.layouts].unrank(digits.to_big())) {
            let members = self.numbers.members(fills[column], choices[column]);
            ticket.write(column, filling.rows, members.map(|member| unused[column].remove(member)));
        }
        ticket
    }

    fn add_node(&mut self, left: Vec<u32>, tickets: u32, memo: &mut Memo) -> Result<usize> {
        if let Some(&node) = memo.nodes.get(&left) {
            return Ok(node);
        }
        let (mut node, mut moves) = (Node::new(tickets == 0), Vec::new());
        if tickets > 0 {
            let cells = self.rules.rows() * self.rules.per_row();
            let limit = &mut memo.limit;
            self.list_fills(&left, tickets - 1, cells, &mut Vec::new(), &mut moves, limit)?;
        }
        for fills in moves {
            let after = left.iter().zip(&fills).map(|(left, fill)| left - fill).sorted().collect();
            let next = self.add_node(after, tickets - 1, memo)?;
            let layouts = self.add_layouts(fills.iter().copied().sorted().collect(), memo)?;
            let ways = self.orders_and_numbers(&left, &fills) * self.layouts[layouts].count();
            node.add(Step { fills, layouts }, ways, next, &self.paths);
        }
        Ok(*memo.nodes.entry(left).or_insert(self.paths.push(node)))
    }

    /// Extends `fills` in each way that uses `cells` and leaves the `later` tickets a chance.
    fn list_fills(
        &self,
        left: &[u32],
        later: u32,
        cells: u32,
        fills: &mut Vec<u32>,
        found: &mut Vec<Vec<u32>>,
        limit: &mut MoveLimit,
    ) -> Result<()> {
        let column = fills.len();
        let (least, most) = self.rules.fill().into_inner();
        let to_come = (left.len() - column) as u32;
        if !(least * to_come..=most * to_come).contains(&cells) {
            return Ok(());
        }
        if to_come == 0 {
            found.push(fills.clone());
            // A move costs several times what a step of this search does, and more in a long strip.
            return limit.spend(4 + u64::from(later) / 4);
        }
        limit.spend(1)?;
        let as_before = fills.last().filter(|_| left[column - 1] == left[column]);
        for fill in *as_before.unwrap_or(&least)..=most.min(cells).min(left[column]) {
            if (least * later..=most * later).contains(&(left[column] - fill)) {
                fills.push(fill);
                self.list_fills(left, later, cells - fill, fills, found, limit)?;
                fills.pop();
            }
        }
        Ok(())
    }

    fn orders_and_numbers(&self, left: &[u32], fills: &[u32]) -> BigUint {
        let mut ways = Exact::ONE;
        for (left, alike) in &left.iter().zip(fills).chunk_by(|&(&left, _)| left) {
            let mut columns = 0;
            for (times, (_, &fill)) in alike.dedup_with_count() {
                columns += times;
                let numbers = Exact::Small(self.numbers.count(left as usize, fill as usize));
                ways = ways.times(&Exact::Small(self.places.count(columns, times)));
                ways = (0..times).fold(ways, |ways, _| ways.times(&numbers));
            }
        }
        ways.to_big()
    }

    fn add_layouts(&mut self, fills: Vec<u32>, memo: &mut Memo) -> Result<usize> {
        if let Some(&known) = memo.layouts.get(&fills) {
            return Ok(known);
        }
        self.layouts.push(Ranking::of_fills(&self.rules, &fills, &mut memo.limit)?);
        memo.layouts.insert(fills, self.layouts.len() - 1);
        Ok(self.layouts.len() - 1)
    }
}
