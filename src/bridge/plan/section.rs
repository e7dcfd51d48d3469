//! One question as joins: half-deals that give the parties so many cards, with those that give the rest.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigInt;

use super::classes::{Counts, View};
use super::halves::{Draft, Half, Key};
use super::lower::{Lowered, lower};
use super::packing::{Lead, pack};
use super::questions::{Credit, Question};
use super::{terms::Terms, too_large};
use crate::engine::{
    Batch, Block, Cost, Join, Kernel, Label, List, SIDE, Section, Subtotal, Unit, rough,
};
use crate::error::Result;
use crate::expression::{Op, Program};

const MAX_WAYS_TO_LIST: f64 = 4e6;
const MAX_OPS: usize = 2000;
const MAX_QUANTITIES: usize = 200;

pub(super) struct HalfDeals {
    kernel: Kernel,
    /// The held half and the streamed one. Only the first can have the pool, so the second is dealt
    /// in at most 4^26 ways, which is within what the kernel can add up.
    sides: [Side; 2],
    room: Counts,
    lead: Option<Lead>,
    /// For each word of fields, the bits that the outcome depends on.
    outcome_bits: Vec<u32>,
    seatings: u128,
    credits: Vec<Credit>,
    pub(super) cost: Cost,
}

struct Side {
    half: Half,
    /// The packed fields of each vector of cards, and of each of lengths.
    words: [Vec<Box<[u32]>>; 2],
}

struct Entry {
    /// The lead's value, and then something that is equal where the outcome's inputs are.
    order: (u32, u64),
    weight: u128,
    vectors: [u32; 2],
}

impl HalfDeals {
    /// `None` if bounds show that no deal meets the condition.
    pub(super) fn new(terms: &Terms, question: Question) -> Result<Option<Self>> {
        let view = View::of(terms, &question);
        let Lowered { mut pairing, quantities, mut program } = lower(terms, &question);
        if program.ops.len() > MAX_OPS || quantities.len() > MAX_QUANTITIES {
            let estimate = format!(
                "it needs {} operations on {} quantities, past the limit of {MAX_OPS} on {MAX_QUANTITIES}",
                program.ops.len(),
                quantities.len()
            );
            return Err(too_large(&estimate, "Simplify its expressions."));
        }
        if view.ways_to_list() > MAX_WAYS_TO_LIST {
            let estimate = format!(
                "its suits fall in about {} ways, past the limit of {MAX_WAYS_TO_LIST:e}",
                rough(view.ways_to_list())
            );
            return Err(too_large(&estimate, &view.describe()));
        }
        if let Some((pool, _)) = view.pool {
            pairing.sort_by_key(|half| !half.contains(&pool));
            pairing[0].sort_by_key(|&suit| suit != pool);
        }
        let draft = |side| Draft::new(terms, &view, &quantities, pairing, side);
        let (held, streamed) = rayon::join(|| draft(0), || draft(1));
        let (held, streamed) = (held?, streamed?);
        let Some(([first, second], lead)) = pack(&mut program, [&held.vectors, &streamed.vectors])
        else {
            return Ok(None);
        };
        let sides = [(held, first), (streamed, second)].map(|(draft, packed)| Side {
            half: draft.finish(&packed.numbers, packed.words[0].len()),
            words: packed.words,
        });
        let mut section = Self {
            outcome_bits: outcome_bits(&program),
            kernel: Kernel::Question(program),
            sides,
            room: view.room,
            lead,
            seatings: view.seatings,
            credits: question.credits,
            cost: Cost::default(),
        };
        section.cost = Cost { cause: Some(view.describe()), ..section.estimate() };
        Ok(Some(section))
    }

    fn keys(&self, counts: &[u32]) -> [&[Key]; 2] {
        let held: Counts = std::array::from_fn(|party| counts[party] as u8);
        let streamed = std::array::from_fn(|party| self.room[party] - held[party]);
        [(0, held), (1, streamed)].map(|(side, counts)| {
            self.sides[side].half.keys.get(&counts).map_or(&[][..], Vec::as_slice)
        })
    }

    fn estimate(&self) -> Cost {
        let mut cost = Cost::default();
        for join in self.joins() {
            cost.layouts +=
                (join.rows * join.columns) as f64 * self.lead.map_or(1.0, |lead| lead.share);
            for ((keys, side), other) in
                self.keys(&join.key).into_iter().zip(&self.sides).zip([join.columns, join.rows])
            {
                let once = |key: &Key| {
                    2e-9 * (side.half.effort(key) as f64 + side.half.cards as f64)
                        + 5e-8 * key.span as f64
                };
                cost.shared_seconds +=
                    keys.iter().map(once).sum::<f64>() * other.div_ceil(self.side().into()) as f64;
            }
        }
        cost.steps = cost.layouts * self.kernel.steps() as f64;
        let vectors = |side: &Side| {
            side.words.iter().flatten().map(|words| 48 + 4 * words.len()).sum::<usize>()
        };
        cost.bytes =
            self.sides.iter().map(|side| side.half.bytes() + vectors(side)).sum::<usize>() as f64;
        cost
    }

