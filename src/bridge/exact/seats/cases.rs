//! Chooses the cases of a script.
//!
//! Questions that are counted together share the building of their tables, but each makes those larger.
//! Splitting on one seat's outcome, such as the suit that it opened, makes them smaller but more. Both
//! are tried, and kept where the estimate falls.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::case::Case;
use super::compile::Compiler;
use super::deck::FreeCards;
use super::effort::{Effort, Planned, attempt, require};
use super::function::Function;
use crate::engine::frozen::seats_v1::{
    CASES_TO_TRY, MAX_CASES_CELLS, MAX_OUTCOMES_TO_SPLIT, MAX_SPLIT_SEARCH_SECONDS, SLIGHT_CHANGE,
    SPLIT_SEARCH_PART,
};
use crate::watch::{Stopped, Watch};

/// Counts a question along with others, or alone if that is quicker.
pub(super) fn add(
    cases: &mut Vec<Case>,
    question: usize,
    function: Function,
    deck: &FreeCards,
    effort: &Effort,
) -> Planned<()> {
    if function.is_zero() {
        return Ok(());
    }
    let mut best: Option<(f64, usize, Case)> = None;
    for (place, case) in cases.iter().enumerate().rev().take(CASES_TO_TRY) {
        let questions = case.questions.iter().copied().chain([question]).collect();
        let both = case.function.beside(&function, deck, effort);
        if let Some(both) = attempt(both.and_then(|both| Case::new(both, questions, deck, effort)))?
        {
            let added = both.size.seconds() - case.size.seconds();
            if added <= SLIGHT_CHANGE * case.size.seconds() {
                cases[place] = both;
                return Ok(());
            }
            best = best.filter(|best| best.0 <= added).or(Some((added, place, both)));
        }
    }
    match (best, Case::new(function, vec![question], deck, effort)) {
        (Some((added, place, both)), Ok(alone)) if added <= alone.size.seconds() => {
            cases[place] = both
        }
        (_, alone) => cases.push(alone?),
    }
    require(cases.iter().map(|case| case.function.cells()).sum::<usize>() <= MAX_CASES_CELLS)
}

/// Splits each case for as long as that helps.
pub(super) fn split(
    cases: Vec<Case>,
    compiler: &Compiler,
    watch: &Watch,
) -> Result<Vec<Case>, Stopped> {
    let most_seconds = MAX_SPLIT_SEARCH_SECONDS / cases.len() as f64;
    let split = |case| split_one(case, most_seconds, compiler, watch);
    let parts: Vec<_> = cases.into_par_iter().map(split).collect::<Result<_, _>>()?;
    Ok(parts.into_iter().flatten().collect())
}

fn split_one(
    case: Case,
    most_seconds: f64,
    compiler: &Compiler,
    watch: &Watch,
) -> Result<Vec<Case>, Stopped> {
    let effort = Effort::new(most_seconds.min(SPLIT_SEARCH_PART * case.size.seconds()), watch);
    let mut best: Option<Vec<Case>> = None;
    if let Some(counted) = attempt(case.function.any(&effort))? {
        let outcomes = |seat: &usize| counted.seats[*seat].outcome_count;
        let seats = (0..4).filter(|seat| (3..=MAX_OUTCOMES_TO_SPLIT + 1).contains(&outcomes(seat)));
        for seat in seats.sorted_by_key(outcomes) {
            let parts = attempt(parts(&case, &counted, seat, compiler, &effort))?;
            best = best.into_iter().chain(parts).min_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        }
    }
    let Some(parts) =
        best.filter(|parts| seconds(parts) < (1.0 - SLIGHT_CHANGE) * case.size.seconds())
    else {
        return Ok(vec![case]);
    };
    let left = (most_seconds - effort.seconds()) / parts.len() as f64;
    parts.into_iter().map(|part| split_one(part, left, compiler, watch)).flatten_ok().collect()
}

/// A case for each outcome that a seat has in `counted`.
fn parts(
    case: &Case,
    counted: &Function,
    seat: usize,
    Compiler { deck, zero, .. }: &Compiler,
    effort: &Effort,
) -> Planned<Vec<Case>> {
    let (automaton, dead) = (&counted.seats[seat], counted.diagram.dead_outcomes()[seat]);
    let part = |outcome: usize| {
        let values = (0..automaton.outcome_count).map(|other| (other == outcome).into()).collect();
        let has_it = zero.of_seat(seat, Arc::clone(automaton), values);
        let function = case.function.combine(&has_it, |bin, has_it| bin * has_it, deck, effort)?;
        (!function.is_zero())
            .then(|| Case::new(function, case.questions.clone(), deck, effort))
            .transpose()
    };
    (0..automaton.outcome_count)
        .filter(|&outcome| outcome != usize::from(dead))
        .map(part)
        .flatten_ok()
        .collect()
}

/// What counting these cases would take on the planner's imagined core.
pub(super) fn seconds(cases: &[Case]) -> f64 {
    cases.iter().map(|case| case.size.seconds()).sum()
}
