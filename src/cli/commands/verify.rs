//! `cardtally verify`

use cardtally::verify::{Figure, Recount};
use cardtally::{Backend, Choice, Run, requests::Verify};
use itertools::Itertools;

use super::or_default;
use crate::failure::Result;
use crate::numbers::{self, grouped};
use crate::output::Output;
use crate::signals::catch_signals;
use crate::table::{Table, or_blank, row};
use crate::{counting::MachineArgs, meter::Meter};

#[derive(clap::Args)]
pub struct Args {
    /// all, or a list of gpu, cpu, reference and formula
    #[arg(long, default_value = "all")]
    backend: Choice,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(Args { backend, machine }: Args, out: &mut Output) -> Result<()> {
    catch_signals(false)?;
    let verification = Meter::new().ask(or_default!(Verify { backend }), machine.options())?;
    let figures = &verification.figures;
    let printed = out.report(&verification, || text(figures), || csv(figures));
    verification.verdict()?;
    printed
}

/// The heading of a run's column.
fn contender(run: &Run) -> String {
    run.adapter
        .as_ref()
        .map_or(run.backend.to_string(), |adapter| format!("gpu {}", adapter.number))
}

fn text(figures: &[Figure]) -> String {
    let shown =
        |value: &str| if value.contains(['/', '.']) { value.to_owned() } else { grouped(value) };
    let runs = figures.iter().flat_map(|figure| &figure.runs).map(|recount| &recount.run);
    let columns = runs.unique_by(|run| contender(run)).collect_vec();
    let line = |figure: &Figure| {
        let time = |column: &&Run| match figure
            .runs
            .iter()
            .find(|recount| contender(&recount.run) == contender(column))
        {
            _ if figure.is_continued => String::new(),
            Some(recount) => numbers::time(recount.run.time),
            None => "-".to_owned(),
        };
        let wrong = figure.runs.iter().filter(|recount| !recount.is_right);
        let agreement = match wrong
            .map(|wrong| format!("{} gave {}", contender(&wrong.run), shown(&wrong.result)))
            .join(", ")
        {
            none if none.is_empty() => "ok".to_owned(),
            wrong => format!("WRONG: {wrong}, not {}", shown(figure.expected)),
        };
        let name = format!("{}{}", if figure.is_continued { "  " } else { "" }, figure.name);
        [
            row![name, shown(&figure.runs[0].result)],
            columns.iter().map(time).collect(),
            vec![agreement],
        ]
        .concat()
    };
    let header = [
        row!["Figure", "Result"],
        columns.iter().map(|run| contender(run)).collect(),
        row!["Agree"],
    ]
    .concat();
    let table = Table::new(header, figures.iter().map(line))
        .aligned(&format!("<>{}<", ">".repeat(columns.len())));
    let tuned = columns.iter().filter(|run| matches!(run.backend, Backend::Gpu | Backend::Cpu));
    let devices = tuned.map(|run| format!("{}: {}\n", contender(run), run.device)).join("");
    let right =
        figures.iter().filter(|figure| figure.runs.iter().all(|recount| recount.is_right)).count();
    format!(
        "{table}\n{devices}{right} of {} figures agree with their sources. A dash: too slow there, or no formula.\n",
        figures.len()
    )
}

fn csv(figures: &[Figure]) -> Table {
    let rows = figures.iter().flat_map(|Figure { name, source, expected, runs, .. }| {
        runs.iter().map(move |Recount { result, is_right, run, .. }| {
            row![
                name,
                source,
                expected,
                run.backend,
                run.device,
                result,
                run.time.as_secs_f64(),
                or_blank(run.visited),
                is_right
            ]
        })
    });
    Table::new(
        row![
            "figure", "source", "expected", "backend", "device", "result", "seconds", "visited",
            "ok"
        ],
        rows,
    )
}

#[cfg(test)]
mod tests {
    use cardtally::{Counter, Options, verify::Verification};

    use super::*;

    #[test]
    fn a_wrong_figure_is_shown() {
        let counter = Counter::new(Options::default()).unwrap();
        let mut figures = Verification::run(&mut [(Backend::Formula, counter)]).unwrap().figures;
        assert!(!text(&figures).contains("WRONG"));
        (figures[3].runs[0].result, figures[3].runs[0].is_right) = ("735211".to_owned(), false);
        assert!(text(&figures).contains("WRONG: formula gave 735,211, not 735,210"));
    }
}
