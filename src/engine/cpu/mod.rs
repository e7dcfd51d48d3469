//! The `cpu` backend: each thread loads a unit and visits it while it is still in the cache.

mod cover;
mod product;
mod question;

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::batch::{Batch, Block, Kernel, Subtotals};
use super::visit::{Executor, Finding, Stretch};
use super::{cursor::Cursor, outcome::Phases, plan::Plan};
use crate::error::Result;

/// Threads meet this often, so that progress can be shown and saved.
const ROUND: Duration = Duration::from_millis(400);
const CHUNKS_PER_THREAD: u128 = 64;
const CHUNK_EFFORT: std::ops::RangeInclusive<u128> = 1 << 16..=1 << 24;
const CHUNK_WORDS: u64 = 1 << 18;

#[derive(Default)]
pub(super) struct CpuExecutor {
    phases: Phases,
}

impl Executor for CpuExecutor {
    fn advance(&mut self, plan: &Plan, cursor: &mut Cursor) -> Result<Option<Stretch>> {
        if cursor.next_section().is_none() {
            return Ok(None);
        }
        let threads = rayon::current_num_threads() as u32;
        let effort = cursor.remaining() / (CHUNKS_PER_THREAD * u128::from(threads));
        let effort = effort.clamp(*CHUNK_EFFORT.start(), *CHUNK_EFFORT.end()) as u64;
        let deadline = Instant::now() + ROUND;
        let shared = Mutex::new(&mut *cursor);
        // Not a broadcast, which would make a short count wait for every thread to wake.
        let shifts: Vec<_> = (0..threads)
            .into_par_iter()
            .with_max_len(1)
            .map(|_| work_until(deadline, effort, plan, &shared))
            .collect();
        let mut findings = Vec::new();
        for (found, phases) in shifts {
            findings.extend(found);
            self.phases.prepare += phases.prepare / threads;
            self.phases.kernel += phases.kernel / threads;
        }
        Ok(Some(Stretch { end: cursor.position(), findings }))
    }

    fn phases(&self) -> Phases {
        self.phases
    }
}

/// One thread's part of a round. It takes at least one chunk, if there is any.
fn work_until(
    deadline: Instant,
    effort: u64,
    plan: &Plan,
    cursor: &Mutex<&mut Cursor>,
) -> (Vec<Finding>, Phases) {
    let take = || cursor.lock().unwrap_or_else(PoisonError::into_inner).take(effort, CHUNK_WORDS);
    let (mut findings, mut phases) = (Vec::<Finding>::new(), Phases::default());
    let mut batch = Batch::default();
    let mut clock = Instant::now();
    while let Some(chunk) = take() {
        let section = &plan[chunk.section];
        batch.clear();
        chunk.units.iter().for_each(|unit| section.load(unit, &mut batch));
        let loaded = Instant::now();
        phases.prepare += loaded - clock;

        let mut finding = findings
            .pop_if(|last| last.section == chunk.section)
            .unwrap_or(Finding { section: chunk.section, ..Finding::default() });
        finding.pairs += chunk.pairs;
        run_blocks(section.kernel(), &batch.words, &batch.blocks, &mut finding.subtotals);
        findings.push(finding);
        clock = Instant::now();
        phases.kernel += clock - loaded;
        if clock >= deadline {
            break;
        }
    }
    (findings, phases)
}

/// Visits every pair of the blocks, with the widest vector instructions that this processor has.
pub(super) fn run_blocks(kernel: &Kernel, words: &[u32], blocks: &[Block], into: &mut Subtotals) {
    match Arch::new() {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(isa) => {
            Simd::vectorize(isa, Blocks { multiplier: isa, kernel, words, blocks, into })
        }
        #[cfg(target_arch = "x86_64")]
        Arch::V3(isa) => {
            Simd::vectorize(isa, Blocks { multiplier: isa, kernel, words, blocks, into })
        }
        other => {
            other.dispatch(Blocks { multiplier: product::Portable, kernel, words, blocks, into })
        }
    }
}

struct Blocks<'a, M> {
    multiplier: M,
    kernel: &'a Kernel,
    words: &'a [u32],
    blocks: &'a [Block],
    into: &'a mut Subtotals,
}

impl<M: product::Multiplier> WithSimd for Blocks<'_, M> {
    type Output = ();

    /// The kernels are inlined here, so that each instruction set gets its own copy.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { multiplier, kernel, words, blocks, into } = self;
        match kernel {
            Kernel::Product => {
                for block in blocks {
                    into.add(block.label, 0, product::visit(multiplier, words, block));
                }
            }
            &Kernel::Cover { words: stride, need } => {
                for block in blocks {
                    into.add(block.label, 0, cover::visit(words, block, stride, need));
                }
            }
            Kernel::Question(program) => {
                let mut asker = question::Asker::new(program, kernel.strides());
                for block in blocks {
                    asker.visit(words, block, into);
                }
            }
        }
    }
}
