//! How a script that is too large is refused.

use crate::error::{Error, Problem, Result};

/// `estimate` says how large, and `cause` says why and what to do, in whole sentences.
pub(super) fn too_large(estimate: &str, cause: &str) -> Problem {
    Error::Limit(
        format!("the script is too large to count: {estimate}. {cause}").trim_end().to_owned(),
    )
    .into()
}

/// Gives up on an estimate whose next step would take more seconds than it may.
pub(super) fn within(most_seconds: f64, seconds: f64) -> Result<()> {
    if seconds > most_seconds {
        return Err(too_large("its estimate would take too long", ""));
    }
    Ok(())
}
