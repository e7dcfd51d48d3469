//! Bingo tickets: counting them, numbering them, and drawing them fairly.
//!
//! A *layout* says which cells hold numbers. Numbers ascend down a column, so a layout stands for
//! as many tickets as the product, over its columns, of C(numbers available, cells filled).

mod draws;
mod formula;
mod job;
mod numbering;
mod plan;
mod press;
mod ranking;
mod reference;
mod rules;
mod strips;

pub use draws::Draws;
pub use job::Counts;
pub use numbering::{Numbering, Ticket};
pub use press::{IndexedTicket, Press, Sheet};
pub use rules::{Rules, Strips};
pub use strips::StripNumbering;
