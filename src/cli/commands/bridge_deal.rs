//! `cardtally bridge-deal`

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cardtally::bridge::{Board, Print, Seat, Vulnerability};
use cardtally::requests::{Boards, BridgeDeal, OrCycle, Seed};
use cardtally::{Choice, Error, Options};
use serde_json::json;

use super::or_default;
use crate::counting::ThreadArgs;
use crate::failure::{Result, tell};
use crate::numbers::{at_least_one, grouped};
use crate::output::{Format, Output, inert, one_line};
use crate::{input::ScriptArgs, meter::Meter, signals::catch_signals, table::row};

/// Without a terminal, a search says how it is going after this long, and then after twice as long.
const FIRST_NOTE: Duration = Duration::from_secs(5);
/// In CSV a longer title is in the first row only, or a million rows could fill a disk.
const MAX_REPEATED_TITLE_BYTES: usize = 200;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    script: ScriptArgs,
    /// How many boards [default: the script's `produce`, or 40]
    #[arg(long, value_name = "N", value_parser = at_least_one::<NonZeroU64>)]
    count: Option<NonZeroU64>,
    /// Gives the same boards on any machine, within a release [default: the script's, or a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// north, east, south or west; or cycle, to go by the board's number [default: the script's, or cycle]
    #[arg(long, value_name = "SEAT")]
    dealer: Option<OrCycle<Seat>>,
    /// none, ns, ew or all; or cycle [default: the script's, or cycle]
    #[arg(long, value_name = "SIDES")]
    vulnerable: Option<OrCycle<Vulnerability>>,
    /// A name for the set [default: the script's]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// As for bridge-odds. Boards are always drawn on the processor, so all give the same ones
    #[arg(long, default_value = "auto")]
    backend: Choice,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: Args, format: Option<Format>, out: &mut Output) -> Result<()> {
    let Args { script, count, seed, dealer, vulnerable, title, backend, threads } = args;
    let (script, seed) = (script.read()?, seed.map(Seed));
    let request =
        or_default!(BridgeDeal { script, count, seed, dealer, vulnerable, title, backend });
    let options = or_default!(Options { threads: threads.threads, stop: catch_signals(true)? });
    let meter = Arc::new(Meter::new());
    let mut boards = meter.begin(request, options).inspect_err(|_| meter.clear())?;
    // Without the flag, the script's print action decides.
    let mut seats = Seat::ALL.to_vec();
    match boards.settings.print.clone().filter(|_| format.is_none()) {
        Some(Print::Diagram(shown)) => seats = shown,
        Some(Print::OneLine) => out.format = Format::Oneline,
        Some(Print::Pbn) => out.format = Format::Pbn,
        _ => {}
    }
    if boards.settings.seed.is_none() && !matches!(out.format, Format::Text | Format::Json) {
        tell("note", format_args!("the seed is {}", boards.seed));
    }
    let (title, seed) = (boards.settings.title.clone(), boards.seed);
    let mut writer = Writer { seats, title: title.as_deref(), seed, out };
    let dealt = deal(&mut boards, &mut writer, &meter);
    meter.clear();
    // The boards that were found are a whole file, however the search ended.
    if boards.progress().0 > 0 && out.format == Format::Json {
        out.text("]}\n")?;
    }
    dealt
}

fn deal(boards: &mut Boards, writer: &mut Writer, meter: &Meter) -> Result<()> {
    let (count, started, mut next_note) = (boards.count, Instant::now(), FIRST_NOTE);
    while let Some(found) = boards.next() {
        let (dealt, tried) = boards.progress();
        let rate = tried as f64 / started.elapsed().as_secs_f64();
        let [some, all, tried] = [dealt, count, tried].map(grouped);
        let state =
            format!("{some} of {all} boards, from {tried} deals tried at {rate:.1e} a second");
        let found = found.map_err(|problem| match problem.cause() {
            Error::Interrupted(_) => problem.reworded(|cause| format!("{cause} with {state}")),
            _ => problem,
        })?;
        found.iter().try_for_each(|board| writer.write(board))?;
        writer.out.flush()?;
        let is_shown = meter.show(dealt as f64 / count as f64, &state);
        if !is_shown && dealt < count && started.elapsed() > next_note {
            tell("note", state);
            next_note = 2 * started.elapsed();
        }
    }
    Ok(())
}

struct Writer<'a> {
    /// The hands that a diagram shows.
    seats: Vec<Seat>,
    title: Option<&'a str>,
    seed: u64,
    out: &'a mut Output,
}

impl Writer<'_> {
    fn write(&mut self, board: &Board) -> Result<()> {
        let (title, is_first) = (self.title, board.number == 1);
        if is_first {
            self.begin(title)?;
        }
        match self.out.format {
            Format::Oneline => self.out.styled(&board.one_line()),
            // Its lines end with a carriage return, and it escapes the title itself.
            Format::Pbn => self.out.styled(&board.pbn(title)),
            Format::Lin => self.out.styled(&board.lin()),
            Format::Json if is_first => self.out.styled(&json!(board).to_string()),
            Format::Json => self.out.styled(&format!(",{}", json!(board))),
            Format::Csv => {
                let mut cells = row![board.number, board.dealer, board.vulnerable];
                cells.extend(Seat::ALL.map(|seat| board.deal.hand(seat)));
                let is_shown = |title: &&str| is_first || title.len() <= MAX_REPEATED_TITLE_BYTES;
                cells.push(inert(title.filter(is_shown).unwrap_or_default()));
                self.out.csv([cells])
            }
            _ => self.out.styled(&format!("\n{}", board.diagram(&self.seats))),
        }
    }

    fn begin(&mut self, title: Option<&str>) -> Result<()> {
        let (out, seed) = (&mut *self.out, self.seed);
        match out.format {
            Format::Text => {
                let title = title.map_or(String::new(), |title| one_line(title) + "\n");
                out.text(&format!("{title}Seed {seed}\n"))
            }
            Format::Pbn => out.styled(&Board::pbn_header(title)),
            Format::Json => {
                out.text(&format!("{{\"seed\":\"{seed}\",\"title\":{},\"boards\":[", json!(title)))
            }
            Format::Csv => out.text("number,dealer,vulnerable,north,east,south,west,title\n"),
            _ => Ok(()),
        }
    }
}
