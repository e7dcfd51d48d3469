//! Finds as much of a condition as can be counted.

use itertools::Itertools;

use super::case::Case;
use super::cases::{self, seconds};
use super::compile::Compiler;
use super::deck::FreeCards;
use super::effort::{Effort, Planned, attempt};
use super::function::Function;
use crate::bridge::terms::{Id, Terms};
use crate::watch::{Stopped, Watch};

/// The planner's work on one step, in seconds of one core.
const STEP_SECONDS: f64 = 0.5;

/// Tries steps of planning until its time runs out.
pub(super) struct Search<'a> {
    compiler: Compiler<'a>,
    watch: &'a Watch,
    pub(super) seconds_left: f64,
}

/// A condition without some of its clauses.
pub(super) struct Weaker {
    pub(super) function: Function,
    pub(super) cases: Vec<Case>,
    /// The places of the clauses that are left out, the largest first.
    pub(super) left_out: Vec<usize>,
}

impl<'a> Search<'a> {
    /// `None` if even the first step would take more than these seconds.
    pub(super) fn new(
        terms: &'a Terms,
        deck: &'a FreeCards,
        seconds_left: f64,
        watch: &'a Watch,
    ) -> Result<Option<Self>, Stopped> {
        let compiler = attempt(Compiler::new(terms, deck, &Effort::new(seconds_left, watch)))?;
        Ok(compiler.map(|compiler| Self { compiler, watch, seconds_left }))
    }

    /// Takes `required`, and then the clauses from the smallest up, as far as they can be counted in
    /// `goal` seconds of one core.
    pub(super) fn weaken(
        &mut self,
        required: Id,
        clauses: &[Id],
        goal: f64,
    ) -> Result<Option<Weaker>, Stopped> {
        let (allowance, terms) = (self.seconds_left, self.compiler.terms);
        let mut prefixes =
            Vec::from_iter(self.step(|compiler, effort| compiler.function(required, effort))?);
        let mut made = Vec::new();
        for (place, &clause) in
            clauses.iter().enumerate().sorted_by_cached_key(|&(_, &id)| terms.reachable([id]).len())
        {
            made.push((self.step(|compiler, effort| compiler.function(clause, effort))?, place));
        }
        made.sort_by_key(|(function, _)| function.as_ref().map_or(usize::MAX, Function::cells));

        self.seconds_left = allowance;
        let both = |a: i32, b: i32| (a != 0 && b != 0).into();
        for function in made.iter().map_while(|(function, _)| function.as_ref()) {
            let Some(so_far) = prefixes.last() else { break };
            let Some(more) = self
                .step(|compiler, effort| so_far.combine(function, both, compiler.deck, effort))?
            else {
                break;
            };
            prefixes.push(more);
        }
        while let Some(function) = prefixes.pop() {
            self.seconds_left = allowance;
            let cases =
                self.step(|compiler, effort| cases_of(function.clone(), compiler, effort))?;
            if let Some(cases) = cases.filter(|cases| seconds(cases) <= goal) {
                let left_out = made.drain(prefixes.len()..).rev().map(|(_, place)| place).collect();
                return Ok(Some(Weaker { function, cases, left_out }));
            }
        }
        Ok(None)
    }

    /// `None` if the step is too large, or the time has run out.
    pub(super) fn step<T>(
        &mut self,
        step: impl FnOnce(&mut Compiler<'a>, &Effort) -> Planned<T>,
    ) -> Result<Option<T>, Stopped> {
        let effort = Effort::new(self.seconds_left.min(STEP_SECONDS), self.watch);
        let result = attempt(step(&mut self.compiler, &effort));
        // Threads that give up stop at different points, and the search must go alike on every machine.
        self.seconds_left -=
            if matches!(result, Ok(Some(_))) { effort.seconds() } else { STEP_SECONDS / 2.0 };
        result
    }
}

/// Plans the count of the deals in which one function is not 0, split into cases where that helps.
fn cases_of(function: Function, compiler: &Compiler, effort: &Effort) -> Planned<Vec<Case>> {
    let mut cases = Vec::new();
    cases::add(&mut cases, 0, function, compiler.deck, effort)?;
    Ok(cases::split(cases, compiler, effort.watch)?)
}
