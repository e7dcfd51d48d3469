//! `cardtally bridge-odds`

use std::num::NonZeroU64;

use cardtally::bridge::{Odds, OddsView, Script};
use cardtally::requests::{BridgeAnswer, BridgeOdds, Seed};
use itertools::Itertools;

use super::or_default;
use crate::counting::CountingArgs;
use crate::failure::Result;
use crate::output::{Format, Output};
use crate::report::{Present, Report, Show};
use crate::{input::ScriptArgs, numbers::at_least_one, odds, table::Table};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    script: ScriptArgs,
    /// Estimate from a sample of deals, with intervals, in place of counting
    #[arg(long, conflicts_with_all = ["shard", "checkpoint", "method"])]
    estimate: bool,
    /// How many deals to sample
    #[arg(long, value_name = "N", requires = "estimate", default_value_t = BridgeOdds::USUAL_SAMPLES, value_parser = at_least_one::<NonZeroU64>)]
    samples: NonZeroU64,
    /// Gives the same estimates on any machine, within a release [default: the script's, or a random one]
    #[arg(long, value_name = "N", requires = "estimate")]
    seed: Option<u64>,
    #[command(flatten)]
    counting: CountingArgs,
}

pub fn run(args: Args, out: &mut Output) -> Result<()> {
    let Args { script, estimate, samples, seed, counting } = args;
    let (script, backend) = (script.read()?, counting.backend.clone());
    let (samples, seed) = (estimate.then_some(samples), seed.map(Seed));
    counting
        .ask_and_print(or_default!(BridgeOdds { script, estimate, samples, seed, backend }), out)
}

impl Show for BridgeAnswer {
    fn report(&self, format: Format) -> Report {
        let view = match self {
            Self::Counted(counted) => return counted.report(format),
            Self::Estimated(odds) => OddsView::estimated(odds),
        };
        match format {
            Format::Csv => Report::Csv { table: odds::csv(&view), rules: None },
            _ => Report::Text { answer: odds::text(&view), runs: String::new() },
        }
    }
}

impl Present for Script {
    fn rules_cell(&self) -> String {
        self.source().split_whitespace().join(" ")
    }

    fn text(&self, odds: &Odds, whole: bool) -> String {
        odds::text(&OddsView::exact(odds, whole))
    }

    fn csv(&self, odds: &Odds, whole: bool) -> Table {
        odds::csv(&OddsView::exact(odds, whole))
    }
}
