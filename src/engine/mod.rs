//! Runs any count, and knows no game. Each part uses only those before it in this list.
//!
//! - `frozen`: the constants that fix the order of each method's work.
//! - `kernel`: what a device reads and returns.
//! - `count`: a count as a value, which hands out leases and can be saved.
//! - `device`: the processor and the GPU, which run leases.
//! - `outcome`: answers with their runs, and shards.
//! - `driver`: the [`Counter`](crate::Counter), which chooses a backend and owns the loop.

pub mod count;
pub mod device;
pub(crate) mod driver;
pub(crate) mod frozen;
pub(crate) mod kernel;
pub(crate) mod outcome;
