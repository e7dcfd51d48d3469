//! Puts into words what makes a script too large.

use itertools::Itertools;

use super::seats::Culprits;
use crate::bridge::language::{Clause, Tree, locate};
use crate::engine::count::{Method, duration};
use crate::error::{Mend, Problem};
use crate::text::excerpt;

/// Past these, the rest are only given by their places.
const MOST_QUOTED: usize = 3;
const MOST_NAMED: usize = 20;

pub(super) fn add(
    refusal: Problem,
    culprits: &Option<Culprits>,
    tree: &Tree,
    source: &str,
) -> Problem {
    let Some(Culprits { clauses, actions, seconds }) = culprits else { return refusal };
    let clause = |Clause { span, .. }: &Clause| {
        (span.start, source[span.clone()].split_whitespace().join(" "))
    };
    let action = |&action: &usize| {
        let action = &tree.actions[action];
        (action.measures()[0].place, action.title().to_owned())
    };
    let parts = [
        list(["clause", "clauses"], clauses.iter().map(clause).collect(), source),
        list(["action", "actions"], actions.iter().map(action).collect(), source),
    ];
    let (parts, time) = (parts.into_iter().flatten().join(", and "), duration(seconds.max(0.1)));
    let (blame, them) = match (clauses.len(), actions.len()) {
        (0, 0) => return refusal.with_first_mend(Mend::UseMethod(Method::SEATS.name)),
        (0, 1) => ("The condition can be counted, but not", "that"),
        (0, _) => ("The condition can be counted, but not", "those"),
        _ => ("Most of the cost lies in", "that"),
    };
    let advice =
        format!("{blame} {parts}. Without {them}, the rest would take about {time} on one core.");
    refusal.reworded(|cause| format!("{}. {advice}", cause.trim_end_matches('.')))
}

/// Each part is its place in the source, and its text.
fn list([one, several]: [&str; 2], parts: Vec<(usize, String)>, source: &str) -> Option<String> {
    let name = |(number, (place, text)): (usize, &(usize, String))| match number {
        ..MOST_QUOTED => format!("`{}` ({})", excerpt(text), locate(source, *place)),
        _ => format!("that at {}", locate(source, *place)),
    };
    let more = (parts.len() > MOST_NAMED).then(|| format!("{} more", parts.len() - MOST_NAMED));
    let names = parts.iter().take(MOST_NAMED).enumerate().map(name).chain(more).join(", ");
    (!parts.is_empty())
        .then(|| format!("the {} {names}", if parts.len() == 1 { one } else { several }))
}
