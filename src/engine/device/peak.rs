//! The most that a device can do, and how near a count comes to it.

use std::time::Duration;

use derive_more::Add;
use serde::Serialize;
use ts_rs::TS;

use crate::engine::kernel::Operations;

/// Operations a second, measured in loops that do nothing else. Those of several devices add up.
#[derive(Add, Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Peak {
    /// Of 32 bits by 32, added to a sum of 64. Without 64-bit integers, one is three of 32 bits.
    pub multiply_adds: f64,
    /// Additions and bitwise operations: on 32 bits, or on the processor on 16, since its kernels use
    /// such lanes where they can.
    pub simple: f64,
}

/// Which of a [`Peak`]'s rates a loop measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    MultiplyAdd,
    Simple,
}

impl Peak {
    /// `trial` runs a loop of a given size, and returns its operations and its time.
    pub(crate) async fn measure<E>(
        mut trial: impl AsyncFnMut(Operation, u64) -> Result<(u64, Duration), E>,
    ) -> Result<Self, E> {
        const LONG_ENOUGH: Duration = Duration::from_millis(10);
        const TRIALS: usize = 7;
        let mut best_rate = async |operation| {
            let (mut size, mut best, mut trials) = (1, 0.0, 0);
            while trials < TRIALS {
                let (operations, time) = trial(operation, size).await?;
                best = f64::max(best, operations as f64 / time.max(LONG_ENOUGH).as_secs_f64());
                if time < LONG_ENOUGH && size < 1 << 16 { size *= 2 } else { trials += 1 }
            }
            Ok(best)
        };
        Ok(Self {
            multiply_adds: best_rate(Operation::MultiplyAdd).await?,
            simple: best_rate(Operation::Simple).await?,
        })
    }

    /// The better of two measurements of one device.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self {
            multiply_adds: self.multiply_adds.max(other.multiply_adds),
            simple: self.simple.max(other.simple),
        }
    }

    /// The part of this that a device reached, if it did any operations in so many seconds.
    pub(crate) fn reached(&self, done: Operations, seconds: f64) -> Option<f64> {
        let least =
            done.multiply_adds as f64 / self.multiply_adds + done.simple as f64 / self.simple;
        (done != Operations::default()).then_some(least / seconds)
    }
}
