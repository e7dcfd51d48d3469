//! The cards that share one count, and what is done when one of them fails.
//!
//! A card that fails gives back its leases, and is opened afresh. It is retired if it cannot be, or
//! keeps failing. The others take whatever is given back, so a fault never costs more than time.
//!
//! A card whose sample is wrong gets no second chance, and all that it has done is taken back. One
//! error in a sample stands for many outside it, and a second try would only be sampled again.

use std::{
    ops::Range,
    sync::{
        Arc, Condvar, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use crate::engine::count::state::Credit;
use crate::engine::count::{Count, Lease, Sums};
use crate::engine::device::Fault;
use crate::engine::device::adapter::Adapter;
use crate::engine::device::phases::Phases;
use crate::engine::driver::journal::lock;
use crate::engine::driver::options::Event;
use crate::watch::Watch;

const MAX_FAULTS_IN_A_ROW: u32 = 3;
/// The cards that are ready wait this many ticks for the others.
const MAX_TICKS_READY: u32 = 100;

pub(super) struct Crew {
    /// Locked after `roster`, if with it.
    pub(super) count: Arc<Mutex<Count>>,
    /// Stops the cards' work once the crew is dismissed.
    pub(super) watch: Watch,
    dismissed: Arc<AtomicBool>,
    roster: Mutex<Roster>,
    changed: Condvar,
}

pub(super) struct Roster {
    pub(super) members: Vec<Member>,
    /// The faults that the caller has not been told of yet.
    pub(super) news: Vec<Event>,
    pub(super) retries: u64,
    /// When the cards began to count.
    pub(super) began: Option<Instant>,
    /// For how long some card has been ready to begin.
    ticks_ready: u32,
}

pub(super) struct Member {
    pub(super) adapter: Adapter,
    pub(super) status: Status,
    pub(super) visited: u128,
    pub(super) phases: Phases,
    /// How long it has been in a call of its driver, if it is in one.
    pub(super) ticks_in_driver: Option<u32>,
    leases: Vec<Range<u128>>,
    /// Its work that only a sample has vouched for.
    credit: Credit,
    faults_in_a_row: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Status {
    Starting,
    Working,
    Done,
    Retired(Fault),
}

impl Roster {
    fn has(&self, status: &Status) -> bool {
        self.members.iter().any(|member| member.status == *status)
    }
}

impl Member {
    pub(super) fn is_active(&self) -> bool {
        matches!(self.status, Status::Starting | Status::Working)
    }
}

impl Crew {
    pub(super) fn new(count: Arc<Mutex<Count>>, adapters: &[Adapter]) -> Self {
        let member = |adapter: &Adapter| Member {
            adapter: adapter.clone(),
            status: Status::Starting,
            visited: 0,
            phases: Phases::with_timestamps(),
            ticks_in_driver: None,
            leases: Vec::new(),
            credit: Credit::default(),
            faults_in_a_row: 0,
        };
        let roster = Roster {
            members: adapters.iter().map(member).collect(),
            news: Vec::new(),
            retries: 0,
            began: None,
            ticks_ready: 0,
        };
        let dismissed = Arc::default();
        let watch = Watch::new(Arc::clone(&dismissed), None);
        Self { count, watch, dismissed, roster: roster.into(), changed: Condvar::new() }
    }

    pub(super) fn roster(&self) -> MutexGuard<'_, Roster> {
        lock(&self.roster)
    }

    /// Sleeps until the next tick, or until something changes.
    pub(super) fn sleep<'a>(&self, roster: MutexGuard<'a, Roster>) -> MutexGuard<'a, Roster> {
        self.changed.wait(roster).expect("another thread of the count panicked")
    }

    pub(super) fn tick(&self) {
        let mut roster = self.roster();
        roster
            .members
            .iter_mut()
            .flat_map(|member| &mut member.ticks_in_driver)
            .for_each(|ticks| *ticks += 1);
        let is_waiting = roster.began.is_none() && roster.has(&Status::Working);
        roster.ticks_ready += u32::from(is_waiting);
        self.begin_if_ready(&mut roster);
    }

    pub(super) fn dismiss(&self) {
        let _roster = self.roster();
        self.dismissed.store(true, Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// Moves an active card on to a later status.
    pub(super) fn set_status(&self, card: usize, status: Status) {
        let mut roster = self.roster();
        if roster.members[card].is_active() {
            roster.members[card].status = status;
        }
        self.begin_if_ready(&mut roster);
    }

    /// The cards begin together if they can, so that the time of a count has no start-up in it.
    fn begin_if_ready(&self, roster: &mut Roster) {
        let waits = roster.has(&Status::Starting) && roster.ticks_ready < MAX_TICKS_READY;
        if roster.began.is_none() && roster.has(&Status::Working) && !waits {
            roster.began = Some(Instant::now());
        }
        self.changed.notify_all();
    }

    /// Lets a card take a lease. If it `is_idle`, it waits for one until the count is finished.
    pub(super) fn lease(
        &self,
        card: usize,
        is_idle: bool,
        mut take: impl FnMut(&mut Count) -> Option<Lease>,
    ) -> Result<Option<Lease>, Fault> {
        let mut roster = self.roster();
        loop {
            let mut count = lock(&self.count);
            if count.is_finished() {
                return Ok(None);
            }
            self.check_wanted(&roster.members[card])?;
            let lease = roster.began.and_then(|_| take(&mut count));
            if lease.is_some() || !is_idle {
                roster.members[card].leases.extend(lease.as_ref().map(|lease| lease.range.clone()));
                return Ok(lease);
            }
            drop(count);
            roster = self.sleep(roster);
        }
    }

    pub(super) fn complete(&self, card: usize, lease: &Lease, sums: Sums) -> Result<(), Fault> {
        let mut roster = self.roster();
        let (member, mut count) = (&mut roster.members[card], lock(&self.count));
        // A retired card's leases have gone to others.
        self.check_wanted(member)?;
        member.leases.retain(|range| *range != lease.range);
        let credit = lease.section().is_sampled().then_some(&mut member.credit);
        let visited =
            count.complete_with(sums, credit).map_err(|cause| Fault::Corrupt(cause.to_string()))?;
        member.visited += u128::from(visited);
        member.faults_in_a_row = 0;
        if count.is_finished() {
            self.changed.notify_all();
        }
        Ok(())
    }

    /// Takes back a failed card's work. Says whether it may try again; if the fault `is_fatal`, it may not.
    pub(super) fn fail(&self, card: usize, fault: Fault, is_fatal: bool) -> bool {
        let mut roster = self.roster();
        let Roster { members, news, retries, .. } = &mut *roster;
        let (member, mut count) = (&mut members[card], lock(&self.count));
        if !member.is_active() {
            return false;
        }
        *retries += u64::from(!member.leases.is_empty());
        member.leases.drain(..).for_each(|range| count.release_range(range));
        member.faults_in_a_row += 1;
        if fault == Fault::Miscount {
            member.visited -= count.revoke(std::mem::take(&mut member.credit));
        }
        let retired =
            is_fatal || member.faults_in_a_row == MAX_FAULTS_IN_A_ROW || fault == Fault::Miscount;
        if retired {
            member.status = Status::Retired(fault.clone());
        }
        news.push(Event::Fault { adapter: member.adapter.clone(), fault, retired });
        self.begin_if_ready(&mut roster);
        !retired
    }

    fn check_wanted(&self, member: &Member) -> Result<(), Fault> {
        self.watch.check()?;
        if member.is_active() { Ok(()) } else { Err(Fault::Stopped) }
    }
}
