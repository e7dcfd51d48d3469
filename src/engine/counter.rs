//! The front door: runs each chosen backend, times it, and compares the results.

use std::{
    num::NonZeroUsize,
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::backend::{Backend, Choice};
use super::outcome::{Outcome, Phases, Run};
use super::plan::{Plan, Tally};
use super::record::{Identity, Record};
use super::selection::{Method, Ready, Selector};
use super::shard::{Shard, Share};
use super::threads::Threads;
use super::visit::{Executor, Visit};
use super::{checkpoint, cost::Deferred, cpu::CpuExecutor, gpu::Gpu, job::Job, options::Options};
use crate::error::{Result, fail};

const MAX_THREADS: usize = 1024;

/// Answers [`Job`]s. It starts the GPU when a job first needs it, and keeps it warm for the next.
pub struct Counter {
    machine: Machine,
    threads: Threads,
}

/// Runs only within the pool, so rayon knows how many threads it has.
struct Machine {
    options: Options,
    gpu: Gpu,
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
        let gpu = Gpu::new(options.adapter.clone());
        Ok(Self { machine: Machine { options, gpu }, threads: Threads::start(threads)? })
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
        self.threads.pool.install(|| machine.count(job, &choice))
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
        let mut selector = Selector { options: &self.options, gpu: &mut self.gpu };
        let (ready, left_out) = selector.select(job, choice)?;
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
            if run.adapter.is_some() { self.gpu.take_search_time() } else { Duration::ZERO };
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
            if let threads @ 2.. = rayon::current_num_threads() {
                run.device = format!("CPU, {threads} threads");
            }
            Box::new(CpuExecutor::default())
        };
        let counted = visit.run(&plan, executor.as_mut())?;
        run.phases = executor.phases();
        run.phases.prepare += planning;
        Ok(counted)
    }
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
        assert!(matches!(check_agreement(&counts), Err(crate::Error::Disagreement(_))));
    }
}
