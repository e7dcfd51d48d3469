//! `cardtally devices`

use cardtally::{Adapter, AdapterKind};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::failure::Result;
use crate::output::Output;
use crate::table::{Table, row};

#[derive(clap::Args)]
pub struct Args {
    /// Show which adapter this number, or part of a name, would pick
    #[arg(long)]
    adapter: Option<String>,
}

pub fn adapter_json(adapter: &Adapter) -> Value {
    let Adapter { number, name, api, kind, int64, driver, .. } = adapter;
    json!({ "number": number, "name": name, "api": api, "kind": kind.to_string(), "int64": int64, "driver": driver })
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let adapters = cardtally::adapters();
    let picked = match Adapter::pick(&adapters, args.adapter.as_deref()) {
        Err(_) if adapters.is_empty() && args.adapter.is_none() => None,
        picked => Some(picked?),
    };
    let auto = if picked.is_some_and(|a| a.kind != AdapterKind::Software || args.adapter.is_some())
    {
        "gpu"
    } else {
        "cpu"
    };
    let text = || {
        let Some(picked) = picked else {
            return "No adapter was found, so --backend gpu would fail, and auto uses cpu.\n"
                .to_owned();
        };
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
            picked.number
        )
    };
    let json = || json!({ "adapters": adapters.iter().map(adapter_json).collect_vec(), "selected": picked.map(|a| a.number), "auto": auto });
    let csv = || {
        let rows = adapters
            .iter()
            .map(|a| row![a.number, a.name, a.api, a.kind, a.int64, a.driver, picked == Some(a)]);
        Table::new(row!["number", "name", "api", "kind", "int64", "driver", "selected"], rows)
    };
    out.report(text, json, csv)
}
