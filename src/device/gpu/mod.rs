//! The `gpu` backend. Only `card.rs` and `search.rs` name wgpu.

mod card;
#[cfg(test)]
pub(crate) mod fake;
mod fault;
mod pace;
mod peak;
mod queue;
mod runner;
mod schedule;
mod search;
mod shader;
mod store;
#[cfg(test)]
mod tests;
mod totals;

pub use fault::Fault;
pub use queue::Poller;
pub use runner::Gpu;
pub use search::find_adapters;

pub(crate) use runner::Running;
pub(crate) use search::search;
pub(crate) use totals::is_sampled;
