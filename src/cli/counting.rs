//! What every command that counts shares: its flags, signals, progress and the report of its runs.

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
    sync::{Arc, OnceLock, atomic::AtomicBool},
    time::{Duration, Instant},
};

use cardtally::{
    AdapterKind, Backend, Choice, Counter, Job, Options, Outcome, Progress, Run, Shard,
};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde_json::{Value, json};
use signal_hook::{consts, flag};

use crate::failure::{Failure, INTERRUPTED, Result, tell};
use crate::numbers::{self, grouped};
use crate::output::{Format, Output};
use crate::table::{Table, or_blank, row};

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

/// The answer to a job, in each format. If it is not `whole`, it is a shard's, and only its counts
/// are shown.
pub trait Present: Job<Answer: Send> {
    fn text(&self, answer: &Self::Answer, whole: bool) -> String;
    fn json(&self, answer: &Self::Answer, whole: bool) -> Value;
    fn csv(&self, answer: &Self::Answer, whole: bool) -> Table;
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
    pub fn may_use_gpu(&self) -> bool {
        !matches!(&self.backend, Choice::These(backends) if !backends.contains(&Backend::Gpu))
    }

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
        meter.bar.get().inspect(|bar| bar.finish_and_clear());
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

/// With something to save, the first signal asks the count to stop. Any other ends the program.
pub fn catch_signals(has_checkpoint: bool) -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    let exit_now = if has_checkpoint { Arc::clone(&stop) } else { Arc::new(AtomicBool::new(true)) };
    for signal in [consts::SIGINT, consts::SIGTERM] {
        // A scheduler may send SIGTERM more than once, and follows it with SIGKILL.
        let is_final = signal == consts::SIGINT || !has_checkpoint;
        let exits = is_final.then(|| {
            flag::register_conditional_shutdown(signal, INTERRUPTED.into(), Arc::clone(&exit_now))
        });
        let caught = exits.transpose().and_then(|_| flag::register(signal, Arc::clone(&stop)));
        caught.map_err(|cause| Failure::input(format!("cannot catch signals: {cause}")))?;
    }
    Ok(stop)
}

/// A progress bar that appears after the first second.
#[derive(Default)]
struct Meter {
    /// When the present count began, and how much of it was done then.
    start: std::sync::Mutex<Option<(Instant, u128)>>,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    const STEPS: u64 = 1000;

    fn show(&self, Progress { done, total, .. }: Progress) {
        let Ok(mut start) = self.start.lock() else { return };
        let (began, before) = *start.get_or_insert((Instant::now(), done));
        if done == total {
            *start = None;
        } else if began.elapsed() >= Duration::from_secs(1) && done > before {
            let style = || {
                ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let bar = self.bar.get_or_init(|| ProgressBar::new(Self::STEPS).with_style(style()));
            let rate = (done - before) as f64 / began.elapsed().as_secs_f64();
            let left = Duration::try_from_secs_f64((total - done) as f64 / rate)
                .unwrap_or(Duration::from_secs(u32::MAX.into()));
            bar.set_position((done as f64 / total as f64 * Self::STEPS as f64) as u64);
            bar.set_message(format!("{rate:.2e} layouts a second, {} left", HumanDuration(left)));
        }
    }
}

/// A count's result in one format, which a command may add to before it is printed.
pub enum Report {
    Text { answer: String, runs: String },
    Json(Value),
    Csv(Table),
}

impl Report {
    /// Of one count on one backend or several.
    pub fn new<J: Present>(job: &J, outcome: &Outcome<J::Answer>, format: Format) -> Self {
        let verdict = (outcome.runs.len() > 1)
            .then(|| format!("All {} backends agree.\n", outcome.runs.len()));
        Self::with_summary(job, outcome, &outcome.runs[0], &verdict.unwrap_or_default(), format)
    }

    /// `summary` is the run whose details stand beside the answer in JSON.
    pub fn with_summary<J: Present>(
        job: &J,
        outcome: &Outcome<J::Answer>,
        summary: &Run,
        verdict: &str,
        format: Format,
    ) -> Self {
        let (answer, whole) = (&outcome.answer, outcome.share.is_none());
        match format {
            Format::Text => {
                let shard =
                    outcome.share.as_ref().map(|share| format!("Shard {} alone:\n", share.shard()));
                Self::Text {
                    answer: shard.unwrap_or_default() + &job.text(answer, whole),
                    runs: runs_text(&outcome.runs) + verdict,
                }
            }
            Format::Json => {
                let mut json = job.json(answer, whole);
                extend(&mut json, run_json(summary));
                if outcome.runs.len() > 1 {
                    json["runs"] = outcome.runs.iter().map(run_json).collect();
                }
                if !outcome.left_out.is_empty() {
                    let left_out = outcome.left_out.iter();
                    json["left_out"] = left_out
                        .map(
                            |left| json!({ "backend": left.backend.name(), "reason": left.reason }),
                        )
                        .collect();
                }
                if let Some(share) = &outcome.share {
                    extend(
                        &mut json,
                        json!({ "shard": share.shard().to_string(), "share": share }),
                    );
                }
                Self::Json(json)
            }
            Format::Csv => Self::Csv(match &job.csv(answer, whole).into_rows()[..] {
                [header, only] => {
                    let details = |run: &Run| {
                        row![run.backend, run.device, run.time.as_secs_f64(), or_blank(run.visited)]
                    };
                    let rows = outcome.runs.iter().map(|run| [only.clone(), details(run)].concat());
                    Table::new(
                        [header.clone(), row!["backend", "device", "seconds", "visited"]].concat(),
                        rows,
                    )
                }
                rows => Table::of(rows.iter().cloned()),
            }),
        }
    }

    pub fn print(self, out: &mut Output) -> Result<()> {
        match self {
            Self::Text { answer, runs } => out.text(&format!("{answer}\n{runs}")),
            Self::Json(json) => out.text(&format!("{json}\n")),
            Self::Csv(table) => out.csv(table.into_rows()),
        }
    }
}

/// Adds the keys of one JSON object to another.
pub fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn run_json(run: &Run) -> Value {
    let mut json = json!({ "backend": run.backend.name(), "device": run.device, "seconds": run.time.as_secs_f64() });
    if let Some(visited) = run.visited {
        json["visited"] = visited.to_string().into();
    }
    json
}

fn runs_text(runs: &[Run]) -> String {
    let rows = runs.iter().map(|run| {
        row![run.backend, numbers::time(run.time), or_blank(run.visited.map(grouped)), run.device]
    });
    Table::new(row!["Backend", "Time", "Visited", "Device"], rows.collect_vec()).aligned("<>><")
}
