//! Splits a line into cells, whatever parts them.

use super::Line;

const BARS: &[char] = &['|', '¦', '│', '┃', '║', '┆', '┊', '╎'];

/// The cells of a line, trimmed and unquoted.
pub(crate) struct Parted<'a> {
    pub(crate) cells: Vec<&'a str>,
    /// Whether it starts and ends with a bar. The empty cells outside them are among `cells`, since
    /// only the other rows can tell whether they are a border.
    pub(crate) barred: bool,
}

/// Whether a character can be part of a line drawn between rows.
pub(crate) fn is_rule_character(character: char) -> bool {
    matches!(character, '-' | '=' | '+' | ':' | '|' | '_' | '~' | ' ' | '\t' | '─'..='╿')
}

/// A whole number, which spreadsheets and data frames may write as `7.0` or `7E+00`.
pub(crate) fn whole_number(cell: &str) -> Option<i64> {
    // A bare `4e1` is more likely a slip of the finger.
    let is_digit = |byte: u8| byte.is_ascii_digit() || byte == b'.';
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    let (digits, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "+"));
    let is_plain = digits.bytes().all(is_digit) && exponent.starts_with('+');
    // `1.000` may be a thousand.
    let is_clear = digits.split_once('.').is_none_or(|(_, decimals)| decimals.len() != 3);
    let value: f64 = cell.parse().ok().filter(|_| is_plain && is_clear)?;
    (value.fract() == 0.0).then_some(value as i64)
}

impl<'a> Line<'a> {
    /// The line up to a comment, which starts at a `#` that stands alone. `#N/A` and `#7` are cells.
    pub(crate) fn without_comment(self) -> Self {
        let starts_comment = |&(at, _): &(usize, _)| {
            (at == 0 || self.text[..at].ends_with([' ', '\t']))
                && self.text[at..]
                    .trim_start_matches('#')
                    .chars()
                    .next()
                    .is_none_or(char::is_whitespace)
        };
        let end = self.text.match_indices('#').find(starts_comment).filter(|_| !self.listed);
        Self { text: &self.text[..end.map_or(self.text.len(), |(at, _)| at)], ..self }
    }

    pub(crate) fn part(self) -> Parted<'a> {
        let mut text = self.text;
        if self.listed {
            text = text.trim_end().strip_suffix(',').unwrap_or(text);
        }
        let separators = [BARS, &[';'], &[','], &['\t']].into_iter().find(|&s| text.contains(s));
        if let Some(separators) = separators {
            let cells: Vec<_> = text.split(separators).map(unquote).collect();
            let mut filled = cells.iter().filter(|cell| !cell.is_empty());
            match (filled.next(), filled.next()) {
                // Only an indent or a border: spaces part the cells within.
                (Some(only), None) if only.contains(' ') => text = only,
                _ => {
                    let barred =
                        separators == BARS && cells[0].is_empty() && cells.last() == Some(&"");
                    return Parted { cells, barred };
                }
            }
        }
        Parted { cells: text.split_whitespace().map(unquote).collect(), barred: false }
    }
}

fn unquote(cell: &str) -> &str {
    let cell = cell.trim();
    let inner = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    inner('"').or_else(|| inner('\'')).map_or(cell, str::trim)
}
