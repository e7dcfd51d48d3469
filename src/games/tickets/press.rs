//! Makes tickets or strips, at random or in order, each with its index.

use num_bigint::BigUint;
use serde::Serialize;

use super::{Draws, Numbering, Rules, StripNumbering, Strips, Ticket};
use crate::json::{decimal, optional_decimal};
use crate::problem::{Mend, Result, Setting, refuse};

/// Makes [`Sheet`]s.
///
/// ```
/// use cardtally::tickets::{Press, Rules};
///
/// let press = Press::of_strips(&Rules::default())?;
/// let strip = press.draw(1).next().unwrap();
/// assert_eq!(strip.tickets.len(), 6);
/// # Ok::<(), cardtally::Problem>(())
/// ```
pub struct Press {
    tickets: Numbering,
    strips: Option<StripNumbering>,
}

/// A strip, or a ticket alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// The index of the strip, if it is one.
    #[serde(serialize_with = "optional_decimal")]
    pub index: Option<BigUint>,
    /// From the top.
    pub tickets: Vec<IndexedTicket>,
}

/// A ticket, and its place among all tickets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IndexedTicket {
    /// As [`Numbering`] gives it.
    #[serde(serialize_with = "decimal")]
    pub index: BigUint,
    /// From the top. A blank is `None`.
    pub rows: Vec<Vec<Option<u32>>>,
}

impl Press {
    /// For one ticket to a sheet.
    ///
    /// # Errors
    /// If no ticket meets the rules, or they are past a limit of `docs/limits.md`.
    pub fn of_tickets(rules: &Rules) -> Result<Self> {
        Self::new(rules, None)
    }

    /// For one strip to a sheet.
    ///
    /// # Errors
    /// If no strip meets the rules, or they are past a limit of `docs/limits.md`.
    pub fn of_strips(rules: &Rules) -> Result<Self> {
        Self::new(rules, Some(Strips::checked(rules.clone())))
    }

    fn new(rules: &Rules, strips: Option<Result<Strips>>) -> Result<Self> {
        if rules.per_row() == 0 {
            refuse!(
                Input,
                [Mend::Raise(Setting::PerRow)],
                "a ticket without numbers cannot be printed"
            );
        }
        let strips = strips.transpose()?.as_ref().map(StripNumbering::new).transpose()?;
        let press = Self { tickets: Numbering::new(rules)?, strips };
        press.sheet(&BigUint::ZERO).map(|_| press)
    }

    /// An endless run of sheets, each as likely as any other. See [`Draws`] for the seed.
    pub fn draw(&self, seed: u64) -> impl Iterator<Item = Sheet> {
        Draws::new(seed, self.count()).map_while(|index| self.sheet(&index).ok())
    }

    /// So many sheets, with the indexes from `first` on.
    ///
    /// # Errors
    /// If the indexes end before that.
    pub fn in_order(&self, first: &BigUint, count: u32) -> Result<impl Iterator<Item = Sheet>> {
        self.sheet(first)?;
        let left = self.count() - first;
        if left < count.into() {
            refuse!(Input, [Mend::Lower(Setting::Count)], "the indexes end {left} from there");
        }
        Ok((0..count).map_while(move |after| self.sheet(&(first + after)).ok()))
    }

    fn count(&self) -> &BigUint {
        self.strips.as_ref().map_or(self.tickets.count(), StripNumbering::count)
    }

    /// Fails only for an index that is not below the count.
    fn sheet(&self, index: &BigUint) -> Result<Sheet> {
        let Some(strips) = &self.strips else {
            let only =
                IndexedTicket { index: index.clone(), rows: self.tickets.ticket(index)?.rows };
            return Ok(Sheet { index: None, tickets: vec![only] });
        };
        let indexed = |ticket: Ticket| IndexedTicket {
            index: self.tickets.index(&ticket).expect("the tickets of a strip meet its rules"),
            rows: ticket.rows,
        };
        Ok(Sheet {
            index: Some(index.clone()),
            tickets: strips.strip(index)?.into_iter().map(indexed).collect(),
        })
    }
}
