//! What every countable question provides.

use num_bigint::BigInt;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::cost::Deferred;
use super::plan::{Plan, Tally};
use crate::error::{Error, Result};

/// A question that a [`Counter`](crate::Counter) can answer. Only this crate implements it.
#[expect(private_bounds, reason = "seals the trait, and keeps plans out of the public API")]
pub trait Job: Work {
    /// What the count gives.
    type Answer;
    /// The name that checkpoints and shards carry. See [`Share::kind`](crate::Share::kind).
    const KIND: &'static str;
}

/// Each way of counting returns its cost at once, and does the work only when asked. One that does
/// not apply to the job returns an error that says so.
pub(crate) trait Work: Sized + Sync {
    /// All that defines the job, as checkpoints and shards store it.
    fn rules(&self) -> Value;
    fn from_rules(rules: &Value) -> Result<Self>;

    /// How many sums the job has.
    fn bins(&self) -> usize;
    fn plan(&self) -> Result<Deferred<'_, Plan<'_>>>;
    fn reference(&self) -> Result<Deferred<'_, Tally>>;
    fn formula(&self) -> Result<Deferred<'_, Vec<BigInt>>>;

    /// Checks what must hold between the sums of a whole count.
    fn audit(&self, _sums: &[BigInt]) -> Result<()> {
        Ok(())
    }

    fn answer(&self, sums: &[BigInt]) -> Result<<Self as Job>::Answer>
    where
        Self: Job;
}

/// Reads back what [`Work::rules`] wrote.
pub(crate) fn parse_rules<T: DeserializeOwned>(rules: &Value) -> Result<T> {
    T::deserialize(rules)
        .map_err(|cause| Error::Input(format!("its rules are unreadable: {cause}")))
}
