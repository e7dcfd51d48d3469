//! Sets this run beside an earlier one, from any machine or release.

use serde::Deserialize;

use super::results::{Comparison, Row};
use crate::error::Error;

/// An earlier run.
#[derive(Deserialize)]
pub struct Baseline {
    results: Vec<Earlier>,
}

#[derive(Deserialize)]
struct Earlier {
    kernel: String,
    backend: String,
    workload: String,
    device: String,
    median_seconds: f64,
    min_seconds: f64,
    max_seconds: f64,
}

impl Baseline {
    /// Reads the JSON of [`Results`](super::Results).
    ///
    /// # Errors
    /// If it is anything else.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let refusal = |cause: String| {
            Error::Input(format!(
                "it is no result of bench ({cause}); make one with `cardtally bench --format json`"
            ))
        };
        let baseline: Self =
            serde_json::from_str(text).map_err(|cause| refusal(cause.to_string()))?;
        let is_a_time = |seconds: f64| (1e-9..1e9).contains(&seconds);
        match baseline.results.iter().all(|row| {
            [row.median_seconds, row.min_seconds, row.max_seconds].into_iter().all(is_a_time)
        }) {
            true => Ok(baseline),
            false => Err(refusal("it has a time that cannot be".to_owned())),
        }
    }

    /// For each row whose workload the baseline ran on that backend: against the same device if it
    /// has that, and else against its fastest.
    pub fn compare(&self, rows: &[Row]) -> Vec<Comparison> {
        let compare = |row: &Row| {
            let is_alike = |earlier: &&Earlier| {
                (earlier.kernel.as_str(), earlier.backend.as_str(), &earlier.workload)
                    == (row.kernel, row.backend.name(), &row.workload)
            };
            let has_device = self.results.iter().any(|earlier| {
                earlier.device == row.device && earlier.backend == row.backend.name()
            });
            let alike = self
                .results
                .iter()
                .filter(is_alike)
                .filter(|earlier| !has_device || earlier.device == row.device);
            let earlier = alike.min_by(|a, b| a.median_seconds.total_cmp(&b.median_seconds))?;
            let are_apart =
                row.max_seconds < earlier.min_seconds || earlier.max_seconds < row.min_seconds;
            Some(Comparison {
                kernel: row.kernel,
                backend: row.backend.name(),
                workload: row.workload.clone(),
                ratio: earlier.median_seconds / row.median_seconds,
                // A single run shows no spread to exceed.
                exceeds_spread: are_apart
                    && row.runs > 1
                    && earlier.min_seconds < earlier.max_seconds,
                name: row.name.clone(),
                baseline_device: earlier.device.clone(),
                median_seconds: row.median_seconds,
                baseline_seconds: earlier.median_seconds,
            })
        };
        rows.iter().filter_map(compare).collect()
    }
}
