//! The flags of every command that counts, and the count that they ask for.

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
    sync::Arc,
};

use cardtally::{AdapterKind, Choice, Counter, Options, Outcome, Shard};

use crate::failure::{Result, tell};
use crate::output::{Format, Output};
use crate::report::{Present, Report};
use crate::{meter::Meter, numbers, signals::catch_signals};

#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct MachineArgs {
    /// The adapter to use: its number in `devices`, or part of its name
    #[arg(long)]
    adapter: Option<String>,
    /// Host threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = numbers::at_least_one::<NonZeroUsize>)]
    threads: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct CountingArgs {
    /// gpu, cpu, reference, formula, auto, all, or a list such as gpu,reference
    #[arg(long, default_value = "auto")]
    backend: Choice,
    #[command(flatten)]
    machine: MachineArgs,
    /// Count share K of N, from 1; `merge` adds up the JSON results
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Save the count here as it goes; the same command resumes it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Run a job that is expected to take more than an hour
    #[arg(long)]
    force: bool,
}

impl MachineArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.adapter = self.adapter.clone();
        options.threads = self.threads;
        options
    }
}

impl CountingArgs {
    pub fn count_and_print<J: Present>(&self, job: &J, out: &mut Output) -> Result<()> {
        let outcome = self.count(job, out)?;
        Report::new(job, &outcome, out.format).print(out)
    }

    pub fn count<J: Present>(&self, job: &J, out: &Output) -> Result<Outcome<J::Answer>> {
        let mut options = self.machine.options();
        options.shard = self.shard;
        options.checkpoint = self.checkpoint.clone();
        options.force = self.force;
        options.stop = catch_signals(self.checkpoint.is_some())?;
        let meter = Arc::new(Meter::default());
        if io::stderr().is_terminal() {
            let meter = Arc::clone(&meter);
            options.progress = Some(Arc::new(move |progress| meter.show(progress)));
        }
        let outcome = Counter::new(options)?.count(job, self.backend.clone());
        meter.clear();
        let outcome = outcome?;

        for left in &outcome.left_out {
            tell("note", format_args!("{} was left out: {}", left.backend, left.reason));
        }
        for run in &outcome.runs {
            if let Some(adapter) =
                run.adapter.as_ref().filter(|adapter| adapter.kind == AdapterKind::Software)
            {
                tell(
                    "note",
                    format_args!(
                        "{} is a software adapter, so this time is not a GPU's",
                        adapter.name
                    ),
                );
            }
            if run.resumed {
                tell("note", "resumed from the checkpoint; the time is for the rest of the count");
            }
        }
        if self.shard.is_some() && out.format != Format::Json {
            tell("note", "`merge` reads only JSON; add --format json to keep this shard");
        }
        Ok(outcome)
    }
}
