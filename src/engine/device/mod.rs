//! Where a [`Lease`](crate::engine::count::Lease) runs: the processor, or a GPU.
//!
//! A [`Gpu`] never blocks. Its futures complete as its [`Poller`] is polled:
//!
//! ```no_run
//! use std::{pin::pin, task::{Context, Poll, Waker}, time::Duration};
//!
//! use cardtally::count::{Count, Watch};
//! use cardtally::{device::{self, Gpu}, tickets::Rules};
//!
//! let (rules, watch) = (Rules::default(), Watch::default());
//! let adapters = pollster::block_on(device::find_adapters());
//! let mut gpu = pollster::block_on(Gpu::open(&adapters[0]))?;
//! let (poller, mut count) = (gpu.poller(), Count::new(&rules, None, &watch)?);
//! while let Some(lease) = gpu.lease(&mut count) {
//!     let mut run = pin!(gpu.run(&lease, &watch));
//!     let sums = loop {
//!         match run.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
//!             Poll::Ready(sums) => break sums?,
//!             Poll::Pending => poller.poll(Duration::from_millis(100))?,
//!         };
//!     };
//!     count.complete(sums)?;
//! }
//! println!("{}", count.answer(&rules, &watch)?.count);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapter;
pub(crate) mod cpu;
mod cuda;
pub(crate) mod gpu;
mod peak;
mod phases;

pub use adapter::{Adapter, AdapterKind};
pub use cpu::Cpu;
pub use gpu::{Fault, Gpu, Poller, find_adapters};
pub use {peak::Peak, phases::Phases};

pub(crate) use {adapter::Adapters, peak::Operation};
