//! The runs of one workload on one device, summed up and compared.

use std::time::Duration;

use cardtally::{Backend, Run};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Standard,
    /// Large enough to keep this device busy.
    Scaled,
}

pub struct Measurement {
    pub kernel: &'static str,
    pub size: Size,
    pub workload: String,
    /// The run of median time, with the start-up and compilation of the cold one.
    pub median: Run,
    pub fastest: Duration,
    pub slowest: Duration,
}

impl Measurement {
    /// If `warm_up`, the first run is not timed. `loading` is the time that drivers took to load.
    pub fn new(
        kernel: &'static str,
        size: Size,
        workload: &str,
        mut runs: Vec<Run>,
        warm_up: bool,
        loading: Duration,
    ) -> Self {
        let cold = runs[0].phases;
        runs.drain(..usize::from(warm_up));
        runs.sort_by_key(|run| run.time);
        let (fastest, slowest) = (runs[0].time, runs[runs.len() - 1].time);
        let mut median = runs.swap_remove(runs.len() / 2);
        median.phases.start_up =
            if median.backend == Backend::Gpu { cold.start_up + loading } else { Duration::ZERO };
        median.phases.compile = cold.compile;
        Self { kernel, size, workload: workload.to_owned(), median, fastest, slowest }
    }

    pub fn size_name(&self) -> &'static str {
        if self.size == Size::Standard { "standard" } else { "scaled" }
    }

    /// Layouts a second.
    pub fn rate(&self) -> Option<f64> {
        self.median.visited.map(|visited| visited as f64 / self.median.time.as_secs_f64())
    }

    /// From the fastest run to the slowest, as a part of the median.
    pub fn spread(&self) -> f64 {
        (self.slowest - self.fastest).div_duration_f64(self.median.time)
    }

    /// How many times as fast as another backend: by time at the standard size, else by rate.
    pub fn ratio_to(&self, backend: Backend, all: &[Self]) -> Option<f64> {
        let find = |backend, size| {
            all.iter()
                .find(|m| (m.kernel, m.median.backend, m.size) == (self.kernel, backend, size))
        };
        let standard = find(backend, Size::Standard)?;
        if self.size == Size::Standard {
            return Some(standard.median.time.div_duration_f64(self.median.time));
        }
        // On bridge scripts `reference` visits deals and the others classes, so rates do not compare.
        let alike =
            standard.median.visited == find(self.median.backend, Size::Standard)?.median.visited;
        let other = find(backend, Size::Scaled).or(alike.then_some(standard))?;
        Some(self.rate()? / other.rate()?)
    }

    /// The layouts from which this device, started cold, finishes before `cpu`; if it ever does.
    pub fn overtakes_cpu_at(&self, all: &[Self]) -> Option<f64> {
        let ratio = self.ratio_to(Backend::Cpu, all).filter(|&ratio| ratio > 1.0)?;
        let handicap = self.median.phases.start_up + self.median.phases.compile;
        Some(handicap.as_secs_f64() * self.rate()? / (ratio - 1.0))
    }
}

#[cfg(test)]
mod tests {
    use cardtally::{Counter, Options, deals::Deck};

    use super::*;

    #[test]
    fn the_gpu_overtakes_where_its_handicap_is_paid_back() {
        let run = Counter::new(Options::default())
            .unwrap()
            .count(&Deck::bridge(0).unwrap(), Backend::Formula)
            .unwrap()
            .runs
            .remove(0);
        let measure = |(backend, size, visited)| {
            let mut run = run.clone();
            (run.backend, run.time, run.visited) = (backend, Duration::from_secs(1), Some(visited));
            Measurement::new("deals", size, "", vec![run], false, Duration::from_secs(2))
        };
        let standard = [(Backend::Gpu, Size::Standard, 1), (Backend::Cpu, Size::Standard, 1)];
        let scaled = [
            (Backend::Gpu, Size::Scaled, 500),
            (Backend::Cpu, Size::Scaled, 100),
            (Backend::Gpu, Size::Scaled, 50),
        ];
        let all: Vec<_> = scaled.into_iter().chain(standard).map(measure).collect();
        // 2 + 250 / 500 seconds on the GPU, and 250 / 100 on the CPU.
        assert_eq!(all[0].overtakes_cpu_at(&all), Some(250.0));
        assert_eq!(all[2].overtakes_cpu_at(&all), None);
    }
}
