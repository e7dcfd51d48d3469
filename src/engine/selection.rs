//! Turns a choice of backends into counts that are estimated and within the limits.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::backend::{Backend, Choice};
use super::cost::{CORE_STEPS_PER_SECOND, Cost, Deferred, MAX_SECONDS};
use super::gpu::{AdapterKind, Gpu};
use super::plan::{Plan, Tally};
use super::{job::Job, options::Options, outcome::LeftOut, shard::Shard};
use crate::error::{Error, Result, fail};

/// `auto` visits the layouts if that takes no longer than this.
const AUTO_SECONDS: f64 = 1.0;
/// `all` leaves out a backend that takes longer than this.
const ALL_SECONDS: f64 = 60.0;

/// A backend's count, estimated but not started.
pub(super) struct Ready<'a> {
    pub(super) backend: Backend,
    pub(super) method: Method<'a>,
    seconds: f64,
    /// The time taken so far, which for some jobs includes much of their planning.
    pub(super) spent: Duration,
}

pub(super) enum Method<'a> {
    Visit(Deferred<'a, Plan<'a>>),
    Direct(Deferred<'a, Tally>),
}

impl Ready<'_> {
    fn cost(&self) -> &Cost {
        let (Method::Visit(Deferred { cost, .. }) | Method::Direct(Deferred { cost, .. })) =
            &self.method;
        cost
    }

    fn within(self, limit: f64, job: &impl Job) -> Result<Self> {
        let (backend, cost) = (self.backend, self.cost());
        cost.check(backend.name(), self.seconds, limit, || mends(job, backend, cost))?;
        Ok(self)
    }
}

pub(super) struct Selector<'m> {
    pub(super) options: &'m Options,
    pub(super) gpu: &'m mut Gpu,
}

impl Selector<'_> {
    pub(super) fn select<'a>(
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
        // If every backend is past a limit, the user should hear of the one that comes nearest.
        let mut nearest = None;
        if let Ok(formula) = self.estimate(job, Backend::Formula)
            && !self.estimate(job, Backend::Cpu).is_ok_and(|cpu| {
                cpu.cost().is_possible() && cpu.seconds <= formula.seconds.max(AUTO_SECONDS)
            })
        {
            match formula.within(limit, job) {
                Ok(formula) => return Ok(formula),
                Err(cause) => nearest = Some(cause),
            }
        }
        let hardware = self.gpu.adapter().is_ok_and(|found| found.kind != AdapterKind::Software);
        let visit = self.prepare(job, if hardware { Backend::Gpu } else { Backend::Cpu }, limit);
        visit.map_err(|cause| nearest.unwrap_or(cause))
    }

    fn prepare<'a>(
        &mut self,
        job: &'a impl Job,
        backend: Backend,
        limit: f64,
    ) -> Result<Ready<'a>> {
        self.estimate(job, backend)?.within(limit, job)
    }

    fn estimate<'a>(&mut self, job: &'a impl Job, backend: Backend) -> Result<Ready<'a>> {
        let started = Instant::now();
        let method = match backend {
            Backend::Gpu | Backend::Cpu => Method::Visit(job.plan()?),
            _ if self.options.shard.is_some() || self.options.checkpoint.is_some() => {
                fail!(Input, "{backend} has no shards or checkpoints; use --backend gpu or cpu")
            }
            Backend::Reference => Method::Direct(job.reference()?),
            Backend::Formula => {
                let Deferred { cost, run } = job.formula()?;
                Method::Direct(Deferred::new(cost, || Ok(Tally { sums: run()?, visited: 0 })))
            }
        };
        let mut ready = Ready { backend, method, seconds: 0.0, spent: started.elapsed() };
        let threads = rayon::current_num_threads();
        let rate = match backend {
            Backend::Gpu => self.gpu.adapter()?.kind.steps_per_second(threads),
            _ => CORE_STEPS_PER_SECOND * threads as f64,
        };
        let shards = self.options.shard.unwrap_or(Shard::WHOLE).count;
        ready.seconds = ready.cost().seconds(rate, threads, shards);
        Ok(ready)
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
