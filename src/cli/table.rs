//! Rows of cells, for aligned text and for CSV.

use cardtally::escape_controls;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// A row, from cells of any printable types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

/// A cell that is wider than this sticks out, so that it does not pad every other row.
const WIDEST: usize = 160;

/// The first row is the header, if there is one.
#[derive(Default)]
pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(header: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self([header].into_iter().chain(rows).collect())
    }

    pub fn of(rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self(rows.into_iter().collect())
    }

    /// With more cells at the end of each row.
    pub fn beside(self, cells: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self::of(self.0.into_iter().zip(cells).map(|(own, more)| [own, more].concat()))
    }

    pub fn into_rows(self) -> Vec<Vec<String>> {
        self.0
    }

    /// `sides` has `<` or `>` for each column, to align it left or right. Its last serves the rest.
    pub fn aligned(&self, sides: &str) -> String {
        let columns = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let width = |column: usize| {
            self.0
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| shown_width(cell))
                .filter(|&width| width <= WIDEST)
                .max()
        };
        let widths = (0..columns).map(|column| width(column).unwrap_or(0)).collect_vec();
        let line = |row: &Vec<String>| {
            let sides = sides.chars().chain(sides.chars().last().into_iter().cycle());
            let pad = |((cell, width), side): ((&String, &usize), char)| {
                let padding = " ".repeat(width.saturating_sub(shown_width(cell)));
                if side == '<' { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            };
            format!("{}\n", row.iter().zip(&widths).zip(sides).map(pad).join("  ").trim_end())
        };
        self.0.iter().map(line).collect()
    }
}

fn shown_width(cell: &str) -> usize {
    escape_controls(cell).width()
}

/// A cell that may be empty.
pub fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
