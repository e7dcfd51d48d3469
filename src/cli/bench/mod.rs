//! `cardtally bench`

mod baseline;
mod contender;
mod ladder;
mod measurement;
mod page;
mod plot;
mod results;
mod tables;
mod workload;

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
    time::{Duration, Instant},
};

use cardtally::{Adapter, Backend, Choice, Options};
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;
use itertools::Itertools;

use crate::counting::{MachineArgs, adapters_to_try};
use crate::failure::Result;
use crate::{input, output::Output, signals::catch_signals};
use baseline::Baseline;
use contender::{Contender, Effort};
use ladder::{KERNELS, SCALING_RUNG, ladder};
use measurement::Measurement;
use results::{DevicePeak, Machine, Results, Row, Scaling};

#[derive(clap::Args)]
pub struct Args {
    /// Timed runs of each count, after one that warms the device
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: u16,
    /// Time only these kernels
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_values = KERNELS, value_parser = PossibleValuesParser::new(KERNELS))]
    kernel: Vec<String>,
    /// Climb no rung whose runs are likely to take longer than this
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    budget: Duration,
    /// Compare with an earlier result of `bench --format json`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// all, or a list of gpu, cpu, reference and formula
    #[arg(long, default_value = "all")]
    backend: Choice,
    #[command(flatten)]
    machine: MachineArgs,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds, such as 2 or 0.5")
}

pub fn run(args: &Args, out: &mut Output, as_page: bool) -> Result<()> {
    catch_signals(false)?;
    let baseline = args
        .baseline
        .as_deref()
        .map(|file| input::read(Some(file), Baseline::parse))
        .transpose()?;
    let mut results = measure(args)?;
    results.comparison = baseline.map(|baseline| baseline.compare(&results.results));
    if as_page {
        return out.text(&page::page(&results));
    }
    out.report(|| results.text(), || serde_json::json!(results), || results.csv())
}

fn measure(args: &Args) -> Result<Results> {
    let (options, started) = (args.machine.options(), Instant::now());
    let mut contenders = contenders(&args.backend, &options)?;
    let effort = Effort { runs: args.runs, budget: args.budget, loading: started.elapsed() };
    let spinner =
        if io::stderr().is_terminal() { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
    let kernels = KERNELS
        .into_iter()
        .filter(|kernel| args.kernel.iter().any(|wanted| wanted == kernel))
        .collect_vec();

    let mut climbs_by_kernel = Vec::new();
    for &kernel in &kernels {
        let (ladder, mut climbs) = (ladder(kernel)?, Vec::<Vec<Measurement>>::new());
        for contender in &contenders {
            spinner.set_message(format!("timing {kernel} on {}", contender.name()));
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
            climbs.push(contender.climb(&ladder, effort, is_chased)?);
        }
        climbs_by_kernel.push(climbs);
        spinner.set_message("measuring peaks");
        contenders.iter_mut().try_for_each(Contender::measure_peak)?;
    }
    let threads = options
        .threads
        .or_else(|| std::thread::available_parallelism().ok())
        .unwrap_or(NonZeroUsize::MIN);
    let scales = kernels.contains(&"deals")
        && contenders.iter().any(|contender| contender.backend == Backend::Cpu);
    let scaling = if scales { scaling(&options, threads, effort)? } else { Vec::new() };
    spinner.finish_and_clear();

    let adapters = contenders
        .iter()
        .flat_map(|contender| contender.adapters.clone())
        .unique_by(|adapter| adapter.number);
    let peak =
        |contender: &Contender| Some(DevicePeak { name: contender.name(), peak: contender.peak? });
    Ok(Results {
        machine: Machine::here(adapters.collect(), threads),
        peaks: contenders.iter().filter_map(peak).collect(),
        results: kernels
            .into_iter()
            .zip(&climbs_by_kernel)
            .flat_map(|(kernel, climbs)| Row::all(kernel, &contenders, climbs))
            .collect(),
        scaling,
        comparison: None,
    })
}

/// Each adapter alone, then those that were named together, and then the other backends.
fn contenders(choice: &Choice, options: &Options) -> Result<Vec<Contender>> {
    let (adapters, others) = adapters_to_try(choice, options)?;
    let together = (options.adapter.is_some() && adapters.len() > 1).then(|| adapters.clone());
    let on_gpu = adapters.into_iter().map(|adapter| vec![adapter]).chain(together);
    let on_gpu =
        on_gpu.map(|adapters: Vec<Adapter>| Contender::new(Backend::Gpu, adapters, options));
    Ok(on_gpu
        .chain(others.into_iter().map(|backend| Contender::new(backend, Vec::new(), options)))
        .collect())
}

/// On 1, 2, 4 and so on up to `most` threads.
fn scaling(options: &Options, most: NonZeroUsize, effort: Effort) -> Result<Vec<Scaling>> {
    let (ladder, mut scaling) = (ladder("deals")?, Vec::<Scaling>::new());
    for threads in (0..=most.ilog2()).map(|power| 1 << power).chain([most.get()]).dedup() {
        let mut options = options.clone();
        options.threads = NonZeroUsize::new(threads);
        let rung = &ladder[SCALING_RUNG..=SCALING_RUNG];
        for measurement in
            Contender::new(Backend::Cpu, Vec::new(), &options).climb(rung, effort, |_| false)?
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
