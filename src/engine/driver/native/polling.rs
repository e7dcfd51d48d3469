//! Waits for a future of a GPU.

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
    time::Duration,
};

use crate::engine::device::Fault;

/// The longest that `poll_card` is asked to wait, and so the longest until it can notice a stop.
const WAIT: Duration = Duration::from_millis(100);

/// `poll_card` is as [`Poller::poll`](crate::engine::device::Poller::poll).
pub(crate) fn poll_until_ready<T>(
    future: impl Future<Output = Result<T, Fault>>,
    poll_card: impl Fn(Duration) -> Result<bool, Fault>,
    patience: Duration,
) -> Result<T, Fault> {
    let (mut future, mut silent) = (pin!(future), Duration::ZERO);
    while silent < patience {
        if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
        // Waits are added up, not timed: a process that was suspended has not seen a hang.
        silent = if poll_card(WAIT)? { Duration::ZERO } else { silent + WAIT };
    }
    Err(Fault::Hung)
}
