//! What every countable question provides.

use num_bigint::BigInt;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use ts_rs::TS;

use super::method::{CostedWork, Method};
use crate::error::{Error, Problem, Result};
use crate::watch::{Stage, Watch};

/// A question that a [`Counter`](crate::Counter) can answer. Only this crate implements it.
#[expect(private_bounds, reason = "seals the trait, and keeps plans out of the public API")]
pub trait Job: Answering {
    /// What the count gives.
    type Answer;
    /// The name that checkpoints and shards carry. See [`Share::kind`](crate::Share::kind).
    const KIND: &'static str;
}

/// Gives [`Job::KIND`] to code that has a job only as a [`Countable`].
pub(crate) trait Named {
    fn kind(&self) -> &'static str;
}

impl<J: Job> Named for J {
    fn kind(&self) -> &'static str {
        J::KIND
    }
}

/// All that is needed to find the sums of a job, whatever the type of its answer.
pub(crate) trait Countable: Named + Sync {
    /// All that defines the job, as checkpoints and shards store it.
    fn rules(&self) -> Value;

    /// How many sums the job has.
    fn bins(&self) -> usize;

    /// The methods that apply, the usual one first.
    fn methods(&self) -> &'static [Method];

    /// The cost of one of [`Self::methods`]. It fails if the job is past a limit of that method.
    fn estimate(&self, method: Method, watch: &Watch) -> Result<CostedWork<'_>>;

    /// The same, where estimating can itself take long. It may fail rather than take more than about
    /// `most_seconds` seconds of one core; whether it does is the same on every machine.
    fn estimate_within(
        &self,
        method: Method,
        _patience: f64,
        watch: &Watch,
    ) -> Result<CostedWork<'_>> {
        self.estimate(method, watch)
    }

    /// Adds to a refusal what part of the job makes it too large.
    fn advise(&self, refusal: Problem, _: &Watch) -> Problem {
        refusal
    }

    /// Checks what must hold between the sums of a whole count.
    fn audit(&self, _sums: &[BigInt]) -> Result<()> {
        Ok(())
    }
}

/// The part of a job that knows the type of its answer.
pub(crate) trait Answering: Countable + Sized {
    /// The keys that its answer has in JSON.
    type Json: Serialize + TS + 'static;
    /// Reads back what [`Countable::rules`] wrote.
    fn from_rules(rules: &Value) -> Result<Self>;

    fn answer(&self, sums: &[BigInt], watch: &Watch) -> Result<<Self as Job>::Answer>
    where
        Self: Job;

    /// Unless it `is_whole` the answer is a shard's, and has no chances or means.
    fn json(&self, answer: &<Self as Job>::Answer, is_whole: bool) -> Self::Json
    where
        Self: Job;
}

/// The answer that the sums give. Those of a whole count are audited too.
pub(crate) fn settle<J: Job>(
    job: &J,
    sums: &[BigInt],
    is_whole: bool,
    watch: &Watch,
) -> Result<J::Answer> {
    // A job that turns out to have no answer says why; its sums need not pass the audit.
    let answer = job.answer(sums, &watch.begin(Stage::Answering))?;
    if is_whole {
        job.audit(sums)?;
    }
    Ok(answer)
}

pub(crate) fn parse_rules<T: DeserializeOwned>(rules: &Value) -> Result<T> {
    T::deserialize(rules)
        .map_err(|cause| Error::Input(format!("its rules are unreadable: {cause}")).into())
}
