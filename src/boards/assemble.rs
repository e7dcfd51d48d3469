//! Groups rows into boards and tickets by their shape.

use std::{ops::RangeInclusive, sync::Arc};

use itertools::Itertools;

use super::board::{Board, Cell};
use crate::error::{Error, Result, fail};
use crate::tickets::Rules;

const SIZES: RangeInclusive<usize> = 3..=8;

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
    fn leading_empties(&self) -> usize {
        self.tokens.iter().take_while(|&&token| token == Token::Empty).count()
    }

    /// The tokens from `margin` on, without the empty ones at the end.
    fn content(&self, margin: usize) -> &[Token] {
        let end =
            self.tokens.iter().rposition(|&token| token != Token::Empty).map_or(0, |last| last + 1);
        &self.tokens[margin.min(end)..end]
    }
}

/// What some rows make, and how many empty cells stand before each.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Square {
        size: usize,
        margin: usize,
    },
    Ticket {
        margin: usize,
    },
    /// A ticket's numbers without its blanks.
    Compact {
        margin: usize,
    },
    /// Squares or compact tickets.
    Ambiguous,
}

/// The rows between two titles. An empty line ends a paragraph, which is usually a board; but a
/// paragraph may hold several, and a board may have empty lines in it.
pub(super) struct Section {
    rules: Arc<Rules>,
    rows: Vec<Row>,
    /// Where each paragraph starts, and then where the next would.
    starts: Vec<usize>,
    /// Whether a B I N G O header says that these are no tickets.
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
                return Err(self.explain(misfit.unwrap_or(&self.rows)));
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
        let (height, columns) = (self.rules.rows() as usize, self.rules.columns().len());
        let margin = rows.iter().map(Row::leading_empties).min()?;
        let width = rows.iter().map(|row| row.content(margin).len()).max()?;

        let fits = |(index, row): (usize, &Row)| match width - row.content(margin).len() {
            1 if width % 2 == 1 && index % width == width / 2 => rows
                .get(index - width / 2..=index + width / 2)
                .is_some_and(|board| lacks_only_its_centre(board, margin)),
            short => short == 0,
        };
        let square = SIZES.contains(&width)
            && rows.len().is_multiple_of(width)
            && rows.iter().enumerate().all(fits);
        let square = square.then_some(Shape::Square { size: width, margin });
        if self.headed || !rows.len().is_multiple_of(height) {
            return square;
        }

        // Empty cells at a ticket's edge are its own, unless they are a border or it has no room.
        let border = usize::from(rows.iter().all(|row| row.barred && row.tokens.len() != columns));
        let indent = (margin + width).saturating_sub(columns).max(border);
        let per_row = self.rules.per_row() as usize;
        let is_whole = |row: &Row| row.tokens.len() >= indent + columns + border;
        // An editor may have cut the empty cells off the end of a row.
        let is_cut = |row: &Row| {
            let content = row.content(indent);
            content.contains(&Token::Empty)
                && content.iter().filter(|&&t| t != Token::Empty).count() == per_row
        };
        let ticket = indent <= margin
            && rows.iter().any(is_whole)
            && rows.iter().all(|row| is_whole(row) || is_cut(row));
        if ticket && (square.is_none() || *self.rules != Rules::default()) {
            return Some(Shape::Ticket { margin: indent });
        }
        // Several in a row must also look like tickets, or a board with a row too many would be two.
        let is_compact = |row: &Row| {
            let numbers = row.content(margin).iter().map(number).collect::<Option<Vec<_>>>();
            numbers.is_some_and(|numbers| {
                numbers.len() == per_row
                    && (rows.len() == height || with_blanks(&[numbers], &self.rules).is_some())
            })
        };
        match (rows.iter().all(is_compact), square) {
            (true, Some(_)) => Some(Shape::Ambiguous),
            (true, None) => Some(Shape::Compact { margin }),
            (false, square) => square,
        }
    }

    fn explain(&self, rows: &[Row]) -> Error {
        let margin = rows.iter().map(Row::leading_empties).min().unwrap_or(0);
        let lens = rows.iter().map(|row| row.content(margin).len()).collect_vec();
        let usual = lens
            .iter()
            .counts()
            .into_iter()
            .map(|(&len, times)| (times, len))
            .max()
            .map_or(0, |most| most.1);
        Error::Input(match lens.iter().position(|&len| len != usual) {
            Some(odd) => format!(
                "line {}: row {} has {}, where the others have {}; give every row as many",
                rows[odd].line,
                odd + 1,
                in_words(lens[odd], "cell"),
                in_words(usual, "cell")
            ),
            None => format!(
                "line {}: there is a grid of {} of {}, which is neither a square board of 3 to 8 rows nor a ticket of \
                 {} x {}; add what is missing, or part boards with an empty line",
                rows[0].line,
                in_words(rows.len(), "row"),
                in_words(usual, "cell"),
                self.rules.rows(),
                self.rules.columns().len()
            ),
        })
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

/// Whether the cell that the middle row lacks is the centre. On a board that keeps to the B I N G O
/// ranges its numbers tell. Otherwise it is, unless an empty cell stands in for the last.
fn lacks_only_its_centre(board: &[Row], margin: usize) -> bool {
    const A_COLUMN: u32 = 15;
    let keeps_to = |row: &Row, columns: &[u32]| {
        let in_range = |(token, &column): (&Token, &u32)| !matches!(*token, Token::Number(n) if n.div_ceil(A_COLUMN) != column);
        row.content(margin).iter().zip(columns).all(in_range)
    };
    let middle = &board[board.len() / 2];
    let is_telling =
        matches!(middle.content(margin), [_, _, Token::Number(_), _] | [_, _, _, Token::Number(_)]);
    if is_telling && [0, 1, 3, 4].into_iter().all(|row| keeps_to(&board[row], &[1, 2, 3, 4, 5])) {
        return keeps_to(middle, &[1, 2, 4, 5]);
    }
    middle.tokens.len() < board[0].tokens.len()
}

fn number(token: &Token) -> Option<Cell> {
    if let Token::Number(number) = *token { Some(Cell::Number(number)) } else { None }
}

fn square_row(row: &Row, index: usize, size: usize, margin: usize) -> Result<Vec<Cell>> {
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

fn ticket_row(row: &Row, margin: usize, columns: usize) -> Result<Vec<Cell>> {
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
fn with_blanks(rows: &[Vec<Cell>], rules: &Rules) -> Option<Vec<Vec<Cell>>> {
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

fn in_words(count: usize, noun: &str) -> String {
    let words =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let number = words.get(count).map_or_else(|| count.to_string(), |&word| word.to_owned());
    format!("{number} {noun}{}", if count == 1 { "" } else { "s" })
}
