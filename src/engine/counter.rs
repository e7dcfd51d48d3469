//! The front door: picks backends, checks limits, runs each and compares them.

use std::{
    num::NonZeroUsize,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
    time::Instant,
};

use itertools::Itertools;

use super::backend::{Backend, Choice};
use super::cost::{CORE_STEPS_PER_SECOND, Cost, Deferred, MAX_SECONDS};
use super::gpu::{AdapterKind, Gpu};
use super::outcome::{LeftOut, Outcome, Phases, Run};
use super::plan::{Plan, Tally};
use super::record::{Identity, Record};
use super::shard::{Shard, Share};
use super::visit::{Executor, Progress, Visit};
use super::{checkpoint, cpu::CpuExecutor, job::Job};
use crate::error::{Error, Result, fail};

/// `auto` visits the layouts if that takes no longer than this.
const AUTO_SECONDS: f64 = 1.0;
/// `all` leaves out a backend that takes longer than this.
const ALL_SECONDS: f64 = 60.0;
const MAX_THREADS: usize = 1024;
/// Holds the deepest recursion that the limits on rules and scripts allow.
const STACK_BYTES: usize = 32 << 20;

/// How a [`Counter`] works. Start from `Options::default()` and set what you need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The adapter's number in [`adapters`](crate::adapters), or part of its name.
    pub adapter: Option<String>,
    /// Host threads; one a core by default.
    pub threads: Option<NonZeroUsize>,
    /// Count only this share.
    pub shard: Option<Shard>,
    /// Save the count here as it goes, and resume from it.
    pub checkpoint: Option<PathBuf>,
    /// Lift the limit of about an hour.
    pub force: bool,
    /// Set this to make a count on `gpu` or `cpu` save its checkpoint and stop.
    pub stop: Arc<AtomicBool>,
    /// Called as a count on `gpu` or `cpu` starts, and then a few times a second.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// Answers [`Job`]s. It starts the GPU when a job first needs it, and keeps it warm for the next.
pub struct Counter {
    pool: rayon::ThreadPool,
    machine: Machine,
}

struct Machine {
    options: Options,
    threads: usize,
    gpu: Gpu,
}

/// A backend's count, estimated and within the limits.
struct Ready<'a> {
    backend: Backend,
    method: Method<'a>,
    seconds: f64,
    /// The time taken so far, which for some jobs includes much of their planning.
    spent: std::time::Duration,
}

enum Method<'a> {
    Visit(Deferred<'a, Plan<'a>>),
    Direct(Deferred<'a, Tally>),
}

impl Counter {
    /// Starts the host's threads.
    ///
    /// # Errors
    /// If there are too many to start.
    pub fn new(options: Options) -> Result<Self> {
        let threads = options.threads.or_else(|| std::thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZeroUsize::get);
        if options.threads.is_some() && threads > MAX_THREADS {
            fail!(Limit, "{threads} threads are over the limit of {MAX_THREADS}; ask for fewer");
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|cause| {
            Error::Limit(format!("cannot start {threads} threads ({cause}); ask for fewer"))
        })?;
        let gpu = Gpu::new(options.adapter.clone());
        Ok(Self { pool, machine: Machine { options, threads, gpu } })
    }

    /// Runs the chosen backends on a job.
    ///
    /// # Errors
    /// At once, if a backend does not apply or is past a limit. Later, if a device fails, the
    /// backends disagree or the count is stopped.
    pub fn count<J: Job>(
        &mut self,
        job: &J,
        choice: impl Into<Choice>,
    ) -> Result<Outcome<J::Answer>>
    where
        J::Answer: Send,
    {
        let (machine, choice) = (&mut self.machine, choice.into());
        self.pool.install(|| machine.count(job, &choice))
    }
}

