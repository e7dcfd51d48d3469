//! The twin of `shaders/question.wgsl`: gathers pairs into lanes, and adds up those that count.

use super::lanes::{self, LANES, Lane, Lanes, SLACK};
use crate::engine::kernel::{Block, STREAMED_WEIGHT_BITS, Subtotals};
use crate::math::expression::{Field, Op, Program, Register};
use crate::watch::{Stopped, Watch};

/// Visits blocks that lie in two lists, whose entries have these strides.
#[inline(always)]
pub(super) fn visit<T: Lane>(
    program: &Program,
    strides: [usize; 2],
    words: [&[u32]; 2],
    blocks: &[Block],
    into: &mut Subtotals,
    watch: &Watch,
) -> Result<(), Stopped> {
    let input = |(register, op): (Register, &Op)| match *op {
        Op::Input(field) => {
            Some(Input { register, field: program.fields[field], streamed: Vec::new() })
        }
        _ => None,
    };
    let mut batch = PairBatch::<T> {
        program,
        strides,
        weights: Vec::new(),
        alike: Vec::new(),
        inputs: program.ops.iter().enumerate().filter_map(input).collect(),
        has_long_stretches: false,
        registers: lanes::registers(program),
        rows: Vec::new(),
        sums: vec![0; program.bins as usize],
    };
    for alike in blocks.chunk_by(|a, b| a.label == b.label) {
        let mut visits = 0;
        for block in alike {
            visits += batch.visit(block.held_first(words), block, watch)?;
        }
        into.add_bins(alike[0].label, &batch.sums, visits);
        batch.sums.fill(0);
    }
    Ok(())
}

/// Lanes that pair one held entry with consecutive streamed ones.
struct Row {
    held_weight: u128,
    first_streamed: usize,
    len: usize,
}

/// A register that holds the sum of a field of the two entries.
struct Input<T> {
    register: Register,
    field: Field,
    /// The field of each streamed entry of the block, and then some slack.
    streamed: Vec<T>,
}

struct PairBatch<'a, T> {
    program: &'a Program,
    strides: [usize; 2],
    weights: Vec<u64>,
    /// For each streamed entry, how many of the next ones share its bin.
    alike: Vec<u8>,
    has_long_stretches: bool,
    inputs: Vec<Input<T>>,
    registers: Vec<Lanes<T>>,
    rows: Vec<Row>,
    sums: Vec<u128>,
}

impl<T: Lane> PairBatch<'_, T> {
    /// Returns the pairs asked.
    #[inline(always)]
    fn visit(&mut self, words: [&[u32]; 2], block: &Block, watch: &Watch) -> Result<u64, Stopped> {
        let [held_stride, stride] = self.strides;
        let streamed =
            words[1][block.streamed.start..].chunks_exact(stride).take(block.streamed.len);
        let heads = streamed.clone().map(|entry| number(&entry[..2]) as u64);
        self.weights.clear();
        self.weights.extend(heads.clone().map(|head| head % (1 << STREAMED_WEIGHT_BITS)));
        self.alike.clear();
        self.alike.extend(heads.map(|head| (head >> STREAMED_WEIGHT_BITS) as u8));
        self.has_long_stretches =
            self.alike.iter().filter(|&&alike| alike == 0).count() * 8 < self.alike.len();
        for Input { field, streamed: values, .. } in &mut self.inputs {
            values.clear();
            values.extend(streamed.clone().map(|entry| T::of(unpack(*field, &entry[2..]))));
            values.resize(values.len() + SLACK, T::zero());
        }

        let (mut filled, mut visits) = (0, 0);
        for held in words[0][block.held.start..].chunks_exact(held_stride).take(block.held.len) {
            watch.check()?;
            let mut first = 0;
            while first < block.streamed.len {
                let len = (LANES - filled).min(block.streamed.len - first);
                for Input { register, field, streamed } in &self.inputs {
                    let own = unpack(*field, &held[6..]).wrapping_add(field.base);
                    let sums = self.registers[*register].0[filled..][..len.next_multiple_of(SLACK)]
                        .as_chunks_mut::<SLACK>()
                        .0;
                    for (sums, others) in
                        sums.iter_mut().zip(streamed[first..].as_chunks::<SLACK>().0)
                    {
                        let others = *others;
                        for (sum, other) in sums.iter_mut().zip(others) {
                            *sum = T::of(own.wrapping_add(other.as_()));
                        }
                    }
                }
                self.rows.push(Row { held_weight: number(&held[..4]), first_streamed: first, len });
                first += len;
                filled = (filled + len) % LANES;
                if filled == 0 {
                    visits += self.ask(LANES);
                }
            }
        }
        Ok(visits + self.ask(filled))
    }

    /// Runs the program on the waiting pairs, and adds up those that count. Returns the pairs asked.
    #[inline(always)]
    fn ask(&mut self, len: usize) -> u64 {
        lanes::evaluate(self.program, &mut self.registers, len);
        let [holds, bins] = [self.program.condition, self.program.outcome]
            .map(|register| &self.registers[register].0);
        let mut lane = 0;
        for Row { held_weight, first_streamed, len } in self.rows.drain(..) {
            let (weights, holds, bins) = (
                &self.weights[first_streamed..][..len],
                &holds[lane..][..len],
                &bins[lane..][..len],
            );
            let is_one_bin = self.sums.len() == 1;
            // A bin means nothing unless some pair has passed.
            let mut book = |bin: T, passed: u64| {
                if passed != 0 {
                    self.sums[bin.as_() as usize] += held_weight * u128::from(passed);
                }
            };
            if is_one_bin {
                book(T::zero(), weigh(weights, holds));
            } else if self.has_long_stretches {
                let mut start = 0;
                while start < len {
                    let end = len.min(start + 1 + usize::from(self.alike[first_streamed + start]));
                    book(bins[start], weigh(&weights[start..end], &holds[start..end]));
                    start = end;
                }
            } else {
                let (mut current, mut passed) = (T::zero(), 0);
                for ((&weight, holds), &bin) in weights.iter().zip(holds).zip(bins) {
                    if !holds.is_zero() {
                        if bin != current {
                            book(std::mem::replace(&mut current, bin), std::mem::take(&mut passed));
                        }
                        passed += weight;
                    }
                }
                book(current, passed);
            }
            lane += len;
        }
        lane as u64
    }
}

/// The sum of the weights whose pairs meet the condition.
#[inline(always)]
fn weigh<T: Lane>(weights: &[u64], holds: &[T]) -> u64 {
    let mut passed = 0u64;
    for (&weight, holds) in weights.iter().zip(holds) {
        passed = passed.wrapping_add(if holds.is_zero() { 0 } else { weight });
    }
    passed
}

/// One entry's part of a field, without the base.
#[inline(always)]
fn unpack(field: Field, words: &[u32]) -> i32 {
    (words[field.word].wrapping_shr(field.shift) & field.mask) as i32
}

#[inline(always)]
fn number(digits: &[u32]) -> u128 {
    digits.iter().rfold(0, |high, &digit| high << 32 | u128::from(digit))
}
