//! The balls that have been called, in order.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, fail};
use crate::grid::whole_number;
use crate::text::{excerpt, plain};

pub(super) const LETTERS: [char; 5] = ['B', 'I', 'N', 'G', 'O'];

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

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|[](){}\"'".contains(c))
        .filter(|word| !word.is_empty())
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
        let is_title =
            |line: &str| any_calls && !has_digit(line) && !(1..=2).contains(&line.trim().len());
        let lines = (1..).zip(lines).skip_while(|&(_, line)| is_title(line));
        let lines = lines.filter(|&(_, line)| words(line).next().is_some());

        let is_numbered = |(place, (_, line)): (i64, (usize, &str))| {
            words(line).next().and_then(whole_number) == Some(place) && words(line).count() > 1
        };
        if lines.clone().nth(1).is_some() && (1..).zip(lines.clone()).all(is_numbered) {
            fail!(
                Input,
                "the lines start with 1, 2 and so on, which may be their order or balls; keep only the balls, on one line"
            );
        }
        let mut calls = Self::default();
        for (number, line) in lines {
            let mut words = words(line);
            while let Some(word) = words.next() {
                // As in "B 7".
                let rest =
                    (word.len() == 1 && letter(word).is_some()).then(|| words.next()).flatten();
                calls.add(&[word, rest.unwrap_or_default()].concat()).map_err(|cause| {
                    match numbered {
                        true => Error::Input(format!("line {number}: {cause}")),
                        false => cause,
                    }
                })?;
            }
        }
        Ok(calls)
    }
}
