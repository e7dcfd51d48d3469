//! What a driver needs of a platform, in a browser's worker: one thread, which must never block.

use std::sync::{Arc, Mutex};

use web_time::Instant;

use super::hardware::Hardware;
use super::journal::{Journal, lock};
use super::options::{Event, Options};
use super::runs::Failure;
use crate::backend::Backend;
use crate::engine::count::{Count, Method};
use crate::engine::device::adapter::{Adapter, Adapters};
use crate::engine::device::peak::Peak;
use crate::engine::device::phases::Phases;
use crate::engine::device::{Fault, Gpu, gpu};
use crate::engine::outcome::{DevicePart, Run};
use crate::error::{Error, Mend, Problem, Result};
use crate::watch::{Stage, Stopped};

const MAX_RETRIES: u64 = 2;

/// Without threads, `rayon` does its work on the caller's.
pub(super) struct Pool;

impl Pool {
    pub(super) fn install<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

pub(super) fn start_pool(_threads: usize) -> Result<Pool, Error> {
    Ok(Pool)
}

/// Asks for the adapter, since whatever needs it later cannot wait.
pub(super) async fn get_ready() {
    gpu::search().await;
}

pub(super) struct ThisMachine;

impl Hardware for ThisMachine {
    fn adapters(&self) -> &Adapters {
        gpu::found().expect("a count gets ready first")
    }
}

pub(super) async fn peak_of_card(_: &dyn Hardware, adapter: &Adapter) -> Result<Peak, Fault> {
    let mut gpu = Gpu::open(adapter).await?;
    Peak::measure(async |operation, size| gpu.peak_trial(operation, size).await).await
}

/// A browser offers one card. It is kept open from one count to the next.
pub(super) struct Cards(Option<Gpu>);

/// What a card has done for a count.
struct Shift<'a, 'b> {
    count: &'a Mutex<Count>,
    journal: &'a mut Journal<'b>,
    options: &'a Options,
    began: Option<Instant>,
    visited: u128,
    phases: Phases,
    /// The ranges of the leases that are out.
    out: Vec<std::ops::Range<u128>>,
}

impl Cards {
    pub(super) fn new(_: Arc<dyn Hardware>, _: Arc<Pool>) -> Self {
        Self(None)
    }

    pub(super) async fn run(
        &mut self,
        adapters: &[Adapter],
        count: &Arc<Mutex<Count>>,
        method: Method,
        journal: &mut Journal<'_>,
        options: &Options,
    ) -> Result<Run, Failure> {
        let (adapter, phases, mut retries) = (&adapters[0], Phases::with_timestamps(), 0);
        let mut shift =
            Shift { count, journal, options, began: None, visited: 0, phases, out: Vec::new() };
        options.watch().begin(Stage::Starting);
        while let Err(fault) = self.attempt(adapter, &mut shift).await {
            let never_began = shift.began.is_none();
            if fault == Fault::Stopped {
                return Err(Failure { problem: Stopped.into(), never_began: false });
            }
            shift.out.drain(..).for_each(|range| lock(count).release_range(range));
            // After a miscount its earlier sums cannot be trusted, and there is no other card to redo them.
            if never_began || fault == Fault::Miscount || retries == MAX_RETRIES {
                let problem = Problem::from(Error::Device(format!("{adapter} failed: {fault}")));
                return Err(Failure {
                    problem: problem.with_mends([Mend::UseBackend(Backend::Cpu)]),
                    never_began,
                });
            }
            options.tell(Event::Fault { adapter: adapter.clone(), fault, retired: false });
            retries += 1;
        }
        let part = DevicePart {
            device: adapter.to_string(),
            adapter: Some(adapter.clone()),
            visited: Some(shift.visited),
        };
        Ok(Run {
            adapter: Some(adapter.clone()),
            devices: vec![part],
            time: shift.began.map(|began| began.elapsed()).unwrap_or_default(),
            retries,
            phases: shift.phases,
            ..Run::on(Backend::Gpu, method.name, adapter.to_string(), None)
        })
    }

    /// After any fault the card is closed, since the lists that it holds can no longer be trusted.
    async fn attempt(&mut self, adapter: &Adapter, shift: &mut Shift<'_, '_>) -> Result<(), Fault> {
        let mut gpu = match self.0.take() {
            Some(gpu) => gpu,
            None => Gpu::open(adapter).await?,
        };
        let plan = Arc::clone(lock(shift.count).plan());
        gpu.compile(&plan).await?;
        shift.began.get_or_insert_with(Instant::now);
        shift.visit(&mut gpu).await?;
        shift.phases.extend(gpu.take_phases());
        self.0 = Some(gpu);
        Ok(())
    }
}

impl Shift<'_, '_> {
    /// The host prepares each lease while the card runs the one before.
    async fn visit(&mut self, gpu: &mut Gpu) -> Result<(), Fault> {
        let (watch, mut running) = (self.options.watch(), None);
        loop {
            let (earlier, lease) = (running.take(), gpu.lease(&mut lock(self.count)));
            if let Some(lease) = lease {
                self.out.push(lease.range.clone());
                let prepared = gpu.prepare(&lease, &watch)?;
                running = Some((lease, gpu.start(prepared).await?));
            }
            match earlier {
                Some((lease, earlier)) => {
                    let sums = gpu.finish(&lease, earlier).await?;
                    self.out.remove(0);
                    let visited = lock(self.count).complete_with(sums, None);
                    self.visited +=
                        u128::from(visited.map_err(|problem| Fault::Corrupt(problem.to_string()))?);
                    self.journal
                        .keep_up(self.count)
                        .map_err(|problem| Fault::Lost(problem.to_string()))?;
                }
                None if running.is_none() => return Ok(()),
                None => {}
            }
        }
    }
}
