//! What the keys of JSON and Python objects say of the lists in them: names, columns and calls.

use std::{borrow::Cow, mem::take};

use itertools::Itertools;

use super::calls::{self, LETTERS};
use super::card::PlayerCard;
use super::heading::letter;
use super::row::CELLS_OF_A_ROW;
use super::words::{self, is_any};
use crate::bingo::grid::whole_number;
use crate::error::{Result, fail};

/// The keys whose value names the card beside them, the best first.
const NAMES: [&str; 9] =
    ["name", "card", "ticket", "board", "serial", "number", "no", "id", "player"];
/// Keys that say what a value is, and so name no card.
const PLAIN: [&str; 12] = [
    "", "rows", "grid", "cells", "numbers", "data", "card", "cards", "board", "boards", "ticket",
    "tickets",
];
/// An object with so many plain numbers could be a card.
const NUMBERS_OF_A_CARD: usize = 8;

type Cells = Vec<Cow<'static, str>>;

/// The objects, and the lists under keys, that are open.
#[derive(Default)]
pub(super) struct Objects(Vec<Scope>);

#[derive(Default)]
struct Scope {
    key: String,
    /// The cards that came before it, and the scopes that it has had.
    first_board: usize,
    children: usize,
    /// Its best key of [`NAMES`], and that one's name.
    name: Option<(usize, String)>,
    /// Whether it has an `index`, as the cards of `generate` have.
    is_indexed: bool,
    /// Whether it is an object, whose plain values are under keys of their own.
    has_labels: bool,
    numbers: usize,
    /// Its keys and their values, if it is one entry in a log of calls.
    entry: Vec<[String; 2]>,
    /// What it has under each of B, I, N, G and O; the rows that its own objects were; and their line.
    columns: [Cells; LETTERS.len()],
    rows: Vec<Cells>,
    line: usize,
}

impl Objects {
    pub(super) fn enter(&mut self, key: &str, boards: usize) {
        self.0.last_mut().into_iter().for_each(|outer| outer.children += 1);
        self.0.push(Scope { key: key.to_owned(), first_board: boards, ..Scope::default() });
    }

    pub(super) fn is_in_calls(&self) -> bool {
        self.0.iter().any(|scope| calls::announces(&scope.key))
    }

    /// The key that the lines are under, unless it is one of calls.
    pub(super) fn other_key(&self) -> Option<&str> {
        let own = self.0.last().filter(|own| !own.has_labels && !self.is_in_calls())?;
        Some(own.key.as_str()).filter(|key| !key.is_empty())
    }

    /// The innermost object as a row of a log, after the heading if it is the first.
    pub(super) fn log_lines(&self) -> Vec<(usize, String)> {
        let [.., list, own] = &self.0[..] else { return Vec::new() };
        let line = |side: usize| (own.line, own.entry.iter().map(|pair| &pair[side]).join(","));
        (usize::from(list.children > 1)..2).filter(|_| !own.entry.is_empty()).map(line).collect()
    }

    pub(super) fn is_in_column(&self) -> bool {
        matches!(&self.0[..], [.., _, own] if letter(&own.key).is_some())
    }

    pub(super) fn add_column(&mut self, line: usize, cells: &[Cow<str>]) -> Result<()> {
        if let [.., outer, own] = &mut self.0[..] {
            outer.add(line, &own.key, cells);
        }
        Ok(())
    }

