//! Measures the peak of a device.

use std::{convert::Infallible, time::Instant};

use rayon::ThreadPool;

use super::hardware::Hardware;
use super::polling::poll_until_ready;
use crate::device::{Fault, adapter::Adapter, cpu, peak::Peak};

/// On every thread of the pool at once.
pub(super) fn of_cores(pool: &ThreadPool) -> Peak {
    let Ok(peak) = Peak::measure(|operation, size| {
        let started = Instant::now();
        let operations = pool.broadcast(|_| cpu::spin(operation, size << 14)).into_iter().sum();
        Ok::<_, Infallible>((operations, started.elapsed()))
    });
    peak
}

pub(super) fn of_card(hardware: &dyn Hardware, adapter: &Adapter) -> Result<Peak, Fault> {
    let mut gpu = hardware.open(adapter)?;
    let poller = gpu.poller();
    Peak::measure(|operation, size| {
        poll_until_ready(
            gpu.peak_trial(operation, size),
            |limit| poller.poll(limit),
            hardware.patience(),
        )
    })
}
