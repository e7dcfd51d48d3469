//! Reads boards and tickets as people save them, and says whether they have won.

mod assemble;
mod board;
mod calls;
mod check;
mod read;
mod row;
mod shape;
mod validity;

pub use board::{Board, Cell};
pub use calls::Calls;
pub use check::{Checker, Mark, TicketVerdict, Verdict, has_bingo};
pub use read::read;
