//! Keeps the device fed: the host loads one round while the device runs the one before.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::device::{Device, Submitted};
use super::schedule::Schedule;
use super::{AdapterKind, readback, shader};
use crate::engine::batch::Batch;
use crate::engine::cursor::{Chunk, Cursor};
use crate::engine::visit::{Executor, Finding, Stretch};
use crate::engine::{outcome::Phases, plan::Plan};
use crate::error::Result;

/// Watchdogs end a submission of a few hundred milliseconds, some without saying so.
const SUBMISSION_TIME: Duration = Duration::from_millis(25);
/// A round that was quick by luck must not make the next one long.
const MAX_GROWTH: f64 = 4.0;
const ROUND_WORDS: u64 = 6 << 20;

pub(in crate::engine) struct GpuExecutor<'a> {
    device: &'a mut Device,
    phases: Phases,
    /// The section being submitted, and its pipeline.
    compiled: Option<(usize, wgpu::ComputePipeline)>,
    /// The pairs of that section that fill a submission, by the latest measurement.
    budget: u64,
    running: Option<Round>,
    /// When the device last finished a round.
    idle_since: Instant,
    rounds: u32,
}

struct Round {
    section: usize,
    pairs: u64,
    end: u128,
    schedule: Schedule,
    /// `None` if bounds left nothing to visit.
    submitted: Option<Submitted>,
    started: Instant,
}

impl<'a> GpuExecutor<'a> {
    pub(super) fn new(device: &'a mut Device, start_up: Duration) -> Self {
        Self {
            device,
            phases: Phases { start_up, timestamps: true, ..Phases::default() },
            compiled: None,
            budget: 0,
            running: None,
            idle_since: Instant::now(),
            rounds: 0,
        }
    }

    /// The workgroups that keep the device busy, and the steps that are safe to start with.
    fn appetite(&self) -> (u64, u64) {
        match self.device.adapter.kind {
            AdapterKind::Software => (8 * rayon::current_num_threads() as u64, 1 << 25),
            AdapterKind::Discrete => (4096, 1 << 29),
            AdapterKind::Integrated | AdapterKind::Other => (1024, 1 << 27),
        }
    }

    fn start(&mut self, plan: &Plan, cursor: &mut Cursor, section: usize) -> Result<Round> {
        let kernel = plan[section].kernel();
        let (workgroups, first_steps) = self.appetite();
        let pipeline = match &self.compiled {
            Some((compiled, pipeline)) if *compiled == section => pipeline.clone(),
            _ => {
                let started = Instant::now();
                let pipeline =
                    self.device.pipeline(&shader::source(kernel, self.device.adapter.int64))?;
                self.phases.compile += started.elapsed();
                self.budget = first_steps / kernel.steps();
                self.compiled.insert((section, pipeline)).1.clone()
            }
        };

        let loading = Instant::now();
        let chunks = self.take_chunks(cursor, section);
        let load = |chunk: &Chunk| {
            let mut batch = Batch::default();
            chunk.units.iter().for_each(|unit| plan[section].load(unit, &mut batch));
            batch
        };
        self.rounds = self.rounds.wrapping_add(1);
        let salt = self.rounds.reverse_bits();
        let schedule =
            Schedule::new(kernel, chunks.par_iter().map(load).collect(), workgroups, salt);
        self.phases.prepare += loading.elapsed();

        let started = Instant::now();
        let has_work = !schedule.spans.is_empty();
        let submitted =
            has_work.then(|| self.device.submit(&pipeline, &schedule, self.budget)).transpose()?;
        let pairs = chunks.iter().map(|chunk| chunk.pairs).sum();
        Ok(Round { section, pairs, end: cursor.position(), schedule, submitted, started })
    }

    /// A submission's worth of one section, in enough chunks for every thread to load some.
    fn take_chunks(&self, cursor: &mut Cursor, section: usize) -> Vec<Chunk> {
        let most = 4 * rayon::current_num_threads() as u64;
        let budget = cursor.remaining().min(self.budget.into()) as u64;
        let (mut chunks, mut pairs, mut words) = (Vec::new(), 0, 0);
        while pairs < budget && words < ROUND_WORDS && cursor.next_section() == Some(section) {
            chunks.extend(cursor.take(budget.div_ceil(most), ROUND_WORDS / most).inspect(
                |chunk| {
                    pairs += chunk.pairs;
                    words += chunk.words;
                },
            ));
        }
        chunks
    }

    fn finish(&mut self, round: Round) -> Result<Stretch> {
        let mut finding =
            Finding { section: round.section, pairs: round.pairs, ..Finding::default() };
        if let Some(submitted) = round.submitted {
            self.device.wait(&submitted)?;
            let finished = Instant::now();
            let busy = finished - round.started.max(self.idle_since);
            self.idle_since = finished;
            let (records, timed) = self.device.fetch(submitted)?;
            finding.subtotals = readback::reduce(&round.schedule, &records)?;
            self.phases.kernel += timed.unwrap_or(busy);
            self.phases.timestamps &= timed.is_some();
            self.phases.read_back += finished.elapsed();
            self.resize(round.schedule.span_pairs.iter().sum(), busy.max(timed.unwrap_or(busy)));
        }
        Ok(Stretch { end: round.end, findings: vec![finding] })
    }

    fn resize(&mut self, pairs: u64, took: Duration) {
        // A small round that was quick says more about latency than about rate.
        if pairs >= self.budget / 2 || took > SUBMISSION_TIME {
            let fitting = pairs as f64 * SUBMISSION_TIME.div_duration_f64(took);
            let (least, most) = (f64::from(1 << 16), self.budget as f64 * MAX_GROWTH);
            self.budget = fitting.min(most).max(least) as u64;
        }
    }
}

impl Executor for GpuExecutor<'_> {
    fn advance(&mut self, plan: &Plan, cursor: &mut Cursor) -> Result<Option<Stretch>> {
        let current = match (self.running.take(), cursor.next_section()) {
            (Some(round), _) => round,
            (None, Some(section)) => self.start(plan, cursor, section)?,
            (None, None) => return Ok(None),
        };
        // A new section waits for this one to end, so that compiling is not timed as counting.
        if cursor.next_section() == Some(current.section) {
            self.running = Some(self.start(plan, cursor, current.section)?);
        }
        self.finish(current).map(Some)
    }

    fn phases(&self) -> Phases {
        self.phases
    }
}
