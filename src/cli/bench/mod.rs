//! `cardtally bench`

mod page;
mod tables;

use std::{num::NonZeroU16, path::PathBuf, time::Duration};

use cardtally::requests::{Bench, Verify};
use cardtally::{Choice, bench::KERNELS};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::input;
use crate::meter::Meter;
use crate::output::{Format, Output};
use crate::signals::catch_signals;
use crate::{commands::or_default, counting::MachineArgs, failure::Result};

#[derive(clap::Args)]
pub struct Args {
    /// Timed runs of each count, after one that warms the device
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(u16).range(1..=1000).try_map(NonZeroU16::try_from))]
    runs: Option<NonZeroU16>,
    /// Time only these kernels
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_values = KERNELS, value_parser = PossibleValuesParser::new(KERNELS))]
    kernel: Vec<String>,
    /// Climb no rung whose runs are likely to take longer than this
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    budget: Option<Duration>,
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

pub fn run(args: Args, out: &mut Output) -> Result<()> {
    let Args { runs, kernel, budget, baseline, backend, machine } = args;
    catch_signals(false)?;
    let baseline = baseline.map(|file| input::read(Some(&file))).transpose()?;
    let (kernel, backends) = (Some(kernel), or_default!(Verify { backend }));
    let request = or_default!(Bench { runs, kernel, budget, baseline, backends });
    let results = Meter::new().ask(request, machine.options())?;
    if out.format == Format::Html {
        return out.text(&page::page(&results));
    }
    out.report(&results, || tables::text(&results), || tables::csv(&results))
}
