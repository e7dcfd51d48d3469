//! Tickets as a job.

use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::rules::Rules;
use super::{formula, join, reference};
use crate::engine::count::{CostedWork, Countable, Job, Method, parse_rules};
use crate::error::Result;
use crate::json::{AsText, AsTexts};
use crate::watch::Watch;

/// How many tickets there are.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Counts {
    /// All tickets.
    #[serde(with = "AsText")]
    #[ts(as = "String")]
    pub count: BigUint,
    /// The layouts that at least one ticket has.
    #[serde(with = "AsText")]
    #[ts(as = "String")]
    pub layouts: BigUint,
    /// The tickets with no full column, with one, and so on. A full column has a number in every row.
    #[serde(with = "AsTexts")]
    #[ts(as = "Vec<String>")]
    pub by_full_columns: Vec<BigUint>,
    /// The tickets with exactly one full column.
    #[serde(with = "AsText")]
    #[ts(as = "String")]
    pub exactly_one_full: BigUint,
    /// The tickets with at least one.
    #[serde(with = "AsText")]
    #[ts(as = "String")]
    pub any_full: BigUint,
}

impl Job for Rules {
    type Answer = Counts;
    const KIND: &'static str = "tickets";
}

impl Countable for Rules {
    type Json = Counts;

    fn rules(&self) -> Value {
        self.to_string().into()
    }

    fn bins(&self) -> usize {
        self.sums()
    }

    fn prepare(&self, method: Method, _: f64, _: &Watch) -> Result<CostedWork<'_>> {
        match method {
            Method::REFERENCE => Ok(reference::prepare(self)),
            Method::FORMULA => Ok(formula::prepare(self)),
            _ => join::prepare(self),
        }
    }

    fn from_rules(rules: &Value) -> Result<Self> {
        Ok(parse_rules::<String>(rules)?.parse()?)
    }

    fn answer(&self, sums: &[BigInt], _: &Watch) -> Result<Counts> {
        let by_full_columns: Vec<_> = sums[1..].iter().map(|sum| sum.magnitude().clone()).collect();
        Ok(Counts {
            count: by_full_columns.iter().sum(),
            layouts: sums[0].magnitude().clone(),
            exactly_one_full: by_full_columns.get(1).cloned().unwrap_or_default(),
            any_full: by_full_columns[1..].iter().sum(),
            by_full_columns,
        })
    }

    fn json(&self, counts: &Counts, _: bool) -> Counts {
        counts.clone()
    }
}
