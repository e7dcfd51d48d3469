//! `cardtally deals`

use cardtally::deals::{self, Deck, Explanation, TableRow, Weights};
use cardtally::{BigUint, Event, Sizes, count::Stage};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::counting::CountingArgs;
use crate::failure::Result;
use crate::meter::Meter;
use crate::numbers::grouped;
use crate::output::Output;
use crate::report::{Present, Report, extend};
use crate::table::{Table, row};

#[derive(clap::Args)]
pub struct Args {
    /// Cards told apart in each suit: one number, or one for each suit
    #[arg(long, value_name = "LIST", default_value = "5")]
    unique: Sizes,
    /// Cards in each hand; 4x13 means four thirteens. The rest form an undealt pile
    #[arg(long, value_name = "LIST", default_value = "4x13")]
    hands: Sizes,
    /// Cards in each suit
    #[arg(long, value_name = "LIST", default_value = "4x13")]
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

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    if args.table {
        return args
            .counting
            .count_and_print(&deals::Table::checked(&args.hands.0, &args.suits.0)?, out);
    }
    let deck = Deck::checked(&args.hands.0, &args.suits.0, &args.unique.0)?;
    let extras = Extras::of(&deck, args.explain, args.weights)?;
    let mut report = Report::new(&deck, &args.counting.count(&deck, out)?, out.format);
    extras.add_to(&mut report);
    report.print(out)
}

/// What `--explain` and `--weights` add to a count.
pub struct Extras {
    explanation: Option<Explanation>,
    weights: Option<Weights>,
}

impl Extras {
    fn of(deck: &Deck, explain: bool, weights: bool) -> Result<Self> {
        let list = || {
            let meter = Meter::new();
            meter.tell(Event::Stage(Stage::Tabulating, 0.0));
            let weights = deck.weights();
            meter.clear();
            weights
        };
        let weights = weights.then(list).transpose()?;
        Ok(Self { explanation: explain.then(|| deck.explain()), weights })
    }

    /// The same that a JSON result has.
    pub fn like(result: &Value, deck: &Deck) -> Result<Self> {
        Self::of(deck, result.get("formula").is_some(), result.get("weights").is_some())
    }

    pub fn add_to(self, report: &mut Report) {
        if let Some(weights) = &self.weights {
            add_weights(report, weights);
        }
        if let Some(explanation) = &self.explanation {
            add_explanation(report, explanation);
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
        Report::Json(json) => extend(json, json!(explanation)),
        Report::Csv { table, .. } => {
            let more =
                [row!["formula", "pari"]].into_iter().chain(std::iter::repeat(row![formula, pari]));
            *table = Table::of(
                std::mem::take(table)
                    .into_rows()
                    .into_iter()
                    .zip(more)
                    .map(|(a, b)| [a, b].concat()),
            );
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
        Report::Json(json) => extend(json, json!(weights)),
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

impl Present for deals::Table {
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
