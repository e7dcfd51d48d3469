//! Reads a script into a [`Tree`](super::tree::Tree).

mod actions;
mod calls;
mod checks;
mod expressions;
mod predeals;
mod prints;
mod state;
mod statements;
mod tokens;
mod words;

pub(crate) use statements::{Parsed, parse, parse_without_statistics};
pub(crate) use tokens::{error_at, locate};
