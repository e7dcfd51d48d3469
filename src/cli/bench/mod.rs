//! `cardtally bench`

mod measurement;
mod report;
mod workloads;

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use cardtally::{Adapter, Backend, Error, Options};
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;

use crate::counting::MachineArgs;
use crate::failure::Result;
use crate::output::Output;
use crate::signals::catch_signals;
use measurement::{Measurement, Size};
use report::Bench;
use workloads::{KERNELS, Workload, workloads};

/// A scaled size is the first that takes at least this long.
const BUSY: Duration = Duration::from_millis(120);

#[derive(clap::Args)]
pub struct Args {
    /// Timed runs of each count, after one that warms the device
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: u16,
    /// Time only these kernels
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_values = KERNELS, value_parser = PossibleValuesParser::new(KERNELS))]
    kernel: Vec<String>,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    catch_signals(false)?;
    let options = args.machine.options();
    // Drivers load only once in a process, so that part of every start-up is timed here.
    let started = Instant::now();
    let mut adapters = cardtally::adapters();
    let loading = started.elapsed();
    if options.adapter.is_some() {
        adapters = Adapter::pick_several(&adapters, options.adapter.as_deref())?
            .into_iter()
            .cloned()
            .collect();
    }
    let on_adapter = |adapter: &Adapter| {
        let mut options = options.clone();
        options.adapter = Some(adapter.number.to_string());
        (Backend::Gpu, options)
    };
    let on_host = Backend::ALL
        .iter()
        .filter(|&&backend| backend != Backend::Gpu)
        .map(|&backend| (backend, options.clone()));
    let contenders: Vec<_> = adapters.iter().map(on_adapter).chain(on_host).collect();

    let spinner =
        if io::stderr().is_terminal() { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
    let mut measurements = Vec::new();
    for kernel in
        KERNELS.into_iter().filter(|kernel| args.kernel.iter().any(|wanted| wanted == kernel))
    {
        let sizes = workloads(kernel)?;
        for (backend, options) in &contenders {
            spinner.set_message(format!("timing {kernel} on {backend}"));
            let visits_fast = matches!(backend, Backend::Gpu | Backend::Cpu);
            let scaled =
                visits_fast.then(|| large_enough(&sizes[1..], options, *backend)).transpose()?;
            for (size, workload) in [(Size::Standard, &sizes[0])]
                .into_iter()
                .chain(scaled.map(|scaled| (Size::Scaled, scaled)))
            {
                match workload.time(
                    options,
                    *backend,
                    usize::from(args.runs) + usize::from(visits_fast),
                ) {
                    // The job has no formula.
                    Err(Error::Input(_)) if *backend == Backend::Formula => {}
                    runs => measurements.push(Measurement::new(
                        kernel,
                        size,
                        &workload.name,
                        runs?,
                        visits_fast,
                        loading,
                    )),
                }
            }
        }
    }
    spinner.finish_and_clear();
    let bench = Bench { adapters, measurements, runs: args.runs, threads: options.threads };
    out.report(|| bench.text(), || bench.json(), || bench.csv())
}

fn large_enough<'a>(
    sizes: &'a [Workload],
    options: &Options,
    backend: Backend,
) -> Result<&'a Workload> {
    for workload in &sizes[..sizes.len() - 1] {
        if workload.probe(options, backend)?.time >= BUSY {
            return Ok(workload);
        }
    }
    Ok(&sizes[sizes.len() - 1])
}
