//! Gives cards the names that titles give them, and keeps rows in words from passing for titles.

use std::fmt;

use itertools::Itertools;

use super::card::PlayerCard;
use super::row::CELLS_OF_A_ROW;
use super::words;
use crate::error::{Result, fail};
use crate::text::excerpt;

/// Past these, what was passed over is no longer named line by line.
const MAX_NOTES: usize = 20;

pub(super) struct Title {
    line: usize,
    name: String,
    text: String,
    /// Its cells that are not empty.
    cells: Vec<String>,
    /// Whether no gap parts it from the rows above, and from what comes below.
    follows_rows: bool,
    is_attached: bool,
}

impl Title {
    pub(super) fn new(line: usize, text: &str, cells: &[&str], follows_rows: bool) -> Self {
        let cells = cells.iter().map(|&cell| cell.to_owned()).collect();
        // A fence of Markdown, a comment of JavaScript and a spreadsheet's hint name nothing.
        let is_attached =
            !["```", "//", "sep="].iter().any(|start| text.trim_start().starts_with(start));
        Self {
            line,
            name: words::name(text),
            text: text.to_owned(),
            cells,
            follows_rows,
            is_attached,
        }
    }

    fn is_numbered(&self) -> bool {
        words::is_numbered(&self.name)
    }

    /// Whether it has a digit, and is not the seed that `generate` states.
    fn could_be_cells(&self) -> bool {
        words::has_digit(&self.name) && !self.name.starts_with("Seed ")
    }

    /// A name for each of so many cards side by side, if it has that.
    fn shared(&self, cards: usize) -> Option<Vec<String>> {
        let parts = self.text.split([',', ';', '|', '\t']).flat_map(|part| part.split("  "));
        let parts = parts.map(words::name).filter(|part| !part.is_empty()).collect();
        let shares = self
            .cells
            .chunks(self.cells.len().div_ceil(cards).max(1))
            .map(|words| words::name(&words.join(" ")));
        let shares = Some(shares.collect_vec())
            .filter(|names| names.iter().all(|name| words::is_numbered(name)));
        [Some(parts), shares].into_iter().flatten().find(|names| names.len() == cards)
    }
}

/// The titles since the latest card, and the notes on all that was read.
#[derive(Default)]
pub(super) struct Titles {
    waiting: Vec<Title>,
    /// What a table calls the next card.
    given: Option<String>,
    notes: Vec<String>,
}

impl Titles {
    /// Refuses a title that repeats a word as a marked row would, or ends a grid of words.
    fn check(&self, title: &Title) -> Result<()> {
        let Title { line, cells, .. } = title;
        let is_as_wide =
            |earlier: &&Title| earlier.cells.len() == cells.len() && !earlier.is_numbered();
        let repeats = cells.iter().counts().into_iter().filter(|&(cell, times)| {
            times >= CELLS_OF_A_ROW && cell.contains(char::is_alphanumeric)
        });
        let is_last_of_a_grid =
            self.waiting.iter().rev().take_while(is_as_wide).nth(CELLS_OF_A_ROW - 2).is_some();
        let word = repeats.map(|(cell, _)| cell).min().or(cells
            .iter()
            .find(|cell| cell.parse::<u32>().is_err())
            .filter(|_| is_last_of_a_grid));
        if let Some(word) = word.filter(|_| !title.is_numbered()) {
            fail!(
                Input,
                "line {line}: {} is no cell; write a number, or x for a called cell, or put # and a space before a title",
                excerpt(word)
            );
        }
        Ok(())
    }

    pub(super) fn add(&mut self, title: Title) -> Result<()> {
        if title.cells.len() >= CELLS_OF_A_ROW {
            self.check(&title)?;
        }
        if self.waiting.len() > MAX_NOTES {
            self.waiting.remove(
                self.waiting.iter().position(|title| !title.could_be_cells()).unwrap_or(MAX_NOTES),
            );
        }
        self.waiting.push(title);
        Ok(())
    }

    /// A number that stands under a card, and apart from the next, is that card's.
    pub(super) fn add_gap(&mut self, boards: &mut [PlayerCard]) {
        if let ([title], Some(board @ PlayerCard { name: None, .. })) =
            (&self.waiting[..], boards.last_mut())
            && title.follows_rows
            && title.is_numbered()
        {
            board.name = self.waiting.pop().map(|title| title.name);
        }
        self.waiting.iter_mut().for_each(|title| title.is_attached = false);
    }

    pub(super) fn name_next(&mut self, name: Option<String>) {
        self.given = name;
    }

    /// Names the cards that came under the titles, and notes any title that could have been cells.
    ///
    /// A title with a card's number is a name. Any other is one only if it stands right above a single card.
    pub(super) fn name(&mut self, boards: &mut [PlayerCard]) {
        let beside = boards.iter().take_while(|board| board.line == boards[0].line).count();
        let last = |is_wanted: &dyn Fn(&Title) -> bool| self.waiting.iter().rposition(is_wanted);
        let attached = last(&|_| true).filter(|&last| {
            self.waiting[last].is_attached && (boards.len() == beside || beside > 1)
        });
        let own = last(&|title| words::is_surely_numbered(&title.name))
            .or(attached)
            .or(last(&Title::is_numbered))
            .filter(|_| beside > 0);
        let names = |title: &Title| match &title.name {
            _ if beside > 1 => title.shared(beside),
            name if boards.len() > 1
                && name.to_lowercase().starts_with("strip")
                && words::numbers(name).count() == 1 =>
            {
                Some((1..=boards.len()).map(|place| format!("{name}, ticket {place}")).collect())
            }
            name => Some(vec![name.clone()]),
        };
        let names = self.given.take().map(|name| vec![name]).or_else(|| {
            let own = own?;
            names(&self.waiting[own]).inspect(|_| _ = self.waiting.remove(own))
        });
        for (board, name) in boards.iter_mut().zip(names.unwrap_or_default()) {
            board.name = Some(name).filter(|name| !name.is_empty());
        }
        for Title { line, name, .. } in
            std::mem::take(&mut self.waiting).into_iter().filter(Title::could_be_cells)
        {
            self.note(line, format_args!("\"{}\" is taken for a title", excerpt(&name)));
        }
    }

    pub(super) fn note(&mut self, line: usize, text: fmt::Arguments) {
        match self.notes.len() {
            ..MAX_NOTES => self.notes.push(format!("line {line}: {text}")),
            MAX_NOTES => self
                .notes
                .push(format!("line {line}: this and later lines would have more such notes")),
            _ => {}
        }
    }

    /// Returns the notes. If only the first card lacks a name and a number is left over, each stood under its card.
    pub(super) fn finish(mut self, boards: &mut [PlayerCard]) -> Vec<String> {
        self.add_gap(boards);
        let are_under =
            boards.iter().enumerate().all(|(place, board)| board.name.is_some() == (place > 0));
        if let Some(title) =
            self.waiting.pop_if(|title| are_under && words::is_surely_numbered(&title.name))
        {
            self.note(title.line, format_args!("each card's number is taken to stand under it"));
            let mut name = Some(title.name);
            boards.iter_mut().rev().for_each(|board| std::mem::swap(&mut board.name, &mut name));
        }
        self.name(&mut []);
        self.notes
    }
}
