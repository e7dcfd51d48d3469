//! The balls that have been called, in order.

use std::str::FromStr;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result, fail};
use crate::grid::whole_number;
use crate::text::{excerpt, plain};

pub(super) const LETTERS: [char; 5] = ['B', 'I', 'N', 'G', 'O'];
/// The rows and columns that are enough to tell a table by.
const SAMPLE: usize = 100;

/// Calls, parsed from text such as `7, 16, 60` or `B7 I16 G60`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Calls {
    by_number: FxHashMap<u32, Call>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Call {
    /// From 1.
    pub(super) place: usize,
    /// The column that its letter names.
    pub(super) column: Option<usize>,
}

impl Calls {
    pub(super) fn get(&self, number: u32) -> Option<Call> {
        self.by_number.get(&number).copied()
    }

    fn add(&mut self, word: &str) -> Result<()> {
        let place = self.by_number.len() + 1;
        let column = letter(word);
        let digits = column.map_or(word, |_| word[1..].strip_prefix('-').unwrap_or(&word[1..]));
        let Some(number) = whole_number(digits).and_then(|number| number.try_into().ok()) else {
            fail!(
                Input,
                "call {place}, {}, is no call; write a number such as 7, or B7",
                excerpt(word)
            );
        };
        if let Some(first) = self.by_number.insert(number, Call { place, column }) {
            fail!(
                Input,
                "{number} is called twice, as calls {} and {place}; remove or mend one",
                first.place
            );
        }
        Ok(())
    }
}

/// The calls in a line. A letter on its own, as in "B 7", joins the next word.
fn words(line: &str) -> impl Iterator<Item = String> {
    let words = line.split(|c: char| c.is_whitespace() || ",;|[](){}\"'".contains(c));
    words.filter(|word| !word.is_empty()).batching(|words| {
        let word = words.next()?;
        let rest = (word.len() == 1 && letter(word).is_some()).then(|| words.next()).flatten();
        Some([word, rest.unwrap_or_default()].concat())
    })
}

/// Whether the lines look like a table that has other numbers beside the balls, such as their order.
fn has_other_numbers<'a>(title: &str, lines: impl Iterator<Item = &'a str>) -> bool {
    let numbers = |line| words(line).take(SAMPLE).map(|word| whole_number(&word)).collect_vec();
    let rows = lines.map(numbers).filter(|row| !row.is_empty()).take(SAMPLE).collect_vec();
    let Some(width @ 2..) = rows.iter().map(Vec::len).min() else {
        return false;
    };
    let counts = |cells: &[Option<i64>]| {
        let steps = cells.iter().tuple_windows().map(|(&a, &b)| b?.checked_sub(a?));
        matches!(steps.dedup().exactly_one(), Ok(Some(1 | -1)))
    };
    let column = |index: usize| rows.iter().map(|row| row[index]).collect_vec();
    let names = title.split([',', ';', '\t']).map(str::trim).collect_vec();
    let has_headings = names.len() == width && names[width - 1].len() > 1;
    has_headings
        || match &rows[..] {
            // Two numbers are often neighbours by chance, so more is asked of them.
            [first, second] => {
                let is_heading = first.len() > 2 && counts(first) && !counts(second);
                matches!(first[0], Some(0 | 1)) && (counts(&column(0)) || is_heading)
            }
            _ => (0..width).any(|index| counts(&column(index))),
        }
}

/// A slip such as "BT", or what a program writes for a value that it lacks.
fn is_spoilt_call(line: &str) -> bool {
    let missing = ["nan", "inf", "infinity", "n/a", "#n/a", "null", "none"];
    (1..=2).contains(&line.trim().len())
        || words(line).all(|word| missing.contains(&word.to_lowercase().as_str()))
}

fn letter(word: &str) -> Option<usize> {
    LETTERS.iter().position(|&letter| word.starts_with([letter, letter.to_ascii_lowercase()]))
}

impl FromStr for Calls {
    type Err = Error;

    /// Words without a digit, above the first call, are a title. `# ` starts a comment.
    fn from_str(text: &str) -> Result<Self> {
        let text: String = text.chars().map(plain).collect();
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let (any_calls, numbered) = (has_digit(&text), text.trim().contains('\n'));
        let lines = text.lines().map(|line| {
            let line = line.split("# ").next().unwrap_or(line).trim_matches('`');
            // As in `calls = [7, 16]`.
            line.split_once('[').filter(|(name, _)| !has_digit(name)).map_or(line, |(_, list)| list)
        });
        let is_title = |line: &str| any_calls && !has_digit(line) && !is_spoilt_call(line);
        let lines = (1..).zip(lines).filter(|&(_, line)| words(line).next().is_some());
        let title = lines.clone().map(|(_, line)| line).take_while(|line| is_title(line)).last();
        let lines = lines.skip_while(|&(_, line)| is_title(line));
        let rows = lines.clone().map(|(_, line)| line);
        let lists = rows.clone().flat_map(|line| line.split(['[', '(']));
        if has_other_numbers(title.unwrap_or_default(), rows) || has_other_numbers("", lists) {
            fail!(
                Input,
                "the calls look like a table, and some of its numbers may be their order or balls; keep only the balls, in one line or one column"
            );
        }
        let mut calls = Self::default();
        for (number, line) in lines {
            for word in words(line) {
                calls.add(&word).map_err(|cause| match numbered {
                    true => Error::Input(format!("line {number}: {cause}")),
                    false => cause,
                })?;
            }
        }
        Ok(calls)
    }
}
