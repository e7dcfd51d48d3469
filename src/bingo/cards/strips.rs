//! The rules of a strip of tickets, checked once.

use crate::counts::tickets::Rules;
use crate::error::{Error, Mend, Problem, Result, Setting, fail};

const MAX_TICKETS_IN_A_STRIP: u64 = 500;

/// Tickets, in order, that hold every number once between them. As a [`Job`](crate::Job), it counts the strips,
/// by `formula` only.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Strips {
    pub(super) rules: Rules,
    tickets: u32,
}

impl Strips {
    #[doc(hidden)]
    pub fn new(rules: Rules) -> Result<Self, Error> {
        Self::checked(rules).map_err(Problem::into_error)
    }

    /// Strips of tickets with these rules.
    ///
    /// # Errors
    /// If the numbers do not fill a whole number of tickets, or fill more than 500.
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
