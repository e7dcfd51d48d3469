//! Numbers the tickets from 0, so that a fair number is a fair ticket.

use num_bigint::BigUint;

use super::ranking::{Choices, Filling, MoveLimit, Ranking};
use crate::counts::tickets::Rules;
use crate::error::{Error, Problem, Result, fail};

/// The cells of a ticket.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Ticket {
    /// From the top. A blank is `None`.
    pub rows: Vec<Vec<Option<u32>>>,
}

impl Ticket {
    pub(super) fn blank(rules: &Rules) -> Self {
        Self { rows: vec![vec![None; rules.columns().len()]; rules.rows() as usize] }
    }

    /// Writes numbers, given largest first, in the cells of a column that `rows` has bits for.
    pub(super) fn write(
        &mut self,
        column: usize,
        rows: u32,
        descending: impl Iterator<Item = u32>,
    ) {
        let cells = self.rows.iter_mut().enumerate().rev().filter(|(row, _)| rows >> row & 1 == 1);
        for ((_, row), number) in cells.zip(descending) {
            row[column] = Some(number);
        }
    }
}

/// Gives each ticket an index, the same on every platform and in every release.
pub struct Numbering {
    rules: Rules,
    choices: Choices,
    ranking: Ranking,
}

impl Numbering {
    /// Builds the tables.
    ///
    /// # Errors
    /// If they would be too large. The limits are in `docs/limits.md`.
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        let choices = Choices::for_columns(rules).map_err(Problem::into_error)?;
        let ways = |&size: &u32| {
            let of_fill = |fill| match rules.fill().contains(&fill) {
                true => choices.count(size as usize, fill as usize),
                false => 0,
            };
            (0..=rules.rows()).map(of_fill).collect()
        };
        let ways: Vec<_> = rules.columns().iter().map(ways).collect();
        let ranking =
            Ranking::new(rules, &ways, &mut MoveLimit::default()).map_err(Problem::into_error)?;
        Ok(Self { rules: rules.clone(), choices, ranking })
    }

    /// How many tickets there are.
    pub fn count(&self) -> &BigUint {
        self.ranking.count()
    }

    /// The ticket with this index.
    ///
    /// # Errors
    /// If the index is not below the count.
    pub fn ticket(&self, index: &BigUint) -> Result<Ticket, Error> {
        check_index(index, self.count(), "ticket").map_err(Problem::into_error)?;
        let mut ticket = Ticket::blank(&self.rules);
        let fillings = self.ranking.unrank(index.clone());
        for (column, (filling, range)) in fillings.zip(self.rules.ranges()).enumerate() {
            let members = self.choices.members(filling.rows.count_ones() as usize, filling.choice);
            ticket.write(
                column,
                filling.rows,
                members.map(|member| range.start as u32 + member as u32),
            );
        }
        Ok(ticket)
    }

    /// The index of a ticket, or `None` if it breaks the rules.
    pub fn index(&self, ticket: &Ticket) -> Option<BigUint> {
        let (rows, columns) = (self.rules.rows() as usize, self.rules.columns().len());
        if ticket.rows.len() != rows || ticket.rows.iter().any(|row| row.len() != columns) {
            return None;
        }
        let mut fillings = Vec::with_capacity(columns);
        for (column, range) in self.rules.ranges().enumerate() {
            let numbers = ticket.rows.iter().filter_map(|row| row[column].map(u64::from));
            if !numbers.clone().is_sorted_by(|a, b| a < b)
                || !numbers.clone().all(|n| range.contains(&n))
            {
                return None;
            }
            fillings.push(Filling {
                rows: (0..)
                    .zip(&ticket.rows)
                    .map(|(i, row)| u32::from(row[column].is_some()) << i)
                    .sum(),
                choice: self.choices.rank(numbers.map(|number| (number - range.start) as usize)),
            });
        }
        self.ranking.rank(&fillings)
    }
}

pub(super) fn check_index(index: &BigUint, count: &BigUint, thing: &str) -> Result<()> {
    if *count == BigUint::ZERO {
        fail!(Input, "no {thing} meets these rules; loosen them");
    }
    if index >= count {
        fail!(Input, "there is no {thing} with that index: they run from 0 to {}", count - 1u32);
    }
    Ok(())
}
