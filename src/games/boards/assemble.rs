//! Groups rows into boards and tickets.

use std::sync::Arc;

use itertools::Itertools;

use super::board::Board;
use super::row::{Row, number, square_row, ticket_row, with_blanks};
use super::shape::{SIZES, Shape, explain, shape};
use crate::error::{Result, fail};
use crate::games::tickets::Rules;

/// The rows between two titles. An empty line ends a paragraph, which is usually a board; but a
/// paragraph may hold several, and a board may have empty lines in it.
pub(super) struct Section {
    rules: Arc<Rules>,
    rows: Vec<Row>,
    /// Where each paragraph starts, and then where the next would.
    starts: Vec<usize>,
    /// Whether a B I N G O header stands above the first row.
    pub(super) headed: bool,
}

impl Section {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self { rules, rows: Vec::new(), starts: vec![0], headed: false }
    }

    pub(super) fn add_row(&mut self, row: Row) {
        self.rows.push(row);
    }

    pub(super) fn add_gap(&mut self) {
        if self.rows_since_gap() > 0 {
            self.starts.push(self.rows.len());
        }
    }

    /// Takes back the gap that came last, if no row has come since.
    pub(super) fn close_gap(&mut self) {
        self.starts.pop_if(|&mut start| start > 0 && start == self.rows.len());
    }

    pub(super) fn rows_since_gap(&self) -> usize {
        self.rows.len() - self.starts.last().unwrap_or(&0)
    }

    /// Turns the rows into boards, and starts a new section.
    pub(super) fn finish(&mut self, boards: &mut Vec<Board>) -> Result<()> {
        self.add_gap();
        if self.starts.len() > self.rows.len() && !self.rows.is_empty() {
            // Double spacing says nothing of where a board ends.
            self.starts = vec![0, self.rows.len()];
        }
        for (rows, shape) in self.group()? {
            self.build(rows, shape, boards)?;
        }
        *self = Self::new(Arc::clone(&self.rules));
        Ok(())
    }

    /// Joins paragraphs only as far as is needed to leave no row over.
    fn group(&self) -> Result<Vec<(&[Row], Shape)>> {
        let paragraphs = self.starts.len() - 1;
        let rows = |first: usize, end: usize| &self.rows[self.starts[first]..self.starts[end]];
        let tallest = *SIZES.end().max(&(self.rules.rows() as usize));
        // For each paragraph, the first group of a way to read from there to the end.
        let mut ways: Vec<Option<(usize, Shape)>> = vec![None; paragraphs];
        for first in (0..paragraphs).rev() {
            let ends = (first + 1..=paragraphs)
                .take_while(|&end| end == first + 1 || rows(first, end).len() <= tallest);
            let mut ends = ends.filter(|&end| end == paragraphs || ways[end].is_some());
            ways[first] = ends.find_map(|end| Some((end, self.shape(rows(first, end))?)));
        }
        let (mut groups, mut first) = (Vec::new(), 0);
        while first < paragraphs {
            let Some((end, shape)) = ways[first] else {
                let misfit =
                    (0..paragraphs).map(|i| rows(i, i + 1)).find(|rows| self.shape(rows).is_none());
                return Err(explain(misfit.unwrap_or(&self.rows), &self.rules));
            };
            groups.push((rows(first, end), shape));
            first = end;
        }
        let compact = groups.iter().find(|(_, shape)| matches!(shape, Shape::Compact { .. }));
        let square = groups.iter().any(|(_, shape)| matches!(shape, Shape::Square { .. }));
        if let Some((rows, _)) = compact.filter(|_| square && groups.len() < paragraphs) {
            fail!(
                Input,
                "line {}: these rows could be a ticket or part of a board; remove the empty lines within boards",
                rows[0].line
            );
        }
        Ok(groups)
    }

    fn shape(&self, rows: &[Row]) -> Option<Shape> {
        shape(rows, &self.rules, self.headed && std::ptr::eq(&rows[0], &self.rows[0]))
    }

    fn build(&self, rows: &[Row], shape: Shape, boards: &mut Vec<Board>) -> Result<()> {
        let (height, rules) = match shape {
            Shape::Square { size, .. } => (size, None),
            _ => (self.rules.rows() as usize, Some(&self.rules)),
        };
        for rows in rows.chunks(height) {
            let cells = |(index, row)| match shape {
                Shape::Square { size, margin } => square_row(row, index, size, margin),
                Shape::Ticket { margin } => ticket_row(row, margin, self.rules.columns().len()),
                Shape::Compact { margin } => {
                    Ok(row.content(margin).iter().filter_map(number).collect())
                }
                Shape::Ambiguous => fail!(
                    Input,
                    "line {}: these rows could be square boards or tickets; put an empty line after each",
                    row.line
                ),
            };
            let mut cells: Vec<_> = rows.iter().enumerate().map(cells).try_collect()?;
            if matches!(shape, Shape::Compact { .. }) {
                cells = with_blanks(&cells, &self.rules).unwrap_or(cells);
            }
            boards.push(Board { line: rows[0].line, rows: cells, rules: rules.cloned() });
        }
        Ok(())
    }
}
