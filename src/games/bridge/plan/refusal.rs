//! How a script that is too large is refused.

use crate::error::Error;
use crate::problem::Problem;

/// `estimate` says how large, and `cause` says why and what to do, in whole sentences.
pub(super) fn too_large(estimate: &str, cause: &str) -> Problem {
    Error::Limit(format!("the script is too large to count: {estimate}. {cause}")).into()
}
