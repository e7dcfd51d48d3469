//! Reads cards and calls as people save them. [`super::grid`] cuts the text into lines and cells,
//! and `read` makes cards of those.

mod assemble;
mod calls;
mod card;
mod heading;
mod layouts;
mod log;
mod objects;
mod read;
mod reading;
mod row;
mod shape;
mod stated;
mod titles;
pub(super) mod words;

pub use calls::Calls;
pub(crate) use calls::LETTERS;
pub use card::{Cell, PlayerCard, PlayerCard as Board};
pub use reading::{Reading, read};
