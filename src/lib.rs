//! Exact counts of bingo tickets and card deals, by visiting every layout on the GPU.
//!
//! Describe a [`Job`], and give it to a [`Counter`] with a [`Backend`] or a [`Choice`] of several:
//!
//! ```
//! use cardtally::{Backend, Choice, Counter, Options, deals::Deck, tickets::Rules};
//!
//! let mut counter = Counter::new(Options::default())?;
//!
//! let tickets = counter.count(&Rules::default(), Choice::Auto)?;
//! assert_eq!(tickets.answer.count.to_string(), "3669688706217187500");
//!
//! // Bridge deals, when only the top seven cards of each suit are told apart.
//! let deals = counter.count(&Deck::bridge(7)?, Backend::Cpu)?;
//! assert_eq!(deals.answer.to_string(), "5197480921767366548160");
//! assert_eq!(deals.runs[0].visited, Some(37_478_624));
//! # Ok::<(), cardtally::Error>(())
//! ```
//!
//! | Job | Answer |
//! |---|---|
//! | [`tickets::Rules`], [`tickets::Strips`] | How many tickets, or strips of them, there are |
//! | [`deals::Deck`], [`deals::Table`] | How many deals there are |
//! | [`bingo::Game`] | The chance of a win by each call |
//! | [`bridge::Script`] | The exact answers to a `dealer` script |
//!
//! [`boards`] checks cards for a win, [`tickets::Press`] makes fair tickets, and [`bridge::Dealer`] fair deals.
//! A program that needs
//! its own loop, in place of a [`Counter`]'s, uses [`count`] and [`device`].

#![forbid(unsafe_code)]

#[cfg(feature = "bench")]
pub mod bench;
pub mod count;
pub mod device;
pub mod verify;

mod backend;
mod driver;
mod error;
mod expression;
mod frozen;
mod games;
mod grid;
mod json;
mod kernel;
mod math;
mod outcome;
mod problem;
mod sizes;
mod stack;
#[cfg(test)]
#[path = "../tests/support/adapters.rs"]
mod support;
mod text;
mod watch;

pub use backend::{Backend, Choice};
pub use count::{job::Job, shard::Shard, state::Progress};
pub use device::adapter::{Adapter, AdapterKind};
pub use device::{peak::Peak, phases::Phases};
pub use driver::{Counter, Event, Options};
#[cfg(not(target_family = "wasm"))]
pub use driver::{adapters, adapters_note};
pub use error::{Error, Result};
pub use games::{AnyJob, bingo, boards, bridge, deals, tickets};
pub use math::statistics::Estimated;
pub use num_bigint::{BigInt, BigUint};
pub use num_rational::BigRational;
pub use outcome::{DevicePart, LeftOut, Outcome, Run, Share, merge};
pub use problem::{Detail, Limit, Mend, Problem, Setting};
pub use sizes::Sizes;
pub use text::{escape_controls, read_text};

/// Runs the example in the README.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
