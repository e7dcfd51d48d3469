//! Shares of a count, and their sum.

use std::{fmt, ops::Range, str::FromStr, time::Duration};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outcome::{Outcome, Phases, Run};
use super::{backend::Backend, job::Job, plan::Tally, record::Record};
use crate::error::{Error, Result, fail};
use crate::text::excerpt;

/// Share K of N of a count, with K from 1. It is the same on `gpu` and `cpu`, and on any machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Share `index` of `count`.
    ///
    /// # Errors
    /// Unless `1 <= index <= count`.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=count).contains(&index) {
            fail!(Input, "there is no shard {index}/{count}: in K/N, K runs from 1 to N");
        }
        Ok(Self { index, count })
    }

    /// Its positions in a plan of so many pairs.
    pub(super) fn range(self, pairs: u128) -> Range<u128> {
        let count = u128::from(self.count);
        let edge = |k: u64| pairs / count * u128::from(k) + pairs % count * u128::from(k) / count;
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(k, n)| (k.trim().parse(), n.trim().parse())) {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => fail!(Input, "\"{}\" is no shard: write K/N, as in 3/8", excerpt(text)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The result of one [`Shard`]. It serialises with a format version, its rules and a checksum,
/// and deserialising checks them.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "Value", try_from = "Value")]
pub struct Share {
    pub(super) record: Record,
    pub(super) shard: Shard,
    pub(super) backend: Backend,
    pub(super) device: String,
    pub(super) time: Duration,
}

impl Share {
    /// The [`Job::KIND`] of the job that it is a share of.
    pub fn kind(&self) -> &str {
        &self.record.identity.kind
    }

    /// Which share it is.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// The job that it is a share of.
    ///
    /// # Errors
    /// If that is not a `J`.
    pub fn job<J: Job>(&self) -> Result<J> {
        if self.kind() != J::KIND {
            fail!(Input, "this is a shard of {}, not of {}", excerpt(self.kind()), J::KIND);
        }
        J::from_rules(&self.record.identity.rules)
    }

    /// What this share alone counted.
    ///
    /// # Errors
    /// If it is not a share of `job`.
    pub fn answer<J: Job>(&self, job: &J) -> Result<J::Answer> {
        job.answer(&self.tally(job)?.sums)
    }

    fn tally<J: Job>(&self, job: &J) -> Result<Tally> {
        if self.kind() != J::KIND || self.record.identity.rules != job.rules() {
            fail!(
                Input,
                "the shards do not match: shard {} is of another job, with other rules; \
                 merge the results of one command",
                self.shard
            );
        }
        self.record.tally(job.bins())
    }
}

impl From<Share> for Value {
    fn from(share: Share) -> Self {
        serde_json::json!({
            "record": share.record.seal(),
            "backend": share.backend.name(),
            "device": share.device,
            "seconds": share.time.as_secs_f64(),
        })
    }
}

impl TryFrom<Value> for Share {
    type Error = Error;

    fn try_from(stored: Value) -> Result<Self> {
        let record = Record::unseal(&stored["record"])?;
        let shard = Shard::new(record.identity.shard, record.identity.shards)?;
        if record.next != shard.range(record.plan.pairs).end {
            fail!(Input, "shard {shard} is not finished; run it to its end");
        }
        let backend = Backend::ALL.iter().find(|backend| stored["backend"] == backend.name());
        let time = stored["seconds"].as_f64().and_then(|s| Duration::try_from_secs_f64(s).ok());
        let (Some(&backend), Some(device), Some(time)) = (backend, stored["device"].as_str(), time)
        else {
            fail!(Input, "it is damaged: it does not say where it was counted");
        };
        Ok(Self { record, shard, backend, device: device.to_owned(), time })
    }
}

/// Adds up all the shares of a job, in any order.
///
/// # Errors
/// If a shard is missing, repeated, or belongs to another job.
pub fn merge<J: Job>(job: &J, shares: &[Share]) -> Result<Outcome<J::Answer>> {
    let mut total = Tally::zero(job.bins());
    let mut runs = Vec::new();
    let shares = shares.iter().sorted_by_key(|share| share.shard.index).collect_vec();
    for share in &shares {
        let part = share.tally(job)?;
        total.sums.iter_mut().zip(part.sums).for_each(|(sum, part)| *sum += part);
        runs.push(Run {
            backend: share.backend,
            device: share.device.clone(),
            adapter: None,
            time: share.time,
            visited: Some(part.visited),
            resumed: false,
            phases: Phases::default(),
        });
    }
    check_complete(&shares)?;
    let answer = job.answer(&total.sums)?;
    job.audit(&total.sums)?;
    Ok(Outcome { answer, runs, left_out: Vec::new(), share: None })
}

/// The shares are in order.
fn check_complete(shares: &[&Share]) -> Result<()> {
    let Some(first) = shares.first() else {
        fail!(Input, "there are no shards to merge; name their files");
    };
    for (a, b) in shares.iter().tuple_windows() {
        if (a.shard.count, a.record.plan) != (b.shard.count, b.record.plan) {
            let (a, b) = (a.shard, b.shard);
            fail!(Input, "shards {a} and {b} do not match: they cut the job in different ways");
        }
        if a.shard == b.shard {
            fail!(Input, "shard {} is repeated; give each once", a.shard);
        }
    }
    let count = first.shard.count;
    let missing = count - shares.len() as u64;
    if missing > 0 {
        let absent = |index: &u64| shares.binary_search_by_key(index, |s| s.shard.index).is_err();
        let named = (1..=count).filter(absent).take(10).map(|k| format!("{k}/{count}")).join(", ");
        let more = if missing > 10 { ", …" } else { "" };
        fail!(
            Input,
            "missing {missing} of {count} shards: {named}{more}; run them and merge again"
        );
    }
    Ok(())
}
