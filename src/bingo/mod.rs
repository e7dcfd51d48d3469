//! Winning patterns, and the exact odds of making one by each call.
//!
//! [`tickets`](crate::tickets) makes and prints cards, and [`boards`](crate::boards) reads and checks them.

pub(crate) mod cards;
pub(crate) mod check;
mod game;
mod grid;
mod hall;
mod odds;
mod patterns;
pub(crate) mod print;
pub(crate) mod reader;

pub use crate::math::Chance;
pub use game::{Card, Game};
pub use odds::{FirstWin, Hall, Odds};
pub use patterns::{Goal, Pattern};
