//! `cardtally check`

use std::{fmt::Write, path::PathBuf};

use cardtally::boards::{self, Board, Calls, Cell, Checker, Mark, Verdict};
use itertools::Itertools;

use super::{bingo_odds::GoalArgs, tickets::RulesArgs};
use crate::failure::{Failure, Result, tell};
use crate::input;
use crate::output::{Format, Output, inert};
use crate::table::{or_blank, row};

#[derive(clap::Args)]
pub struct Args {
    /// Boards or tickets, as nested lists, CSV or grids; - or none reads standard input
    file: Option<PathBuf>,
    /// The balls called, in order: 7,16,60 or B7,I16,G60
    #[arg(long, value_name = "LIST")]
    calls: Option<String>,
    /// Read the calls from a file
    #[arg(long, value_name = "FILE", conflicts_with = "calls")]
    calls_file: Option<PathBuf>,
    #[command(flatten)]
    goal: GoalArgs,
    /// Exit with status 1 if nothing has won
    #[arg(long)]
    exit_status: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

/// Returns the exit status.
pub fn run(args: &Args, out: &mut Output) -> Result<u8> {
    let calls = calls(args)?;
    if calls == Some(Calls::default()) {
        tell("note", "the list of calls is empty");
    }
    let mut checker = Checker::new(args.goal.goal()?, calls);
    let rules = args.rules.rules()?;
    // Every board is checked before any is printed, so that bad input gives no partial answer.
    let checked: Vec<_> = input::read(args.file.as_deref(), |text| {
        let check = |board| checker.check(&board).map(|verdict| (board, verdict));
        boards::read(text, &rules)?.into_iter().map(check).collect()
    })?;
    let mut numbered = (1..).zip(&checked);
    let printed = match out.format {
        Format::Text => {
            numbered.try_for_each(|(number, (board, verdict))| print(number, board, verdict, out))
        }
        Format::Json => out.json_list(&[], "boards", checked.iter().map(|(_, verdict)| verdict)),
        Format::Csv => {
            let header = row![
                "board",
                "bingo",
                "lines",
                "won_at_call",
                "valid",
                "faults",
                "index",
                "full_house"
            ];
            out.csv(
                [header]
                    .into_iter()
                    .chain(numbered.map(|(number, (_, verdict))| csv(number, verdict))),
            )
        }
    };
    if args.exit_status && !checked.iter().any(|(_, verdict)| verdict.bingo) {
        // Even if nobody read the output.
        return Ok(1);
    }
    printed.map(|()| 0)
}

fn calls(args: &Args) -> Result<Option<Calls>> {
    match (&args.calls, args.calls_file.as_deref()) {
        (Some(list), _) => Ok(Some(list.parse()?)),
        (None, None) => Ok(None),
        (None, file) if input::is_stdin(file) && input::is_stdin(args.file.as_deref()) => {
            Err(Failure::input(
                "the boards and the calls cannot both come from standard input; name a file for one",
            ))
        }
        (None, file) => input::read(file, str::parse).map(Some),
    }
}

fn csv(number: usize, Verdict { bingo, lines, won_at_call, ticket, .. }: &Verdict) -> Vec<String> {
    let of_ticket = ticket.as_ref().map(|t| {
        row![t.faults.is_empty(), t.faults.join("; "), or_blank(t.index.as_ref()), t.full_house]
    });
    [
        row![number, bingo, inert(&lines.join("; ")), or_blank(*won_at_call)],
        of_ticket.unwrap_or(vec![String::new(); 4]),
    ]
    .concat()
}

fn print(number: usize, board: &Board, verdict: &Verdict, out: &mut Output) -> Result<()> {
    let when = |call: Option<usize>| match call {
        Some(0) => " before any call".to_owned(),
        Some(call) => format!(" on call {call}"),
        None => String::new(),
    };
    let lines = verdict.lines.join(", ");
    let result = match (verdict.bingo, lines.is_empty()) {
        (true, _) => format!("BINGO{}, with {lines}", when(verdict.won_at_call)),
        (false, true) => "no win".to_owned(),
        (false, false) => format!("no win yet, with only {lines}"),
    };
    let (gap, kind) = (
        if number == 1 { "" } else { "\n" },
        if verdict.ticket.is_some() { "Ticket" } else { "Board" },
    );
    out.text(&format!("{gap}{kind} {number}: {result}\n"))?;
    out.styled(&drawing(board, &verdict.marks, out.colour))?;
    let mut text = String::new();
    if let Some(ticket) = &verdict.ticket {
        if ticket.full_house {
            text += &format!("Full house{}.\n", when(ticket.full_house_at_call));
        }
        text += &match (&ticket.faults[..], &ticket.index) {
            ([], Some(index)) => format!("Valid, with index {index}.\n"),
            ([], None) => "Valid.\n".to_owned(),
            (faults, _) => format!("Not valid: {}.\n", faults.join("; ")),
        };
    }
    out.text(&text)
}

/// A marked cell is in round brackets, and one in a complete line in square ones.
fn drawing(board: &Board, marks: &[Vec<Mark>], colour: bool) -> String {
    let digits = |cell: &Cell| {
        if let Cell::Number(number) = cell {
            number.checked_ilog10().unwrap_or(0) as usize + 1
        } else {
            1
        }
    };
    let width = board.rows().iter().flatten().map(digits).fold(2, usize::max);
    let mut text = String::new();
    for (cells, marks) in board.rows().iter().zip_eq(marks) {
        for (cell, mark) in cells.iter().zip(marks) {
            let shown: &dyn std::fmt::Display = match cell {
                Cell::Number(number) => number,
                Cell::Marked => &"x",
                Cell::Free => &"*",
                _ => &"--",
            };
            let (open, close) = match mark {
                Mark::Winning if colour => ("\x1b[1;32m[", "]\x1b[0m"),
                Mark::Winning => ("[", "]"),
                Mark::Marked => ("(", ")"),
                _ => (" ", " "),
            };
            // Writing to a string cannot fail.
            let _ = write!(text, " {open}{shown:>width$}{close}");
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    text
}
