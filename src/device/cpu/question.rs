//! The twin of `shaders/question.wgsl`: an interpreter that runs each op on many pairs at once.

use crate::expression::{Op, Operator, Program};
use crate::kernel::{Block, STREAMED_WEIGHT_BITS, Subtotal, Subtotals};
use crate::watch::{Stopped, Watch};

/// Pairs in a batch: enough to hide the cost of choosing an op, few enough to stay in the cache.
const LANES: usize = 256;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([i32; LANES]);

/// Lanes that pair one held entry with consecutive streamed ones.
struct Stretch {
    held_weight: u128,
    first_streamed: usize,
    len: usize,
}

pub(super) struct Asker<'a> {
    program: &'a Program,
    strides: [usize; 2],
    /// For each word of fields, its value in each streamed entry of the block.
    planes: Vec<Vec<u32>>,
    weights: Vec<u64>,
    /// For each word of fields, its sum in each pair of the batch.
    inputs: Vec<Lanes>,
    registers: Vec<Lanes>,
    stretches: Vec<Stretch>,
    sums: Vec<u128>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(program: &'a Program, strides: [usize; 2]) -> Self {
        let register =
            |op: &Op| Lanes([if let Op::Constant(value) = op { *value } else { 0 }; LANES]);
        Self {
            program,
            strides,
            planes: vec![Vec::new(); program.words()],
            weights: Vec::new(),
            inputs: vec![Lanes([0; LANES]); program.words()],
            registers: program.ops.iter().map(register).collect(),
            stretches: Vec::new(),
            sums: vec![0; program.bins as usize],
        }
    }

    #[inline(always)]
    pub(super) fn visit(
        &mut self,
        words: [&[u32]; 2],
        block: &Block,
        into: &mut Subtotals,
        watch: &Watch,
    ) -> Result<(), Stopped> {
        let [held_stride, stride] = self.strides;
        let streamed =
            words[1][block.streamed.start..].chunks_exact(stride).take(block.streamed.len);
        self.weights.clear();
        self.weights.extend(
            streamed.clone().map(|entry| number(&entry[..2]) as u64 % (1 << STREAMED_WEIGHT_BITS)),
        );
        for (word, plane) in self.planes.iter_mut().enumerate() {
            plane.clear();
            plane.extend(streamed.clone().map(|entry| entry[2 + word]));
        }

        let (mut filled, mut visits) = (0, 0);
        for held in words[0][block.held.start..].chunks_exact(held_stride).take(block.held.len) {
            watch.check()?;
            let mut first = 0;
            while first < block.streamed.len {
                let len = (LANES - filled).min(block.streamed.len - first);
                for ((input, plane), own) in
                    self.inputs.iter_mut().zip(&self.planes).zip(&held[6..])
                {
                    for (sum, other) in input.0[filled..].iter_mut().zip(&plane[first..][..len]) {
                        *sum = own.wrapping_add(*other) as i32;
                    }
                }
                self.stretches.push(Stretch {
                    held_weight: number(&held[..4]),
                    first_streamed: first,
                    len,
                });
                first += len;
                filled = (filled + len) % LANES;
                if filled == 0 {
                    visits += self.ask();
                }
            }
        }
        if filled > 0 {
            visits += self.ask();
        }
        for (bin, sum) in (0..).zip(&mut self.sums) {
            let found = Subtotal { sum: std::mem::take(sum), visits: std::mem::take(&mut visits) };
            into.add(block.label, bin, found);
        }
        Ok(())
    }

    /// Runs the program on the batch and adds up the pairs that count. Returns the pairs asked.
    #[inline(always)]
    fn ask(&mut self) -> u64 {
        evaluate(self.program, &self.inputs, &mut self.registers);
        let mut lane = 0;
        for Stretch { held_weight, first_streamed, len } in self.stretches.drain(..) {
            let weights = &self.weights[first_streamed..][..len];
            let holds = &self.registers[self.program.condition].0[lane..][..len];
            if let [sum] = &mut self.sums[..] {
                let mut passed = 0u64;
                for (&weight, &holds) in weights.iter().zip(holds) {
                    passed = passed.wrapping_add(if holds != 0 { weight } else { 0 });
                }
                *sum += held_weight * u128::from(passed);
            } else {
                let bins = &self.registers[self.program.outcome].0[lane..][..len];
                let (mut current, mut passed) = (0, 0u64);
                for ((&weight, &holds), &bin) in weights.iter().zip(holds).zip(bins) {
                    if holds != 0 {
                        if bin != current {
                            self.sums[current as usize] += held_weight * u128::from(passed);
                            (current, passed) = (bin, 0);
                        }
                        passed += weight;
                    }
                }
                self.sums[current as usize] += held_weight * u128::from(passed);
            }
            lane += len;
        }
        lane as u64
    }
}

#[inline(always)]
fn number(digits: &[u32]) -> u128 {
    digits.iter().rfold(0, |high, &digit| high << 32 | u128::from(digit))
}

#[inline(always)]
fn evaluate(program: &Program, inputs: &[Lanes], registers: &mut [Lanes]) {
    for (register, &op) in program.ops.iter().enumerate() {
        let (known, rest) = registers.split_at_mut(register);
        let out = &mut rest[0];
        match op {
            Op::Constant(_) => {}
            Op::Input(index) => {
                let field = program.fields[index];
                let word = &inputs[field.word];
                zip_lanes(out, word, word, |word, _| {
                    (((word as u32).wrapping_shr(field.shift) & field.mask) as i32)
                        .wrapping_add(field.base)
                });
            }
            Op::Within(value, range) => {
                let (low, high) = (range.low as i32, range.high as i32);
                zip_lanes(out, &known[value], &known[value], |x, _| {
                    ((low <= x) & (x <= high)).into()
                });
            }
            Op::Bit { mask, index } => {
                zip_lanes(out, &known[mask], &known[index], |m, i| m.wrapping_shr(i as u32) & 1);
            }
            Op::Binary(operator, a, b) => apply(operator, out, &known[a], &known[b]),
            Op::Choose(test, then, otherwise) => {
                let (test, then, otherwise) = (&known[test].0, &known[then].0, &known[otherwise].0);
                for (lane, out) in out.0.iter_mut().enumerate() {
                    let (then, otherwise) = (then[lane], otherwise[lane]);
                    *out = if test[lane] != 0 { then } else { otherwise };
                }
            }
        }
    }
}

#[inline(always)]
fn apply(operator: Operator, out: &mut Lanes, a: &Lanes, b: &Lanes) {
    // One loop for each operator, so that each is vectorised.
    macro_rules! loops {
        ($($name:ident),*) => {
            match operator {
                $(Operator::$name => zip_lanes(out, a, b, |x, y| Operator::$name.apply(x, y)),)*
            }
        };
    }
    loops!(Add, Subtract, Multiply, Divide, Remainder, Less, LessOrEqual, Equal, And, Or);
}

#[inline(always)]
fn zip_lanes(out: &mut Lanes, a: &Lanes, b: &Lanes, f: impl Fn(i32, i32) -> i32) {
    for ((out, &a), &b) in out.0.iter_mut().zip(&a.0).zip(&b.0) {
        *out = f(a, b);
    }
}
