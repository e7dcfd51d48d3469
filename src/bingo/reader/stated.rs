//! The rules that a file of tickets states for itself, as `generate` does.

use crate::counts::tickets::Rules;
use crate::error::{Error, Result, fail};

/// The rules after `rules:` in a comment or a JSON key, and the line that first states them.
pub(super) fn stated_rules(text: &str) -> Result<Option<(usize, Rules)>> {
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
