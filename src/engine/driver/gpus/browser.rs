//! Runs the one worker that a browser has. Its one thread must never block.

use std::{future::poll_fn, pin::pin, sync::Arc, task::Poll};

use web_time::Instant;

use super::{group::Group, worker::Worker};
use crate::engine::driver::{hardware::Hardware, journal::Journal, options::Options, pool::Pool};
use crate::error::Result;

pub(in crate::engine::driver) struct Gpus(Worker);

impl Gpus {
    pub(in crate::engine::driver) fn new(hardware: Arc<dyn Hardware>, pool: Arc<Pool>) -> Self {
        Self(Worker { hardware, pool, gpu: None })
    }

    /// Supervises the count whenever the worker has to wait. Returns when it was finished.
    pub(super) async fn drive(
        &mut self,
        group: &Group,
        journal: &mut Journal<'_>,
        options: &Options,
    ) -> Result<Instant> {
        let mut serving = pin!(self.0.serve(group, 0));
        let step = poll_fn(|context| {
            // A worker ends only once the count is finished or its GPU is retired, and so does this.
            _ = serving.as_mut().poll(context);
            group.supervise(journal, options).transpose().map_or(Poll::Pending, Poll::Ready)
        });
        step.await
    }
}
