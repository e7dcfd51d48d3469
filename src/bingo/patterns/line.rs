//! The lines that a pattern is made of.

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use crate::error::{Result, fail};

/// The shape of what is played on. A ticket's columns are the numbers of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Face {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) is_ticket: bool,
}

/// Cells that win together, each as its row and column from 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) name: String,
    pub(crate) cells: Vec<(usize, usize)>,
}

impl Line {
    /// The line itself, and where it comes to if it may turn clockwise and slide. Some may be alike.
    pub(super) fn moves(
        &self,
        Face { rows, columns, .. }: Face,
        rotates: bool,
        slides: bool,
    ) -> Result<Vec<Self>> {
        let (mut moves, mut cells) =
            (Vec::new(), self.cells.iter().map(|&(r, c)| (r as i64, c as i64)).collect_vec());
        let (height, width) = (rows as i64, columns as i64);
        for turns in 0..if rotates { 4 } else { 1 } {
            let (top, left) = cells
                .iter()
                .fold((i64::MAX, i64::MAX), |(top, left), &(r, c)| (top.min(r), left.min(c)));
            // Without sliding, the card turns with the line, so one that is not square can only be upside down.
            let places = match slides {
                true => iproduct!(0..height, 0..width).collect(),
                false if turns % 2 == 1 && rows != columns => Vec::new(),
                false => vec![(top, left)],
            };
            for (row, column) in places {
                let moved = cells
                    .iter()
                    .map(|&(r, c)| ((r - top + row) as usize, (c - left + column) as usize))
                    .sorted()
                    .collect_vec();
                if moved.iter().all(|&(r, c)| r < rows && c < columns) {
                    let mut name = self.name.clone();
                    name.extend((turns > 0).then(|| format!(" turned {}°", 90 * turns)));
                    name.extend(
                        slides.then(|| format!(" at row {} column {}", row + 1, column + 1)),
                    );
                    moves.push(Self { name, cells: moved });
                }
            }
            let bottom = if turns % 2 == 0 { height } else { width } - 1;
            cells.iter_mut().for_each(|cell| *cell = (cell.1, bottom - cell.0));
        }
        if moves.is_empty() {
            fail!(
                Input,
                "the grid \"{}\" does not fit on {rows} x {columns} cells; draw a smaller one",
                self.name
            );
        }
        Ok(moves)
    }

    /// `row`, `column` or `diagonal`, if it is one on a square card of this size.
    pub(crate) fn kind(&self, size: usize) -> Option<&'static str> {
        let all = |holds: &dyn Fn(usize, usize) -> bool| {
            self.cells.len() == size && self.cells.iter().all(|&(r, c)| holds(r, c))
        };
        let &(row, column) = self.cells.first()?;
        let is_diagonal = all(&|r, c| r == c) || all(&|r, c| r + c + 1 == size);
        [
            ("row", all(&|r, _| r == row)),
            ("column", all(&|_, c| c == column)),
            ("diagonal", is_diagonal),
        ]
        .into_iter()
        .find_map(|(kind, holds)| holds.then_some(kind))
    }
}
