//! What a GPU shares with its futures and its poller: its errors, and the work that it has been given.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_channel::oneshot;
use parking_lot::Mutex;

use super::fault::Fault;
use super::queue::Pending;

pub(super) struct Link {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) idle_read_backs: Mutex<Vec<wgpu::Buffer>>,
    /// The first error that wgpu reported. Without a handler it would panic.
    error: Arc<OnceLock<String>>,
    /// The indexes of the submissions that have not been waited for.
    #[cfg(not(target_family = "wasm"))]
    unfinished: Mutex<std::collections::VecDeque<u64>>,
    /// Whether a submission has finished since the last poll.
    #[cfg(target_family = "wasm")]
    has_progressed: Arc<Mutex<bool>>,
}

impl Link {
    pub(super) fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let error = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&error), Arc::clone(&error));
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(format!("it was lost ({why})"))
        });
        Self {
            device,
            queue,
            idle_read_backs: Mutex::default(),
            error,
            #[cfg(not(target_family = "wasm"))]
            unfinished: Mutex::default(),
            #[cfg(target_family = "wasm")]
            has_progressed: Arc::default(),
        }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        self.error.get().map_or(Ok(()), |error| Err(self.lost(error)))
    }

    pub(super) fn lost(&self, cause: impl ToString) -> Fault {
        Fault::Lost(
            self.error.get().cloned().unwrap_or_else(|| cause.to_string()).trim().to_owned(),
        )
    }

    /// The future completes when the GPU has done the work.
    pub(super) fn submit(
        self: &Arc<Self>,
        encoder: wgpu::CommandEncoder,
    ) -> Result<Pending<()>, Fault> {
        self.queue.submit([encoder.finish()]);
        self.check()?;
        let (sender, done) = oneshot::channel();
        self.when_done(|| _ = sender.send(()));
        let link = Arc::clone(self);
        // A browser reports an error only after the call that caused it has returned.
        Ok(Box::pin(async move {
            done.await.map_err(|cause| link.lost(cause)).and_then(|()| link.check())
        }))
    }
}

#[cfg(not(target_family = "wasm"))]
mod native {
    use super::{Duration, Fault, Link};

    /// How long a GPU that is closed may take over the work that it still has.
    const CLOSING_TIME: Duration = Duration::from_millis(300);

    impl Link {
        pub(super) fn when_done(&self, call: impl FnOnce() + Send + 'static) {
            // Only wgpu's core tells the index that `wait` needs.
            let index =
                self.queue.as_core().and_then(|core| core.on_submitted_work_done(Box::new(call)));
            self.unfinished.lock().extend(index);
        }

        pub(in crate::engine::device::gpu) fn poll(&self, limit: Duration) -> Result<bool, Fault> {
            let mut unfinished = self.unfinished.lock();
            // Work that was done as it was submitted has no index, but its callbacks still need a poll.
            let finished = self.wait(unfinished.front().copied(), limit)?;
            Ok(finished && unfinished.pop_front().is_some())
        }

        /// Waits for one submission, or for all. `wgpu::Device::poll` would panic on a lost device.
        fn wait(&self, submission_index: Option<u64>, limit: Duration) -> Result<bool, Fault> {
            let wait = wgpu::wgt::PollType::Wait { submission_index, timeout: Some(limit) };
            match self.device.as_core().map(|core| core.poll(wait)) {
                Some(Err(wgpu::wgc::device::WaitIdleError::Timeout)) => {
                    self.check().map(|()| false)
                }
                Some(Err(cause)) => Err(self.lost(cause)),
                _ => self.check().map(|()| true),
            }
        }
    }

    impl Drop for Link {
        /// Dropping a queue waits for it without a limit, so one that is not idle is leaked instead.
        fn drop(&mut self) {
            if self.wait(None, CLOSING_TIME) != Ok(true) {
                std::mem::forget(self.queue.clone());
            }
        }
    }
}

/// The browser polls its GPU itself.
#[cfg(target_family = "wasm")]
impl Link {
    fn when_done(&self, call: impl FnOnce() + Send + 'static) {
        let has_progressed = Arc::clone(&self.has_progressed);
        self.queue.on_submitted_work_done(move || {
            *has_progressed.lock() = true;
            call();
        });
    }

    pub(super) fn poll(&self, _: Duration) -> Result<bool, Fault> {
        self.check().map(|()| std::mem::take(&mut *self.has_progressed.lock()))
    }
}

#[cfg(target_family = "wasm")]
impl Drop for Link {
    /// Or its memory would wait for the garbage collector.
    fn drop(&mut self) {
        self.device.destroy();
    }
}
