//! The GPUs that this machine's drivers offer.

use std::{panic::resume_unwind, sync::OnceLock, thread};

use crate::engine::device::adapter::{Adapter, Adapters};
use crate::engine::device::{Fault, Gpu, gpu};
use crate::engine::driver::hardware::Hardware;

pub(in crate::engine::driver) struct ThisMachine;

impl Hardware for ThisMachine {
    fn adapters(&self) -> &Adapters {
        // Two searches at once would each start the GL driver.
        static FOUND: OnceLock<&Adapters> = OnceLock::new();
        FOUND.get_or_init(search_on_own_thread)
    }

    fn open(&self, adapter: &Adapter) -> Result<Gpu, Fault> {
        pollster::block_on(Gpu::open(adapter))
    }
}

/// A thread that has used the GL driver corrupts the heap if it ends while the program does. The
/// caller may be a thread of a pool, which nobody waits for, so the search gets one that is joined.
fn search_on_own_thread() -> &'static Adapters {
    /// As much as a main thread has, which is what drivers are written for.
    const STACK_BYTES: usize = 8 << 20;
    let search = || &pollster::block_on(gpu::search()).0;
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(search) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
        Err(_) => search(),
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
