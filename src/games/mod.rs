//! The games: for each, its rules, its methods and its answer.

pub mod bingo;
pub mod boards;
pub mod bridge;
pub mod deals;
pub mod tickets;

mod kinds;

pub use kinds::AnyJob;
