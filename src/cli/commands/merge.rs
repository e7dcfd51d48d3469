//! `cardtally merge`

use std::path::PathBuf;

use cardtally::{Error, Job, Share, bingo::Game, bridge::Script, deals, tickets};
use itertools::Itertools;
use serde_json::Value;

use super::deals::Extras;
use crate::failure::{Failure, Result};
use crate::input;
use crate::output::{Format, Output, one_line};
use crate::report::{Present, Report};

#[derive(clap::Args)]
pub struct Args {
    /// The JSON results of every shard, in any order; - or none reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// A share, and the whole result that it was printed in.
type Stored = (Share, Value);

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let files = args.files.iter().map(|file| Some(file.as_path())).pad_using(1, |_| None);
    let stored: Vec<Stored> =
        files.map(|file| input::read(file, parse)).flatten_ok().try_collect()?;
    let (share, result) = &stored[0];
    let report = match share.kind() {
        tickets::Rules::KIND => merge::<tickets::Rules>(&stored, out.format),
        deals::Deck::KIND => {
            let mut report = merge::<deals::Deck>(&stored, out.format)?;
            Extras::like(result, &share.job()?)?.add_to(&mut report);
            Ok(report)
        }
        deals::Table::KIND => merge::<deals::Table>(&stored, out.format),
        Game::KIND => merge::<Game>(&stored, out.format),
        Script::KIND => merge::<Script>(&stored, out.format),
        other => Err(Failure::input(format!(
            "this release cannot merge shards of {}; upgrade cardtally",
            one_line(other)
        ))),
    };
    report?.print(out)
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
        Ok((share, result))
    };
    let results: Vec<_> =
        serde_json::Deserializer::from_str(text).into_iter().map(stored).try_collect()?;
    if results.is_empty() {
        Err(not_a_shard("it is empty, so its shard may have failed"))
    } else {
        Ok(results)
    }
}

fn merge<J: Present>(stored: &[Stored], format: Format) -> Result<Report> {
    let job: J = stored[0].0.job()?;
    // The total comes from the sealed part; a `count` that differs from it shows an edited file.
    for (share, result) in stored.iter().filter(|(_, result)| !result["count"].is_null()) {
        if job.json(&share.answer(&job)?, false)["count"] != result["count"] {
            return Err(Failure::input(format!(
                "shard {} is damaged: its count is not the one it sealed; run it again",
                share.shard()
            )));
        }
    }
    let shares = stored.iter().map(|(share, _)| share.clone()).collect_vec();
    let mut outcome = cardtally::merge(&job, &shares)?;
    let mut total = outcome.runs[0].clone();
    total.device = outcome.runs.iter().map(|run| one_line(&run.device)).unique().join("; ");
    total.time =
        outcome.runs.iter().fold(Default::default(), |sum, run| run.time.saturating_add(sum));
    total.visited = outcome.runs.iter().try_fold(0u128, |sum, run| sum.checked_add(run.visited?));
    let backends = outcome.runs.iter().map(|run| run.backend).unique().join(",");
    let verdict = format!("Merged from {} shards, counted on {backends}.\n", shares.len());
    if format != Format::Json {
        outcome.runs = vec![total.clone()];
    }
    let mut report = Report::with_summary(&job, &outcome, &total, &verdict, format);
    if let Report::Json(json) = &mut report {
        json["backend"] = backends.into();
        json["shards"] = shares.len().into();
    }
    Ok(report)
}
