//! `cardtally tickets`

use cardtally::requests::{TicketCounts, TicketRules, Tickets};
use cardtally::tickets::{Counts, Rules, SquareGame, Strips};
use cardtally::{BigUint, Sizes};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::or_default;
use crate::counting::CountingArgs;
use crate::failure::Result;
use crate::numbers::grouped;
use crate::output::{Format, Output};
use crate::report::{Present, Report, Show};
use crate::table::{Table, row};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Count strips: tickets, in order, that hold every number once between them
    #[arg(long)]
    strips: bool,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    counting: CountingArgs,
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// The balls of the game: 90 has tickets, and the others square cards of 5, 4 and 3 rows
    #[arg(long, default_value = "90", value_parser = PossibleValuesParser::new(["90", "75", "80", "30"]).try_map(|balls| balls.parse::<u32>()))]
    pub game: Option<u32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules of a ticket")]
pub struct RulesArgs {
    /// Rows on a ticket
    #[arg(long, value_name = "N", default_value_t = TicketRules::default().rows)]
    rows: u32,
    /// Numbers in each row
    #[arg(long, value_name = "N", default_value_t = TicketRules::default().per_row)]
    per_row: u32,
    /// How many numbers each column draws on; 7x10 means seven tens
    #[arg(long, value_name = "LIST", default_value_t = TicketRules::default().columns)]
    columns: Sizes,
    /// The fewest numbers in a column
    #[arg(long, value_name = "N", default_value_t = TicketRules::default().min_per_column)]
    min_per_column: u32,
    /// The most numbers in a column [default: the rows]
    #[arg(long, value_name = "N")]
    max_per_column: Option<u32>,
}

impl RulesArgs {
    pub fn rules(self) -> TicketRules {
        or_default!(TicketRules {
            rows: self.rows,
            per_row: self.per_row,
            columns: self.columns,
            min_per_column: self.min_per_column,
            max_per_column: self.max_per_column
        })
    }
}

pub fn run(Args { game, strips, rules, counting }: Args, out: &mut Output) -> Result<()> {
    let (game, rules, backend) = (game.game, rules.rules(), counting.backend.clone());
    counting.ask_and_print(or_default!(Tickets { game, strips, rules, backend }), out)
}

impl Show for TicketCounts {
    fn report(&self, format: Format) -> Report {
        match self {
            Self::Tickets(counted) => counted.report(format),
            Self::Strips(counted) => counted.report(format),
            Self::Cards(counted) => counted.report(format),
        }
    }
}

impl Present for Rules {
    fn rules_cell(&self) -> String {
        self.to_string()
    }

    fn text(&self, counts: &Counts, _: bool) -> String {
        let by_full = counts.by_full_columns.iter().enumerate().map(|(full, count)| match full {
            0 => row!["  with no full column", grouped(count)],
            1 => row!["  with exactly 1", grouped(count)],
            _ => row![format!("  with {full}"), grouped(count)],
        });
        let last = [
            row!["  with at least 1", grouped(&counts.any_full)],
            row!["Valid layouts", grouped(&counts.layouts)],
        ];
        Table::new(row!["Tickets", grouped(&counts.count)], by_full.chain(last)).aligned("<>")
    }

    fn csv(&self, counts: &Counts, _: bool) -> Table {
        let mut header = row!["count", "layouts", "exactly_one_full", "any_full"];
        header.extend((0..counts.by_full_columns.len()).map(|full| format!("full_columns_{full}")));
        let totals = [&counts.count, &counts.layouts, &counts.exactly_one_full, &counts.any_full];
        let cells = totals.into_iter().chain(&counts.by_full_columns).map(ToString::to_string);
        Table::new(header, [cells.collect()])
    }
}

impl Present for Strips {
    fn rules_cell(&self) -> String {
        self.ticket_rules().to_string()
    }

    fn text(&self, count: &BigUint, _: bool) -> String {
        format!("Strips of {} tickets, in order  {}\n", self.tickets(), grouped(count))
    }

    fn csv(&self, count: &BigUint, _: bool) -> Table {
        Table::new(row!["count", "tickets_per_strip"], [row![count, self.tickets()]])
    }
}

impl Present for SquareGame {
    fn rules_cell(&self) -> String {
        format!("game={self}")
    }

    fn text(&self, count: &BigUint, _: bool) -> String {
        format!("{self}-ball cards  {}\n", grouped(count))
    }

    fn csv(&self, count: &BigUint, _: bool) -> Table {
        Table::new(row!["count"], [row![count]])
    }
}
