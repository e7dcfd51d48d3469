//! The loop that takes a plan from its start, or from a checkpoint, to its end.

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use super::batch::Subtotals;
use super::cursor::{Cursor, Extent};
use super::plan::{Plan, Tally};
use super::record::{Identity, Record};
use super::{checkpoint, outcome::Phases, shard::Shard};
use crate::error::{Result, fail};

const SAVE_EVERY: Duration = Duration::from_secs(2);

/// How far a count on `gpu` or `cpu` has come, in layouts.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// Done so far, with those that a checkpoint held.
    pub done: u128,
    /// Those in the whole count, or in its shard.
    pub total: u128,
}

/// A backend that visits units.
pub(super) trait Executor {
    /// Finishes a short stretch of the plan, or returns `None` when nothing is left.
    fn advance(&mut self, plan: &Plan, cursor: &mut Cursor) -> Result<Option<Stretch>>;
    fn phases(&self) -> Phases;
}

/// All that was found between the end of the previous stretch and `end`.
pub(super) struct Stretch {
    pub(super) end: u128,
    pub(super) findings: Vec<Finding>,
}

#[derive(Default)]
pub(super) struct Finding {
    pub(super) section: usize,
    /// The pairs in the units that were taken.
    pub(super) pairs: u64,
    pub(super) subtotals: Subtotals,
}

pub(super) struct Visit<'a> {
    pub(super) identity: Identity,
    pub(super) shard: Shard,
    pub(super) bins: usize,
    pub(super) checkpoint: Option<&'a Path>,
    /// What the checkpoint held.
    pub(super) saved: Option<Record>,
    pub(super) stop: &'a AtomicBool,
    pub(super) progress: &'a (dyn Fn(Progress) + Sync),
}

impl Visit<'_> {
    /// Returns the tally of the shard, and its record.
    pub(super) fn run(&self, plan: &Plan, executor: &mut dyn Executor) -> Result<(Tally, Record)> {
        let extent = Extent::of(plan)?;
        let range = self.shard.range(extent.pairs);
        let (mut next, mut tally) = match (self.checkpoint, &self.saved) {
            (Some(path), Some(saved)) => {
                self.resume(saved, extent).map_err(|cause| checkpoint::refusal(path, cause))?
            }
            _ => (range.start, Tally::zero(self.bins)),
        };
        let record = |next, tally: &Tally| Record::new(self.identity.clone(), extent, next, tally);
        let save = |next, tally: &Tally| {
            let saved = self.checkpoint.map(|path| checkpoint::save(path, &record(next, tally)));
            saved.unwrap_or(Ok(())).map(|()| Instant::now())
        };
        // Saving at once finds a bad path before any work is at stake.
        let mut saved_at = save(next, &tally)?;
        let mut cursor = Cursor::new(plan, next..range.end);
        loop {
            let progress = Progress { done: next - range.start, total: range.end - range.start };
            (self.progress)(progress);
            if next < range.end && self.stop.load(Ordering::Relaxed) {
                save(next, &tally)?;
                return self.interrupted(progress);
            }
            let Some(stretch) = executor.advance(plan, &mut cursor)? else {
                break;
            };
            for finding in stretch.findings {
                credit(plan, finding, &mut tally)?;
            }
            next = stretch.end;
            if saved_at.elapsed() >= SAVE_EVERY {
                saved_at = save(next, &tally)?;
            }
        }
        save(range.end, &tally)?;
        let record = record(range.end, &tally);
        Ok((tally, record))
    }

    fn resume(&self, saved: &Record, extent: Extent) -> Result<(u128, Tally)> {
        let range = self.shard.range(extent.pairs);
        if saved.plan != extent || !(range.start..=range.end).contains(&saved.next) {
            fail!(Input, "it cuts the job in another way than this release does");
        }
        Ok((saved.next, saved.tally(self.bins)?))
    }

    fn interrupted<T>(&self, progress: Progress) -> Result<T> {
        let percent = (1000.0 * progress.done as f64 / progress.total as f64).floor() / 10.0;
        match self.checkpoint {
            Some(path) => fail!(
                Interrupted,
                "interrupted at {percent}% and saved in {}; the same command resumes",
                path.display()
            ),
            None => fail!(Interrupted, "interrupted at {percent}%"),
        }
    }
}

fn credit(plan: &Plan, finding: Finding, tally: &mut Tally) -> Result<()> {
    let section = &plan[finding.section];
    let mut visited = 0;
    for (label, found) in finding.subtotals.0 {
        section.credit(label, found, &mut tally.sums);
        if label.shift == 0 {
            visited += found.visits;
        }
    }
    if section.visits_every_pair() && visited != finding.pairs {
        let expected = finding.pairs;
        fail!(Device, "{visited} layouts were visited where {expected} were expected");
    }
    tally.visited += u128::from(visited);
    Ok(())
}
