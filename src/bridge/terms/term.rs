//! Expressions in normal form. Equal terms are stored once, each with its bounds and what it reads.

use std::ops::{Add, BitOr};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::bridge::cards::{self, CARDS, Deal, Lengths, Shapes, Values, all_shapes};
use crate::bridge::language::{Predeal, Rating};
use crate::math::expression::{Interval, Operator};

/// A place in [`Terms`]. Operands come before what uses them.
pub(crate) type Id = usize;

/// What each card of a suit is worth in each seat.
pub(crate) type CardValues = [Values; 4];

/// What the four holdings of a suit are worth together.
fn worth(table: &CardValues, holdings: [cards::Holding; 4]) -> i64 {
    table.iter().zip(holdings).map(|(values, held)| cards::points(values, held)).sum()
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Constant(i64),
    Points {
        suit: usize,
        table: Box<CardValues>,
    },
    Rating {
        rating: &'static Rating,
        suit: usize,
        seat: usize,
    },
    Shape {
        seat: usize,
        shapes: Shapes,
    },
    /// Multiples of terms that are no sums, with at most one `Points` for a suit.
    Sum {
        constant: i64,
        parts: Vec<(i64, Id)>,
    },
    Within(Id, Interval),
    /// The `and` and the `or` of terms that are each 0 or 1.
    All(Vec<Id>),
    Any(Vec<Id>),
    Binary(Operator, Id, Id),
    Choose(Id, Id, Id),
}

impl Term {
    pub(crate) fn operands(&self) -> Vec<Id> {
        match *self {
            Self::Sum { ref parts, .. } => parts.iter().map(|&(_, id)| id).collect(),
            Self::All(ref ids) | Self::Any(ref ids) => ids.clone(),
            Self::Within(a, _) => vec![a],
            Self::Binary(_, a, b) => vec![a, b],
            Self::Choose(a, b, c) => vec![a, b, c],
            _ => Vec::new(),
        }
    }
}

/// What a term depends on.
#[derive(Debug, Clone, Copy, Default, derive_more::BitOr)]
pub(crate) struct Reads {
    /// A bit for each suit, and for each seat.
    pub(crate) suits: u8,
    pub(crate) seats: u8,
    /// Whether it matters which cards are held, or only how many.
    pub(crate) cards: bool,
}

/// How the cards of several seats are added up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Seating {
    /// In one table for each suit, so that a partnership's points are one quantity.
    Together,
    /// Each seat's in terms of its own.
    Apart,
}

pub(crate) struct Terms {
    pub(crate) seating: Seating,
    pub(crate) predeal: Predeal,
    known: IndexMap<Term, (Interval, Reads), FxBuildHasher>,
}

impl Terms {
    pub(crate) fn new(predeal: Predeal, seating: Seating) -> Self {
        Self { seating, predeal, known: IndexMap::default() }
    }

    pub(crate) fn term(&self, id: Id) -> &Term {
        self.known.get_index(id).expect("ids come from `add`").0
    }

    pub(crate) fn bounds(&self, id: Id) -> Interval {
        self.known[id].0
    }

    pub(crate) fn reads(&self, id: Id) -> Reads {
        self.known[id].1
    }

    /// What some terms read between them.
    pub(crate) fn all_read(&self, ids: &[Id]) -> Reads {
        ids.iter().map(|&id| self.reads(id)).fold(Reads::default(), BitOr::bitor)
    }

    /// The seat and the suit, if a term reads only one of each.
    pub(crate) fn holding_read(&self, id: Id) -> Option<[usize; 2]> {
        let Reads { seats, suits, .. } = self.reads(id);
        (seats.is_power_of_two() && suits.is_power_of_two())
            .then(|| [seats, suits].map(|bit| bit.ilog2() as usize))
    }

    /// The tests that must all hold for this one to.
    pub(crate) fn conjuncts(&self, test: Id) -> Vec<Id> {
        if let Term::All(tests) = self.term(test) { tests.clone() } else { vec![test] }
    }

    /// Stores a term; or its value, if its bounds leave only one.
    pub(crate) fn add(&mut self, term: Term) -> Id {
        if let Some(id) = self.known.get_index_of(&term) {
            return id;
        }
        let bounds = self.bounds_of(&term).as_int();
        let term = bounds.only_value().map_or(term, Term::Constant);
        let reads = match term {
            Term::Points { suit, ref table } => Reads {
                suits: 1 << suit,
                seats: (0..4).filter(|&seat| table[seat] != [0; CARDS]).map(|seat| 1 << seat).sum(),
                cards: !table.iter().all(|values| values.iter().all_equal()),
            },
            Term::Rating { suit, seat, .. } => {
                Reads { suits: 1 << suit, seats: 1 << seat, cards: true }
            }
            Term::Shape { seat, .. } => Reads { suits: 0b1111, seats: 1 << seat, cards: false },
            _ => self.all_read(&term.operands()),
        };
        self.known.insert_full(term, (bounds, reads)).0
    }

    /// The shapes that the predealt cards leave a seat.
    pub(crate) fn possible_shapes(&self, seat: usize) -> impl Iterator<Item = Lengths> + use<> {
        let held = cards::lengths(&self.predeal.cards, seat);
        let free: Lengths = std::array::from_fn(|suit| self.predeal.free(suit).count_ones() as u8);
        all_shapes().filter(move |shape| {
            (0..4).all(|suit| (held[suit]..=held[suit] + free[suit]).contains(&shape[suit]))
        })
    }

