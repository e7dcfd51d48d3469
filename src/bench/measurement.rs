//! The runs of one workload by one contender, summed up.

use std::time::Duration;

use crate::engine::device::phases::Phases;
use crate::engine::outcome::Run;
use itertools::Itertools;

/// A browser's clock is coarse, so a quick run can seem to take no time.
const TICK: Duration = Duration::from_nanos(if cfg!(target_family = "wasm") { 100_000 } else { 1 });

pub(super) struct Measurement {
    /// From 0, which is the standard size.
    pub(super) rung: usize,
    pub(super) workload: String,
    /// In the order in which they ran.
    pub(super) samples: Vec<f64>,
    /// The run nearest the median, with the start-up and compilation of a cold one.
    pub(super) run: Run,
}

impl Measurement {
    pub(super) fn new(rung: usize, workload: &str, runs: &[Run], cold: Phases) -> Self {
        let mut run =
            runs.iter().sorted_by_key(|run| run.time).collect_vec()[runs.len() / 2].clone();
        (run.phases.start_up, run.phases.compile) = (cold.start_up, cold.compile);
        let samples = runs.iter().map(|run| run.time.max(TICK).as_secs_f64()).collect_vec();
        run.time = Duration::from_secs_f64(median(&samples));
        Self { rung, workload: workload.to_owned(), samples, run }
    }

    /// The median.
    pub(super) fn seconds(&self) -> f64 {
        self.run.time.as_secs_f64()
    }

    /// With the device's start-up and compilation.
    pub(super) fn cold_seconds(&self) -> f64 {
        self.seconds() + (self.run.phases.start_up + self.run.phases.compile).as_secs_f64()
    }

    /// The fastest run and the slowest.
    pub(super) fn range(&self) -> [f64; 2] {
        [f64::min, f64::max].map(|pick| self.samples.iter().copied().fold(self.samples[0], pick))
    }

    /// Layouts a second.
    pub(super) fn rate(&self) -> Option<f64> {
        self.run.visited.map(|visited| visited as f64 / self.seconds())
    }
}

fn median(samples: &[f64]) -> f64 {
    let sorted = samples.iter().copied().sorted_by(f64::total_cmp).collect_vec();
    sorted[sorted.len() / 2].midpoint(sorted[(sorted.len() - 1) / 2])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_median_of_an_even_number_lies_between_the_middle_two() {
        assert_eq!([&[3.0, 1.0][..], &[9.0, 1.0, 2.0], &[4.0]].map(super::median), [2.0, 2.0, 4.0]);
    }
}
