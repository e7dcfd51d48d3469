//! What wins, for `check` and `bingo-odds` alike.

use std::{fmt, num::NonZeroU32, str::FromStr};

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::{drawn, line::Line};
use crate::error::{Error, Result, fail};
use crate::problem::{self, Mend, Setting, refuse};
use crate::text::excerpt;

/// A set of lines, of which any one wins. The default is `lines`.
///
/// Parse it from `lines` (rows, columns and both diagonals; on a ticket, rows), `rows-and-columns`,
/// `corners`, `x` or `coverall`, or draw it with [`Pattern::drawn`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern(Kind);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    #[default]
    Lines,
    RowsAndColumns,
    Corners,
    X,
    Coverall,
    Drawn {
        rows: usize,
        columns: usize,
        grids: Vec<Line>,
    },
}

const NAMED: [(&str, Kind); 5] = [
    ("lines", Kind::Lines),
    ("rows-and-columns", Kind::RowsAndColumns),
    ("corners", Kind::Corners),
    ("x", Kind::X),
    ("coverall", Kind::Coverall),
];

/// The shape of what is played on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Face {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) is_ticket: bool,
}

/// A pattern, and how many of its lines must be complete at once. The default is one of `lines`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    /// Which lines count.
    pub pattern: Pattern,
    /// How many are needed.
    pub lines: NonZeroU32,
}

impl Default for Goal {
    fn default() -> Self {
        Self { pattern: Pattern::default(), lines: NonZeroU32::MIN }
    }
}

impl Goal {
    pub(crate) fn lines_on(&self, face: Face) -> problem::Result<Vec<Line>> {
        let lines = self.pattern.lines_on(face)?;
        if self.lines.get() as usize > lines.len() {
            refuse!(
                Input,
                [Mend::Lower(Setting::Lines)],
                "{} lines are asked for, but the pattern {} has {} on {} x {}",
                self.lines,
                self.pattern,
                lines.len(),
                face.rows,
                face.columns
            );
        }
        Ok(lines)
    }
}

impl Pattern {
    /// Reads grids in which `x` or `#` is a cell that is needed and `.` one that is not, with an
    /// empty line or a name between them.
    ///
    /// # Errors
    /// If a grid is malformed or empty, they differ in size, or there are more than 256.
    pub fn drawn(text: &str) -> Result<Self> {
        let (rows, columns, grids) = drawn::read(text)?;
        Ok(Self(Kind::Drawn { rows, columns, grids }))
    }

    fn lines_on(&self, Face { rows, columns, is_ticket }: Face) -> Result<Vec<Line>> {
        let line = |name: &str, holds: &dyn Fn(usize, usize) -> bool| Line {
            name: name.to_owned(),
            cells: iproduct!(0..rows, 0..columns).filter(|&(r, c)| holds(r, c)).collect(),
        };
        let each_row = (0..rows).map(|row| line(&format!("row {}", row + 1), &|r, _| r == row));
        let each_column =
            (0..columns).map(|column| line(&format!("column {}", column + 1), &|_, c| c == column));
        let last = rows - 1;
        Ok(match &self.0 {
            Kind::Drawn { rows: r, columns: c, grids } => {
                let mut cells = grids.iter().flat_map(|grid| &grid.cells);
                if (*r, *c) != (rows, columns)
                    || grids.len() > drawn::MAX_GRIDS
                    || cells.any(|&(r, c)| r >= rows || c >= columns)
                {
                    fail!(
                        Input,
                        "the pattern is drawn on {r} x {c} cells, not {rows} x {columns}; draw it at that size"
                    );
                }
                grids.clone()
            }
            Kind::Coverall => vec![line("coverall", &|_, _| true)],
            Kind::Lines if is_ticket => each_row.collect(),
            _ if is_ticket => fail!(
                Input,
                "the pattern {self} is for square boards; on a ticket use lines or coverall"
            ),
            Kind::Lines => {
                let diagonals = [
                    line("diagonal", &|r, c| r == c),
                    line("anti-diagonal", &|r, c| r + c == last),
                ];
                each_row.chain(each_column).chain(diagonals).collect()
            }
            Kind::RowsAndColumns => each_row.chain(each_column).collect(),
            Kind::Corners => vec![line("corners", &|r, c| r % last == 0 && c % last == 0)],
            Kind::X => vec![line("x", &|r, c| r == c || r + c == last)],
        })
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, kind)) => Ok(Self(kind)),
            None => fail!(
                Input,
                "\"{}\" is no pattern: use {}, or a file of drawn grids",
                excerpt(name),
                NAMED.iter().map(|(name, _)| name).format(", ")
            ),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMED.iter().find(|(_, kind)| *kind == self.0).map_or("drawn", |(name, _)| name))
    }
}