    fn bounds_of(&self, term: &Term) -> Interval {
        let (predeal, room) = (&self.predeal, self.predeal.room());
        let fold = |ids: &[Id], operator, start| {
            ids.iter().fold(Interval::point(start), |a, &b| a.apply(operator, self.bounds(b)))
        };
        match *term {
            Term::Constant(value) => Interval::point(value),
            Term::Points { suit, ref table } => {
                let seats = || (0..4).filter(|&seat| room[seat] > 0);
                let of_card = |rank: usize| Interval::around(seats().map(|seat| table[seat][rank]));
                let free = cards::ranks(predeal.free(suit)).filter_map(of_card);
                free.fold(Interval::point(worth(table, predeal.cards[suit])), Add::add)
            }
            Term::Rating { rating, suit, seat } if room[seat] == 0 || predeal.free(suit) == 0 => {
                Interval::point((rating.of)(predeal.cards[suit][seat]))
            }
            Term::Rating { rating, .. } => rating.bounds,
            Term::Shape { seat, ref shapes } => {
                let values = self.possible_shapes(seat).map(|shape| shapes.contains(shape).into());
                Interval::around(values).unwrap_or(Interval::ZERO)
            }
            Term::Sum { constant, ref parts } => {
                let parts = parts.iter().map(|&(times, id)| self.bounds(id).times(times));
                parts.fold(Interval::point(constant), Add::add)
            }
            Term::Within(id, range) => self.bounds(id).within(range),
            Term::All(ref ids) => fold(ids, Operator::And, 1),
            Term::Any(ref ids) => fold(ids, Operator::Or, 0),
            Term::Binary(operator, a, b) => self.bounds(a).apply(operator, self.bounds(b)),
            Term::Choose(test, then, otherwise) => {
                self.bounds(test).choose(self.bounds(then), self.bounds(otherwise))
            }
        }
    }

    /// Those parts of a sum that read any of these suits, given as bits.
    pub(crate) fn parts_in(&self, parts: &[(i64, Id)], suits: u8) -> Vec<(i64, Id)> {
        parts.iter().copied().filter(|&(_, id)| self.reads(id).suits & suits != 0).collect()
    }

    /// As [`Self::reachable`], the terms themselves.
    pub(crate) fn used_by(&self, roots: impl IntoIterator<Item = Id>) -> Vec<&Term> {
        self.reachable(roots).into_iter().map(|id| self.term(id)).collect()
    }

    /// These terms and all that they use, in order.
    pub(crate) fn reachable(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        self.reachable_until(roots, |_| false)
    }

    /// The same, without looking into the terms that `is_leaf` picks.
    pub(crate) fn reachable_until(
        &self,
        roots: impl IntoIterator<Item = Id>,
        is_leaf: impl Fn(Id) -> bool,
    ) -> Vec<Id> {
        let mut found = std::collections::BTreeSet::new();
        let mut waiting = roots.into_iter().collect_vec();
        while let Some(id) = waiting.pop() {
            if found.insert(id) && !is_leaf(id) {
                waiting.extend(self.term(id).operands());
            }
        }
        found.into_iter().collect()
    }
}

/// Works out sums of multiples of terms on one deal after another. A deal may lack what they do not read.
pub(crate) struct SumEvaluator<'a> {
    steps: Vec<(Id, &'a Term)>,
    /// The value of each term in the latest deal, by its id.
    values: Vec<i64>,
    parts: Vec<Vec<(i64, Id)>>,
    sums: Vec<i64>,
}

impl<'a> SumEvaluator<'a> {
    pub(crate) fn new(terms: &'a Terms, parts: Vec<Vec<(i64, Id)>>) -> Self {
        let ids = terms.reachable(parts.iter().flatten().map(|&(_, id)| id));
        let values = vec![0; ids.last().map_or(0, |id| id + 1)];
        let steps = ids.into_iter().map(|id| (id, terms.term(id))).collect();
        Self { steps, values, sums: vec![0; parts.len()], parts }
    }

    /// The value of each sum.
    pub(crate) fn run(&mut self, deal: &Deal) -> &mut [i64] {
        for &(id, term) in &self.steps {
            let of = |id: Id| self.values[id];
            self.values[id] = match *term {
                Term::Constant(value) => value,
                Term::Points { suit, ref table } => worth(table, deal[suit]),
                Term::Rating { rating, suit, seat } => (rating.of)(deal[suit][seat]),
                Term::Shape { seat, ref shapes } => {
                    shapes.contains(cards::lengths(deal, seat)).into()
                }
                Term::Sum { constant, ref parts } => {
                    constant + parts.iter().map(|&(times, id)| times * of(id)).sum::<i64>()
                }
                Term::Within(id, range) => range.contains(of(id)).into(),
                Term::All(ref ids) => ids.iter().all(|&id| of(id) != 0).into(),
                Term::Any(ref ids) => ids.iter().any(|&id| of(id) != 0).into(),
                Term::Binary(operator, a, b) => operator.apply(of(a) as i32, of(b) as i32).into(),
                Term::Choose(test, then, otherwise) => {
                    of(if of(test) != 0 { then } else { otherwise })
                }
            };
        }
        for (sum, parts) in self.sums.iter_mut().zip(&self.parts) {
            *sum = parts.iter().map(|&(times, id)| times * self.values[id]).sum();
        }
        &mut self.sums
    }
}
