//! The thread of one card. It keeps the card open from one count to the next.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

use rayon::ThreadPool;

use super::crew::{Crew, Status};
use super::polling::poll_until_ready;
use crate::engine::count::Lease;
use crate::engine::device::adapter::Adapter;
use crate::engine::device::gpu::Running;
use crate::engine::device::{Fault, Gpu, Poller};
use crate::engine::driver::hardware::Hardware;
use crate::engine::driver::journal::lock;

pub(super) struct Worker {
    pub(super) adapter: Adapter,
    pub(super) hardware: Arc<dyn Hardware>,
    pub(super) pool: Arc<ThreadPool>,
    pub(super) gpu: Option<Gpu>,
}

/// A worker's part in one count.
#[derive(Clone, Copy)]
struct Shift<'a> {
    crew: &'a Crew,
    card: usize,
    patience: Duration,
}

impl Worker {
    /// Works as member `card` of a crew, until the count ends or the card is retired.
    pub(super) fn serve(&mut self, crew: &Crew, card: usize) {
        let shift = Shift { crew, card, patience: self.hardware.patience() };
        loop {
            // A card that cannot even be opened and given its shaders gets no further try.
            let mut has_started = self.gpu.is_some();
            // wgpu panics on some failures of a driver, and the other cards can still go on.
            let attempt = catch_unwind(AssertUnwindSafe(|| self.attempt(&shift, &mut has_started)));
            match attempt.unwrap_or_else(|_| Err(Fault::Lost("its thread panicked".to_owned()))) {
                Ok(()) | Err(Fault::Stopped) => return crew.set_status(card, Status::Done),
                Err(fault) if crew.fail(card, fault.clone(), !has_started) => {}
                Err(_) => return,
            }
        }
    }

    /// After any fault the card is closed, since the lists that it holds can no longer be trusted.
    fn attempt(&mut self, shift: &Shift, has_started: &mut bool) -> Result<(), Fault> {
        let open = || shift.in_driver(|| self.hardware.open(&self.adapter));
        let mut gpu = self.gpu.take().map_or_else(open, Ok)?;
        let plan = Arc::clone(lock(&shift.crew.count).plan());
        let result = shift.wait(&gpu.poller(), gpu.compile(&plan)).and_then(|()| {
            *has_started = true;
            shift.crew.set_status(shift.card, Status::Working);
            self.count(shift, &mut gpu)
        });
        let phases = gpu.take_phases();
        shift.crew.roster().members[shift.card].phases.extend(phases);
        match result {
            Ok(()) => self.gpu = Some(gpu),
            Err(_) => shift.in_driver(|| drop(gpu)),
        }
        result
    }

    /// The host prepares each lease while the card runs the one before.
    fn count(&self, shift: &Shift, gpu: &mut Gpu) -> Result<(), Fault> {
        let (Shift { crew, card, .. }, poller) = (*shift, gpu.poller());
        let mut running: Option<(Lease, Running)> = None;
        loop {
            let earlier = running.take();
            if let Some(lease) = crew.lease(card, earlier.is_none(), |count| gpu.lease(count))? {
                let prepared = self.pool.install(|| gpu.prepare(&lease, &crew.watch))?;
                running = Some((lease, shift.wait(&poller, gpu.start(prepared))?));
            }
            match earlier {
                Some((lease, earlier)) => {
                    crew.complete(card, &lease, shift.wait(&poller, gpu.finish(&lease, earlier))?)?
                }
                None if running.is_none() => return Ok(()),
                None => {}
            }
        }
    }
}

impl Shift<'_> {
    /// Polls the card until a future of its completes.
    fn wait<T>(
        &self,
        poller: &Poller,
        future: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        // Each poll of the card shows the supervisor that the driver still answers.
        let poll_card = |limit| {
            self.crew.watch.check()?;
            self.crew.roster().members[self.card].ticks_in_driver = Some(0);
            poller.poll(limit)
        };
        self.in_driver(|| poll_until_ready(future, poll_card, self.patience))
    }

    /// Makes a call that a hung driver may never return from, where the supervisor can see it.
    fn in_driver<T>(&self, call: impl FnOnce() -> T) -> T {
        self.crew.roster().members[self.card].ticks_in_driver = Some(0);
        let result = call();
        self.crew.roster().members[self.card].ticks_in_driver = None;
        result
    }
}
