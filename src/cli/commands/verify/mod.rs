//! `cardtally verify`

mod figures;

use cardtally::{Adapter, Backend, Choice, Counter, Error, Run};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::counting::MachineArgs;
use crate::failure::{Result, tell};
use crate::numbers::{self, grouped};
use crate::output::Output;
use crate::signals::catch_signals;
use crate::table::{Table, or_blank, row};

#[derive(clap::Args)]
pub struct Args {
    /// all, or a list of gpu, cpu, reference and formula
    #[arg(long, default_value = "all")]
    backend: Choice,
    #[command(flatten)]
    machine: MachineArgs,
}

struct Figure {
    name: String,
    source: &'static str,
    expected: &'static str,
    /// Whether it is the first figure of its count.
    leads: bool,
    found: Vec<(String, Run)>,
}

impl Figure {
    fn wrong(&self) -> impl Iterator<Item = &(String, Run)> {
        self.found.iter().filter(|(value, _)| value != self.expected)
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    catch_signals(false)?;
    let options = args.machine.options();
    let mut backends = if let Choice::These(these) = &args.backend {
        these.clone()
    } else {
        Backend::ALL.to_vec()
    };
    if !matches!(args.backend, Choice::These(_)) && options.adapter.is_none() {
        let adapters = cardtally::adapters();
        if let (true, Err(cause)) = (adapters.is_empty(), Adapter::pick(&adapters, None)) {
            tell("note", format_args!("gpu was left out: {cause}"));
            backends.retain(|&backend| backend != Backend::Gpu);
        }
    }
    let mut counter = Counter::new(options)?;
    let mut figures = Vec::new();
    for case in figures::cases()? {
        let able = backends.iter().filter(|backend| case.backends.contains(backend));
        let counts: Vec<_> =
            able.map(|&backend| (case.recount)(&mut counter, backend)).try_collect()?;
        for (place, (name, expected)) in
            case.figures.into_iter().enumerate().filter(|_| !counts.is_empty())
        {
            let found =
                counts.iter().map(|(values, run)| (values[place].clone(), run.clone())).collect();
            figures.push(Figure { name, source: case.source, expected, leads: place == 0, found });
        }
    }
    let printed = out.report(|| text(&figures, &backends), || json(&figures), || csv(&figures));
    verdict(&figures)?;
    printed
}

fn verdict(figures: &[Figure]) -> cardtally::Result<()> {
    match figures.iter().flat_map(Figure::wrong).map(|(_, run)| run.backend).unique().join(", ") {
        none if none.is_empty() => Ok(()),
        some => Err(Error::Disagreement(format!(
            "wrong figures came from {some}; do not trust their counts on this machine"
        ))),
    }
}

fn text(figures: &[Figure], backends: &[Backend]) -> String {
    let shown =
        |value: &str| if value.contains(['/', '.']) { value.to_owned() } else { grouped(value) };
    let line = |figure: &Figure| {
        let time = |&backend: &Backend| match figure
            .found
            .iter()
            .find(|(_, run)| run.backend == backend)
        {
            _ if !figure.leads => String::new(),
            Some((_, run)) => numbers::time(run.time),
            None => "-".to_owned(),
        };
        let wrong = figure
            .wrong()
            .map(|(value, run)| format!("{} gave {}", run.backend, shown(value)))
            .join(", ");
        let agreement = if wrong.is_empty() {
            "ok".to_owned()
        } else {
            format!("WRONG: {wrong}, not {}", shown(figure.expected))
        };
        [
            row![figure.name, shown(&figure.found[0].0)],
            backends.iter().map(time).collect(),
            vec![agreement],
        ]
        .concat()
    };
    let header = [row!["Figure", "Result"], numbers::strings(backends), row!["Agree"]].concat();
    let table = Table::new(header, figures.iter().map(line))
        .aligned(&format!("<>{}<", ">".repeat(backends.len())));
    let runs = figures
        .iter()
        .flat_map(|figure| &figure.found)
        .map(|(_, run)| run)
        .unique_by(|run| run.backend);
    let devices = runs
        .filter(|run| matches!(run.backend, Backend::Gpu | Backend::Cpu))
        .map(|run| format!("{}: {}\n", run.backend, run.device))
        .join("");
    let right = figures.iter().filter(|figure| figure.wrong().next().is_none()).count();
    format!(
        "{table}\n{devices}{right} of {} figures agree with their sources. A dash: too slow there, or no formula.\n",
        figures.len()
    )
}

fn json(figures: &[Figure]) -> Value {
    let figure = |figure: &Figure| {
        let run = |(value, run): &(String, Run)| {
            json!({
                "backend": run.backend.name(),
                "device": run.device,
                "result": value,
                "seconds": run.time.as_secs_f64(),
                "visited": run.visited.map(|visited| visited.to_string()),
                "ok": value == figure.expected,
            })
        };
        let runs = figure.found.iter().map(run).collect_vec();
        json!({ "name": figure.name.trim(), "source": figure.source, "expected": figure.expected, "runs": runs })
    };
    json!({ "ok": verdict(figures).is_ok(), "figures": figures.iter().map(figure).collect_vec() })
}

fn csv(figures: &[Figure]) -> Table {
    let rows = figures.iter().flat_map(|Figure { name, source, expected, found, .. }| {
        found.iter().map(move |(value, run)| {
            row![
                name.trim(),
                source,
                expected,
                run.backend,
                run.device,
                value,
                run.time.as_secs_f64(),
                or_blank(run.visited),
                value == expected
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
    use cardtally::{Options, deals::Deck};

    use super::*;

    #[test]
    fn a_wrong_figure_is_shown_and_fails() {
        let outcome = Counter::new(Options::default())
            .unwrap()
            .count(&Deck::bridge(0).unwrap(), Backend::Formula)
            .unwrap();
        let found = vec![(outcome.answer.to_string(), outcome.runs[0].clone())];
        let figures =
            [Figure { name: "Deals".into(), source: "", expected: "37478625", leads: true, found }];
        assert!(matches!(verdict(&figures), Err(Error::Disagreement(_))));
        assert!(
            text(&figures, Backend::ALL).contains("WRONG: formula gave 37,478,624, not 37,478,625")
        );
        assert_eq!(json(&figures)["ok"], false);
    }
}
