//! Tickets, and strips of them, as jobs.

use num_bigint::{BigInt, BigUint};
use serde_json::Value;

use super::{Rules, StripNumbering, Strips, formula, plan, reference};
use crate::engine::{Cost, Deferred, Job, Plan, Tally, Work, parse_rules};
use crate::error::{Result, fail};

/// How many tickets there are.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All tickets.
    pub count: BigUint,
    /// The layouts that at least one ticket has.
    pub layouts: BigUint,
    /// The tickets with no full column, with one, and so on. A full column has a number in every row.
    pub by_full_columns: Vec<BigUint>,
    /// The tickets with exactly one full column.
    pub exactly_one_full: BigUint,
    /// The tickets with at least one.
    pub any_full: BigUint,
}

impl Job for Rules {
    type Answer = Counts;
    const KIND: &'static str = "tickets";
}

/// The sums are the valid layouts, and then the tickets by full columns.
impl Work for Rules {
    fn rules(&self) -> Value {
        self.to_string().into()
    }

    fn from_rules(rules: &Value) -> Result<Self> {
        parse_rules::<String>(rules)?.parse()
    }

    fn bins(&self) -> usize {
        2 + self.most_full_columns()
    }

    fn plan(&self) -> Result<Deferred<'_, Plan<'_>>> {
        plan::plan(self)
    }

    fn reference(&self) -> Result<Deferred<'_, Tally>> {
        Ok(reference::count(self))
    }

    fn formula(&self) -> Result<Deferred<'_, Vec<BigInt>>> {
        Ok(formula::count(self))
    }

    fn answer(&self, sums: &[BigInt]) -> Result<Counts> {
        let by_full_columns: Vec<_> = sums[1..].iter().map(|sum| sum.magnitude().clone()).collect();
        Ok(Counts {
            count: by_full_columns.iter().sum(),
            layouts: sums[0].magnitude().clone(),
            exactly_one_full: by_full_columns.get(1).cloned().unwrap_or_default(),
            any_full: by_full_columns[1..].iter().sum(),
            by_full_columns,
        })
    }
}

fn too_many_to_visit<T>() -> Result<T> {
    fail!(
        Input,
        "strips are too many to visit; count them with --backend formula, without shards or a checkpoint"
    )
}

impl Job for Strips {
    type Answer = BigUint;
    const KIND: &'static str = "strips";
}

impl Work for Strips {
    fn rules(&self) -> Value {
        self.rules.rules()
    }

    fn from_rules(rules: &Value) -> Result<Self> {
        Self::new(Rules::from_rules(rules)?)
    }

    fn bins(&self) -> usize {
        1
    }

    fn plan(&self) -> Result<Deferred<'_, Plan<'_>>> {
        too_many_to_visit()
    }

    fn reference(&self) -> Result<Deferred<'_, Tally>> {
        too_many_to_visit()
    }

    /// The numbering has its own limit, which it reaches within a second or two.
    fn formula(&self) -> Result<Deferred<'_, Vec<BigInt>>> {
        Ok(Deferred::new(Cost::default(), || {
            Ok(vec![StripNumbering::new(self)?.count().clone().into()])
        }))
    }

    fn answer(&self, sums: &[BigInt]) -> Result<BigUint> {
        Ok(sums[0].magnitude().clone())
    }
}
