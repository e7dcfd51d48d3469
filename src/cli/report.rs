//! An answer together with the runs that gave it, in each format.

use cardtally::{Job, Outcome, Run};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::failure::Result;
use crate::numbers::{self, grouped};
use crate::output::{Format, Output};
use crate::table::{Table, or_blank, row};

/// The answer to a job, in each format. If it is not `whole`, it is a shard's, and only its counts
/// are shown.
pub trait Present: Job<Answer: Send> {
    fn text(&self, answer: &Self::Answer, whole: bool) -> String;
    fn json(&self, answer: &Self::Answer, whole: bool) -> Value;
    fn csv(&self, answer: &Self::Answer, whole: bool) -> Table;
}

/// A count's result in one format, which a command may add to before it is printed.
pub enum Report {
    Text { answer: String, runs: String },
    Json(Value),
    Csv(Table),
}

impl Report {
    /// Of one count on one backend or several.
    pub fn new<J: Present>(job: &J, outcome: &Outcome<J::Answer>, format: Format) -> Self {
        let verdict = (outcome.runs.len() > 1)
            .then(|| format!("All {} backends agree.\n", outcome.runs.len()));
        Self::with_summary(job, outcome, &outcome.runs[0], &verdict.unwrap_or_default(), format)
    }

    /// `summary` is the run whose details stand beside the answer in JSON.
    pub fn with_summary<J: Present>(
        job: &J,
        outcome: &Outcome<J::Answer>,
        summary: &Run,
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
                    runs: runs_text(&outcome.runs) + verdict,
                }
            }
            Format::Json => {
                let mut json = job.json(answer, whole);
                extend(&mut json, run_json(summary));
                if outcome.runs.len() > 1 {
                    json["runs"] = outcome.runs.iter().map(run_json).collect();
                }
                if !outcome.left_out.is_empty() {
                    let left_out = outcome.left_out.iter();
                    json["left_out"] = left_out
                        .map(
                            |left| json!({ "backend": left.backend.name(), "reason": left.reason }),
                        )
                        .collect();
                }
                if let Some(share) = &outcome.share {
                    extend(
                        &mut json,
                        json!({ "shard": share.shard().to_string(), "share": share }),
                    );
                }
                Self::Json(json)
            }
            Format::Csv => Self::Csv(match &job.csv(answer, whole).into_rows()[..] {
                [header, only] => {
                    let details = |run: &Run| {
                        row![run.backend, run.device, run.time.as_secs_f64(), or_blank(run.visited)]
                    };
                    let rows = outcome.runs.iter().map(|run| [only.clone(), details(run)].concat());
                    Table::new(
                        [header.clone(), row!["backend", "device", "seconds", "visited"]].concat(),
                        rows,
                    )
                }
                rows => Table::of(rows.iter().cloned()),
            }),
        }
    }

    pub fn print(self, out: &mut Output) -> Result<()> {
        match self {
            Self::Text { answer, runs } => out.text(&format!("{answer}\n{runs}")),
            Self::Json(json) => out.text(&format!("{json}\n")),
            Self::Csv(table) => out.csv(table.into_rows()),
        }
    }
}

/// Adds the keys of one JSON object to another.
pub fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn run_json(run: &Run) -> Value {
    let mut json = json!({ "backend": run.backend.name(), "device": run.device, "seconds": run.time.as_secs_f64() });
    if let Some(visited) = run.visited {
        json["visited"] = visited.to_string().into();
    }
    json
}

fn runs_text(runs: &[Run]) -> String {
    let rows = runs.iter().map(|run| {
        row![run.backend, numbers::time(run.time), or_blank(run.visited.map(grouped)), run.device]
    });
    Table::new(row!["Backend", "Time", "Visited", "Device"], rows.collect_vec()).aligned("<>><")
}
