//! Sorts the lines of a text into rows of cells, titles and gaps.

use std::sync::Arc;

use super::assemble::{Row, Section, Token};
use super::board::Board;
use crate::error::{Error, Result, fail};
use crate::grid::{self, Item, Line, is_rule_character};
use crate::text::excerpt;
use crate::tickets::Rules;

/// A line with a word in it is a title, unless it has this many cells too.
const CELLS_OF_A_ROW: usize = 3;

/// Reads every board and ticket in a text, in order. `docs/bingo.md` lists the spellings.
///
/// Tickets are held to `rules`, unless the text states its own as `generate` does.
///
/// # Errors
/// If anything is ambiguous or malformed. The message gives the line and the cause.
pub fn read(text: &str, rules: &Rules) -> Result<Vec<Board>> {
    let rules = Arc::new(stated_rules(text)?.unwrap_or_else(|| rules.clone()));
    let mut reader =
        Reader { section: Section::new(rules), boards: Vec::new(), labels: 0, wordy: (0, 0) };
    grid::for_each_item(text, |item| match item {
        Item::Line(line) => reader.add_line(line),
        Item::End => reader.section.finish(&mut reader.boards),
    })?;
    if reader.boards.is_empty() {
        fail!(
            Input,
            "there is no board in the input; give rows of numbers, with x for a called cell"
        );
    }
    Ok(reader.boards)
}

/// The rules after `rules:` in a comment or a JSON key.
fn stated_rules(text: &str) -> Result<Option<Rules>> {
    let mut stated: Option<Rules> = None;
    for (at, _) in text.match_indices("rows=") {
        let Some(key) = text[..at].trim_end_matches([' ', '"']).strip_suffix(':') else { continue };
        if key.trim_end_matches('"').ends_with("rules") {
            let located = |cause: &dyn std::fmt::Display| {
                Error::Input(format!("line {}: {cause}", 1 + text[..at].matches('\n').count()))
            };
            let written = text[at..].split(['\n', '"']).next().unwrap_or_default();
            let rules = written
                .trim_end_matches([',', ';', '\r'])
                .parse()
                .map_err(|cause| located(&cause))?;
            if *stated.get_or_insert_with(|| Rules::clone(&rules)) != rules {
                return Err(located(
                    &"these rules differ from those above; check each set of tickets apart",
                ));
            }
        }
    }
    Ok(stated)
}

struct Reader {
    section: Section,
    boards: Vec<Board>,
    /// How many columns the header says are labels, not cells.
    labels: usize,
    /// The width of the latest title, and how many as wide have come in a row.
    wordy: (usize, usize),
}

impl Reader {
    fn add_line(&mut self, whole: Line) -> Result<()> {
        let line = whole.without_comment();
        let parted = line.part();
        let is_gap = parted.cells.iter().all(|cell| cell.is_empty());
        let is_rule = line.text.chars().all(|c| is_rule_character(c) || c == ',' || c == ';');
        if is_gap && line.text.len() == whole.text.len() {
            self.section.add_gap();
        }
        if is_gap || is_rule {
            return Ok(());
        }

        let cells = parted.cells.get(self.labels..).unwrap_or_default();
        let tokens = tokens(cells);
        let words = tokens.iter().filter(|token| token.is_err()).count();
        let filled = tokens.iter().flatten().filter(|&&token| token != Token::Empty).count();
        if tokens.is_empty() || words > 0 && filled < CELLS_OF_A_ROW {
            return self.add_title(line.number, &parted.cells);
        }
        self.wordy = (0, 0);
        match tokens.into_iter().collect() {
            Ok(tokens) => {
                self.section.add_row(Row { line: line.number, tokens, barred: parted.barred })
            }
            Err(word) => fail!(
                Input,
                "line {}: {}, in row {}, is no cell; write a number, or x for a called cell",
                line.number,
                excerpt(word),
                self.section.rows_since_gap() + 1
            ),
        }
        Ok(())
    }

    fn add_title(&mut self, line: usize, cells: &[&str]) -> Result<()> {
        self.section.finish(&mut self.boards)?;
        let words: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
        let is = |cell: &str, word: &str| cell.eq_ignore_ascii_case(word);
        self.section.headed =
            words.len() == 5 && words.iter().zip(["B", "I", "N", "G", "O"]).all(|(c, w)| is(c, w));
        self.labels = cells
            .iter()
            .position(|cell| is(cell, "column 1"))
            .filter(|&at| at > 0 && is(cells[at - 1], "row"))
            .unwrap_or(0);

        // A whole board of words must not pass for titles.
        self.wordy = (words.len(), if self.wordy.0 == words.len() { self.wordy.1 + 1 } else { 1 });
        if self.wordy.0 > CELLS_OF_A_ROW && self.wordy.0 == self.wordy.1 {
            let word = words.iter().find(|word| token(word).is_none()).unwrap_or(&words[0]);
            fail!(
                Input,
                "line {line}: {} is no cell; write a number, or x for a called cell",
                excerpt(word)
            );
        }
        Ok(())
    }
}

/// Each cell's token, or its text if it is none.
fn tokens<'a>(cells: &[&'a str]) -> Vec<std::result::Result<Token, &'a str>> {
    let mut tokens = Vec::with_capacity(cells.len());
    for &cell in cells {
        // Spaces have cut "Free Space" in two.
        if !(tokens.last() == Some(&Ok(Token::Free)) && cell.eq_ignore_ascii_case("space")) {
            tokens.push(token(cell).ok_or(cell));
        }
    }
    tokens
}

fn token(cell: &str) -> Option<Token> {
    // Spreadsheets and data frames write 7 as 7.0.
    let whole = cell
        .split_once('.')
        .filter(|(_, zeros)| zeros.bytes().all(|b| b == b'0'))
        .map_or(cell, |(whole, _)| whole);
    if whole.starts_with(|first: char| first.is_ascii_digit()) {
        return whole.parse().ok().map(Token::Number);
    }
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if cell.is_empty() {
        Some(Token::Empty)
    } else if is_any(&["x", "×"]) {
        Some(Token::Marked)
    } else if is_any(&["free", "free space", "freespace", "free_space", "fs", "*", "★"]) {
        Some(Token::Free)
    } else if whole == "-1"
        || is_any(&["null", "none", "nan", "."])
        || cell.chars().all(|c| c == '-' || c == '_')
    {
        Some(Token::Blank)
    } else {
        None
    }
}
