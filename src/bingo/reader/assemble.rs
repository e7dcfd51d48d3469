//! Groups rows into boards and tickets.

use std::sync::Arc;

use itertools::Itertools;

use super::card::PlayerCard;
use super::layouts::{self, Block};
use super::row::{Row, Token, number, square_row, ticket_rows, with_blanks};
use super::shape::{SIZES, Shape, explain, shape};
use crate::counts::tickets::Rules;
use crate::error::{Result, fail};

/// The rows between two titles. An empty line ends a paragraph, which is usually a board; but a
/// paragraph may hold several, and a board may have empty lines in it.
#[derive(Default)]
pub(super) struct Section {
    rules: Arc<Rules>,
    rows: Vec<Row>,
    /// Where each paragraph starts, and then where the next would.
    starts: Vec<usize>,
    /// The most rows of cards that they could come to, since a long one may hold several.
    pub(super) unfolded_rows: usize,
    /// Whether a B I N G O header stands above the first row.
    pub(super) headed: bool,
    /// A line next to its rows that was taken for a title, but has as many cells as a ticket has numbers.
    pub(super) doubtful_line: Option<usize>,
}

/// What a section held.
#[derive(Default)]
pub(super) struct Assembled {
    pub(super) boards: Vec<PlayerCard>,
    /// The rows before its first card and after its last that are lists of calls.
    pub(super) calls: [Vec<Row>; 2],
    /// The line of rows that were no card as they stood, and how they were read.
    pub(super) unfolded: Option<(usize, &'static str)>,
}

/// Some whole paragraphs that hold cards.
enum Group<'a> {
    Plain(&'a [Row], Shape),
    Unfolded(Vec<Block>, &'static str),
}

impl Section {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self { rules, starts: vec![0], ..Self::default() }
    }

    pub(super) fn add_row(&mut self, row: Row) {
        let (len, widest) = (row.tokens.len(), 2 + self.rules.columns().len().max(*SIZES.end()));
        self.unfolded_rows += if len > widest { len / SIZES.start() } else { 1 };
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

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Turns the rows into cards, and starts a new section. Rows are read as they stand if they can be;
    /// or else in another layout; or else with a list of calls above or below.
    pub(super) fn finish(&mut self) -> Result<Assembled> {
        self.add_gap();
        if self.starts.len() > self.rows.len() && !self.rows.is_empty() {
            // Double spacing says nothing of where a board ends.
            self.starts = vec![0, self.rows.len()];
        }
        let all = 0..self.rows.len();
        let [first, last] = [self.starts.get(1), self.starts.iter().nth_back(1)]
            .map(|start| start.copied().unwrap_or(0));
        let with_calls =
            [first..all.end, 0..last, 1..all.end, 0..all.end.saturating_sub(1), all.end..all.end];
        let mut readings =
            [all.clone()].into_iter().chain(with_calls).unique().cartesian_product([false, true]);
        let read = |(cards, unfolds): (std::ops::Range<usize>, bool)| {
            let calls = [&self.rows[..cards.start], &self.rows[cards.end..]];
            let groups = calls
                .iter()
                .all(|rows| are_calls(rows, &self.rules))
                .then(|| self.group(cards, unfolds))??;
            let widths = groups
                .iter()
                .flat_map(Group::blocks)
                .filter_map(|(_, shape)| shape.size())
                .collect_vec();
            let could_be_a_row = |row: &Row| widths.contains(&row.filled());
            (!calls.into_iter().flatten().any(could_be_a_row)).then_some((groups, calls))
        };
        let Some((groups, calls)) = readings.find_map(read) else {
            let mut paragraphs =
                self.starts.iter().tuple_windows().map(|(&start, &end)| &self.rows[start..end]);
            let shapeless = paragraphs.find(|rows| self.shape(rows).is_none());
            return Err(explain(shapeless.unwrap_or(&self.rows), &self.rules));
        };
        let mut assembled = Assembled { calls: calls.map(<[Row]>::to_vec), ..Assembled::default() };
        self.check_compact(&groups)?;
        for group in &groups {
            group
                .blocks()
                .try_for_each(|(rows, shape)| self.build(rows, shape, &mut assembled.boards))?;
            if let Group::Unfolded(blocks, how) = group {
                assembled.unfolded.get_or_insert((blocks[0].0[0].line, how));
            }
        }
        *self = Self::new(Arc::clone(&self.rules));
        Ok(assembled)
    }

    /// Joins the paragraphs of some rows only as far as is needed to leave no row over.
    fn group(&self, within: std::ops::Range<usize>, unfolds: bool) -> Option<Vec<Group<'_>>> {
        let starts = self
            .starts
            .iter()
            .map(|&start| start.clamp(within.start, within.end))
            .dedup()
            .collect_vec();
        let (paragraphs, tallest) =
            (starts.len() - 1, *SIZES.end().max(&(self.rules.rows() as usize)));
        let rows = |first: usize, end: usize| &self.rows[starts[first]..starts[end]];
        let group = |rows| match self.shape(rows).filter(|_| !layouts::has_counted_columns(rows)) {
            Some(shape) => Some(Group::Plain(rows, shape)),
            None => unfolds
                .then(|| layouts::unfold(rows, &self.rules))?
                .map(|(blocks, how)| Group::Unfolded(blocks, how)),
        };
        // For each paragraph, the first group of a way to read from there to the end.
        let mut ways = (0..paragraphs).map(|_| None).collect_vec();
        for first in (0..paragraphs).rev() {
            let ends = (first + 1..=paragraphs)
                .take_while(|&end| end == first + 1 || rows(first, end).len() <= tallest);
            let mut ends = ends.filter(|&end| end == paragraphs || ways[end].is_some());
            ways[first] = ends.find_map(|end| Some((end, group(rows(first, end))?)));
        }
        let (mut groups, mut first) = (Vec::new(), 0);
        while first < paragraphs {
            let (end, group) = ways[first].take()?;
            groups.push(group);
            first = end;
        }
        Some(groups)
    }

    /// Three rows of five numbers are a ticket only if nothing says that they are part of a board.
    fn check_compact(&self, groups: &[Group]) -> Result<()> {
        let mut blocks = groups.iter().flat_map(Group::blocks);
        let has_square = blocks.clone().any(|(_, shape)| shape.size().is_some());
        let Some((rows, _)) = blocks.find(|(_, shape)| matches!(shape, Shape::Compact { .. }))
        else {
            return Ok(());
        };
        if has_square && groups.len() < self.starts.len() - 1 {
            fail!(
                Input,
                "line {}: these rows could be a ticket or part of a board; remove the empty lines within boards",
                rows[0].line
            );
        }
        if let Some(line) = self.doubtful_line {
            fail!(
                Input,
                "line {line}: this could be a row of a board, or the title of a ticket; write numbers and x in a row, or put # and a space before a title"
            );
        }
        Ok(())
    }

    fn shape(&self, rows: &[Row]) -> Option<Shape> {
        shape(rows, &self.rules, self.headed && std::ptr::eq(&rows[0], &self.rows[0]))
    }

    fn build(&self, rows: &[Row], shape: Shape, boards: &mut Vec<PlayerCard>) -> Result<()> {
        let rules = shape.size().is_none().then_some(&self.rules);
        for rows in rows.chunks(shape.size().unwrap_or(self.rules.rows() as usize)) {
            let cells = match shape {
                Shape::Square { size, margin } => rows
                    .iter()
                    .enumerate()
                    .map(|(index, row)| square_row(row, index, size, margin))
                    .try_collect()?,
                Shape::Ticket { margin } => ticket_rows(rows, margin, &self.rules)?,
                Shape::Compact { margin } => {
                    let numbers = rows
                        .iter()
                        .map(|row| row.content(margin).iter().filter_map(number).collect())
                        .collect_vec();
                    with_blanks(&numbers, &self.rules).unwrap_or(numbers)
                }
                Shape::Ambiguous => fail!(
                    Input,
                    "line {}: these rows could be square boards or tickets; put an empty line after each",
                    rows[0].line
                ),
            };
            let has_word = rows.iter().any(|row| row.tokens.contains(&Token::Word));
            let (line, rules) = (rows[0].line, rules.cloned());
            boards.push(PlayerCard { line, name: None, rows: cells, rules, has_word });
        }
        Ok(())
    }
}

impl Group<'_> {
    fn blocks(&self) -> impl Iterator<Item = (&[Row], Shape)> + Clone {
        let (plain, unfolded) = match self {
            &Self::Plain(rows, shape) => (Some((rows, shape)), &[][..]),
            Self::Unfolded(blocks, _) => (None, &blocks[..]),
        };
        plain.into_iter().chain(unfolded.iter().map(|(rows, shape)| (&rows[..], *shape)))
    }
}

/// Whether rows have only numbers, and could be neither a ticket's nor a square card's, even with a slip in it.
fn are_calls(rows: &[Row], rules: &Rules) -> bool {
    let is_list = |row: &Row| {
        row.content(row.leading_empties()).iter().all(|token| matches!(token, Token::Number(_)))
            && row.filled() != rules.per_row() as usize
            && !(row.filled() == rules.columns().len() && row.tokens.contains(&Token::Number(0)))
    };
    let is_grid = rows.iter().map(Row::filled).duplicates().any(|width| SIZES.contains(&width));
    rows.len() <= *SIZES.end() && rows.iter().all(is_list) && !is_grid
}
