//! The method `halves`: turns a script into joins of half-deals.
//!
//! A script reads only a few *quantities* of a deal, such as North's points, and each is a sum over
//! the suits. So the ways to deal two suits fall into *classes* that give each seat as many cards and
//! each quantity as much. A class has a *weight*: the ways that it stands for. The count is the sum,
//! over the pairs of classes that fit together and meet the condition, of the product of their weights.
//! There are 5e28 deals, but seldom more than 1e9 such pairs.
//!
//! 1. `lower` splits a question into quantities that add up over the suits, and a program on them.
//! 2. `classes` tells apart only the seats and cards that the question does, and lists each suit's
//!    classes with their weights.
//! 3. `merge` merges the suits in pairs, and drops what bounds rule out.
//! 4. `section` joins the halves under the program.

mod classes;
mod lengths;
mod lower;
mod merge;
mod packing;
mod section;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::refusal::too_large;
use crate::bridge::language::Tree;
use crate::bridge::terms::{Asked, Seating, questions};
use crate::engine::count::{CostedWork, Section};
use crate::error::Result;
use crate::watch::Watch;
use section::HalfDeals;

/// Tables are built before the estimate is known, so they have a limit of their own.
const MAX_BYTES: u64 = 500 << 20;

/// Only the tables of the suits tell what a script costs, so the estimate builds them, and the plan
/// reuses them. The dear part, listing the half-deals, is left until they are joined.
pub(crate) fn prepare<'a>(tree: &Tree, most_seconds: f64, watch: &Watch) -> Result<CostedWork<'a>> {
    let Asked { terms, questions, .. } = questions::of(tree, Seating::Together, watch)?;
    let (bytes, begin, total) = (AtomicU64::new(0), watch.tally(), questions.len());
    let prepare = |question| {
        begin(total)?;
        let section = HalfDeals::new(&terms, question, most_seconds / total as f64, watch)?;
        let more = section.as_ref().map_or(0.0, |section| section.cost.bytes) as u64;
        if bytes.fetch_add(more, Relaxed) + more > MAX_BYTES {
            return Err(too_large(
                "its actions need over 500 MiB of tables between them",
                "Split them over several scripts.",
            ));
        }
        Ok(section)
    };
    let sections = questions.into_par_iter().map(prepare).filter_map(Result::transpose);
    let sections: Vec<HalfDeals> = sections.collect::<Result<_>>()?;
    let cost = sections.iter().map(|section| section.cost.clone()).sum();
    Ok(CostedWork::planned(cost, |_| {
        Ok(sections.into_iter().map(|section| Section::Lists(Box::new(section))).collect())
    }))
}
