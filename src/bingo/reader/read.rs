//! Sorts the lines of a text into rows of cells, calls, headings, titles and gaps.
//!
//! `docs/bingo.md` states the rules. The one above all is that a line which could be part of a card, or
//! a call, is never passed over in silence: it is read, refused, or named in a note.

use std::{borrow::Cow, sync::Arc};

use itertools::Itertools;

use super::assemble::{Assembled, Section};
use super::calls::{self, Calls};
use super::card::{Cell, PlayerCard};
use super::heading::{self, Heading};
use super::objects::Objects;
use super::row::{CELLS_OF_A_ROW, Row, Token};
use super::titles::{Title, Titles};
use super::words::{self, Spelt, has_digit};
use super::{layouts, log};
use crate::bingo::grid::{Item, Line, Splitter, is_rule_character, whole_number};
use crate::counts::tickets::Rules;
use crate::error::{Result, fail};
use crate::text::excerpt;

/// Limits that keep any input within 1 GiB. 64 MiB of tickets from `generate` are within them.
const MAX_CARDS: usize = 600_000;
const MAX_ROWS: usize = 3 * MAX_CARDS;
const MAX_TITLES: usize = 3 * MAX_CARDS;
const MAX_LINES_OF_CALLS: usize = 100_000;

#[derive(Default)]
pub(super) struct Reader<'a> {
    rules: Arc<Rules>,
    free: Option<&'a str>,
    splitter: Splitter,
    section: Section,
    titles: Titles,
    objects: Objects,
    /// The heading of the table that the lines are in, and the name that its latest row had.
    table: Option<(Heading, Option<String>)>,
    boards: Vec<PlayerCard>,
    /// The lines of calls, each with its number; and how many cards came before the first.
    calls: Vec<(usize, String)>,
    cards_before_calls: usize,
    /// Whether a title has said that the lines up to the next gap are calls.
    is_in_calls: bool,
    /// Whether a heading has said that they are a log.
    is_in_log: bool,
    titles_read: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(rules: Arc<Rules>, free: Option<&'a str>) -> Self {
        Self { section: Section::new(Arc::clone(&rules)), rules, free, ..Self::default() }
    }

    pub(super) fn add(&mut self, item: Item) -> Result<()> {
        match item {
            Item::Line(line) if self.objects.is_in_calls() => {
                self.add_calls(line.number, line.text)
            }
            Item::Line(line) if self.objects.is_in_column() => {
                self.objects.add_column(line.number, &self.splitter.part(line).cells)
            }
            Item::Line(line) => self.add_line(line),
            Item::Label { line, key, value } => match self.objects.label(line, key, value)? {
                true => self.add_calls(line, value),
                false => Ok(()),
            },
            Item::Enter { key } => {
                self.end_section()?;
                self.objects.enter(key, self.boards.len());
                Ok(())
            }
            Item::Leave => {
                for (line, text) in self.objects.log_lines() {
                    self.add_calls(line, &text)?;
                }
                let (line, rows) = self.objects.rows()?;
                rows.iter().try_for_each(|cells| {
                    self.add_row(line, &words::tokens(cells, self.free), false)
                })?;
                self.end_section()?;
                self.objects.leave(&mut self.boards);
                Ok(())
            }
            Item::End => self.end_section(),
        }
    }

    fn add_line(&mut self, whole: Line) -> Result<()> {
        let line = whole.without_comment();
        let parted = self.splitter.part(line);
        let is_gap = parted.cells.iter().all(|cell| cell.is_empty());
        if is_gap && line.text.len() == whole.text.len() {
            self.is_in_calls &= self.calls.last().is_none_or(|(_, text)| !has_digit(text));
            self.section.add_gap();
            self.is_in_log = false;
            if self.section.len() == 0 {
                self.titles.add_gap(&mut self.boards);
            }
        } else if is_gap
            && self.section.rows_since_gap() == 0
            && words::is_numbered(whole.text.trim_start_matches([' ', '#']))
        {
            // A heading of Markdown.
            return self.add_title(whole, &[]);
        }
        if is_gap || line.text.chars().all(|c| is_rule_character(c) || c == ',' || c == ';') {
            return Ok(());
        }
        self.table.take_if(|(heading, _)| !heading.covers(&parted.cells));
        if self.add_to_table(line.number, &parted.cells)? {
            return Ok(());
        }
        let tokens = words::tokens(&parted.cells, self.free);
        self.is_in_log |=
            log::is_heading(line.text, &parted.cells) && Heading::new(&parted.cells).is_none();
        if self.is_in_log || self.are_calls(line.text, &parted.cells, &tokens) {
            self.end_section()?;
            let calls =
                if self.is_in_log { line.text } else { calls::without_announcement(line.text) };
            return self.add_calls(line.number, calls);
        }
        self.is_in_calls = false;
        if let Some(first) = layouts::name_before_card(&tokens, &self.rules) {
            self.end_section()?;
            let name = words::name(&parted.cells[..first].join(" "));
            self.titles.name_next(Some(if whole_number(&name).is_some() {
                format!("Card {name}")
            } else {
                name
            }));
            self.add_row(line.number, &tokens[first..], false)?;
            return self.end_section();
        }
        match self.is_title(line.text, &tokens) {
            true => self.add_title(line, &parted.cells),
            false => self.add_row(line.number, &tokens, parted.barred),
        }
    }

    /// Calls follow a word such as `Calls`, have letters as `B7` does, or stand alone on their lines.
    fn are_calls(&mut self, text: &str, cells: &[Cow<str>], tokens: &[Spelt]) -> bool {
        let mut filled = tokens.iter().filter(|&&token| token != Ok(Token::Empty));
        let is_row_of_one = self.rules.per_row() < 2;
        if filled.clone().all(|token| matches!(token, Ok(Token::Number(_)))) {
            return self.is_in_calls || filled.nth(1).is_none() && !is_row_of_one;
        }
        if tokens.iter().all(Spelt::is_ok) {
            return false;
        }
        let is_announced = calls::announces(text);
        // A list on the line of its title is whole, unless it ends with a comma.
        self.is_in_calls |= is_announced && (!has_digit(text) || text.trim_end().ends_with(','));
        is_announced
            || calls::is_list(text)
                && Heading::new(cells).is_none()
                && (self.is_in_calls
                    || self.section.rows_since_gap() == 0
                    || tokens.iter().flatten().all(|&token| token == Token::Empty))
    }

    fn add_calls(&mut self, line: usize, text: &str) -> Result<()> {
        if let Some(key) = self.objects.other_key() {
            self.titles.note(
                line,
                format_args!(
                    "the numbers under \"{}\" are no card, and are not taken for calls",
                    excerpt(key)
                ),
            );
            return Ok(());
        }
        if self.calls.is_empty() {
            self.cards_before_calls = self.boards.len();
        }
        if self.cards_before_calls != self.boards.len() {
            return self.refuse_calls();
        }
        if self.calls.len() == MAX_LINES_OF_CALLS {
            fail!(
                Limit,
                "line {line}: there are over {MAX_LINES_OF_CALLS} lines of calls, and no game has so many; give a file of cards"
            );
        }
        self.calls.push((line, text.to_owned()));
        Ok(())
    }

    fn refuse_calls<T>(&self) -> Result<T> {
        fail!(
            Input,
            "line {}: this is no row of a card, and calls must all stand above the cards or all below them; \
             if it is a card's number, write Card before it",
            self.calls[0].0
        )
    }

    /// A line of cells and short oddities, such as `x ✓ 4y`, is a row with mistakes in it.
    fn is_title(&self, text: &str, tokens: &[Spelt]) -> bool {
        let cells = tokens.iter().flatten().filter(|&&token| token != Token::Empty).count();
        let words = tokens.iter().filter_map(|token| token.err()).collect_vec();
        let is_oddity = |word: &&str| match word.chars().count() {
            1 => cells > 0 || !word.starts_with(char::is_alphabetic),
            ..=4 if !word.chars().all(char::is_alphabetic) => true,
            _ => word.starts_with('#'),
        };
        let is_botched_row = cells + words.len() >= CELLS_OF_A_ROW && words.iter().all(is_oddity);
        let is_middle_row =
            cells >= 2 && self.section.rows_since_gap() > 0 && words::centre_word(tokens).is_some();
        let starts_with_word =
            tokens.iter().find(|&&token| token != Ok(Token::Empty)).is_some_and(Spelt::is_err);
        let is_name = starts_with_word && words.len() > 1 && words::is_numbered(text);
        tokens.is_empty()
            || !words.is_empty()
                && (is_name || cells < CELLS_OF_A_ROW && !is_botched_row && !is_middle_row)
    }

    fn add_title(&mut self, line: Line, cells: &[Cow<str>]) -> Result<()> {
        let filled = cells.iter().filter(|cell| !cell.is_empty()).map(Cow::as_ref).collect_vec();
        self.titles_read += 1;
        if self.titles_read > MAX_TITLES {
            fail!(
                Limit,
                "line {}: there are over {MAX_TITLES} lines of words; give a file of cards",
                line.number
            );
        }
        let is_doubtful =
            filled.len() == self.rules.per_row() as usize && !words::is_numbered(line.text);
        let follows_rows = self.section.rows_since_gap() > 0;
        let is_bingo = heading::is_bingo(line.number, cells)?;
        // Most titles of a large file are of this kind, so they are spared the slower tests.
        let is_name = filled.len() < CELLS_OF_A_ROW && words::is_surely_numbered(line.text);
        let heading = (!is_name && !is_bingo).then(|| Heading::new(cells)).flatten();
        let doubt = (is_doubtful && !is_bingo && heading.is_none()).then_some(line.number);
        self.section.doubtful_line = self.section.doubtful_line.or(doubt.filter(|_| follows_rows));
        let is_headed = is_bingo || self.section.headed && self.section.len() == 0;
        self.end_section()?;
        (self.section.headed, self.section.doubtful_line) = (is_headed, doubt);
        self.table = heading.map(|heading| (heading, None));
        if is_bingo || self.table.is_some() {
            return Ok(());
        }
        if !is_name && calls::is_spoilt_list(line.text) {
            fail!(
                Input,
                "line {}: this looks like calls, but not all of it is; write each as 7 or B7, or put # and a space before a title",
                line.number
            );
        }
        self.titles.add(Title::new(line.number, line.text, &filled, follows_rows))
    }

    /// Says whether the line was a row of the table, and not a title under it.
    fn add_to_table(&mut self, line: usize, cells: &[Cow<str>]) -> Result<bool> {
        let Some((heading, latest)) = &mut self.table else { return Ok(false) };
        let (rows, is_whole, number) =
            (heading.rows(cells), heading.has_whole_cards(), heading.row_number(cells));
        let name = heading.name(cells).filter(|name| is_whole || latest.as_ref() != Some(name));
        for name in heading.take_unread(cells) {
            if log::ball_rank(&name).is_some() {
                fail!(
                    Input,
                    "line {line}: the column {} stands beside the cards; put the calls above or below them",
                    excerpt(&name)
                );
            }
            self.titles.note(line, format_args!("the column \"{}\" is not read", excerpt(&name)));
        }
        let rows = rows.iter().map(|cells| words::tokens(cells, self.free)).collect_vec();
        if rows[0].iter().flatten().all(|&token| token == Token::Empty)
            && Heading::new(cells).is_some()
        {
            return Ok(false);
        }
        *latest = name.clone().or(latest.take());
        if let Some(number) = number.filter(|&number| number > 1 && name.is_some()) {
            fail!(
                Input,
                "line {line}: row {number} is named otherwise than the row above; give all rows of a card one name, and sort them"
            );
        }
        if is_whole || name.is_some() {
            self.end_section()?;
            self.titles.name_next(name);
        }
        self.section.close_gap();
        if let Some(number) = number.filter(|&number| number > self.section.len() as i64 + 1) {
            fail!(
                Input,
                "line {line}: row {number} is out of its place; sort the rows of each card"
            );
        }
        rows.iter().try_for_each(|tokens| self.add_row(line, tokens, false)).map(|()| true)
    }

    fn add_row(&mut self, line: usize, spelt: &[Spelt], barred: bool) -> Result<()> {
        let centre = words::centre_word(spelt);
        let token = |(place, &token): (usize, &Spelt)| match token {
            Err(_) if Some(place) == centre => Result::<_>::Ok(Token::Word),
            Err(word) => fail!(
                Input,
                "line {line}: {}, in row {}, is no cell; write a number, or x for a called cell",
                excerpt(word),
                self.section.rows_since_gap() + 1
            ),
            Ok(token) => Ok(token),
        };
        let mut tokens = Vec::with_capacity(spelt.len());
        spelt.iter().enumerate().map(token).process_results(|all| tokens.extend(all))?;
        if self.section.unfolded_rows >= MAX_ROWS {
            return too_many(line);
        }
        self.section.add_row(Row { line, tokens, barred });
        Ok(())
    }

    fn end_section(&mut self) -> Result<()> {
        if self.section.len() == 0 {
            return Ok(());
        }
        let Assembled { mut boards, calls: [above, below], unfolded } = self.section.finish()?;
        self.titles.name(&mut boards);
        if let Some((line, how)) = unfolded.filter(|_| self.boards.is_empty()) {
            self.titles.note(line, format_args!("these rows are read {how}"));
        }
        above.iter().try_for_each(|row| self.add_calls(row.line, &row.numbers()))?;
        self.boards.append(&mut boards);
        below.iter().try_for_each(|row| self.add_calls(row.line, &row.numbers()))?;
        self.boards.get(MAX_CARDS).map_or(Ok(()), |board| too_many(board.line))
    }

    /// The cards, the calls and the notes.
    pub(super) fn finish(mut self) -> Result<(Vec<PlayerCard>, Option<Calls>, Vec<String>)> {
        let mut notes = std::mem::take(&mut self.titles).finish(&mut self.boards);
        if self.boards.is_empty() {
            fail!(
                Input,
                "there is no board in the input; give rows of numbers, with x for a called cell"
            );
        }
        if !self.calls.is_empty() && ![0, self.boards.len()].contains(&self.cards_before_calls) {
            return self.refuse_calls();
        }
        if let Some(free) = self.free.and_then(whole_number).and_then(|free| free.try_into().ok()) {
            let centres = self.boards.iter_mut().filter_map(PlayerCard::centre_mut);
            centres
                .filter(|centre| **centre == Cell::Number(free))
                .for_each(|centre| *centre = Cell::Free);
        }
        let lines = self.calls.iter().map(|(line, text)| (*line, text.as_str())).collect_vec();
        let calls = (!lines.is_empty()).then(|| Calls::from_lines(&lines, true)).transpose()?;
        if let (Some(calls), [(first, _), ..]) = (&calls, &lines[..]) {
            notes.extend_from_slice(calls.notes());
            notes
                .push(format!("line {first}: the calls start here, and there are {}", calls.len()));
        }
        Ok((self.boards, calls, notes))
    }
}

fn too_many(line: usize) -> Result<()> {
    fail!(
        Limit,
        "line {line}: the input is past the limit of {MAX_CARDS} cards, or of {MAX_ROWS} rows under one title; split it"
    )
}
