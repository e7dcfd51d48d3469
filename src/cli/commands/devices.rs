//! `cardtally devices`

use cardtally::{Adapter, AdapterKind};
use itertools::Itertools;
use serde_json::json;

use crate::failure::{Result, tell};
use crate::output::Output;
use crate::table::{Table, row};

#[derive(clap::Args)]
pub struct Args {
    /// Show which adapters this number, part of a name, list or `all` would pick
    #[arg(long)]
    adapter: Option<String>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let adapters = cardtally::adapters();
    if let Some(note) = cardtally::adapters_note() {
        tell("note", note);
    }
    let all_picked = match Adapter::pick_several(&adapters, args.adapter.as_deref()) {
        Err(problem) if adapters.is_empty() && args.adapter.is_none() => {
            tell("note", problem.cause());
            Vec::new()
        }
        picked => picked?,
    };
    let (picked, numbers) =
        (all_picked.first().copied(), all_picked.iter().map(|a| a.number).collect_vec());
    let auto = if picked.is_some_and(|a| a.kind != AdapterKind::Software || args.adapter.is_some())
    {
        "gpu"
    } else {
        "cpu"
    };
    let text = || {
        if picked.is_none() {
            return "No adapter was found, so --backend gpu would fail, and auto uses cpu.\n"
                .to_owned();
        }
        let rows = adapters.iter().map(|a| {
            row![
                a.number,
                a.name,
                a.api,
                a.kind,
                if a.int64 { "native" } else { "pairs" },
                a.driver
            ]
        });
        let table =
            Table::new(row!["", "Adapter", "API", "Kind", "64 bits", "Driver"], rows).aligned("<");
        format!(
            "{table}\n--backend gpu would use adapter {}, and auto would use {auto}.\n",
            numbers.iter().format(" and ")
        )
    };
    let json = || json!({ "adapters": adapters, "selected": picked.map(|a| a.number), "all_selected": numbers, "auto": auto });
    let csv = || {
        let rows = adapters.iter().map(|a| {
            row![a.number, a.name, a.api, a.kind, a.int64, a.driver, all_picked.contains(&a)]
        });
        Table::new(row!["number", "name", "api", "kind", "int64", "driver", "selected"], rows)
    };
    out.report(text, json, csv)
}