impl Machine {
    fn count<J: Job>(&mut self, job: &J, choice: &Choice) -> Result<Outcome<J::Answer>> {
        let one_backend = match choice {
            Choice::These(backends) => backends.len() == 1,
            _ => *choice == Choice::Auto,
        };
        if self.options.checkpoint.is_some() && !one_backend {
            fail!(Input, "a checkpoint follows one count; use it with --backend gpu or cpu");
        }
        let (ready, left_out) = self.select(job, choice)?;
        let counts: Vec<_> = ready.into_iter().map(|ready| self.run(job, ready)).try_collect()?;
        let Some((first, tally, record)) = counts.first() else {
            fail!(Input, "no backend was named; name at least one");
        };
        // A job that turns out to have no answer says why; its sums need not agree.
        let answer = job.answer(&tally.sums)?;
        if self.options.shard.is_none() {
            job.audit(&tally.sums)?;
        }
        let shown = counts.iter().map(|(run, tally, _)| (run.backend, tally));
        check_agreement(&shown.collect_vec())?;
        let share = self.options.shard.zip(record.clone()).map(|(shard, record)| Share {
            record,
            shard,
            backend: first.backend,
            device: first.device.clone(),
            time: first.time,
        });
        Ok(Outcome { answer, runs: counts.into_iter().map(|c| c.0).collect(), left_out, share })
    }

    fn select<'a>(
        &mut self,
        job: &'a impl Job,
        choice: &Choice,
    ) -> Result<(Vec<Ready<'a>>, Vec<LeftOut>)> {
        let limit = |seconds| if self.options.force { f64::INFINITY } else { seconds };
        let (usual, brief) = (limit(MAX_SECONDS), limit(ALL_SECONDS));
        let (mut ready, mut left_out) = (Vec::new(), Vec::new());
        match choice {
            Choice::These(backends) => {
                for &backend in backends {
                    ready.push(self.prepare(job, backend, usual)?);
                }
            }
            Choice::Auto => ready.push(self.prepare_best(job, usual)?),
            Choice::All => {
                for &backend in Backend::ALL {
                    match self.prepare(job, backend, brief) {
                        Ok(prepared) => ready.push(prepared),
                        Err(cause @ Error::Device(_)) if self.options.adapter.is_some() => {
                            return Err(cause);
                        }
                        Err(cause) => left_out.push(LeftOut { backend, reason: cause.to_string() }),
                    }
                }
                if ready.is_empty() {
                    ready.push(self.prepare_best(job, usual)?);
                    left_out.retain(|left| left.backend != ready[0].backend);
                }
            }
        }
        Ok((ready, left_out))
    }

    fn prepare_best<'a>(&mut self, job: &'a impl Job, limit: f64) -> Result<Ready<'a>> {
        if self.options.adapter.is_some() {
            return self.prepare(job, Backend::Gpu, limit);
        }
        if let Ok(formula) = self.prepare(job, Backend::Formula, limit)
            && self.prepare(job, Backend::Cpu, formula.seconds.max(AUTO_SECONDS)).is_err()
        {
            return Ok(formula);
        }
        // A job that only has a formula should hear why the formula was refused.
        if !self.needs_units() && job.formula().is_ok() && job.plan().is_err() {
            return self.prepare(job, Backend::Formula, limit);
        }
        let hardware = self.gpu.adapter().is_ok_and(|found| found.kind != AdapterKind::Software);
        self.prepare(job, if hardware { Backend::Gpu } else { Backend::Cpu }, limit)
    }

    fn needs_units(&self) -> bool {
        self.options.shard.is_some() || self.options.checkpoint.is_some()
    }

    fn prepare<'a>(
        &mut self,
        job: &'a impl Job,
        backend: Backend,
        limit: f64,
    ) -> Result<Ready<'a>> {
        let started = Instant::now();
        let method = match backend {
            Backend::Gpu | Backend::Cpu => Method::Visit(job.plan()?),
            _ if self.needs_units() => {
                fail!(Input, "{backend} has no shards or checkpoints; use --backend gpu or cpu")
            }
            Backend::Reference => Method::Direct(job.reference()?),
            Backend::Formula => {
                let Deferred { cost, run } = job.formula()?;
                Method::Direct(Deferred::new(cost, || Ok(Tally { sums: run()?, visited: 0 })))
            }
        };
        let spent = started.elapsed();
        let (Method::Visit(Deferred { cost, .. }) | Method::Direct(Deferred { cost, .. })) =
            &method;
        let rate = match backend {
            Backend::Gpu => self.gpu.adapter()?.kind.steps_per_second(self.threads),
            _ => CORE_STEPS_PER_SECOND * self.threads as f64,
        };
        let shards = self.options.shard.unwrap_or(Shard::WHOLE).count;
        let seconds = cost.seconds(rate, self.threads, shards);
        cost.check(backend.name(), seconds, limit, || mends(job, backend, cost))?;
        Ok(Ready { backend, method, seconds, spent })
    }

    fn run(&mut self, job: &impl Job, ready: Ready) -> Result<(Run, Tally, Option<Record>)> {
        let started = Instant::now();
        let mut run = Run {
            backend: ready.backend,
            device: "CPU, 1 thread".to_owned(),
            adapter: None,
            time: ready.spent,
            visited: None,
            resumed: false,
            phases: Phases::default(),
        };
        let (tally, record) = match ready.method {
            Method::Direct(count) => {
                let tally = (count.run)()?;
                run.phases.kernel = started.elapsed();
                (tally, None)
            }
            Method::Visit(plan) => {
                let (tally, record) = self.visit(job, plan, &mut run)?;
                (tally, Some(record))
            }
        };
        // The search for adapters came before `started`.
        let search =
            if run.adapter.is_some() { self.gpu.take_search_time() } else { Default::default() };
        run.time += started.elapsed().saturating_sub(run.phases.start_up + run.phases.compile);
        run.phases.start_up += search;
        run.visited = (ready.backend != Backend::Formula).then_some(tally.visited);
        Ok((run, tally, record))
    }

    fn visit<J: Job>(
        &mut self,
        job: &J,
        plan: Deferred<Plan>,
        run: &mut Run,
    ) -> Result<(Tally, Record)> {
        let shard = self.options.shard.unwrap_or(Shard::WHOLE);
        let identity = Identity {
            kind: J::KIND.to_owned(),
            rules: job.rules(),
            shard: shard.index,
            shards: shard.count,
        };
        let checkpoint = self.options.checkpoint.as_deref();
        let saved = checkpoint.map(|path| checkpoint::load(path, &identity)).transpose()?.flatten();
        run.resumed = saved.is_some();
        let progress = self.options.progress.as_deref().unwrap_or(&|_| {});
        let stop = &self.options.stop;
        let visit = Visit { identity, shard, bins: job.bins(), checkpoint, saved, stop, progress };

        let started = Instant::now();
        let plan = (plan.run)()?;
        let planning = run.time + started.elapsed();
        let mut executor: Box<dyn Executor> = if run.backend == Backend::Gpu {
            let adapter = self.gpu.adapter()?.clone();
            run.device = adapter.to_string();
            run.adapter = Some(adapter);
            Box::new(self.gpu.executor()?)
        } else {
            if self.threads > 1 {
                run.device = format!("CPU, {} threads", self.threads);
            }
            Box::new(CpuExecutor::default())
        };
        let counted = visit.run(&plan, executor.as_mut())?;
        run.phases = executor.phases();
        run.phases.prepare += planning;
        Ok(counted)
    }
}

