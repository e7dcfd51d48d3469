//! Makes cards: tickets, strips of them, and square cards. Each has an index, so a fair number is a fair card.

mod distinct;
mod draws;
mod jobs;
mod numbering;
mod press;
pub(super) mod ranking;
mod squares;
mod strip_numbering;
mod strips;

pub use draws::Draws;
pub use numbering::{Numbering, Ticket};
pub use press::{IndexedTicket, Press, Sheet};
pub use squares::SquareGame;
pub use strip_numbering::StripNumbering;
pub use strips::Strips;
