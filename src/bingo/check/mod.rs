//! Whether cards have won, which won first, and what is odd about them.

mod checker;
mod claims;
mod validity;
mod warnings;

pub use checker::{Checker, Mark, TicketVerdict, Verdict, has_bingo};
pub use claims::{Winners, find};
pub use warnings::Warning;