    /// Takes a key with a plain value. Says whether that is a call, or a list of them.
    pub(super) fn label(&mut self, line: usize, key: &str, value: &str) -> Result<bool> {
        if self.is_in_column() {
            return self.add_column(line, &[value.into()]).map(|()| false);
        }
        self.0.last_mut().into_iter().for_each(|own| own.has_labels = true);
        let is_in_calls = self.is_in_calls();
        // In `"balls": 75` it is the game's size.
        let is_call = !is_in_calls
            && calls::announces(key)
            && !(is_any(key, &["balls"]) && whole_number(value).is_some());
        let Some(own) = self.0.last_mut().filter(|_| !is_call) else { return Ok(is_call) };
        if is_in_calls {
            own.entry.push([key, value].map(|text| text.replace([',', ';', '|', '"'], " ")));
            own.line = line;
            return Ok(false);
        }
        if value.split([' ', ',']).filter_map(whole_number).count() >= CELLS_OF_A_ROW
            && calls::is_list(value)
        {
            fail!(Input, "line {line}: this text could be a row of a card; write it as a list");
        }
        own.add(line, key, &[value.into()]);
        own.is_indexed |= key == "index";
        own.numbers += usize::from(whole_number(value).is_some());
        if own.numbers == NUMBERS_OF_A_CARD {
            fail!(
                Input,
                "line {line}: this object could be a card, but its keys do not say where its numbers go; give a list for each row"
            );
        }
        // As in `card_id` and `ticketNumber`.
        let kind = NAMES[1..4].iter().find(|kind| {
            let rest = key
                .to_lowercase()
                .strip_prefix(**kind)
                .map(|rest| rest.replace(['_', '-', ' '], ""));
            rest.is_some_and(|rest| is_any(&rest, &["id", "no", "num", "number", "name"]))
        });
        let key = kind.copied().unwrap_or(key);
        let rank = NAMES
            .iter()
            .position(|name| name.eq_ignore_ascii_case(key))
            .filter(|_| !is_any(value, &["null", "none", ""]));
        if let Some(rank) = rank.filter(|&rank| own.name.as_ref().is_none_or(|name| rank < name.0))
        {
            let has_word = is_any(key, &NAMES[1..4]) && whole_number(value).is_some();
            own.name = Some((
                rank,
                if has_word { format!("{} {value}", capitalised(key)) } else { words::name(value) },
            ));
        }
        Ok(false)
    }

    /// The line and the rows that the innermost scope has by letter. One that is only a row hands it to
    /// the list that it is in.
    pub(super) fn rows(&mut self) -> Result<(usize, Vec<Cells>)> {
        let Some(own) = self.0.last_mut() else { return Ok((0, Vec::new())) };
        let (line, mut columns, mut rows) = (own.line, take(&mut own.columns), take(&mut own.rows));
        let height = columns[0].len();
        if columns[2].len() + 1 == height {
            columns[2].insert(height / 2, "free".into());
        }
        if !columns.iter().map(Vec::len).all_equal() {
            fail!(
                Input,
                "line {line}: the columns B, I, N, G and O are not all there, or not all as long; give each five cells"
            );
        }
        rows.extend(
            (0..height).map(|row| columns.iter().map(|column| column[row].clone()).collect()),
        );
        if let ([.., outer, _], 1) = (&mut self.0[..], height) {
            outer.line = if outer.rows.is_empty() { line } else { outer.line };
            outer.rows.append(&mut rows);
        }
        Ok((line, rows))
    }

    /// Names the card of the innermost scope, if it has exactly one and says what that is called.
    pub(super) fn leave(&mut self, boards: &mut [PlayerCard]) {
        let Some(Scope { key, first_board, name, is_indexed, .. }) = self.0.pop() else { return };
        let [board @ PlayerCard { name: None, .. }] = &mut boards[first_board..] else { return };
        let places = self
            .0
            .iter()
            .filter(|scope| ["strips", "tickets", "cards"].contains(&scope.key.as_str()));
        let by_place = || {
            capitalised(
                &places
                    .map(|list| format!("{} {}", list.key.trim_end_matches('s'), list.children))
                    .join(", "),
            )
        };
        let by_key = (!is_any(&key, &PLAIN)).then(|| words::name(&key));
        board.name = name
            .map(|name| name.1)
            .or_else(|| is_indexed.then(by_place))
            .filter(|name| !name.is_empty())
            .or(by_key);
    }
}

impl Scope {
    fn add(&mut self, line: usize, key: &str, cells: &[Cow<str>]) {
        if let Some(column) = letter(key) {
            self.line = if self.line == 0 { line } else { self.line };
            self.columns[column].extend(cells.iter().map(|cell| Cow::from(cell.to_string())));
        }
    }
}

fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}
