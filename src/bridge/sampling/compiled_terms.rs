//! Terms compiled to be worked out on many deals at once, with vector instructions.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::bridge::cards::{Hands, all_shapes, holding};
use crate::bridge::exact::seats::FreeCards;
use crate::bridge::terms::{Id, Term, Terms};
use crate::engine::device::cpu::{lanes, vectorised};
use crate::math::expression::{Op, Operator, Program, Register};

/// What is read of a hand to look a value up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Kind { seat: usize, suit: usize },
    Shape { seat: usize },
}

pub(super) struct CompiledTerms {
    program: Program,
    roots: Vec<Register>,
    keys: Vec<Key>,
    /// For each input: its register, the place of its key, and its value for each of that.
    lookups: Vec<(Register, usize, Vec<i32>)>,
    /// For each suit, the kind of each holding.
    kinds: [Vec<u16>; 4],
}

impl CompiledTerms {
    /// No term may add up the cards of several seats in one table.
    pub(super) fn new(terms: &Terms, roots: &[Id]) -> Self {
        let deck = FreeCards::new(terms, roots.iter().copied(), [0, 1, 2, 3]);
        let (mut ops, mut keys, mut lookups) = (IndexSet::new(), IndexSet::new(), Vec::new());
        let mut registers = BTreeMap::<Id, Register>::new();
        for id in
            terms.reachable_until(roots.iter().copied(), |id| terms.holding_read(id).is_some())
        {
            let register = match table(terms, &deck, id) {
                Some((key, values)) => {
                    let register = ops.insert_full(Op::Input(lookups.len())).0;
                    lookups.push((register, keys.insert_full(key).0, values));
                    register
                }
                None => work_out(terms.term(id), &registers, &mut |op| ops.insert_full(op).0),
            };
            registers.insert(id, register);
        }
        Self {
            program: Program {
                ops: Vec::from_iter(ops),
                condition: 0,
                outcome: 0,
                bins: 1,
                fields: Vec::new(),
            },
            roots: roots.iter().map(|root| registers[root]).collect(),
            keys: Vec::from_iter(keys),
            lookups,
            kinds: deck.suits.each_ref().map(|piles| piles.kinds()),
        }
    }

    /// Calls `found` with some of the deals at a time, and the value of each root in each.
    pub(super) fn run(&self, deals: &[Hands], mut found: impl FnMut(&[Hands], &[&[i32]])) {
        let (mut registers, mut keys) =
            (lanes::registers::<i32>(&self.program), vec![[0u16; lanes::LANES]; self.keys.len()]);
        for deals in deals.chunks(lanes::LANES) {
            vectorised(
                #[inline(always)]
                || {
                    for (&key, column) in self.keys.iter().zip(&mut keys) {
                        for (place, hands) in column.iter_mut().zip(deals) {
                            *place = match key {
                                Key::Kind { seat, suit } => {
                                    self.kinds[suit][usize::from(holding(hands[seat], suit))]
                                }
                                Key::Shape { seat } => {
                                    shape_key(|suit| holding(hands[seat], suit).count_ones() as u16)
                                }
                            };
                        }
                    }
                    for (register, key, values) in &self.lookups {
                        for (lane, &place) in
                            registers[*register].0.iter_mut().zip(&keys[*key][..deals.len()])
                        {
                            *lane = values[usize::from(place)];
                        }
                    }
                    lanes::evaluate(&self.program, &mut registers, deals.len());
                },
            );
            found(
                deals,
                &self.roots.iter().map(|&root| &registers[root].0[..deals.len()]).collect_vec(),
            );
        }
    }
}

#[inline(always)]
fn shape_key(length: impl Fn(usize) -> u16) -> u16 {
    (length(0) * 14 + length(1)) * 14 + length(2)
}

/// The values of a term that reads one holding, or is a shape.
fn table(terms: &Terms, deck: &FreeCards, id: Id) -> Option<(Key, Vec<i32>)> {
    if let Term::Shape { seat, ref shapes } = *terms.term(id) {
        let mut values = vec![0; 14 * 14 * 14];
        all_shapes().for_each(|shape| {
            values[usize::from(shape_key(|suit| shape[suit].into()))] =
                shapes.contains(shape).into()
        });
        return Some((Key::Shape { seat }, values));
    }
    let [seat, suit] = terms.holding_read(id)?;
    Some((Key::Kind { seat, suit }, deck.values(terms, id, seat, suit)))
}

fn work_out(
    term: &Term,
    of: &BTreeMap<Id, Register>,
    push: &mut impl FnMut(Op) -> Register,
) -> Register {
    let mut chain = |operator, start: i64, parts: &[(i64, Id)]| {
        let start = push(Op::Constant(start as i32));
        parts.iter().fold(start, |so_far, &(times, id)| {
            let factor = push(Op::Constant(times as i32));
            let part = if times == 1 {
                of[&id]
            } else {
                push(Op::Binary(Operator::Multiply, of[&id], factor))
            };
            push(Op::Binary(operator, so_far, part))
        })
    };
    let each = |ids: &[Id]| ids.iter().map(|&id| (1, id)).collect_vec();
    match *term {
        Term::Constant(value) => push(Op::Constant(value as i32)),
        Term::Sum { constant, ref parts } => chain(Operator::Add, constant, parts),
        Term::All(ref tests) => chain(Operator::And, 1, &each(tests)),
        Term::Any(ref tests) => chain(Operator::Or, 0, &each(tests)),
        Term::Within(value, range) => push(Op::Within(of[&value], range)),
        Term::Binary(operator, a, b) => push(Op::Binary(operator, of[&a], of[&b])),
        Term::Choose(test, then, otherwise) => {
            push(Op::Choose(of[&test], of[&then], of[&otherwise]))
        }
        Term::Points { .. } | Term::Rating { .. } | Term::Shape { .. } => {
            unreachable!("these are looked up")
        }
    }
}
