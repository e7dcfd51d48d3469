//! Boards to play: a deal with its number and dealer, and the forms in which it is handed out.

mod board;
mod formats;
mod settings;

pub use board::{Board, Deal, Seat, Vulnerability};
pub use settings::{BoardSettings, Print};