/// What to do instead of a count that is past a limit.
fn mends(job: &impl Job, backend: Backend, cost: &Cost) -> String {
    let formula_serves = backend != Backend::Formula
        && job.formula().is_ok_and(|formula| {
            formula.cost.is_possible() && formula.cost.serial_seconds <= MAX_SECONDS
        });
    let visits = matches!(backend, Backend::Gpu | Backend::Cpu);
    let mends = [
        (formula_serves, "use --backend formula"),
        (backend == Backend::Reference, "use --backend cpu"),
        (
            visits && cost.is_possible() && cost.serial_seconds < MAX_SECONDS,
            "split it with --shard K/N",
        ),
        (cost.is_possible(), "run it anyway with --force"),
        (true, "count something smaller"),
    ];
    let mends = mends.into_iter().filter_map(|(applies, mend)| applies.then_some(mend));
    format!("Instead, {}", mends.format(", or "))
}

fn check_agreement(counts: &[(Backend, &Tally)]) -> Result<()> {
    for ((a, first), (b, second)) in counts.iter().tuple_windows() {
        if let Some((x, y)) = first.sums.iter().zip(&second.sums).find(|(x, y)| x != y) {
            fail!(
                Disagreement,
                "the backends disagree: {a} found {x} where {b} found {y}; \
                 trust neither, and run `cardtally verify`"
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_differing_sum_is_a_disagreement() {
        let tally = |last: i32| Tally { sums: vec![5.into(), last.into()], visited: 0 };
        let (good, bad) = (tally(7), tally(8));
        let counts = [(Backend::Gpu, &good), (Backend::Cpu, &good), (Backend::Formula, &bad)];
        assert_eq!(check_agreement(&counts[..2]), Ok(()));
        assert!(matches!(check_agreement(&counts), Err(Error::Disagreement(_))));
    }
}
