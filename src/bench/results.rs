//! What `bench` found, as its JSON has it. Every other format is made from this.

use std::{env::consts, num::NonZeroUsize, time::UNIX_EPOCH};

use super::contender::Contender;
use super::measurement::Measurement;
use super::{ladder, plot};
use crate::backend::Backend;
use crate::engine::device::Cpu;
use crate::engine::device::adapter::Adapter;
use crate::engine::device::peak::Peak;
use serde::Serialize;
use ts_rs::TS;
use web_time::SystemTime;

/// All that a run found.
#[derive(Serialize, TS)]
#[non_exhaustive]
#[ts(rename = "BenchResults", optional_fields)]
pub struct Results {
    /// Where it ran.
    pub machine: Machine,
    /// Of `gpu` and `cpu`.
    pub peaks: Vec<DevicePeak>,
    /// By kernel, then by contender, then by rung.
    pub results: Vec<Row>,
    /// Of `cpu`, on one rung of `deals`.
    pub scaling: Vec<Scaling>,
    /// With a [`Baseline`](super::Baseline).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Vec<Comparison>>,
}

/// A row beside the same workload of a baseline.
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct Comparison {
    /// One of [`KERNELS`](super::KERNELS).
    pub kernel: &'static str,
    /// What counted it.
    pub backend: &'static str,
    /// The name of the rung.
    pub workload: String,
    /// Above 1 where this run is faster.
    pub ratio: f64,
    /// Whether every run of one side was faster than every run of the other.
    pub exceeds_spread: bool,
    /// This run's contender.
    pub name: String,
    /// The baseline's device, in words.
    pub baseline_device: String,
    /// Of the warm runs.
    pub median_seconds: f64,
    /// The baseline's median.
    pub baseline_seconds: f64,
}

/// The machine and the release.
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct Machine {
    /// Its model.
    pub processor: String,
    /// The host's threads.
    pub threads: usize,
    /// The operating system, or `browser`.
    pub os: &'static str,
    /// The processor's architecture.
    pub arch: &'static str,
    /// Of cardtally.
    pub version: &'static str,
    /// Those that were timed.
    pub adapters: Vec<Adapter>,
    /// As [`Cpu::vectors`].
    pub vectors: &'static str,
    /// In UTC, as in RFC 3339.
    pub date: String,
    /// The version of the workloads.
    pub ladder: u32,
}

/// The peak of one contender: a backend on its device.
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct DevicePeak {
    /// The contender's.
    pub name: String,
    /// The best that was measured.
    #[serde(flatten)]
    pub peak: Peak,
}

/// One time of `cpu`, on so many threads.
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct Scaling {
    /// The name of the rung.
    pub workload: String,
    /// The host's threads.
    pub threads: usize,
    /// Of the warm runs.
    pub median_seconds: f64,
    /// Over one thread.
    pub speed_up: f64,
}

/// One workload on one contender.
#[derive(Serialize, TS)]
#[non_exhaustive]
#[ts(rename = "BenchRow")]
pub struct Row {
    /// One of [`KERNELS`](super::KERNELS).
    pub kernel: &'static str,
    /// `standard` on the first rung, and `scaled` above it.
    pub size: &'static str,
    /// The name of the rung.
    pub workload: String,
    /// What counted it.
    pub backend: Backend,
    /// In words.
    pub device: String,
    /// Whether that is a software adapter.
    pub software: bool,
    /// The layouts, in decimal.
    pub visited: Option<String>,
    /// How many were timed.
    pub runs: usize,
    /// Of the warm runs.
    pub median_seconds: f64,
    /// The fastest run.
    pub min_seconds: f64,
    /// The slowest run.
    pub max_seconds: f64,
    /// As in [`Phases`](crate::Phases), from a cold start.
    pub start_up_seconds: f64,
    /// Likewise.
    pub compile_seconds: f64,
    /// As in [`Phases`](crate::Phases), of the median run.
    pub prepare_seconds: f64,
    /// Likewise.
    pub kernel_seconds: f64,
    /// Likewise.
    pub read_back_seconds: f64,
    /// Whether the kernel was timed by the device's clock.
    pub timestamps: bool,
    /// Unless it visits none.
    pub layouts_per_second: Option<f64>,
    /// Above 1 where this is faster.
    pub ratio_to_reference: Option<f64>,
    /// Likewise.
    pub ratio_to_cpu: Option<f64>,
    /// The size from which a GPU, started cold, stays ahead of `cpu`.
    pub overtakes_cpu_at_layouts: Option<f64>,
    /// The contender's.
    pub name: String,
    /// From 0.
    pub rung: usize,
    /// The seconds of each run, in order.
    pub samples: Vec<f64>,
    /// From 0 to 1.
    pub of_peak: Option<f64>,
}

impl Results {
    /// Rate against size as an SVG, unless nothing was visited.
    pub fn plot(&self) -> Option<String> {
        plot::rates(self)
    }

    /// The rows of each kernel.
    pub fn by_kernel(&self) -> impl Iterator<Item = &[Row]> {
        self.results.chunk_by(|a, b| a.kernel == b.kernel)
    }

    /// The highest rung that `gpu` and `cpu` each reached, of each kernel.
    pub fn tops(&self) -> impl Iterator<Item = &Row> {
        let climbs = self.results.chunk_by(|a, b| (a.kernel, &a.name) == (b.kernel, &b.name));
        climbs
            .filter_map(<[Row]>::last)
            .filter(|row| matches!(row.backend, Backend::Gpu | Backend::Cpu))
    }
}

