//! The one reader of grids: turns any spelling of a table into lines of cells.
//!
//! Nested lists are first unfolded into one line for each innermost list. After that, a list, a
//! CSV row and a row between box-drawing lines differ only in what parts their cells.

mod cells;
mod unfold;

pub(crate) use cells::{Splitter, is_rule_character, whole_number};
pub(crate) use unfold::{Item, Line, for_each_item};
