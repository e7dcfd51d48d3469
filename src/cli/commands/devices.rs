//! `cardtally devices`

use cardtally::Options;
use cardtally::requests::{DeviceList, Devices};
use itertools::Itertools;

use super::or_default;
use crate::output::Output;
use crate::table::{Table, row};
use crate::{failure::Result, meter::Meter};

#[derive(clap::Args)]
pub struct Args {
    /// Show which adapters this number, part of a name, list or `all` would pick
    #[arg(long)]
    adapter: Option<String>,
}

pub fn run(Args { adapter }: Args, out: &mut Output) -> Result<()> {
    let list = Meter::default().ask(Devices::default(), or_default!(Options { adapter }))?;
    let DeviceList { adapters, all_selected: numbers, auto, .. } = &list;
    let text = || {
        if numbers.is_empty() {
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
    let csv = || {
        let rows = adapters.iter().map(|a| {
            row![a.number, a.name, a.api, a.kind, a.int64, a.driver, numbers.contains(&a.number)]
        });
        Table::new(row!["number", "name", "api", "kind", "int64", "driver", "selected"], rows)
    };
    out.report(&list, text, csv)
}
