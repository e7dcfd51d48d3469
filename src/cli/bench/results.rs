//! What `bench` found, as its JSON has it. Every other format is made from this.

use std::{env::consts, num::NonZeroUsize, time::SystemTime};

use cardtally::{Adapter, Backend, Peak, device::Cpu};
use serde::Serialize;

use super::{contender::Contender, ladder, measurement::Measurement};

#[derive(Serialize)]
pub struct Results {
    pub machine: Machine,
    pub peaks: Vec<DevicePeak>,
    pub results: Vec<Row>,
    /// Of `cpu`, on one rung of `deals`.
    pub scaling: Vec<Scaling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Vec<Comparison>>,
}

/// A row beside the same workload of a baseline.
#[derive(Serialize)]
pub struct Comparison {
    pub kernel: &'static str,
    pub backend: &'static str,
    pub workload: String,
    /// Above 1 where this run is faster.
    pub ratio: f64,
    /// Whether every run of one side was faster than every run of the other.
    pub exceeds_spread: bool,
    /// This run's contender.
    pub name: String,
    pub baseline_device: String,
    pub median_seconds: f64,
    pub baseline_seconds: f64,
}

#[derive(Serialize)]
pub struct Machine {
    pub processor: String,
    pub threads: usize,
    pub os: &'static str,
    pub arch: &'static str,
    pub version: &'static str,
    pub adapters: Vec<Adapter>,
    pub vectors: &'static str,
    /// In UTC, as in RFC 3339.
    pub date: String,
    pub ladder: u32,
}

#[derive(Serialize)]
pub struct DevicePeak {
    pub name: String,
    #[serde(flatten)]
    pub peak: Peak,
}

#[derive(Serialize)]
pub struct Scaling {
    pub workload: String,
    pub threads: usize,
    pub median_seconds: f64,
    /// Over one thread.
    pub speed_up: f64,
}

/// One workload on one contender.
#[derive(Serialize)]
pub struct Row {
    pub kernel: &'static str,
    pub size: &'static str,
    pub workload: String,
    pub backend: Backend,
    pub device: String,
    pub software: bool,
    pub visited: Option<String>,
    pub runs: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub start_up_seconds: f64,
    pub compile_seconds: f64,
    pub prepare_seconds: f64,
    pub kernel_seconds: f64,
    pub read_back_seconds: f64,
    pub timestamps: bool,
    pub layouts_per_second: Option<f64>,
    pub ratio_to_reference: Option<f64>,
    pub ratio_to_cpu: Option<f64>,
    pub overtakes_cpu_at_layouts: Option<f64>,
    /// The contender's.
    pub name: String,
    pub rung: usize,
    pub samples: Vec<f64>,
    pub of_peak: Option<f64>,
}

impl Machine {
    pub fn here(adapters: Vec<Adapter>, threads: NonZeroUsize) -> Self {
        let listing = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = listing.lines().find_map(|line| {
            Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned())
        });
        let model = model.or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok());
        Self {
            processor: model.unwrap_or_else(|| "unknown processor".to_owned()),
            threads: threads.get(),
            os: consts::OS,
            arch: consts::ARCH,
            version: env!("CARGO_PKG_VERSION"),
            adapters,
            vectors: Cpu::vectors(),
            date: humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH))
                .to_string(),
            ladder: ladder::VERSION,
        }
    }
}

impl Row {
    /// The rows of one kernel, from the climb of each contender.
    pub fn all(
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

    use cardtally::{Counter, Options, deals::Deck};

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
