//! An answer together with the runs that gave it, in each format.

use cardtally::{Job, Outcome, Run};
use itertools::Itertools;
use serde_json::Value;

use crate::failure::Result;
use crate::numbers::{self, grouped};
use crate::output::{Format, Output, inert, one_line};
use crate::table::{Table, or_blank, row};

/// The answer to a job, in text and in CSV. If it is not `whole`, it is a shard's, and only its counts
/// are shown.
pub trait Present: Job<Answer: Send> {
    fn text(&self, answer: &Self::Answer, whole: bool) -> String;
    fn csv(&self, answer: &Self::Answer, whole: bool) -> Table;
    /// The job in one cell of CSV.
    fn rules_cell(&self) -> String;
}

/// A count's result in one format, which a command may add to before it is printed.
pub enum Report {
    Text { answer: String, runs: String },
    Json(Value),
    Csv { table: Table, rules: String },
}

impl Report {
    /// Of one count, or of several that agree.
    pub fn new<J: Present>(job: &J, outcome: &Outcome<J::Answer>, format: Format) -> Self {
        let runs = &outcome.runs;
        let what =
            if runs.iter().map(|run| run.backend).all_unique() { "backends" } else { "counts" };
        let verdict = (runs.len() > 1).then(|| format!("All {} {what} agree.\n", runs.len()));
        Self::showing(job, outcome, runs, &verdict.unwrap_or_default(), format)
    }

    /// Text and CSV show `runs`, and text ends with the verdict.
    pub fn showing<J: Present>(
        job: &J,
        outcome: &Outcome<J::Answer>,
        runs: &[Run],
        verdict: &str,
        format: Format,
    ) -> Self {
        let (answer, whole) = (&outcome.answer, outcome.share.is_none());
        match format {
            Format::Text => {
                let shard =
                    outcome.share.as_ref().map(|share| format!("Shard {} alone:\n", share.shard()));
                Self::Text {
                    answer: shard.unwrap_or_default() + &job.text(answer, whole),
                    runs: runs_text(runs) + verdict,
                }
            }
            Format::Json => Self::Json(outcome.to_json(job)),
            Format::Csv => Self::Csv {
                rules: inert(&job.rules_cell()),
                table: match &job.csv(answer, whole).into_rows()[..] {
                    [header, only] => {
                        let details = |run: &Run| {
                            row![
                                run.backend,
                                run.device,
                                run.time.as_secs_f64(),
                                or_blank(run.visited),
                                run.method,
                                run.retries
                            ]
                        };
                        let rows = runs.iter().map(|run| [only.clone(), details(run)].concat());
                        Table::new(
                            [
                                header.clone(),
                                row![
                                    "backend", "device", "seconds", "visited", "method", "retries"
                                ],
                            ]
                            .concat(),
                            rows,
                        )
                    }
                    rows => Table::of(rows.iter().cloned()),
                },
            },
        }
    }

    pub fn print(self, out: &mut Output) -> Result<()> {
        match self {
            Self::Text { answer, runs } => out.text(&format!("{answer}\n{runs}")),
            Self::Json(json) => out.text(&format!("{json}\n")),
            Self::Csv { table, rules } => {
                // A long script would swamp a table of many rows, so only the first row has it.
                let repeated = if rules.len() <= 200 { rules.clone() } else { String::new() };
                let cells =
                    ["rules".to_owned(), rules].into_iter().chain(std::iter::repeat(repeated));
                out.csv(
                    table
                        .into_rows()
                        .into_iter()
                        .zip(cells)
                        .map(|(row, cell)| [row, vec![cell]].concat()),
                )
            }
        }
    }
}

/// Adds the keys of one JSON object to another.
pub fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn runs_text(runs: &[Run]) -> String {
    // Where a backend ran more than once, its methods tell the rows apart.
    let name = |run: &Run| match runs.iter().filter(|other| other.backend == run.backend).count() {
        1 => run.backend.to_string(),
        _ => format!("{}, {}", run.backend, run.method),
    };
    let rows = runs.iter().flat_map(|run| {
        let (time, visited) = (numbers::time(run.time), or_blank(run.visited.map(grouped)));
        let parts =
            if run.adapter.is_some() && run.devices.len() > 1 { &run.devices[..] } else { &[] };
        let device = if parts.is_empty() {
            one_line(&run.device)
        } else {
            format!("{} adapters", parts.len())
        };
        let parts =
            parts.iter().map(|part| row!["", "", or_blank(part.visited.map(grouped)), part.device]);
        [row![name(run), time, visited, device]].into_iter().chain(parts)
    });
    let table = Table::new(row!["Backend", "Time", "Visited", "Device"], rows).aligned("<>><");
    match runs.iter().map(|run| run.retries).fold(0, u64::saturating_add) {
        0 => table,
        retries => format!("{table}Retries after a fault: {retries}.\n"),
    }
}
