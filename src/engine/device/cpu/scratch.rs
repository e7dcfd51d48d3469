//! Memory for the tables of half-deals, shared so that many threads take no more than a few would.

use parking_lot::{Condvar, Mutex};

use crate::engine::frozen::seats_v1::MAX_JOIN_CELLS;

/// 384 MiB. Most joins need a hundredth of that, so a thread seldom waits.
const MOST_CELLS: usize = 3 * MAX_JOIN_CELLS;

#[derive(Default)]
pub(crate) struct Scratch {
    buffers: Mutex<Buffers>,
    returned: Condvar,
}

#[derive(Default)]
struct Buffers {
    idle: Vec<Vec<u64>>,
    /// In those that are idle and those that are lent.
    cells: usize,
}

impl Scratch {
    /// Lends at least so many cells, which hold anything.
    pub(super) fn lend(&self, cells: usize) -> Loan<'_> {
        let (mut buffers, cells) = (self.buffers.lock(), cells.next_power_of_two());
        loop {
            let large_enough = buffers.idle.partition_point(|idle| idle.len() < cells);
            if large_enough < buffers.idle.len() {
                return Loan { scratch: self, buffer: buffers.idle.remove(large_enough) };
            }
            match buffers.idle.pop() {
                Some(too_small) => buffers.cells -= too_small.len(),
                None if buffers.cells + cells > MOST_CELLS => self.returned.wait(&mut buffers),
                None => {}
            }
            if buffers.cells + cells <= MOST_CELLS {
                buffers.cells += cells;
                return Loan { scratch: self, buffer: vec![0; cells] };
            }
        }
    }
}

/// Gives the buffer back even after a panic, so that no other thread waits for ever.
#[derive(derive_more::Deref, derive_more::DerefMut)]
pub(super) struct Loan<'a> {
    scratch: &'a Scratch,
    #[deref]
    #[deref_mut]
    buffer: Vec<u64>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut buffers = self.scratch.buffers.lock();
        let place = buffers.idle.partition_point(|idle| idle.len() < self.buffer.len());
        buffers.idle.insert(place, std::mem::take(&mut self.buffer));
        self.scratch.returned.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn many_threads_stay_within_the_limit_and_all_get_their_turn() {
        let (scratch, lent) = (Scratch::default(), AtomicUsize::new(0));
        let borrow = |cells: &mut [u64]| {
            assert!(lent.fetch_add(cells.len(), SeqCst) + cells.len() <= MOST_CELLS);
            std::thread::yield_now();
            lent.fetch_sub(cells.len(), SeqCst);
        };
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| {
                    [9, MAX_JOIN_CELLS, 5000].map(|cells| borrow(&mut scratch.lend(cells)))
                });
            }
        });
    }
}
