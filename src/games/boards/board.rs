//! A board or ticket that has been read.

use std::sync::Arc;

use crate::games::bingo::Face;
use crate::games::tickets::Rules;

/// What a cell holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// A number, which a call can mark.
    Number(u32),
    /// An `x`: it has been called.
    Marked,
    /// The free centre.
    Free,
    /// A gap in a ticket.
    Blank,
}

/// A square board, or a ticket.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    pub(super) line: usize,
    /// Never empty, and all of one length.
    pub(super) rows: Vec<Vec<Cell>>,
    pub(super) rules: Option<Arc<Rules>>,
}

impl Board {
    /// Its cells, from the top. A ticket that was written without blanks has them put in, if its
    /// numbers allow that.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// The line of the input that its first row is on, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    pub(super) fn face(&self) -> Face {
        Face { rows: self.rows.len(), columns: self.rows[0].len(), is_ticket: self.rules.is_some() }
    }
}
