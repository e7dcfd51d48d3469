//! Times each kernel on a fixed ladder of workloads, and checks every result.
//!
//! `docs/performance.md` has the method. The fields of [`Results`] are the keys of its JSON.

mod baseline;
mod contender;
mod ladder;
mod measurement;
mod plot;
mod results;
mod workload;

use std::{
    num::{NonZeroU16, NonZeroUsize},
    time::Duration,
};

use itertools::Itertools;

pub use baseline::Baseline;
pub use ladder::KERNELS;
pub use results::{Comparison, DevicePeak, Machine, Results, Row, Scaling};

use crate::backend::Backend;
use crate::engine::device::adapter::Adapter;
use crate::engine::driver::Options;
use crate::error::Result;
use contender::{Contender, TimeBudget};
use ladder::{SCALING_RUNG, ladder};
use measurement::Measurement;

/// What to time. The default is every kernel on `cpu`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// Some of [`KERNELS`].
    pub kernels: Vec<&'static str>,
    /// Each is timed alone, and all together if the options name them.
    pub adapters: Vec<Adapter>,
    /// Those to time besides `gpu`.
    pub backends: Vec<Backend>,
    /// Timed runs of each count, after one that warms the device.
    pub runs: NonZeroU16,
    /// A rung is not begun if its runs are likely to take longer than this.
    pub budget: Duration,
    /// What finding the adapters took, which is part of every cold start.
    pub loading: Duration,
    /// For each counter.
    pub options: Options,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            kernels: KERNELS.into(),
            adapters: Vec::new(),
            backends: vec![Backend::Cpu],
            runs: NonZeroU16::MIN.saturating_add(2),
            budget: Duration::from_secs(2),
            loading: Duration::ZERO,
            options: Options::default(),
        }
    }
}

impl Settings {
    /// Counts by [`Counter::count_async`](crate::Counter::count_async). `report` is told the part that is
    /// done, from 0 to 1, and the step in words.
    ///
    /// # Errors
    /// If a count fails, or a result fails its check.
    pub async fn measure(&self, report: impl Fn(f64, &str)) -> Result<Results> {
        let (mut contenders, options) = (self.contenders(), &self.options);
        let effort =
            TimeBudget { runs: self.runs.get().into(), budget: self.budget, loading: self.loading };
        let kernels =
            KERNELS.into_iter().filter(|kernel| self.kernels.contains(kernel)).collect_vec();
        let mut climbs_by_kernel = Vec::new();
        for (done, &kernel) in kernels.iter().enumerate() {
            let done = done as f64 / kernels.len() as f64;
            let (ladder, mut climbs) = (ladder(kernel)?, Vec::<Vec<Measurement>>::new());
            for contender in &contenders {
                report(done, &format!("timing {kernel} on {}", contender.name()));
                // To find where a GPU overtakes it, `cpu` goes on while one is behind only by its start-up.
                let is_chased = |own: &Measurement| {
                    let rivals = climbs
                        .iter()
                        .filter_map(|climb| climb.get(own.rung..own.rung + 2))
                        .map(|rungs| &rungs[0]);
                    let mut rivals = rivals.filter(|rival| {
                        rival.run.backend == Backend::Gpu && contender.backend == Backend::Cpu
                    });
                    rivals.any(|rival| {
                        rival.seconds() < own.seconds() && own.seconds() <= rival.cold_seconds()
                    })
                };
                climbs.push(contender.climb(&ladder, effort, is_chased).await?);
            }
            climbs_by_kernel.push(climbs);
            report(done, "measuring peaks");
            for contender in &mut contenders {
                contender.measure_peak().await?;
            }
        }
        let threads = options.thread_count();
        let scales = kernels.contains(&"deals")
            && contenders.iter().any(|contender| contender.backend == Backend::Cpu);
        let scaling = if scales { scaling(options, threads, effort).await? } else { Vec::new() };

        let adapters = contenders
            .iter()
            .flat_map(|contender| contender.adapters.clone())
            .unique_by(|adapter| adapter.number);
        let peak = |contender: &Contender| {
            Some(DevicePeak { name: contender.name(), peak: contender.peak? })
        };
        Ok(Results {
            machine: Machine::here(adapters.collect(), threads),
            peaks: contenders.iter().filter_map(peak).collect(),
            results: kernels
                .iter()
                .copied()
                .zip(&climbs_by_kernel)
                .flat_map(|(kernel, climbs)| Row::all(kernel, &contenders, climbs))
                .collect(),
            scaling,
            comparison: None,
        })
    }

    /// Each adapter alone, then those that were named together, and then the other backends.
    fn contenders(&self) -> Vec<Contender> {
        let Self { adapters, backends, options, .. } = self;
        let together = (options.adapter.is_some() && adapters.len() > 1).then(|| adapters.clone());
        let on_gpu = adapters.iter().map(|adapter| vec![adapter.clone()]).chain(together);
        let on_gpu =
            on_gpu.map(|adapters: Vec<Adapter>| Contender::new(Backend::Gpu, adapters, options));
        let others = backends.iter().filter(|&&backend| backend != Backend::Gpu);
        on_gpu.chain(others.map(|&backend| Contender::new(backend, Vec::new(), options))).collect()
    }
}

/// On 1, 2, 4 and so on up to `most` threads.
async fn scaling(
    options: &Options,
    most: NonZeroUsize,
    effort: TimeBudget,
) -> Result<Vec<Scaling>> {
    let (ladder, mut scaling) = (ladder("deals")?, Vec::<Scaling>::new());
    for threads in (0..=most.ilog2()).map(|power| 1 << power).chain([most.get()]).dedup() {
        let mut options = options.clone();
        options.threads = NonZeroUsize::new(threads);
        let rung = &ladder[SCALING_RUNG..=SCALING_RUNG];
        for measurement in Contender::new(Backend::Cpu, Vec::new(), &options)
            .climb(rung, effort, |_| false)
            .await?
        {
            let median_seconds = measurement.seconds();
            let speed_up =
                scaling.first().map_or(1.0, |alone| alone.median_seconds / median_seconds);
            scaling.push(Scaling {
                workload: measurement.workload,
                threads,
                median_seconds,
                speed_up,
            });
        }
    }
    Ok(scaling)
}
