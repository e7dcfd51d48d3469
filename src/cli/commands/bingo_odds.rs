//! `cardtally bingo-odds`

use std::{num::NonZeroU32, path::Path};

use cardtally::bingo::{Card, Chance, Game, Goal, Odds, Pattern};
use itertools::Itertools;
use num_traits::One;

use crate::counting::CountingArgs;
use crate::failure::Result;
use crate::input;
use crate::numbers::{at_least_one, bar, chance, fraction, grouped};
use crate::output::Output;
use crate::report::Present;
use crate::table::{Table, or_blank, row};

#[derive(clap::Args)]
pub struct Args {
    /// Rows and columns of the card, from 3 to 6
    #[arg(long, value_name = "N", default_value_t = 5)]
    size: u32,
    /// Balls in all [default: 15 a column, or 90 with --ticket]
    #[arg(long, value_name = "N")]
    balls: Option<u32>,
    /// The centre is not free. A card of even size has none
    #[arg(long)]
    no_free: bool,
    /// Give the first win among so many random cards
    #[arg(long, value_name = "K", default_value_t = 1)]
    cards: u64,
    /// A 90-ball ticket: one line, two lines and full house
    #[arg(long, conflicts_with_all = ["size", "no_free"])]
    ticket: bool,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    counting: CountingArgs,
}

#[derive(clap::Args)]
pub struct GoalArgs {
    /// What wins: lines, rows-and-columns, corners, x, coverall, or a file of drawn grids
    #[arg(long, default_value = "lines")]
    pattern: String,
    /// How many of the pattern's lines must be complete at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = at_least_one::<NonZeroU32>)]
    lines: NonZeroU32,
}

impl GoalArgs {
    pub fn goal(&self) -> Result<Goal> {
        let file = Path::new(&self.pattern);
        let pattern = match self.pattern.parse() {
            Err(_) if file.exists() => input::read(Some(file), Pattern::drawn)?,
            named => named?,
        };
        Ok(Goal { pattern, lines: self.lines })
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let card = if args.ticket {
        Card::Ticket
    } else {
        Card::Square { size: args.size, free: !args.no_free }
    };
    let game = Game::checked(
        card,
        args.goal.goal()?,
        args.balls.unwrap_or(card.usual_balls()),
        args.cards,
    )?;
    args.counting.count_and_print(&game, out)
}

fn describe(game: &Game) -> String {
    let card = match game.card() {
        Card::Square { size, free: true } if size % 2 == 1 => {
            format!("{size} x {size} with a free centre")
        }
        Card::Square { size, .. } => format!("{size} x {size}"),
        _ => "A ticket of three rows of five".to_owned(),
    };
    match game.cards() {
        1 => format!("{card}, {} balls.\n", game.balls()),
        cards => format!(
            "{card}, {} balls, the first win among {} cards.\nChances are in {}.\n",
            game.balls(),
            grouped(cards),
            Chance::ACCURACY
        ),
    }
}

fn chart(odds: &Odds, balls: usize) -> String {
    let on_call = |call: usize| {
        odds.by_call[call].value
            - call.checked_sub(1).map_or(0.0, |before| odds.by_call[before].value)
    };
    let peak = (0..=balls).map(on_call).fold(0.0, f64::max);
    let is_certain = |call: usize| {
        odds.by_call[call].exact.as_ref().map_or(call == balls || call == 0, One::is_one)
    };
    let calls = (0..=balls).skip_while(|&call| odds.by_call[call].value == 0.0);
    let calls = calls.take_while_inclusive(|&call| odds.by_call[call].value < 1.0);
    let rows = calls.map(|call| {
        row![call, chance(odds.by_call[call].value, is_certain(call)), bar(on_call(call) / peak)]
    });
    Table::new(row!["Call", "Won by then", "Won on that call"], rows).aligned(">><")
}

impl Present for Game {
    fn rules_cell(&self) -> String {
        let card = match self.card() {
            Card::Square { size, free } => format!("size={size} free={free}"),
            _ => "ticket".to_owned(),
        };
        let Goal { pattern, lines } = self.goal();
        format!(
            "{card} balls={} cards={} pattern={pattern} lines={lines}",
            self.balls(),
            self.cards()
        )
    }

    fn text(&self, prizes: &Vec<Odds>, whole: bool) -> String {
        let prize = |odds: &Odds| {
            let total =
                row!["All", grouped(odds.winning_by_marks.iter().sum::<cardtally::BigUint>())];
            let sets =
                odds.winning_by_marks.iter().enumerate().skip_while(|(_, sets)| sets.bits() == 0);
            let sets = Table::new(
                row!["Marks", "Winning sets"],
                sets.map(|(marks, sets)| row![marks, grouped(sets)]).chain([total]),
            );
            let (name, sets) = (self.prize_name(odds), sets.aligned(">"));
            if !whole {
                return format!("\nFor {name}:\n{sets}");
            }
            let exact = odds
                .mean_calls
                .exact
                .as_ref()
                .map_or(String::new(), |mean| format!(" ({})", fraction(mean)));
            let (mean, median, chart) =
                (odds.mean_calls.value, odds.median_call, chart(odds, self.balls() as usize));
            format!(
                "\nFor {name}: mean {mean:.9} calls{exact}, median call {median}.\n\n{chart}\n{sets}"
            )
        };
        describe(self) + &prizes.iter().map(prize).join("")
    }

    fn csv(&self, prizes: &Vec<Odds>, whole: bool) -> Table {
        if !whole {
            let rows = prizes.iter().flat_map(|odds| {
                (0..).zip(&odds.winning_by_marks).map(|(marks, sets)| row![odds.lines, marks, sets])
            });
            return Table::new(row!["lines", "marks", "winning_sets"], rows);
        }
        let rows = prizes.iter().flat_map(|odds| {
            (0..).zip(&odds.by_call).map(|(call, won)| {
                row![odds.lines, call, won.value, or_blank(won.exact.as_ref().map(fraction))]
            })
        });
        Table::new(row!["lines", "call", "probability", "fraction"], rows)
    }
}
