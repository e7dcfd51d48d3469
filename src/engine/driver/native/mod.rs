//! What a driver needs of a platform, where there are threads and a thread may block.

mod cards;
mod crew;
mod machine;
pub(crate) mod polling;
mod worker;

pub use machine::{adapters, adapters_note};
pub(super) use rayon::ThreadPool as Pool;
pub(super) use {cards::Cards, machine::ThisMachine};

use super::hardware::Hardware;
use crate::engine::device::Fault;
use crate::engine::device::adapter::Adapter;
use crate::engine::device::peak::Peak;
use crate::error::Error;
use polling::poll_until_ready;

pub(super) fn start_pool(threads: usize) -> Result<Pool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(cards::STACK_BYTES);
    pool.build().map_err(|cause| {
        Error::Limit(format!("cannot start {threads} threads ({cause}); ask for fewer"))
    })
}

/// Drivers are slow to load, so that waits until a count asks for an adapter.
pub(super) async fn get_ready() {}

pub(super) async fn peak_of_card(
    hardware: &dyn Hardware,
    adapter: &Adapter,
) -> Result<Peak, Fault> {
    let mut gpu = hardware.open(adapter)?;
    let poller = gpu.poller();
    let trial = async |operation, size| {
        poll_until_ready(
            gpu.peak_trial(operation, size),
            |limit| poller.poll(limit),
            hardware.patience(),
        )
    };
    Peak::measure(trial).await
}
