//! Functions of a deal: an automaton for each seat, and a diagram over their outcomes.
//!
//! Every operation leaves them as small as they can be. So however a script spells out a test of a
//! hand, only what can still change its value is carried on.

use std::sync::Arc;

use itertools::Itertools;

use super::automaton::Automaton;
use super::deck::FreeCards;
use super::diagram::{Alignment, Diagram};
use super::effort::{Effort, Planned};

/// One function, or several that share their automata.
#[derive(Debug, Clone)]
pub(super) struct Function {
    pub(super) seats: [Arc<Automaton>; 4],
    pub(super) diagram: Diagram,
}

impl Function {
    /// Has this value for each outcome of one seat's automaton. `self` must be a constant.
    pub(super) fn of_seat(&self, seat: usize, automaton: Arc<Automaton>, values: Vec<i32>) -> Self {
        let mut seats = self.seats.clone();
        seats[seat] = automaton;
        Self::reduced(seats, Diagram::of_seat(seat, values))
    }

    pub(super) fn zero(deck: &FreeCards, effort: &Effort) -> Planned<Self> {
        let blind = |room: u32| Automaton::blind(deck, room as usize, effort).map(Arc::new);
        let [a, b, c, d] = deck.predeal.room().map(blind);
        Ok(Self { seats: [a?, b?, c?, d?], diagram: Diagram::of_seat(0, vec![0]) })
    }

    pub(super) fn is_zero(&self) -> bool {
        self.diagram.values == [0]
    }

    pub(super) fn map(&self, operation: impl Fn(i32) -> i32, effort: &Effort) -> Planned<Self> {
        effort.spend(self.cells() / 2)?;
        let mut diagram = self.diagram.clone();
        diagram.values.iter_mut().for_each(|value| *value = operation(*value));
        Ok(Self::reduced(self.seats.clone(), diagram))
    }

    /// Combines each of these functions with one other.
    pub(super) fn combine(
        &self,
        other: &Self,
        operation: impl Fn(i32, i32) -> i32,
        deck: &FreeCards,
        effort: &Effort,
    ) -> Planned<Self> {
        let (seats, outcomes) = self.align(other, deck, effort)?;
        let diagram =
            Diagram::combine([&self.diagram, &other.diagram], &outcomes, operation, effort)?;
        Ok(Self::reduced(seats, diagram))
    }

    /// These functions, and then the others.
    pub(super) fn beside(&self, other: &Self, deck: &FreeCards, effort: &Effort) -> Planned<Self> {
        let (seats, outcomes) = self.align(other, deck, effort)?;
        Ok(Self::reduced(
            seats,
            Diagram::stack([&self.diagram, &other.diagram], &outcomes, effort)?,
        ))
    }

    /// 1 where any of these functions is not 0.
    pub(super) fn any(&self, effort: &Effort) -> Planned<Self> {
        effort.spend(self.cells())?;
        Ok(Self::reduced(self.seats.clone(), self.diagram.any(effort)?))
    }

    pub(super) fn cells(&self) -> usize {
        self.diagram.cells() + self.seats.iter().map(|seat| seat.cells()).sum::<usize>()
    }

    /// Automata that serve both.
    fn align(
        &self,
        other: &Self,
        deck: &FreeCards,
        effort: &Effort,
    ) -> Planned<([Arc<Automaton>; 4], Alignment)> {
        let (mut seats, mut outcomes) = (self.seats.clone(), Alignment::default());
        for ((own, theirs), outcomes) in seats.iter_mut().zip(&other.seats).zip(&mut outcomes) {
            let each = |automaton: &Automaton, pair: fn(u16) -> [u16; 2]| {
                (0..automaton.outcome_count as u16).map(pair).collect_vec()
            };
            *outcomes = if theirs.outcome_count == 1 {
                each(own, |outcome| [outcome, 0])
            } else if own.outcome_count == 1 {
                *own = Arc::clone(theirs);
                each(own, |outcome| [0, outcome])
            } else if own == theirs {
                each(own, |outcome| [outcome; 2])
            } else {
                let (product, pairs) = Automaton::product([own, theirs], deck, effort)?;
                *own = Arc::new(product);
                pairs
            };
        }
        Ok((seats, outcomes))
    }

    /// The product of minimal automata is minimal, so only merged outcomes call for more work.
    fn reduced(mut seats: [Arc<Automaton>; 4], mut diagram: Diagram) -> Self {
        for (automaton, outcomes) in seats.iter_mut().zip(diagram.reduce()) {
            if !outcomes.is_discrete() {
                *automaton = Arc::new(automaton.merged(&outcomes.numbers));
            }
        }
        Self { seats, diagram }
    }
}
