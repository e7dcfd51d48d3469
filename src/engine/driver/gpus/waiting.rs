//! Waits for a GPU, but not for ever.

use std::{future::poll_fn, pin::pin, task::Poll, time::Duration};

use crate::engine::device::Fault;

/// A dispatch takes milliseconds, so a GPU that is silent for this long has hung.
pub(crate) const WORK_TIMEOUT: Duration = Duration::from_secs(60);
/// The same for a call of its driver, which may be compiling.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(300);
/// The longest single wait, and so the longest until a stop is noticed.
const STEP: Duration = Duration::from_millis(100);

/// `poll_gpu` is as [`Poller::poll`](crate::device::Poller::poll).
pub(crate) async fn wait<T>(
    future: impl Future<Output = Result<T, Fault>>,
    poll_gpu: impl Fn(Duration) -> Result<bool, Fault>,
    timeout: Duration,
) -> Result<T, Fault> {
    let (mut future, mut silent) = (pin!(future), Duration::ZERO);
    while silent < timeout {
        let mut pause = pin!(pause());
        let step = poll_fn(|context| match future.as_mut().poll(context) {
            Poll::Ready(result) => Poll::Ready(Some(result)),
            Poll::Pending => pause.as_mut().poll(context).map(|()| None),
        });
        if let Some(result) = step.await {
            return result;
        }
        // Waits are added up, not timed: a process that was suspended has not seen a hang.
        silent = if poll_gpu(STEP)? { Duration::ZERO } else { silent + STEP };
    }
    Err(Fault::Hung)
}

/// A browser's poll cannot block, so there a timer does the waiting.
async fn pause() {
    #[cfg(target_family = "wasm")]
    gloo_timers::future::sleep(STEP).await;
}