    /// The classes at these rows. A key's classes are spread evenly over the rows that it takes.
    fn entries(&self, side: &Side, keys: &[Key], rows: &Range<u128>) -> Vec<Entry> {
        let (mut entries, mut start) = (Vec::new(), 0);
        for key in keys {
            let span = u128::from(key.span);
            let [from, to] = [rows.start, rows.end].map(|row| row.saturating_sub(start).min(span));
            start += span;
            if from < to {
                let classes = side.half.classes(key);
                let [from, to] =
                    [from, to].map(|row| (row * classes.len() as u128 / span) as usize);
                entries.extend(classes[from..to].iter().map(|&(cards, weight)| {
                    let vectors = [cards, key.lengths];
                    Entry { order: self.order(side.fields(vectors)), weight, vectors }
                }));
            }
        }
        entries.sort_unstable_by_key(|entry| entry.order);
        entries
    }

    fn order(&self, fields: impl Iterator<Item = u32>) -> (u32, u64) {
        let (mut lead, mut outcome) = (0, 0u64);
        for (index, (word, bits)) in fields.zip(&self.outcome_bits).enumerate() {
            if let Some(Lead { field, .. }) = self.lead.filter(|lead| lead.field.word == index) {
                lead = word >> field.shift & field.mask;
            }
            outcome = outcome.rotate_left(29) ^ u64::from(word & bits);
        }
        (lead, outcome)
    }
}

impl Side {
    fn fields(&self, [cards, lengths]: [u32; 2]) -> impl Iterator<Item = u32> {
        self.words[0][cards as usize]
            .iter()
            .zip(&self.words[1][lengths as usize])
            .map(|(a, b)| a + b)
    }
}

fn outcome_bits(program: &Program) -> Vec<u32> {
    let mut bits = vec![0; program.words()];
    for (op, is_needed) in program.ops.iter().zip(program.needed_by(&[program.outcome])) {
        if let (&Op::Input(index), true) = (op, is_needed) {
            let field = program.fields[index];
            bits[field.word] |= field.mask << field.shift;
        }
    }
    bits
}

impl Section for HalfDeals {
    fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    fn joins(&self) -> Box<dyn Iterator<Item = Join> + Send + '_> {
        Box::new(self.sides[0].half.keys.keys().map(|counts| {
            let key = counts.map(u32::from).to_vec();
            let [rows, columns] =
                self.keys(&key).map(|keys| keys.iter().map(|key| u128::from(key.span)).sum());
            Join { key, rows, columns }
        }))
    }

    fn load(&self, unit: &Unit, batch: &mut Batch) {
        let keys = self.keys(&unit.join.key);
        let [(held_start, held), (streamed_start, streamed)] =
            [(0, &unit.rows), (1, &unit.columns)].map(|(index, rows)| {
                let (side, start) = (&self.sides[index], batch.words.len());
                let entries = self.entries(side, keys[index], rows);
                entries.iter().for_each(|entry| {
                    batch.push_question_entry(index == 0, entry.weight, side.fields(entry.vectors))
                });
                (start, entries.into_iter().map(|entry| i64::from(entry.order.0)).collect_vec())
            });
        let (held_stride, streamed_stride) = self.kernel.strides();
        let mut row = 0;
        for run in held.chunk_by(|a, b| a == b) {
            let below = |total: i64| streamed.partition_point(|value| run[0] + value < total);
            let columns = self.lead.map_or(0..streamed.len(), |lead| {
                below(lead.totals.low)..below(lead.totals.high + 1)
            });
            if !columns.is_empty() {
                batch.blocks.push(Block {
                    held: List { start: held_start + row * held_stride, len: run.len() },
                    streamed: List {
                        start: streamed_start + columns.start * streamed_stride,
                        len: columns.len(),
                    },
                    label: Label { bin: 0, shift: 0 },
                });
            }
            row += run.len();
        }
    }

    fn side(&self) -> u64 {
        if self.kernel.steps() < 100 { SIDE } else { SIDE / 4 }
    }

    fn footprint(&self, entries: u64) -> u64 {
        entries * self.kernel.strides().0 as u64
    }

    fn visits_every_pair(&self) -> bool {
        false
    }

    fn credit(&self, label: Label, found: Subtotal, sums: &mut [BigInt]) {
        let deals = BigInt::from(found.sum) * self.seatings;
        for &credit in &self.credits {
            match credit {
                Credit::Counts { first } => sums[first + label.bin as usize] += &deals,
                Credit::Values { sum, base, step } => {
                    sums[sum] += &deals * (base + i128::from(label.bin) * step)
                }
            }
        }
    }
}
