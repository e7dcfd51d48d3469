//! Other ways in which a table may hold cards, for rows that are no card as they stand.

use itertools::Itertools;

use super::row::{Row, Token};
use super::shape::{SIZES, Shape, shape};
use super::words::Spelt;
use crate::bingo::cards::SquareGame;
use crate::counts::tickets::Rules;

/// The rows of one or more cards, and their shape.
pub(super) type Block = (Vec<Row>, Shape);

/// The cards in some rows, and in words how they lie.
pub(super) fn unfold(rows: &[Row], rules: &Rules) -> Option<(Vec<Block>, &'static str)> {
    let shaped = |blocks: Option<Vec<Vec<Row>>>| {
        let with_shape = |rows: Vec<Row>| shape(&rows, rules, false).map(|shape| (rows, shape));
        blocks?.into_iter().map(with_shape).collect::<Option<Vec<_>>>()
    };
    let ticket = [rules.columns().len(), rules.per_row() as usize];
    let beside = || {
        let widths = ticket.into_iter().chain(SIZES.rev()).filter(|&width| width > 0);
        widths
            .cartesian_product([1, 0])
            .find_map(|(width, gap)| shaped(side_by_side(rows, width, gap)))
    };
    None.or_else(|| Some((shaped(without_index(rows))?, "with a column that counts their rows")))
        .or_else(|| {
            Some((
                shaped(rows.iter().map(|row| card_in_a_row(row, rules)).collect())?,
                "with one card to a line",
            ))
        })
        .or_else(|| Some((beside()?, "as cards side by side")))
}

/// Where the cells start, in a line that has a name or a number and then a whole 75-ball card.
pub(super) fn name_before_card(spelt: &[Spelt], rules: &Rules) -> Option<usize> {
    let first = spelt.len().checked_sub(25).filter(|first| (1..=3).contains(first))?;
    let (name, cells) = spelt.split_at(first);
    let row = Row {
        line: 0,
        tokens: cells.iter().map(|token| token.ok()).collect::<Option<_>>()?,
        barred: false,
    };
    let is_name = name[0].is_err() || matches!(name, [Ok(Token::Number(_))]);
    (is_name && row.filled() > 23 && card_in_a_row(&row, rules).is_some()).then_some(first)
}

/// Whether the first row is an empty corner and then 0, 1, 2 and so on, as a data frame writes it.
pub(super) fn has_counted_columns(rows: &[Row]) -> bool {
    let counts = |heading: &[Token]| {
        heading.iter().copied().eq((0..heading.len() as u32).map(Token::Number))
    };
    matches!(rows[0].content(0), [Token::Empty, heading @ ..] if heading.len() > 2 && counts(heading))
}

fn with_tokens(row: &Row, tokens: &[Token]) -> Row {
    Row { tokens: tokens.to_vec(), barred: false, ..*row }
}

/// Without a first column that counts from 0 or 1, and a first row that counts the columns under an empty corner.
fn without_index(rows: &[Row]) -> Option<Vec<Vec<Row>>> {
    let margin = rows.iter().map(Row::leading_empties).min()?;
    let counts = |mut tokens: &mut dyn Iterator<Item = Token>| {
        let mut previous = None;
        let follows = |token| match (token, previous.replace(token)) {
            (Token::Number(number), Some(Token::Number(before)))
                if number == before.wrapping_add(1) =>
            {
                true
            }
            // It may start afresh with each card.
            (Token::Number(number), before) => number <= 1 && before != Some(token),
            _ => false,
        };
        Iterator::all(&mut tokens, follows)
    };
    let rows = match rows[0].content(margin) {
        [Token::Empty, heading @ ..] if counts(&mut heading.iter().copied()) => &rows[1..],
        _ => rows,
    };
    let first = |row: &Row| row.tokens.get(margin).copied().unwrap_or(Token::Empty);
    (rows.len() > 2 && counts(&mut rows.iter().map(first)))
        .then(|| vec![rows.iter().map(|row| with_tokens(row, &row.tokens[margin + 1..])).collect()])
}

/// Cut into cards of this width, with so many empty cells between them.
fn side_by_side(rows: &[Row], width: usize, gap: usize) -> Option<Vec<Vec<Row>>> {
    let margin = rows.iter().map(Row::leading_empties).min()?;
    let len = rows.iter().map(|row| row.content(0).len()).max()?;
    // A ticket's first column is never empty, so the margin is not its own.
    let cards = (len.checked_sub(margin)? + gap) / (width + gap);
    let cell = |row: &Row, at: usize| row.tokens.get(at).copied().unwrap_or(Token::Empty);
    let starts = (0..cards).map(|card| margin + card * (width + gap));
    let are_parted = rows
        .iter()
        .cartesian_product(starts.clone().skip(1))
        .all(|(row, start)| gap == 0 || cell(row, start - 1) == Token::Empty);
    // A row that is short of a cell would shift those after it.
    let are_whole = rows
        .iter()
        .all(|row| row.tokens.len() >= len || row.content(margin).contains(&Token::Empty));
    let card = |start: usize| {
        rows.iter()
            .map(|row| {
                with_tokens(row, &(start..start + width).map(|at| cell(row, at)).collect_vec())
            })
            .collect()
    };
    (cards > 1 && margin + cards * (width + gap) - gap == len && are_parted && are_whole)
        .then(|| starts.map(card).collect())
}

/// A ticket with its blanks, row by row; or a square card, in whichever order keeps to its game's ranges.
fn card_in_a_row(row: &Row, rules: &Rules) -> Option<Vec<Row>> {
    let columns = rules.columns().len();
    let numbers = row
        .tokens
        .iter()
        .filter(|token| matches!(token, Token::Number(1..) | Token::Marked))
        .count();
    if row.tokens.len() == rules.rows() as usize * columns
        && numbers == (rules.rows() * rules.per_row()) as usize
    {
        return Some(row.tokens.chunks(columns).map(|tokens| with_tokens(row, tokens)).collect());
    }
    let mut tokens = row.content(row.leading_empties()).to_vec();
    if tokens.len() == 24 {
        tokens.insert(12, Token::Free);
    }
    let game = SquareGame::ALL.into_iter().find(|game| game.size().pow(2) == tokens.len())?;
    let size = game.size();
    let in_order = |[down, across]: [usize; 2]| {
        let rows = (0..size)
            .map(|r| (0..size).map(|c| tokens[r * down + c * across]).collect_vec())
            .collect_vec();
        let keeps = |(column, token): (usize, &Token)| !matches!(token, Token::Number(number @ 1..) if !game.range(column).contains(number));
        rows.iter().all(|row| row.iter().enumerate().all(keeps)).then_some(rows)
    };
    let rows = [[size, 1], [1, size]].into_iter().filter_map(in_order).exactly_one().ok()?;
    Some(rows.iter().map(|tokens| with_tokens(row, tokens)).collect())
}
