//! Drives a count on one or more GPUs: a thread for each, and the caller's to supervise them.
//!
//! The supervisor never calls a driver, so it can save the count and return whatever a driver does.

use std::{
    sync::{Arc, Mutex, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use itertools::Itertools;
use rayon::ThreadPool;
use rustc_hash::FxHashMap;

use super::crew::{Crew, Member, Roster, Status};
use super::worker::Worker;
use crate::backend::Backend;
use crate::engine::count::{Count, Method};
use crate::engine::device::Fault;
use crate::engine::device::adapter::Adapter;
use crate::engine::device::phases::Phases;
use crate::engine::driver::hardware::Hardware;
use crate::engine::driver::journal::{Journal, lock};
use crate::engine::driver::options::Options;
use crate::engine::driver::runs::Failure;
use crate::engine::outcome::{DevicePart, Run};
use crate::error::{Error, Mend, Problem, Result, Setting};
use crate::watch::Stage;

/// Holds the deepest recursion that the limits on rules and scripts allow, in us and in compilers.
pub(super) const STACK_BYTES: usize = 32 << 20;
const TICK: Duration = Duration::from_millis(50);
/// A card that is still busy this long after a count has ended is left behind; sooner after a stop.
const GRACE: Duration = Duration::from_secs(5);
const GRACE_AFTER_STOP: Duration = Duration::from_millis(500);
/// A call of a driver, which may be compiling, gets this many times the patience that a dispatch does.
const CALL_PATIENCE: u32 = 5;

/// The threads of the cards that have been used, by the number of their adapter.
pub(in crate::engine::driver) struct Cards {
    hardware: Arc<dyn Hardware>,
    pool: Arc<ThreadPool>,
    threads: FxHashMap<usize, CardThread>,
}

struct CardThread {
    orders: mpsc::Sender<(Arc<Crew>, usize)>,
    handle: JoinHandle<()>,
}

impl Cards {
    pub(in crate::engine::driver) fn new(
        hardware: Arc<dyn Hardware>,
        pool: Arc<ThreadPool>,
    ) -> Self {
        Self { hardware, pool, threads: FxHashMap::default() }
    }

    /// Call it outside the pool, which the cards' threads need. It blocks.
    pub(in crate::engine::driver) async fn run(
        &mut self,
        adapters: &[Adapter],
        count: &Arc<Mutex<Count>>,
        method: Method,
        journal: &mut Journal<'_>,
        options: &Options,
    ) -> Result<Run, Failure> {
        let crew = Arc::new(Crew::new(Arc::clone(count), adapters));
        options.watch().begin(Stage::Starting);
        let ended =
            self.start(adapters, &crew).and_then(|()| self.supervise(&crew, journal, options));
        crew.dismiss();
        self.see_off(&crew, options);
        let roster = crew.roster();
        let never_began = roster.began.is_none();
        let ended = ended.map_err(|problem| Failure { problem, never_began })?;

        let part = |member: &Member| DevicePart {
            device: member.adapter.to_string(),
            adapter: Some(member.adapter.clone()),
            visited: Some(member.visited),
        };
        Ok(Run {
            adapter: adapters.first().cloned(),
            devices: roster.members.iter().map(part).collect(),
            time: ended - roster.began.unwrap_or(ended),
            retries: roster.retries,
            phases: roster
                .members
                .iter()
                .map(|member| member.phases)
                .fold(Phases::with_timestamps(), Phases::beside),
            ..Run::on(Backend::Gpu, method.name, adapters.iter().join("; "), None)
        })
    }

    fn start(&mut self, adapters: &[Adapter], crew: &Arc<Crew>) -> Result<()> {
        // Time is told in ticks, which stand still while the process is suspended.
        let ticking = Arc::downgrade(crew);
        spawn(move || {
            while let Some(()) = ticking.upgrade().map(|crew| crew.tick()) {
                thread::sleep(TICK);
            }
        })
        .inspect_err(|_| crew.roster().members.clear())?;
        for (card, adapter) in adapters.iter().enumerate() {
            if let Err(cause) =
                self.thread_of(adapter).map(|thread| thread.orders.send((Arc::clone(crew), card)))
            {
                crew.fail(card, Fault::Lost(cause.to_string()), true);
            }
        }
        Ok(())
    }

    fn thread_of(&mut self, adapter: &Adapter) -> Result<&CardThread> {
        if !self.threads.contains_key(&adapter.number) {
            let (hardware, pool) = (Arc::clone(&self.hardware), Arc::clone(&self.pool));
            let mut worker = Worker { adapter: adapter.clone(), hardware, pool, gpu: None };
            let (orders, inbox) = mpsc::channel::<(Arc<Crew>, usize)>();
            let handle = spawn(move || {
                inbox.into_iter().for_each(|(crew, card)| worker.serve(&crew, card))
            })?;
            self.threads.insert(adapter.number, CardThread { orders, handle });
        }
        Ok(&self.threads[&adapter.number])
    }

    /// Returns when the count was finished.
    fn supervise(
        &mut self,
        crew: &Crew,
        journal: &mut Journal,
        options: &Options,
    ) -> Result<Instant> {
        loop {
            let roster = crew.roster();
            if lock(&crew.count).is_finished() {
                return Ok(Instant::now());
            }
            if !roster.members.iter().any(Member::is_active) {
                return Err(all_retired(&roster));
            }
            options.watch().check()?;
            let has_begun = crew.sleep(roster).began.is_some();
            self.look_after(crew, options);
            if has_begun {
                journal.keep_up(&crew.count)?;
            }
        }
    }

    /// Waits for the cards of a dismissed crew.
    fn see_off(&mut self, crew: &Crew, options: &Options) {
        let started = Instant::now();
        loop {
            self.look_after(crew, options);
            let roster = crew.roster();
            let busy = roster.members.iter().positions(Member::is_active).collect_vec();
            if busy.is_empty() {
                return;
            }
            let is_stopped = options.watch().check().is_err();
            if is_stopped && started.elapsed() > GRACE_AFTER_STOP {
                return busy.into_iter().for_each(|card| {
                    _ = self.threads.remove(&roster.members[card].adapter.number)
                });
            }
            drop(crew.sleep(roster));
            if started.elapsed() > GRACE {
                busy.into_iter().for_each(|card| self.abandon(crew, card));
            }
        }
    }

    /// Retires a card, and leaves its thread to end when it can.
    fn abandon(&mut self, crew: &Crew, card: usize) {
        crew.fail(card, Fault::Hung, true);
        self.threads.remove(&crew.roster().members[card].adapter.number);
    }

    /// Retires the cards whose drivers do not return, and passes on the news.
    fn look_after(&mut self, crew: &Crew, options: &Options) {
        let patience = CALL_PATIENCE * self.hardware.patience();
        let is_stuck = |member: &Member| {
            member.is_active()
                && member.ticks_in_driver.is_some_and(|ticks| ticks * TICK > patience)
        };
        let stuck = crew.roster().members.iter().positions(is_stuck).collect_vec();
        stuck.into_iter().for_each(|card| self.abandon(crew, card));
        let news = std::mem::take(&mut crew.roster().news);
        news.into_iter().for_each(|event| options.tell(event));
    }
}

impl Drop for Cards {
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

fn all_retired(roster: &Roster) -> Problem {
    let why = |member: &Member| match &member.status {
        Status::Retired(fault) => Some(format!("{} failed: {fault}", member.adapter)),
        _ => None,
    };
    Problem::from(Error::Device(roster.members.iter().filter_map(why).join(". ")))
        .with_mends([Mend::Change(Setting::Adapter), Mend::UseBackend(Backend::Cpu)])
}
