//! What wins, for `check` and `bingo-odds` alike: named patterns, and files of drawn grids.

mod drawn;
mod line;
mod pattern;

pub(crate) use line::Line;
pub(crate) use pattern::Face;
pub use pattern::{Goal, Pattern};
