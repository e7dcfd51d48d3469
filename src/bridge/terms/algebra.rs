//! Builds terms in normal form. The fewer and wider the terms, the fewer classes of deals there are.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::term::{CardValues, Id, Seating, SumEvaluator, Term, Terms};
use crate::bridge::cards::{CARDS, Deal, Values};
use crate::engine::frozen::questions_v1::MAX_SUM;
use crate::math::expression::{Interval, Operator};

/// A sum being collected.
#[derive(Default)]
struct Linear {
    constant: i128,
    /// By suit, and by their seat if seats are kept apart.
    tables: BTreeMap<(usize, u8), [[i128; CARDS]; 4]>,
    others: BTreeMap<Id, i128>,
}

impl Terms {
    pub(crate) fn constant(&mut self, value: i64) -> Id {
        self.add(Term::Constant(value))
    }

    pub(crate) fn points(&mut self, suit: usize, seat: usize, values: Values) -> Id {
        let mut table = Box::<CardValues>::default();
        table[seat] = values;
        self.add(Term::Points { suit, table })
    }

    pub(crate) fn plus(&mut self, id: Id, constant: i64) -> Id {
        let constant = self.constant(constant);
        self.binary(Operator::Add, id, constant)
    }

    pub(crate) fn binary(&mut self, operator: Operator, a: Id, b: Id) -> Id {
        let up_to = |high| Interval::new(Interval::INT.low, high);
        let known = |id| self.bounds(id).only_value();
        let rearranged = match (operator, known(a), known(b)) {
            (Operator::And, ..) => Some(self.all(&[a, b])),
            (Operator::Or, ..) => Some(self.connect(&[a, b], Term::Any)),
            (Operator::Add, ..) => self.sum(&[(1, a), (1, b)]),
            (Operator::Subtract, ..) => self.sum(&[(1, a), (-1, b)]),
            (Operator::Multiply, Some(times), _) => self.sum(&[(times, b)]),
            (Operator::Multiply, _, Some(times)) => self.sum(&[(times, a)]),
            (Operator::Less, ..) => self.difference_within(a, b, up_to(-1)),
            (Operator::LessOrEqual, ..) => self.difference_within(a, b, up_to(0)),
            (Operator::Equal, ..) => self.difference_within(a, b, Interval::ZERO),
            _ => None,
        };
        rearranged.unwrap_or_else(|| self.add(Term::Binary(operator, a, b)))
    }

    pub(crate) fn choose(&mut self, test: Id, then: Id, otherwise: Id) -> Id {
        let test = self.truth(test);
        match self.bounds(test).only_value() {
            Some(0) => otherwise,
            Some(_) => then,
            None if then == otherwise => then,
            None => self.add(Term::Choose(test, then, otherwise)),
        }
    }

    pub(crate) fn not(&mut self, id: Id) -> Id {
        self.within(id, Interval::ZERO)
    }

    pub(crate) fn is_test(&self, id: Id) -> bool {
        Interval::TRUTH.encloses(self.bounds(id))
    }

    /// 1 if the term is not zero.
    fn truth(&mut self, id: Id) -> Id {
        if self.is_test(id) {
            return id;
        }
        let is_zero = self.not(id);
        self.not(is_zero)
    }

    /// Strips constants and signs from the term, so that every test of it shares one quantity.
    pub(crate) fn within(&mut self, id: Id, range: Interval) -> Id {
        let bounds = self.bounds(id);
        if let Some(value) = bounds.within(range).only_value() {
            return self.constant(value);
        }
        let range = Interval::new(range.low.max(bounds.low), range.high.min(bounds.high));
        if self.is_test(id) && range.low == 1 {
            return id;
        }
        let constant = if let Term::Sum { constant, .. } = *self.term(id) { constant } else { 0 };
        let sign = if self.leads_negative(id) { -1 } else { 1 };
        if constant != 0 || sign < 0 {
            let offset = self.constant(constant);
            if let Some(bare) = self.sum(&[(sign, id), (-sign, offset)]) {
                return self.within(bare, (range + Interval::point(-constant)).times(sign));
            }
        }
        // What is left of a test is its negation.
        match *self.term(id) {
            Term::Within(inner, held) if held.low == self.bounds(inner).low => {
                self.within(inner, Interval::new(held.high + 1, Interval::INT.high))
            }
            Term::Within(inner, held) if held.high == self.bounds(inner).high => {
                self.within(inner, Interval::new(Interval::INT.low, held.low - 1))
            }
            _ => self.add(Term::Within(id, range)),
        }
    }

