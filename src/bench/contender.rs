//! A backend on its device, and its climb up a ladder.

use std::time::Duration;

use super::measurement::Measurement;
use super::workload::Workload;
use crate::backend::Backend;
use crate::engine::device::adapter::{Adapter, AdapterKind};
use crate::engine::device::peak::Peak;
use crate::engine::driver::{Counter, Options};
use crate::engine::outcome::Run;
use crate::error::{Error, Result};
use itertools::Itertools;

/// A rung takes at most about this many times as long as the one below.
const GROWTH: u32 = 4;

pub(super) struct Contender {
    pub(super) backend: Backend,
    /// For `gpu`: one, or all that share the count.
    pub(super) adapters: Vec<Adapter>,
    /// For `gpu` and `cpu`.
    pub(super) peak: Option<Peak>,
    options: Options,
}

/// How long to measure for.
#[derive(Clone, Copy)]
pub(super) struct TimeBudget {
    pub(super) runs: u32,
    /// A rung is not begun if its runs are likely to take longer than this.
    pub(super) budget: Duration,
    /// What loading the drivers took. A process does it once, but it is part of every cold start.
    pub(super) loading: Duration,
}

impl Contender {
    pub(super) fn new(backend: Backend, adapters: Vec<Adapter>, options: &Options) -> Self {
        let mut options = options.clone();
        options.adapter = Some(adapters.iter().map(|adapter| adapter.number).join(","))
            .filter(|list| !list.is_empty());
        // For these the budget is the only limit.
        options.force = matches!(backend, Backend::Gpu | Backend::Cpu);
        Self { backend, adapters, peak: None, options }
    }

    /// As in `gpu 0 (software)`.
    pub(super) fn name(&self) -> String {
        let software = if self.is_software() { " (software)" } else { "" };
        match &self.options.adapter {
            Some(numbers) => format!("gpu {numbers}{software}"),
            None => self.backend.to_string(),
        }
    }

    pub(super) fn is_software(&self) -> bool {
        self.adapters.iter().any(|adapter| adapter.kind == AdapterKind::Software)
    }

    /// Measures the peak again, and keeps the best: anything else that runs can only lower it.
    pub(super) async fn measure_peak(&mut self) -> crate::error::Result<()> {
        let counter = Counter::new(self.options.clone())?;
        let mut peak = match self.backend {
            Backend::Cpu => counter.peak_async(None).await?,
            Backend::Gpu => Peak::default(),
            _ => return Ok(()),
        };
        for adapter in &self.adapters {
            peak = peak + counter.peak_async(Some(adapter)).await?;
        }
        self.peak = Some(self.peak.map_or(peak, |earlier| earlier.max(peak)));
        Ok(())
    }

    /// Times each rung in turn until the budget stops it, unless it `must_go_on` from there.
    pub(super) async fn climb(
        &self,
        ladder: &[Workload],
        effort: TimeBudget,
        must_go_on: impl Fn(&Measurement) -> bool,
    ) -> Result<Vec<Measurement>> {
        let mut options = self.options.clone();
        options.method = ladder[0].method.filter(|_| self.is_tuned()).map(str::to_owned);
        let (mut counter, mut measurements) =
            (Counter::new(options.clone())?, Vec::<Measurement>::new());
        for (rung, workload) in ladder.iter().enumerate() {
            options.shard = workload.shard;
            let runs = match workload.shard {
                Some(_) => self.time(workload, &mut Counter::new(options.clone())?, effort).await,
                None => self.time(workload, &mut counter, effort).await,
            };
            let runs = match runs {
                // `reference` and `formula` do not apply to every workload.
                Err(problem)
                    if !self.is_tuned()
                        && matches!(problem.cause(), Error::Input(_) | Error::Limit(_)) =>
                {
                    break;
                }
                runs => runs?,
            };
            let spent: Duration = runs.iter().map(|run| run.time).sum();
            // The device is kept open from rung to rung, so only the first shows a cold start.
            let mut cold = measurements.first().map_or(runs[0].phases, |first| first.run.phases);
            cold.compile = cold.compile.max(runs[0].phases.compile);
            if rung == 0 && self.backend == Backend::Gpu {
                cold.start_up += effort.loading;
            }
            let measurement =
                Measurement::new(rung, &workload.name, &runs[usize::from(self.is_tuned())..], cold);
            let goes_on = spent * GROWTH <= effort.budget || must_go_on(&measurement);
            measurements.push(measurement);
            if !goes_on {
                break;
            }
        }
        Ok(measurements)
    }

    /// The tuned backends have one more run first, which warms them.
    async fn time(
        &self,
        workload: &Workload,
        counter: &mut Counter,
        effort: TimeBudget,
    ) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for _ in 0..effort.runs + u32::from(self.is_tuned()) {
            runs.push(workload.run(counter, self.backend).await?);
        }
        Ok(runs)
    }

    pub(super) fn is_tuned(&self) -> bool {
        matches!(self.backend, Backend::Gpu | Backend::Cpu)
    }
}
