//! The `gpu` backend. Nothing outside this folder names wgpu.

mod adapter;
mod device;
mod executor;
mod readback;
mod schedule;
mod shader;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use adapter::{Adapter, AdapterKind, adapters};

use crate::error::Result;
use device::Device;
use executor::GpuExecutor;

/// The GPU, started in two steps and only as far as a job needs.
pub(super) struct Gpu {
    wanted: Option<String>,
    device: Option<Device>,
    search_time: Duration,
}

impl Gpu {
    pub(super) fn new(wanted: Option<String>) -> Self {
        Self { wanted, device: None, search_time: Duration::ZERO }
    }

    pub(super) fn adapter(&mut self) -> Result<&'static Adapter> {
        let started = Instant::now();
        let found = adapter::find(self.wanted.as_deref());
        self.search_time += started.elapsed();
        Ok(found?.0)
    }

    /// The time spent looking for adapters, given out once.
    pub(super) fn take_search_time(&mut self) -> Duration {
        std::mem::take(&mut self.search_time)
    }

    pub(super) fn executor(&mut self) -> Result<GpuExecutor<'_>> {
        let started = Instant::now();
        let device = match self.device.take().filter(|device| device.check().is_ok()) {
            Some(device) => device,
            None => {
                let (description, adapter) = adapter::find(self.wanted.as_deref())?;
                Device::open(description, adapter)?
            }
        };
        Ok(GpuExecutor::new(self.device.insert(device), started.elapsed()))
    }
}