    fn leads_negative(&self, id: Id) -> bool {
        match self.term(id) {
            // The first value that is not zero decides.
            Term::Points { table, .. } => table.as_flattened() < &[0; 4 * CARDS][..],
            Term::Sum { parts, .. } => {
                parts[0].0 < 0
                    || matches!(self.term(parts[0].1), Term::Points { .. })
                        && self.leads_negative(parts[0].1)
            }
            _ => false,
        }
    }

    fn difference_within(&mut self, a: Id, b: Id, range: Interval) -> Option<Id> {
        self.sum(&[(1, a), (-1, b)]).map(|difference| self.within(difference, range))
    }

    pub(crate) fn sum(&mut self, parts: &[(i64, Id)]) -> Option<Id> {
        let mut linear = Linear::default();
        parts.iter().for_each(|&(times, id)| self.collect(&mut linear, times.into(), id));
        let largest = |table: &[[i128; CARDS]; 4], rank: usize| {
            table.iter().map(|values| values[rank].abs()).max()
        };
        let of_tables: i128 = linear
            .tables
            .values()
            .flat_map(|table| (0..CARDS).filter_map(|rank| largest(table, rank)))
            .sum();
        let of_others = linear
            .others
            .iter()
            .map(|(&id, times)| times.abs() * i128::from(self.bounds(id).magnitude()));
        if linear.constant.abs() + of_tables + of_others.sum::<i128>() >= MAX_SUM {
            return None;
        }
        let (mut constant, mut parts) = (linear.constant as i64, Vec::new());
        for ((suit, _), table) in linear.tables {
            let table = Box::new(table.map(|values| values.map(|value| value as i64)));
            let id = self.add(Term::Points { suit, table });
            match self.bounds(id).only_value() {
                Some(value) => constant += value,
                None => parts.push((1, id)),
            }
        }
        let others = linear.others.into_iter().filter(|&(_, times)| times != 0);
        parts.extend(others.map(|(id, times)| (times as i64, id)));
        Some(match parts[..] {
            [(1, only)] if constant == 0 => only,
            _ => self.add(Term::Sum { constant, parts }),
        })
    }

    fn collect(&self, linear: &mut Linear, times: i128, id: Id) {
        match self.term(id) {
            Term::Constant(value) => linear.constant += times * i128::from(*value),
            Term::Sum { constant, parts } => {
                linear.constant += times * i128::from(*constant);
                parts
                    .iter()
                    .for_each(|&(more, part)| self.collect(linear, times * i128::from(more), part));
            }
            Term::Points { suit, table } => {
                let seats = if self.seating == Seating::Apart { self.reads(id).seats } else { 0 };
                let cells = linear.tables.entry((*suit, seats)).or_default().as_flattened_mut();
                cells
                    .iter_mut()
                    .zip(table.as_flattened())
                    .for_each(|(cell, &value)| *cell += times * i128::from(value));
            }
            _ => *linear.others.entry(id).or_default() += times,
        }
    }

    pub(crate) fn all(&mut self, ids: &[Id]) -> Id {
        self.connect(ids, Term::All)
    }

    /// Flattens the tests, and makes one shape of those that read only one seat's lengths.
    fn connect(&mut self, ids: &[Id], connective: fn(Vec<Id>) -> Term) -> Id {
        let neutral = self.add(connective(Vec::new()));
        let mut tests = Vec::new();
        for &id in ids {
            let test = self.truth(id);
            match (self.term(test), connective(Vec::new())) {
                (Term::All(inner), Term::All(_)) | (Term::Any(inner), Term::Any(_)) => {
                    tests.extend(inner)
                }
                _ => tests.push(test),
            }
        }

        for seat in 0..4 {
            let is_shape = |id: &Id| self.reads(*id).seats == 1 << seat && !self.reads(*id).cards;
            let (own, others): (Vec<_>, Vec<_>) = tests.iter().copied().partition(is_shape);
            // A shape reads all four suits, which costs more than it saves for a test of one or two.
            if self.all_read(&own).suits.count_ones() > 2 {
                let joined = self.add(connective(own));
                tests = others;
                tests.push(self.as_shape(seat, joined));
            }
        }
        // A shape can turn out to be always or never true where bounds could not tell.
        tests.retain(|&test| test != neutral);
        match tests.into_iter().sorted().dedup().collect_vec() {
            tests if tests.len() == 1 => tests[0],
            tests => self.add(connective(tests)),
        }
    }

    fn as_shape(&mut self, seat: usize, test: Id) -> Id {
        let mut evaluator = SumEvaluator::new(self, vec![vec![(1, test)]]);
        let holds = |shape: &[u8; 4]| {
            let mut deal = Deal::default();
            (0..4).for_each(|suit| deal[suit][seat] = (1 << shape[suit]) - 1);
            evaluator.run(&deal)[0] != 0
        };
        let shapes = self.possible_shapes(seat).filter(holds).collect();
        self.add(Term::Shape { seat, shapes })
    }
}
