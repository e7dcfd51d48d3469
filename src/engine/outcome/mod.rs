//! What a count returns.

mod json;
mod merge;
mod runs;
mod share;

pub use merge::merge;
pub use runs::{DevicePart, LeftOut, Outcome, Run};
pub use share::Share;
pub(crate) use {json::OutcomeJson, json::RunJson, merge::add_up};
