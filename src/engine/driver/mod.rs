//! The driver of a count: its threads, its clock and its checkpoint file.

#[cfg(target_family = "wasm")]
mod browser;
mod checkpoint;
mod choice;
mod cores;
mod counter;
mod hardware;
mod journal;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod native;
mod options;
mod runs;
mod selection;
#[cfg(test)]
mod tests;

#[cfg(target_family = "wasm")]
use browser as platform;
#[cfg(not(target_family = "wasm"))]
use native as platform;

pub use choice::Choice;
pub use counter::Counter;
#[cfg(not(target_family = "wasm"))]
pub use native::{adapters, adapters_note};
pub use options::{Event, Options};
