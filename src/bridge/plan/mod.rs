//! Turns a script into joins of half-deals.
//!
//! 1. `algebra` rewrites it as `terms` in a normal form, so that `hcp(north) + hcp(south)` is one
//!    table of card values.
//! 2. `questions` makes each result a question of its own, which reads only what it must.
//! 3. `lower` splits a question into quantities that add up over the suits, and a program on them.
//! 4. `classes` tells apart only the seats and cards that the question does, and lists each suit's
//!    classes with their weights.
//! 5. `halves` merges the suits in pairs, and drops what bounds rule out.
//! 6. `section` joins the halves under the program.

mod algebra;
mod classes;
mod halves;
mod lengths;
mod lower;
mod packing;
mod questions;
mod section;
mod terms;

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::tree::Tree;
use crate::engine::{Deferred, Plan};
use crate::error::{Error, Result};
use section::HalfDeals;

/// Tables are built before the estimate is known, so they have a limit of their own.
const MAX_BYTES: u64 = 500 << 20;

/// Cheap enough to serve as the estimate: the half-deals themselves are listed as they are joined.
pub(super) fn plan(tree: &Tree) -> Result<Deferred<'_, Plan<'_>>> {
    let (terms, questions) = questions::of(tree);
    let bytes = AtomicU64::new(0);
    let prepare = |question| {
        let section = HalfDeals::new(&terms, question)?;
        let more = section.as_ref().map_or(0.0, |section| section.cost.bytes) as u64;
        if bytes.fetch_add(more, Ordering::Relaxed) + more > MAX_BYTES {
            return Err(too_large(
                "its actions need over 500 MiB of tables between them",
                "Split them over several scripts.",
            ));
        }
        Ok(section)
    };
    let sections: Vec<_> = questions.into_par_iter().map(prepare).collect::<Result<_>>()?;
    let cost = sections.iter().flatten().map(|section| section.cost.clone()).sum();
    Ok(Deferred::new(cost, || {
        Ok(sections.into_iter().flatten().map(|section| Box::new(section) as _).collect())
    }))
}

fn too_large(estimate: &str, cause: &str) -> Error {
    Error::Limit(format!("the script is too large to count: {estimate}. {cause}"))
}
