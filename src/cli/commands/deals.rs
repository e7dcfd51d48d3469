//! `cardtally deals`

use std::iter::repeat;

use cardtally::deals::{Deck, Explanation, TableRow, UniqueSeries, Weights};
use cardtally::requests::{DealCounts, Deals};
use cardtally::{BigUint, Sizes};
use itertools::Itertools;

use super::or_default;
use crate::counting::CountingArgs;
use crate::failure::Result;
use crate::numbers::grouped;
use crate::output::{Format, Output};
use crate::report::{Present, Report, Show};
use crate::table::{Table, row};

#[derive(clap::Args)]
pub struct Args {
    /// Cards told apart in each suit: one number, or one for each suit
    #[arg(long, value_name = "LIST", default_value_t = Deals::default().unique)]
    unique: Sizes,
    /// Cards in each hand; 4x13 means four thirteens. The rest form an undealt pile
    #[arg(long, value_name = "LIST", default_value_t = Deals::default().hands)]
    hands: Sizes,
    /// Cards in each suit
    #[arg(long, value_name = "LIST", default_value_t = Deals::default().suits)]
    suits: Sizes,
    /// Count for every number of unique cards, from 0
    #[arg(long, conflicts_with_all = ["unique", "weights", "explain"])]
    table: bool,
    /// List how the unique cards of a suit can lie, and the weight of each suit pattern
    #[arg(long)]
    weights: bool,
    /// Show the formula for this count, and a PARI/GP expression for it
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    counting: CountingArgs,
}

pub fn run(args: Args, out: &mut Output) -> Result<()> {
    let Args { unique, hands, suits, table, weights, explain, counting } = args;
    let backend = counting.backend.clone();
    let request = or_default!(Deals { unique, hands, suits, table, weights, explain, backend });
    counting.ask_and_print(request, out)
}

impl Show for DealCounts {
    fn report(&self, format: Format) -> Report {
        match self {
            Self::Table(counted) => counted.report(format),
            Self::Deck { counted, weights, explanation, .. } => {
                let mut report = counted.report(format);
                weights.iter().for_each(|weights| add_weights(&mut report, weights));
                explanation
                    .iter()
                    .for_each(|explanation| add_explanation(&mut report, explanation));
                report
            }
        }
    }
}

fn add_explanation(report: &mut Report, explanation: &Explanation) {
    let Explanation { formula, pari, .. } = explanation;
    match report {
        Report::Text { answer, .. } => {
            *answer += &format!(
                "\nThis is {formula}.\n\nIn PARI/GP (a large deck needs more stack, as in `gp -s 2G`):\n{pari}\n"
            )
        }
        Report::Csv { table, .. } => {
            let more = [row!["formula", "pari"]].into_iter().chain(repeat(row![formula, pari]));
            *table = std::mem::take(table).beside(more);
        }
    }
}

fn add_weights(report: &mut Report, weights: &Weights) {
    let Weights { honours, patterns, .. } = weights;
    let dashed = |pattern: &[u32]| pattern.iter().join("-");
    match report {
        Report::Text { answer, .. } => {
            let total = row![
                "In all",
                "",
                "",
                grouped(honours.iter().map(|split| &split.count).sum::<BigUint>())
            ];
            let splits = honours.iter().map(|s| {
                row![
                    dashed(&s.pattern),
                    grouped(&s.combinations),
                    grouped(&s.permutations),
                    grouped(&s.count)
                ]
            });
            let splits = Table::new(
                row!["Honours", "Combinations", "Permutations", "Count"],
                splits.chain([total]),
            );
            let patterns = Table::new(
                row!["Pattern", "Weight"],
                patterns.iter().map(|p| row![dashed(&p.pattern), grouped(&p.weight)]),
            );
            *answer += &format!("\n{}\n{}", splits.aligned("<>"), patterns.aligned("<>"));
        }
        Report::Csv { table, .. } => {
            let splits = honours.iter().map(|s| {
                row!["honours", dashed(&s.pattern), s.combinations, s.permutations, s.count]
            });
            let patterns =
                patterns.iter().map(|p| row!["weights", dashed(&p.pattern), "", "", p.weight]);
            // The count is the first cell under the header.
            let deals = row!["deals", "", "", "", std::mem::take(table).into_rows()[1][0]];
            *table = Table::new(
                row!["table", "pattern", "combinations", "permutations", "count"],
                splits.chain(patterns).chain([deals]),
            );
        }
    }
}

fn pile(deck: &Deck) -> String {
    match deck.undealt() {
        0 => String::new(),
        1 => {
            "The card left over forms an undealt pile, which counts as one more hand.\n".to_owned()
        }
        cards => format!(
            "The {cards} cards left over form an undealt pile, which counts as one more hand.\n"
        ),
    }
}

fn sizes_cell(deck: &Deck) -> String {
    format!("hands={} suits={}", Sizes(deck.hands().to_vec()), Sizes(deck.suits().to_vec()))
}

impl Present for Deck {
    fn rules_cell(&self) -> String {
        format!("{} unique={}", sizes_cell(self), Sizes(self.unique().to_vec()))
    }

    fn text(&self, count: &BigUint, _: bool) -> String {
        let unique = match self.unique().iter().all_equal_value() {
            Ok(every) => format!("{every} unique a suit"),
            Err(_) => format!("unique cards {}", self.unique().iter().format(",")),
        };
        let [hands, suits] = [self.hands(), self.suits()].map(|sizes| Sizes(sizes.to_vec()));
        let plural = if *count == BigUint::from(1u32) { "" } else { "s" };
        format!(
            "{} deal{plural}\nHands {hands}, suits {suits}, {unique}.\n{}",
            grouped(count),
            pile(self)
        )
    }

    fn csv(&self, count: &BigUint, _: bool) -> Table {
        Table::new(row!["count", "undealt"], [row![count, self.undealt()]])
    }
}

impl Present for UniqueSeries {
    fn rules_cell(&self) -> String {
        sizes_cell(self.deck())
    }

    fn text(&self, rows: &Vec<TableRow>, _: bool) -> String {
        let rows = rows.iter().map(|row| row![row.unique, grouped(&row.count)]);
        Table::new(row!["Unique", "Deals"], rows).aligned(">") + &pile(self.deck())
    }

    fn csv(&self, rows: &Vec<TableRow>, _: bool) -> Table {
        Table::new(row!["unique", "count"], rows.iter().map(|row| row![row.unique, row.count]))
    }
}
