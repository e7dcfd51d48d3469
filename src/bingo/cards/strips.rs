//! The rules of a strip of tickets, as a job.

use num_bigint::{BigInt, BigUint};
use serde_json::Value;

use super::strip_numbering::StripNumbering;
use crate::counts::tickets::Rules;
use crate::engine::count::{Answering, Cost, CostedWork, Countable, Job, Method, Tally};
use crate::error::{Error, Mend, Problem, Result, Setting, fail};
use crate::json::PlainCount;
use crate::watch::Watch;

const MAX_TICKETS_IN_A_STRIP: u64 = 500;

/// Tickets, in order, that hold every number once between them. As a [`Job`](crate::Job), it counts the strips,
/// by `formula` only.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Strips {
    pub(super) rules: Rules,
    tickets: u32,
}

impl Strips {
    /// Strips of tickets with these rules.
    ///
    /// # Errors
    /// If the numbers do not fill a whole number of tickets, or fill more than 500.
    pub fn new(rules: Rules) -> Result<Self, Error> {
        Self::checked(rules).map_err(Problem::into_error)
    }

    /// As [`Self::new`], with errors that carry data.
    ///
    /// # Errors
    /// The same.
    pub fn checked(rules: Rules) -> Result<Self> {
        let numbers: u64 = rules.columns().iter().map(|&size| u64::from(size)).sum();
        let per_ticket = u64::from(rules.rows() * rules.per_row());
        if numbers == 0 || !numbers.is_multiple_of(per_ticket) {
            fail!(
                Input,
                [
                    Mend::Change(Setting::Columns),
                    Mend::Change(Setting::Rows),
                    Mend::Change(Setting::PerRow)
                ],
                "{numbers} numbers do not fill a strip of tickets with {per_ticket} each"
            );
        }
        let tickets = numbers / per_ticket;
        if tickets > MAX_TICKETS_IN_A_STRIP {
            fail!(
                Limit,
                "a strip of {tickets} tickets is over the limit of {MAX_TICKETS_IN_A_STRIP}; use fewer numbers"
            );
        }
        Ok(Self { rules, tickets: tickets as u32 })
    }

    /// The rules of each ticket.
    pub fn ticket_rules(&self) -> &Rules {
        &self.rules
    }

    /// The tickets in a strip.
    pub fn tickets(&self) -> u32 {
        self.tickets
    }
}

impl Job for Strips {
    type Answer = BigUint;
    const KIND: &'static str = "strips";
}

impl Countable for Strips {
    fn rules(&self) -> Value {
        self.rules.rules()
    }

    fn bins(&self) -> usize {
        1
    }

    fn methods(&self) -> &'static [Method] {
        &[Method::FORMULA]
    }

    /// The numbering has its own limit, which it reaches within a second or two.
    fn estimate(&self, _: Method, _: &Watch) -> Result<CostedWork<'_>> {
        Ok(CostedWork::direct(Cost::default(), |watch| {
            Ok(Tally::unvisited(vec![StripNumbering::watched(self, watch)?.count().clone().into()]))
        }))
    }
}

impl Answering for Strips {
    type Json = PlainCount;
    fn from_rules(rules: &Value) -> Result<Self> {
        Self::checked(Rules::from_rules(rules)?)
    }

    fn answer(&self, sums: &[BigInt], _: &Watch) -> Result<BigUint> {
        Ok(sums[0].magnitude().clone())
    }

    fn json(&self, count: &BigUint, _: bool) -> PlainCount {
        PlainCount {
            count: count.to_string(),
            undealt: None,
            tickets_per_strip: Some(self.tickets),
        }
    }
}
