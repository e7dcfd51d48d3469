//! The GPUs of the machine, as the driver sees them. Its tests put fakes in their place.

use std::{pin::Pin, time::Duration};

use crate::engine::device::{Adapter, Adapters, Fault, Gpu, gpu};

pub(super) type Opening<'a> = Pin<Box<dyn Future<Output = Result<Gpu, Fault>> + 'a>>;

pub(super) trait Hardware: Send + Sync {
    /// Loads the drivers, the first time.
    fn adapters(&self) -> &Adapters {
        gpu::found()
    }

    fn open<'a>(&'a self, adapter: &'a Adapter) -> Opening<'a> {
        Box::pin(Gpu::open(adapter))
    }

    /// Whether to give up on a driver whose call has not returned in so long. A fake knows without a clock.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "no call blocks in a browser"))]
    fn has_hung(&self, _adapter: &Adapter, waited: Duration, limit: Duration) -> bool {
        waited > limit
    }
}

pub(super) struct ThisMachine;

impl Hardware for ThisMachine {}
