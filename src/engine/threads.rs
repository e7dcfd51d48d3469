//! The host's threads.

use std::thread::{self, JoinHandle};

use crate::error::{Error, Result};

/// Holds the deepest recursion that the limits on rules and scripts allow.
const STACK_BYTES: usize = 32 << 20;

/// A pool that waits for its threads when it is dropped. Rayon's own does not, and a thread that has
/// used a GL driver crashes the program if it ends while the driver is being unloaded.
pub(super) struct Threads {
    // Fields are dropped in order: the pool tells the threads to end, and then they are joined.
    pub(super) pool: rayon::ThreadPool,
    _handles: Handles,
}

struct Handles(Vec<JoinHandle<()>>);

impl Threads {
    pub(super) fn start(count: usize) -> Result<Self> {
        let mut handles = Handles(Vec::new());
        let spawn = |worker: rayon::ThreadBuilder| {
            handles.0.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run())?);
            Ok(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build();
        let pool = pool.map_err(|cause| {
            Error::Limit(format!("cannot start {count} threads ({cause}); ask for fewer"))
        })?;
        Ok(Self { pool, _handles: handles })
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        // A panic in a job has already reached the caller.
        self.0.drain(..).for_each(|handle| _ = handle.join());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn no_thread_outlives_its_pool() {
        static ENDED: AtomicUsize = AtomicUsize::new(0);
        struct SlowToEnd;
        impl Drop for SlowToEnd {
            fn drop(&mut self) {
                thread::sleep(std::time::Duration::from_millis(50));
                ENDED.fetch_add(1, SeqCst);
            }
        }
        thread_local!(static DRIVER: SlowToEnd = const { SlowToEnd });

        let threads = Threads::start(3).unwrap();
        threads.pool.broadcast(|_| DRIVER.with(|_| ()));
        drop(threads);
        assert_eq!(ENDED.load(SeqCst), 3);
    }
}
