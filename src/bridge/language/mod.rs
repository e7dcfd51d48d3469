//! The script language: `parser` has its grammar, and `functions` the table of its functions.

mod functions;
mod parser;
mod predeal;
mod ratings;
mod script;
mod tree;

pub(crate) use functions::Need;
use functions::{Arguments, Function, NEEDS_PLAY, Scale, Value, function_named};
pub(crate) use parser::locate;
pub(crate) use predeal::{Predeal, ways};
pub(crate) use ratings::Rating;
pub use script::Script;
use tree::from_the_ace;
pub(crate) use tree::{Action, Clause, Measure, Node, NodeId, SumLayout, Tree, axis_bins, bin};
