//! A row as it was written, and the cells that it stands for.

use itertools::Itertools;

use super::board::Cell;
use crate::error::{Result, fail};
use crate::games::tickets::Rules;

/// A cell as written, before it is known what it is a cell of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Number(u32),
    Marked,
    Free,
    /// Such as `--` or `null`.
    Blank,
    /// Nothing between two separators, which may be only a margin.
    Empty,
}

pub(super) struct Row {
    pub(super) line: usize,
    pub(super) tokens: Vec<Token>,
    pub(super) barred: bool,
}

impl Row {
    pub(super) fn leading_empties(&self) -> usize {
        self.tokens.iter().take_while(|&&token| token == Token::Empty).count()
    }

    /// The tokens from `margin` on, without the empty ones at the end.
    pub(super) fn content(&self, margin: usize) -> &[Token] {
        let end =
            self.tokens.iter().rposition(|&token| token != Token::Empty).map_or(0, |last| last + 1);
        &self.tokens[margin.min(end)..end]
    }
}

pub(super) fn number(token: &Token) -> Option<Cell> {
    if let Token::Number(number) = *token { Some(Cell::Number(number)) } else { None }
}

pub(super) fn square_row(row: &Row, index: usize, size: usize, margin: usize) -> Result<Vec<Cell>> {
    let centre = (size % 2 == 1 && index == size / 2).then_some(size / 2);
    let mut tokens = row.content(margin).to_vec();
    if tokens.len() < size {
        tokens.insert(size / 2, Token::Free);
    }
    let cell = |(column, token)| match token {
        Token::Number(number) => Ok(Cell::Number(number)),
        Token::Marked => Ok(Cell::Marked),
        _ if Some(column) == centre => Ok(Cell::Free),
        _ => fail!(
            Input,
            "line {}: row {}, column {} is {}, which only the centre may be; write its number, or x if it was called",
            row.line,
            index + 1,
            column + 1,
            if token == Token::Free { "free" } else { "blank" }
        ),
    };
    tokens.into_iter().enumerate().map(cell).collect()
}

pub(super) fn ticket_row(row: &Row, margin: usize, columns: usize) -> Result<Vec<Cell>> {
    let cell = |token| match token {
        Token::Number(0) | Token::Blank | Token::Empty => Ok(Cell::Blank),
        Token::Number(number) => Ok(Cell::Number(number)),
        Token::Marked => Ok(Cell::Marked),
        Token::Free => {
            fail!(Input, "line {}: a ticket has no free cell; write a blank as -- or 0", row.line)
        }
    };
    row.content(margin).iter().copied().pad_using(columns, |_| Token::Empty).map(cell).collect()
}

/// Puts each number in its column, unless one has none or two of a row want the same.
pub(super) fn with_blanks(rows: &[Vec<Cell>], rules: &Rules) -> Option<Vec<Vec<Cell>>> {
    let spread = |row: &Vec<Cell>| {
        let mut cells = vec![Cell::Blank; rules.columns().len()];
        for &cell in row {
            let Cell::Number(number) = cell else { return None };
            let column = rules.ranges().position(|range| range.contains(&number.into()))?;
            (std::mem::replace(&mut cells[column], cell) == Cell::Blank).then_some(())?;
        }
        Some(cells)
    };
    rows.iter().map(spread).collect()
}
