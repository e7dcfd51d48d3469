//! Sizes work by how long the latest took.

use std::time::Duration;

/// Watchdogs end a dispatch of a few hundred milliseconds, some without saying so.
const TARGET: Duration = Duration::from_millis(25);
/// Work that was quick by luck must not make the next long.
const MAX_GROWTH: u64 = 4;

/// The steps that take about [`TARGET`].
///
/// It goes by the host's clock alone, since a device's timestamps can be zero or missing. And it has
/// a floor, since a delay that does not depend on the size would otherwise shrink it without end.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) steps: u64,
    floor: u64,
}

impl Pace {
    /// `steps` is safe on any device of its kind.
    pub(super) fn new(steps: u64) -> Self {
        Self { steps, floor: steps / 4 }
    }

    pub(super) fn record(&mut self, steps: u64, took: Duration) {
        let fitting = (steps as f64 * TARGET.div_duration_f64(took)) as u64;
        self.steps = if took > TARGET {
            fitting.max(self.floor)
        } else {
            // Small work that was quick says more about latency than about rate.
            self.steps.max(fitting.min(steps.min(self.steps).saturating_mul(MAX_GROWTH)))
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_rate_and_survives_any_clock() {
        let settled = |took: fn(u64) -> Duration| {
            let mut pace = Pace::new(4000);
            (0..12).for_each(|_| pace.record(pace.steps, took(pace.steps)));
            pace.steps
        };
        assert!(settled(Duration::from_nanos).abs_diff(25_000_000) < 10);
        assert_eq!(settled(|_| Duration::MAX), 1000);
        assert_eq!(settled(|_| Duration::ZERO), 4000 * MAX_GROWTH.pow(12));
    }
}
