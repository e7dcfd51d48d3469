//! The odds of one card. Each method counts the `sets` of marks that win, and `prize` turns those into chances.

pub(super) mod formula;
pub(super) mod join;
mod json;
mod prize;
pub(super) mod reference;
mod sets;

pub(crate) use json::{BingoOdds, NamedPrize, PrizeOdds};
pub use prize::{FirstWin, Hall, Odds};
pub(super) use sets::Sets;