impl Machine {
    pub(super) fn here(adapters: Vec<Adapter>, threads: NonZeroUsize) -> Self {
        let listing = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = listing.lines().find_map(|line| {
            Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned())
        });
        let model = model.or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok());
        Self {
            processor: model.unwrap_or_else(|| "unknown processor".to_owned()),
            threads: threads.get(),
            os: if cfg!(target_family = "wasm") { "browser" } else { consts::OS },
            arch: consts::ARCH,
            version: env!("CARGO_PKG_VERSION"),
            adapters,
            vectors: Cpu::vectors(),
            date: humantime::format_rfc3339_seconds(
                UNIX_EPOCH + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            )
            .to_string(),
            ladder: ladder::VERSION,
        }
    }
}

impl Row {
    /// The rows of one kernel, from the climb of each contender.
    pub(super) fn all(
        kernel: &'static str,
        contenders: &[Contender],
        climbs: &[Vec<Measurement>],
    ) -> Vec<Self> {
        let climb_of = |backend| {
            contenders
                .iter()
                .position(|contender| contender.backend == backend)
                .map_or(&[][..], |place| &climbs[place])
        };
        let (on_cpu, on_reference) = (climb_of(Backend::Cpu), climb_of(Backend::Reference));
        let rows = contenders.iter().zip(climbs).flat_map(|(contender, climb)| {
            let overtakes =
                overtakes_at(climb, on_cpu).filter(|_| contender.backend == Backend::Gpu);
            climb.iter().map(move |own| {
                let (run, [min_seconds, max_seconds]) = (&own.run, own.range());
                let ratio_to = |other: &[Measurement]| {
                    other.get(own.rung).map(|other| other.seconds() / own.seconds())
                };
                Self {
                    kernel,
                    size: if own.rung == 0 { "standard" } else { "scaled" },
                    workload: own.workload.clone(),
                    backend: run.backend,
                    device: run.device.clone(),
                    software: contender.is_software(),
                    visited: run.visited.map(|visited| visited.to_string()),
                    runs: own.samples.len(),
                    median_seconds: own.seconds(),
                    min_seconds,
                    max_seconds,
                    start_up_seconds: run.phases.start_up.as_secs_f64(),
                    compile_seconds: run.phases.compile.as_secs_f64(),
                    prepare_seconds: run.phases.prepare.as_secs_f64(),
                    kernel_seconds: run.phases.kernel.as_secs_f64(),
                    read_back_seconds: run.phases.read_back.as_secs_f64(),
                    timestamps: run.phases.timestamps,
                    layouts_per_second: own.rate(),
                    ratio_to_reference: ratio_to(on_reference),
                    ratio_to_cpu: ratio_to(on_cpu),
                    overtakes_cpu_at_layouts: overtakes,
                    name: contender.name(),
                    rung: own.rung,
                    samples: own.samples.clone(),
                    // A share over 1 could only mean that the peak was measured too low.
                    of_peak: contender
                        .peak
                        .and_then(|peak| run.of_peak(&peak))
                        .filter(|&share| share <= 1.0),
                }
            })
        });
        rows.collect()
    }

    /// Start-up, compilation, preparation, kernel and read-back, in seconds.
    pub fn phases(&self) -> [f64; 5] {
        [
            self.start_up_seconds,
            self.compile_seconds,
            self.prepare_seconds,
            self.kernel_seconds,
            self.read_back_seconds,
        ]
    }

    /// [`Self::visited`], as a number.
    pub fn layouts(&self) -> Option<f64> {
        self.visited.as_ref()?.parse().ok()
    }
}

/// The layouts of the rung from which a device, started cold, beats `cpu` on all that both ran.
fn overtakes_at(climb: &[Measurement], on_cpu: &[Measurement]) -> Option<f64> {
    let ahead =
        climb.iter().zip(on_cpu).rev().take_while(|(own, cpu)| own.cold_seconds() < cpu.seconds());
    Some(ahead.last()?.0.run.visited? as f64)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crate::counts::deals::Deck;
    use crate::engine::driver::{Counter, Options};

    use super::*;

    #[test]
    fn a_gpu_overtakes_on_the_rung_from_which_it_stays_ahead_cold() {
        let run = Counter::new(Options::default())
            .unwrap()
            .count(&Deck::bridge(0).unwrap(), Backend::Formula)
            .unwrap()
            .runs
            .remove(0);
        let climb = |start_up, times: &[u64]| -> Vec<_> {
            let rung = |(rung, &seconds): (usize, &u64)| {
                let mut run = run.clone();
                (run.time, run.visited) = (Duration::from_secs(seconds), Some(rung as u128));
                run.phases.start_up = Duration::from_secs(start_up);
                Measurement::new(rung, "", std::slice::from_ref(&run), run.phases)
            };
            times.iter().enumerate().map(rung).collect()
        };
        let on_cpu = climb(0, &[9, 4, 16, 64]);
        assert_eq!(overtakes_at(&climb(5, &[1, 1, 2, 8, 32]), &on_cpu), Some(2.0));
        assert_eq!(overtakes_at(&climb(60, &[1, 1, 2, 8, 32]), &on_cpu), None);
    }
}
