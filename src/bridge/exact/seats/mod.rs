//! The method `seats`: plans a script as tables that are joined one seat at a time.
//!
//! Real scripts test each seat alone in a complicated way, and tie the seats together in a simple one.
//! `halves` carries every quantity of every seat through its join. This carries only what can still
//! change a seat's verdict, which is seldom more than a few hundred states for half a hand.
//!
//! 1. `compile` makes each question a `function`: an `automaton` for each seat, under a `diagram`.
//! 2. `cases` groups the questions, and splits the deals, wherever the estimate in `size` falls.
//! 3. Each `case` becomes the tables of [`crate::engine::kernel::seats`]: its `party`s, the `layouts` of its
//!    suits, and the sweeps of its `network`.
//!
//! Every choice in those steps fixes the order of the joins, and so belongs to the version of the method.
//! Their constants are in [`crate::engine::frozen::seats_v1`]. Two other uses are made of a case:
//! `catalogue` numbers its deals, for drawing them, and `culprits` says what makes it too large.

mod automaton;
mod case;
mod cases;
mod catalogue;
mod compile;
mod culprits;
mod deck;
mod diagram;
mod effort;
mod function;
mod layouts;
mod network;
mod pairs;
mod party;
mod search;
mod size;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use num_bigint::BigInt;
use rayon::prelude::*;

use super::refusal::too_large;
use crate::bridge::language::Tree;
use crate::bridge::terms::{Asked, Credit, Question, Seating, Terms, questions};
use crate::engine::count::{CostedWork, Section, TableJoins, Worth};
use crate::engine::frozen::seats_v1::{
    MAX_SECONDS_PER_QUESTION, SECONDS_TO_TRY_OTHERS, SUIT_ORDERS,
};
use crate::error::Result;
use crate::watch::{Stopped, Watch};

pub(crate) use culprits::{Culprits, culprits};
pub(crate) use {catalogue::Catalogue, deck::FreeCards};

use case::Case;
use cases::seconds;
use compile::Compiler;
use deck::Order;
use effort::{Effort, Planned, attempt};
use function::Function;

/// Plans a script, unless that would take more than `most_seconds`.
pub(crate) fn prepare<'a>(tree: &Tree, most_seconds: f64, watch: &Watch) -> Result<CostedWork<'a>> {
    let Asked { terms, questions, .. } = questions::of(tree, Seating::Apart, watch)?;
    let Some(plan) = Plan::quickest(&terms, &questions, most_seconds, watch)? else {
        return Err(too_large("its seats have too many states between them", ""));
    };
    Ok(CostedWork::planned(plan.cases.iter().map(|case| case.size.cost()).sum(), move |watch| {
        plan.cases.par_iter().map(|case| section(case, &questions, &plan.deck, watch)).collect()
    }))
}

struct Plan {
    deck: FreeCards,
    cases: Vec<Case>,
}

impl Plan {
    /// `None` if it is too large, or would take more than `most_seconds` to make.
    fn quickest(
        terms: &Terms,
        questions: &[Question],
        most_seconds: f64,
        watch: &Watch,
    ) -> Result<Option<Self>, Stopped> {
        let with =
            |order, most_seconds| attempt(Self::new(terms, questions, order, most_seconds, watch));
        let Some(mut best) = with(SUIT_ORDERS[0], most_seconds)? else {
            return Ok(None);
        };
        for order in &SUIT_ORDERS[1..] {
            if seconds(&best.cases) > SECONDS_TO_TRY_OTHERS {
                // With no limit, since a plan must be the same however long its caller would wait.
                best = with(*order, f64::INFINITY)?
                    .filter(|other| seconds(&other.cases) < seconds(&best.cases))
                    .unwrap_or(best);
            }
        }
        Ok(Some(best))
    }

    fn new(
        terms: &Terms,
        questions: &[Question],
        order: Order,
        most_seconds: f64,
        watch: &Watch,
    ) -> Planned<Self> {
        let roots = questions.iter().flat_map(|question| [question.condition, question.outcome]);
        let deck = FreeCards::new(terms, roots, order);
        let mut compiler = Compiler::new(terms, &deck, &Effort::new(most_seconds, watch))?;
        let (mut cases, mut spent) = (Vec::new(), 0.0);
        for (number, question) in questions.iter().enumerate() {
            watch.report(number as f64, questions.len() as f64)?;
            let effort = Effort::new(MAX_SECONDS_PER_QUESTION.min(most_seconds - spent), watch);
            let condition = compiler.function(question.condition, &effort)?;
            let function = bins(&condition, question, &mut compiler, &effort)?;
            cases::add(&mut cases, number, function, &deck, &effort)?;
            spent += effort.seconds();
        }
        let cases = cases::split(cases, &compiler, watch)?;
        Ok(Self { deck, cases })
    }
}

/// 0 in the deals that add nothing to any sum, and otherwise the question's bin from 1.
fn bins(
    condition: &Function,
    question: &Question,
    compiler: &mut Compiler,
    effort: &Effort,
) -> Planned<Function> {
    let outcome = compiler.function(question.outcome, effort)?;
    let bin = |holds: i32, bin: i32| {
        let counts =
            holds != 0 && question.credits.iter().any(|credit| credit.of(bin as u32).1 != 0);
        if counts { bin + 1 } else { 0 }
    };
    condition.combine(&outcome, bin, compiler.deck, effort)
}

fn section(
    case: &Case,
    questions: &[Question],
    deck: &FreeCards,
    watch: &Watch,
) -> Result<Section> {
    let joins = TableJoins::new(case.tables(deck, watch)?, worths(case, questions), watch)?;
    joins.map(Section::Tables).ok_or_else(|| {
        too_large("its tables do not fit in memory", "Leave out some actions or clauses.")
    })
}

/// What a deal in each bin of a case adds to the sums of the script.
fn worths(case: &Case, questions: &[Question]) -> Vec<Worth> {
    let seatings = BigInt::from(case.seatings());
    let worth = |meaning: &network::Meaning| {
        let of_question = |&(function, bin): &(usize, i32)| {
            let credit = move |credit: &Credit| credit.of(bin as u32 - 1);
            questions[case.questions[function]].credits.iter().map(credit)
        };
        meaning
            .iter()
            .flat_map(of_question)
            .map(|(sum, times)| (sum, times * &seatings))
            .collect_vec()
    };
    case.network.meanings.iter().map(worth).collect()
}
