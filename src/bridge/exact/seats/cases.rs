//! Chooses the cases of a script.
//!
//! Questions that are counted together share the building of their tables, but each makes those larger.
//! Splitting on one seat's outcome, such as the suit that it opened, makes them smaller but more. Both
//! are tried, and kept where the estimate falls.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::case::Case;
use super::deck::FreeCards;
use super::effort::{Effort, Planned, attempt, require};
use super::function::Function;
use crate::engine::frozen::seats_v1::{
    CASES_TO_TRY, MAX_CASES_CELLS, MAX_OUTCOMES_TO_SPLIT, MAX_SPLIT_SEARCH_SECONDS, SLIGHT_CHANGE,
    SPLIT_SEARCH_PART,
};
use crate::watch::{Stopped, Watch};

pub(super) struct Cases<'a> {
    deck: &'a FreeCards,
    all: Vec<Case>,
}

impl<'a> Cases<'a> {
    pub(super) fn new(deck: &'a FreeCards) -> Self {
        Self { deck, all: Vec::new() }
    }

    /// Counts a question along with others, or alone if that is quicker.
    pub(super) fn add(
        &mut self,
        question: usize,
        function: Function,
        effort: &Effort,
    ) -> Planned<()> {
        if function.is_zero() {
            return Ok(());
        }
        let mut best: Option<(f64, usize, Case)> = None;
        for (place, case) in self.all.iter().enumerate().rev().take(CASES_TO_TRY) {
            let questions = case.questions.iter().copied().chain([question]).collect();
            let both = case.function.beside(&function, self.deck, effort);
            if let Some(both) =
                attempt(both.and_then(|both| Case::new(both, questions, self.deck, effort)))?
            {
                let added = both.size.seconds() - case.size.seconds();
                if added <= SLIGHT_CHANGE * case.size.seconds() {
                    self.all[place] = both;
                    return Ok(());
                }
                best = best.filter(|best| best.0 <= added).or(Some((added, place, both)));
            }
        }
        match (best, Case::new(function, vec![question], self.deck, effort)) {
            (Some((added, place, both)), Ok(alone)) if added <= alone.size.seconds() => {
                self.all[place] = both
            }
            (_, alone) => self.all.push(alone?),
        }
        require(self.all.iter().map(|case| case.function.cells()).sum::<usize>() <= MAX_CASES_CELLS)
    }

    /// Splits each case for as long as that helps. `zero` is the function that is always 0.
    pub(super) fn split(self, zero: &Function, watch: &Watch) -> Result<Vec<Case>, Stopped> {
        let (splitter, most_seconds) = (
            Splitter { deck: self.deck, zero, watch },
            MAX_SPLIT_SEARCH_SECONDS / self.all.len() as f64,
        );
        let split: Vec<_> = self
            .all
            .into_par_iter()
            .map(|case| splitter.split(case, most_seconds))
            .collect::<Result<_, _>>()?;
        Ok(split.into_iter().flatten().collect())
    }
}

struct Splitter<'a> {
    deck: &'a FreeCards,
    zero: &'a Function,
    watch: &'a Watch,
}

impl Splitter<'_> {
    fn split(&self, case: Case, most_seconds: f64) -> Result<Vec<Case>, Stopped> {
        let seconds = |cases: &Vec<Case>| cases.iter().map(|case| case.size.seconds()).sum::<f64>();
        let effort =
            Effort::new(most_seconds.min(SPLIT_SEARCH_PART * case.size.seconds()), self.watch);
        let mut best = None;
        if let Some(counted) = attempt(case.function.any(&effort))? {
            let outcomes = |seat: &usize| counted.seats[*seat].outcome_count;
            let seats =
                (0..4).filter(|seat| (3..=MAX_OUTCOMES_TO_SPLIT + 1).contains(&outcomes(seat)));
            for seat in seats.sorted_by_key(outcomes) {
                let parts = attempt(self.parts(&case, &counted, seat, &effort))?;
                best =
                    best.into_iter().chain(parts).min_by(|a, b| seconds(a).total_cmp(&seconds(b)));
            }
        }
        let Some(parts) =
            best.filter(|parts| seconds(parts) < (1.0 - SLIGHT_CHANGE) * case.size.seconds())
        else {
            return Ok(vec![case]);
        };
        let left = (most_seconds - effort.seconds()) / parts.len() as f64;
        parts.into_iter().map(|part| self.split(part, left)).flatten_ok().collect()
    }

    /// A case for each outcome that a seat has in `counted`.
    fn parts(
        &self,
        case: &Case,
        counted: &Function,
        seat: usize,
        effort: &Effort,
    ) -> Planned<Vec<Case>> {
        let (automaton, dead) = (&counted.seats[seat], counted.diagram.dead_outcomes()[seat]);
        let part = |outcome: usize| {
            let values =
                (0..automaton.outcome_count).map(|other| (other == outcome).into()).collect();
            let has_it = self.zero.of_seat(seat, Arc::clone(automaton), values);
            let function =
                case.function.combine(&has_it, |bin, has_it| bin * has_it, self.deck, effort)?;
            (!function.is_zero())
                .then(|| Case::new(function, case.questions.clone(), self.deck, effort))
                .transpose()
        };
        (0..automaton.outcome_count)
            .filter(|&outcome| outcome != usize::from(dead))
            .map(part)
            .flatten_ok()
            .collect()
    }
}
