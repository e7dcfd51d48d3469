//! Runs each worker on a thread of its own, and supervises them from the caller's.
//!
//! The caller's thread never calls a driver, so it can save the count and return whatever a driver does.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::group::{Group, Member, TICK};
use super::{waiting::CALL_TIMEOUT, worker::Worker};
use crate::engine::device::Fault;
use crate::engine::driver::pool::{Pool, STACK_BYTES};
use crate::engine::driver::{hardware::Hardware, journal::Journal, options::Options};
use crate::error::{Error, Result};

/// A GPU that is still busy this long after a count has ended is left behind; sooner after a stop.
const GRACE: Duration = Duration::from_secs(5);
const GRACE_AFTER_STOP: Duration = Duration::from_millis(500);

/// The threads of the GPUs that have been used, by the number of their adapter.
pub(in crate::engine::driver) struct Gpus {
    hardware: Arc<dyn Hardware>,
    pool: Arc<Pool>,
    threads: FxHashMap<usize, WorkerThread>,
}

struct WorkerThread {
    /// Takes each group that it is to serve, with its place there.
    groups: mpsc::Sender<(Arc<Group>, usize)>,
    handle: JoinHandle<()>,
}

impl Gpus {
    pub(in crate::engine::driver) fn new(hardware: Arc<dyn Hardware>, pool: Arc<Pool>) -> Self {
        Self { hardware, pool, threads: FxHashMap::default() }
    }

    /// Blocks, and returns when the count was finished.
    pub(super) async fn drive(
        &mut self,
        group: &Arc<Group>,
        journal: &mut Journal<'_>,
        options: &Options,
    ) -> Result<Instant> {
        self.start(group)?;
        let ended = loop {
            if let Some(ended) = group.supervise(journal, options).transpose() {
                break ended;
            }
            group.sleep_unless_ended();
            self.abandon_hung(group, CALL_TIMEOUT, |member| Some(member.ticks_in_driver? * TICK));
        };
        group.dismiss();
        self.wait_for_workers(group, options);
        ended
    }

    fn start(&mut self, group: &Arc<Group>) -> Result<()> {
        // Time is told in ticks, which stand still while the process is suspended.
        let ticking = Arc::downgrade(group);
        spawn(move || {
            while let Some(()) = ticking.upgrade().map(|group| group.tick()) {
                thread::sleep(TICK);
            }
        })?;
        let adapters =
            group.state().members.iter().map(|member| member.adapter.number).collect_vec();
        for (place, adapter) in adapters.into_iter().enumerate() {
            match self.thread_of(adapter) {
                Ok(thread) => _ = thread.groups.send((Arc::clone(group), place)),
                Err(cause) => _ = group.fail(place, Fault::Lost(cause.to_string()), true),
            }
        }
        Ok(())
    }

    fn thread_of(&mut self, adapter: usize) -> Result<&WorkerThread> {
        if !self.threads.contains_key(&adapter) {
            let (hardware, pool) = (Arc::clone(&self.hardware), Arc::clone(&self.pool));
            let mut worker = Worker { hardware, pool, gpu: None };
            let (groups, inbox) = mpsc::channel::<(Arc<Group>, usize)>();
            let serve = move |(group, place): (Arc<Group>, _)| {
                pollster::block_on(worker.serve(&group, place))
            };
            let handle = spawn(move || inbox.into_iter().for_each(serve))?;
            self.threads.insert(adapter, WorkerThread { groups, handle });
        }
        Ok(&self.threads[&adapter])
    }

    /// Once the group is dismissed.
    fn wait_for_workers(&mut self, group: &Group, options: &Options) {
        let started = Instant::now();
        loop {
            self.abandon_hung(group, GRACE, |_| Some(started.elapsed()));
            group.tell_faults(options);
            let state = group.state();
            let busy = state.members.iter().filter(|member| member.is_active()).collect_vec();
            if busy.is_empty()
                || options.watch().check().is_err() && started.elapsed() > GRACE_AFTER_STOP
            {
                return busy
                    .iter()
                    .for_each(|member| _ = self.threads.remove(&member.adapter.number));
            }
            drop(group.sleep(state));
        }
    }

    /// Retires each GPU that has been `waited` for past a limit, and leaves its thread to end when it can.
    fn abandon_hung(
        &mut self,
        group: &Group,
        limit: Duration,
        waited: impl Fn(&Member) -> Option<Duration>,
    ) {
        let has_hung = |member: &Member| {
            let waited = waited(member).filter(|_| member.is_active());
            waited.is_some_and(|waited| self.hardware.has_hung(&member.adapter, waited, limit))
        };
        let hung = group.state().members.iter().positions(has_hung).collect_vec();
        for place in hung {
            group.fail(place, Fault::Hung, true);
            self.threads.remove(&group.state().members[place].adapter.number);
        }
    }
}

impl Drop for Gpus {
    /// A thread that has used a GL driver crashes the program if it ends while that is being unloaded.
    fn drop(&mut self) {
        let handles = self.threads.drain().map(|(_, thread)| thread.handle).collect_vec();
        handles.into_iter().for_each(|handle| _ = handle.join());
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    Ok(thread.map_err(|cause| Error::Device(format!("cannot start a thread ({cause})")))?)
}
