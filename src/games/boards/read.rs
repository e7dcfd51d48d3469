//! Sorts the lines of a text into rows of cells, titles and gaps.

use std::{borrow::Cow, sync::Arc};

use super::assemble::Section;
use super::row::{Row, Token};
use super::{board::Board, calls::LETTERS};
use crate::error::{Error, Result, fail};
use crate::games::tickets::Rules;
use crate::grid::{self, Item, Line, Splitter, is_rule_character, whole_number};
use crate::text::excerpt;

/// A line with a word in it is a title, unless it has this many cells too.
const CELLS_OF_A_ROW: usize = 3;

/// Reads every board and ticket in a text, in order. `docs/bingo.md` lists the spellings.
///
/// Tickets are held to `rules`, unless the text states its own as `generate` does.
///
/// # Errors
/// If anything is ambiguous or malformed. The message gives the line and the cause.
pub fn read(text: &str, rules: &Rules) -> Result<Vec<Board>> {
    let stated = stated_rules(text)?;
    if let Some((line, _)) =
        stated.as_ref().filter(|(_, own)| own != rules && *rules != Rules::default())
    {
        fail!(
            Input,
            "line {line}: the input states other rules than those given; leave out the given ones"
        );
    }
    let rules = Arc::new(stated.as_ref().map_or(rules, |(_, own)| own).clone());
    let mut reader = Reader {
        splitter: Splitter::default(),
        section: Section::new(rules),
        boards: Vec::new(),
        header: None,
        wordy: (0, 0),
    };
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
    if let Some((line, _)) =
        stated.filter(|(line, own)| *line > reader.boards[0].line && *own != Rules::default())
    {
        fail!(
            Input,
            "line {line}: these rules come after other boards; check each set of tickets apart"
        );
    }
    Ok(reader.boards)
}

/// The rules after `rules:` in a comment or a JSON key, and the line that first states them.
fn stated_rules(text: &str) -> Result<Option<(usize, Rules)>> {
    const LONGEST: usize = 1000;
    const LAST_KEY: &str = "max-per-column=";
    let line_of = |at: usize| 1 + text[..at].matches('\n').count();
    let mut stated = None;
    for (at, _) in text.match_indices("rows=") {
        let key = text[..at].trim_end_matches([' ', '"']).strip_suffix(':');
        if !key.is_some_and(|key| key.trim_end_matches('"').ends_with("rules")) {
            continue;
        }
        // A spreadsheet will have cut the line into cells at its commas.
        let written =
            text[at..].chars().take(LONGEST).take_while(|&c| c != '\n').filter(|&c| c != '"');
        let written: String =
            written.map(|c| if matches!(c, ';' | '\t') { ',' } else { c }).collect();
        let (head, tail) = written.split_once(LAST_KEY).unwrap_or((&written, ""));
        let most = tail.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let rules: Rules = format!("{head}{LAST_KEY}{most}")
            .parse()
            .map_err(|cause| Error::Input(format!("line {}: {cause}", line_of(at))))?;
        if stated.get_or_insert_with(|| (line_of(at), rules.clone())).1 != rules {
            fail!(
                Input,
                "line {}: these rules differ from those above; check each set of tickets apart",
                line_of(at)
            );
        }
    }
    Ok(stated)
}

struct Reader {
    splitter: Splitter,
    section: Section,
    boards: Vec<Board>,
    /// Under a header of `generate`, the columns that are labels, and the columns in all.
    header: Option<(usize, usize)>,
    /// The width of the latest title, and how many as wide have come in a row.
    wordy: (usize, usize),
}

impl Reader {
    fn add_line(&mut self, whole: Line) -> Result<()> {
        let line = whole.without_comment();
        let parted = self.splitter.part(line);
        let is_gap = parted.cells.iter().all(|cell| cell.is_empty());
        let is_rule = line.text.chars().all(|c| is_rule_character(c) || c == ',' || c == ';');
        if is_gap && line.text.len() == whole.text.len() {
            self.section.add_gap();
        }
        if is_gap || is_rule {
            return Ok(());
        }

        self.header.take_if(|&mut (_, columns)| parted.cells.len() < columns - 1);
        let cells =
            parted.cells.get(self.header.map_or(0, |(labels, _)| labels)..).unwrap_or_default();
        let tokens = tokens(cells);
        if is_title(&tokens) {
            return self.add_title(line.number, &parted.cells);
        }
        self.wordy = (0, 0);
        if self.header.is_some() {
            self.section.close_gap();
        }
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

    fn add_title(&mut self, line: usize, cells: &[Cow<str>]) -> Result<()> {
        self.section.finish(&mut self.boards)?;
        let words: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
        let is = |cell: &str, word: &str| cell.eq_ignore_ascii_case(word);
        let letters = LETTERS.map(String::from);
        let is_heading = words.len() == 5
            && letters.iter().all(|letter| words.iter().any(|word| is(word, letter)));
        if is_heading && !words.iter().zip(&letters).all(|(word, letter)| is(word, letter)) {
            fail!(Input, "line {line}: the columns are out of order; put them as B I N G O");
        }
        self.section.headed = is_heading;
        self.header = cells
            .iter()
            .position(|cell| is(cell, "column 1"))
            .filter(|&at| at > 0 && is(&cells[at - 1], "row"))
            .map(|labels| (labels, cells.len()));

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

/// A line of cells and short oddities, such as `x ✓ 4y`, is a row with mistakes in it.
fn is_title(tokens: &[std::result::Result<Token, &str>]) -> bool {
    let cells = tokens.iter().flatten().filter(|&&token| token != Token::Empty).count();
    let words: Vec<_> = tokens.iter().filter_map(|token| token.err()).collect();
    let is_oddity = |word: &&str| match word.chars().count() {
        1 => cells > 0 || !word.starts_with(char::is_alphabetic),
        ..=4 if !word.chars().all(char::is_alphabetic) => true,
        _ => word.starts_with('#'),
    };
    let is_botched_row = cells + words.len() >= CELLS_OF_A_ROW && words.iter().all(is_oddity);
    tokens.is_empty() || !words.is_empty() && cells < CELLS_OF_A_ROW && !is_botched_row
}

/// Each cell's token, or its text if it is none.
fn tokens<'a>(cells: &'a [Cow<str>]) -> Vec<std::result::Result<Token, &'a str>> {
    let mut tokens = Vec::with_capacity(cells.len());
    for cell in cells.iter().map(Cow::as_ref) {
        // Spaces have cut "Free Space" in two.
        if !(tokens.last() == Some(&Ok(Token::Free)) && cell.eq_ignore_ascii_case("space")) {
            tokens.push(token(cell).ok_or(cell));
        }
    }
    tokens
}

fn token(cell: &str) -> Option<Token> {
    match whole_number(cell) {
        Some(-1) => return Some(Token::Blank),
        Some(number) => return number.try_into().ok().map(Token::Number),
        None => {}
    }
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if cell.is_empty() {
        Some(Token::Empty)
    } else if is_any(&["x", "×"]) {
        Some(Token::Marked)
    } else if is_any(&["free", "free space", "freespace", "free_space", "fs", "*", "★"]) {
        Some(Token::Free)
    } else if is_any(&["null", "none", "nan", "."]) || cell.chars().all(|c| c == '-' || c == '_') {
        Some(Token::Blank)
    } else {
        None
    }
}
