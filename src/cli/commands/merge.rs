//! `cardtally merge`

use std::path::PathBuf;

use cardtally::{Error, Job, Share, bingo::Game, bridge::Script, deals, tickets};
use itertools::Itertools;
use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::input;
use crate::output::{Format, Output, printable};
use crate::report::{Present, Report};

#[derive(clap::Args)]
pub struct Args {
    /// The JSON results of every shard, in any order; - or none reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// A share, and the `count` that was printed beside it.
type Stored = (Share, Value);

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let files = args.files.iter().map(|file| Some(file.as_path())).pad_using(1, |_| None);
    let stored: Vec<Stored> =
        files.map(|file| input::read(file, parse)).flatten_ok().try_collect()?;
    match stored[0].0.kind() {
        tickets::Rules::KIND => merge::<tickets::Rules>(stored, out),
        deals::Deck::KIND => merge::<deals::Deck>(stored, out),
        deals::Table::KIND => merge::<deals::Table>(stored, out),
        Game::KIND => merge::<Game>(stored, out),
        Script::KIND => merge::<Script>(stored, out),
        other => Err(Failure::input(format!(
            "this release cannot merge shards of {}; upgrade cardtally",
            printable(other)
        ))),
    }
}

/// One result, or several one after another.
fn parse(text: &str) -> cardtally::Result<Vec<Stored>> {
    let not_a_shard =
        |why: &str| Error::Input(format!("{why}; make it with --shard K/N --format json"));
    let stored = |result: serde_json::Result<Value>| {
        let result = result
            .map_err(|cause| not_a_shard(&format!("it is not JSON, or is cut short ({cause})")))?;
        let share =
            result.get("share").ok_or_else(|| not_a_shard("it is not the result of a shard"))?;
        let share = Share::try_from(share.clone())
            .map_err(|cause| Error::Input(format!("{cause}; run that shard again")))?;
        Ok((share, result["count"].clone()))
    };
    let results: Vec<_> =
        serde_json::Deserializer::from_str(text).into_iter().map(stored).try_collect()?;
    if results.is_empty() {
        Err(not_a_shard("it is empty, so its shard may have failed"))
    } else {
        Ok(results)
    }
}

fn merge<J: Present>(stored: Vec<Stored>, out: &mut Output) -> Result<()> {
    let job: J = stored[0].0.job()?;
    // The total comes from the sealed part; a `count` that differs from it shows an edited file.
    for (share, printed) in stored.iter().filter(|(_, printed)| !printed.is_null()) {
        if job.json(&share.answer(&job)?, false)["count"] != *printed {
            return Err(Failure::input(format!(
                "shard {} is damaged: its count is not the one it sealed; run it again",
                share.shard()
            )));
        }
    }
    let shares = stored.into_iter().map(|(share, _)| share).collect_vec();
    let mut outcome = cardtally::merge(&job, &shares)?;
    let mut total = outcome.runs[0].clone();
    total.device = outcome.runs.iter().map(|run| printable(&run.device)).unique().join("; ");
    total.time =
        outcome.runs.iter().fold(Default::default(), |sum, run| run.time.saturating_add(sum));
    total.visited = outcome.runs.iter().try_fold(0u128, |sum, run| sum.checked_add(run.visited?));
    let backends = outcome.runs.iter().map(|run| run.backend).unique().join(",");
    let verdict = format!("Merged from {} shards, counted on {backends}.\n", shares.len());
    if out.format != Format::Json {
        outcome.runs = vec![total.clone()];
    }
    let mut report = Report::with_summary(&job, &outcome, &total, &verdict, out.format);
    if let Report::Json(json) = &mut report {
        json["backend"] = backends.into();
        json["shards"] = shares.len().into();
    }
    report.print(out)
}
