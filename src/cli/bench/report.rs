//! The measurements of `bench`, and the machine that they are of, in each format.

use std::{env::consts, num::NonZeroUsize, time::Duration};

use cardtally::{Adapter, AdapterKind, Backend};
use itertools::Itertools;
use serde_json::{Value, json};

use super::measurement::{Measurement, Size};
use crate::numbers::{significant, time};
use crate::report::extend;
use crate::table::{Table, or_blank, row};

pub struct Bench {
    pub adapters: Vec<Adapter>,
    pub measurements: Vec<Measurement>,
    pub runs: u16,
    pub threads: Option<NonZeroUsize>,
}

fn processor() -> String {
    let listing = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = listing.lines().find_map(|line| {
        Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned())
    });
    model
        .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
        .unwrap_or_else(|| "unknown processor".to_owned())
}

fn is_software(measurement: &Measurement) -> bool {
    measurement.median.adapter.as_ref().is_some_and(|adapter| adapter.kind == AdapterKind::Software)
}

fn short_name(measurement: &Measurement) -> String {
    match &measurement.median.adapter {
        Some(adapter) => format!(
            "gpu {}{}",
            adapter.number,
            if is_software(measurement) { " (software)" } else { "" }
        ),
        None => measurement.median.backend.to_string(),
    }
}

/// A cell of CSV or text.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(
        || if value.is_null() { String::new() } else { value.to_string() },
        str::to_owned,
    )
}

impl Bench {
    fn machine(&self) -> Value {
        json!({
            "processor": processor(),
            "threads": self.threads.or_else(|| std::thread::available_parallelism().ok()),
            "os": consts::OS,
            "arch": consts::ARCH,
            "version": env!("CARGO_PKG_VERSION"),
        })
    }

    fn result(&self, measurement: &Measurement) -> Value {
        let (run, all) = (&measurement.median, &self.measurements);
        let compares_cold = measurement.size == Size::Scaled && run.backend == Backend::Gpu;
        json!({
            "kernel": measurement.kernel,
            "size": measurement.size_name(),
            "workload": measurement.workload,
            "backend": run.backend.name(),
            "device": run.device,
            "software": is_software(measurement),
            "visited": run.visited.map(|visited| visited.to_string()),
            "runs": self.runs,
            "median_seconds": run.time.as_secs_f64(),
            "min_seconds": measurement.fastest.as_secs_f64(),
            "max_seconds": measurement.slowest.as_secs_f64(),
            "start_up_seconds": run.phases.start_up.as_secs_f64(),
            "compile_seconds": run.phases.compile.as_secs_f64(),
            "prepare_seconds": run.phases.prepare.as_secs_f64(),
            "kernel_seconds": run.phases.kernel.as_secs_f64(),
            "read_back_seconds": run.phases.read_back.as_secs_f64(),
            "timestamps": run.phases.timestamps,
            "layouts_per_second": measurement.rate(),
            "ratio_to_reference": measurement.ratio_to(Backend::Reference, all),
            "ratio_to_cpu": measurement.ratio_to(Backend::Cpu, all),
            "overtakes_cpu_at_layouts": measurement.overtakes_cpu_at(all).filter(|_| compares_cold),
        })
    }

    pub fn json(&self) -> Value {
        let mut machine = self.machine();
        machine["adapters"] = json!(self.adapters);
        json!({ "machine": machine, "results": self.measurements.iter().map(|m| self.result(m)).collect_vec() })
    }

    pub fn csv(&self) -> Table {
        let machine = self.machine();
        let with_machine = |measurement| {
            let mut result = self.result(measurement);
            extend(&mut result, machine.clone());
            result.as_object().cloned().unwrap_or_default()
        };
        let results = self.measurements.iter().map(with_machine).collect_vec();
        let header = results.iter().take(1).flat_map(|result| result.keys().cloned()).collect();
        Table::new(header, results.iter().map(|result| result.values().map(plain).collect()))
    }

    pub fn text(&self) -> String {
        let machine = self.machine();
        let [version, processor, threads, os, arch] =
            ["version", "processor", "threads", "os", "arch"].map(|key| plain(&machine[key]));
        let mut text =
            format!("cardtally {version} on {processor}, {threads} threads, {os} {arch}\n");
        text.extend(
            self.adapters.iter().map(|adapter| format!("gpu {}: {adapter}\n", adapter.number)),
        );
        text += &format!("Medians of {} warm runs. Every result was checked.\n", self.runs);
        for of_kernel in self.measurements.chunk_by(|a, b| a.kernel == b.kernel) {
            text += &format!("\n{}\n{}", of_kernel[0].kernel, self.speeds(of_kernel));
        }
        text + &format!("\nWhere the time goes\n{}", self.phases())
    }

    fn speeds(&self, measurements: &[Measurement]) -> String {
        let all = &self.measurements;
        let line = |m: &Measurement| {
            let ratio = |backend| {
                or_blank(m.ratio_to(backend, all).map(|ratio| significant(ratio, 3) + "x"))
            };
            let [visited, rate] = [m.median.visited.map(|n| n as f64), m.rate()]
                .map(|n| or_blank(n.map(|n| format!("{n:.2e}"))));
            let spread = format!("{:.0}%", 100.0 * m.spread());
            row![
                short_name(m),
                m.workload,
                visited,
                time(m.median.time),
                spread,
                rate,
                ratio(Backend::Reference),
                ratio(Backend::Cpu)
            ]
        };
        let header = row![
            "Backend",
            "Size",
            "Layouts",
            "Median",
            "Spread",
            "Layouts/s",
            "vs reference",
            "vs cpu"
        ];
        let rows = measurements.iter().sorted_by_key(|m| m.size == Size::Scaled).map(line);
        let crossing = |m: &Measurement| match m.overtakes_cpu_at(all) {
            Some(layouts) => format!(
                "{} overtakes cpu at about {layouts:.1e} layouts, start-up included.\n",
                short_name(m)
            ),
            None => format!("{} does not overtake cpu.\n", short_name(m)),
        };
        let on_gpu = measurements
            .iter()
            .filter(|m| m.size == Size::Scaled && m.median.backend == Backend::Gpu);
        Table::new(header, rows).aligned("<<>") + &on_gpu.map(crossing).join("")
    }

    fn phases(&self) -> String {
        let shown = |phase: Duration| if phase.is_zero() { String::new() } else { time(phase) };
        let line = |m: &Measurement| {
            let phases = m.median.phases;
            let times =
                [phases.start_up, phases.compile, phases.prepare, phases.kernel, phases.read_back]
                    .map(shown);
            let clock = if phases.timestamps { "device" } else { "host" };
            [row![m.kernel, m.size_name(), short_name(m)], times.into(), row![clock]].concat()
        };
        let tuned = self
            .measurements
            .iter()
            .filter(|m| matches!(m.median.backend, Backend::Gpu | Backend::Cpu));
        let header = row![
            "Kernel",
            "Size",
            "Backend",
            "Start-up",
            "Compile",
            "Prepare",
            "Kernel",
            "Read-back",
            "Clock"
        ];
        Table::new(header, tuned.map(line)).aligned("<<<>>>>><")
    }
}
