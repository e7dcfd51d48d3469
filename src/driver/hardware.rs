//! The GPUs of the machine, as the driver sees them. Its tests put fakes in their place.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use crate::device::adapter::{Adapter, Adapters};
use crate::device::{Fault, Gpu, gpu};

pub(super) trait Hardware: Send + Sync {
    /// Loads the drivers, the first time.
    fn adapters(&self) -> &Adapters;

    fn open(&self, adapter: &Adapter) -> Result<Gpu, Fault>;

    /// A dispatch takes milliseconds, so a card that is silent for this long has hung.
    fn patience(&self) -> Duration {
        Duration::from_secs(60)
    }
}

pub(super) struct ThisMachine;

impl Hardware for ThisMachine {
    fn adapters(&self) -> &Adapters {
        // Two searches at once would each start the GL driver.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        &pollster::block_on(gpu::search()).0
    }

    fn open(&self, adapter: &Adapter) -> Result<Gpu, Fault> {
        pollster::block_on(Gpu::open(adapter))
    }
}

/// The adapters that can run the shaders, best first. The variable `WGPU_BACKEND` limits the APIs,
/// and `CUDA_VISIBLE_DEVICES` the NVIDIA cards.
pub fn adapters() -> Vec<Adapter> {
    ThisMachine.adapters().list.clone()
}

/// Why `CUDA_VISIBLE_DEVICES` could not be applied to [`adapters`], if it is set and could not.
pub fn adapters_note() -> Option<String> {
    ThisMachine.adapters().note.clone()
}
