//! Keeps lists of half-products that many joins share.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    sync::{Arc, PoisonError, RwLock},
};

use rustc_hash::FxHashMap;

use super::limbs::Width;

/// What a plan may spend on kept lists.
const PLAN_BYTES: usize = 128 << 20;
/// Longer lists are made a piece at a time, and never kept.
const LONGEST: u128 = 1 << 18;

/// Lists by *room*: the cards or numbers that a half gives each hand or row.
///
/// A half-product does not care which hand or row is which. So a list is ordered as if its room
/// were sorted, and rooms that differ only in order share it.
pub(crate) struct KeptLists<T> {
    lists: RwLock<FxHashMap<Vec<u32>, Arc<[T]>>>,
    /// How many more entries may be kept.
    allowance: AtomicUsize,
}

impl<T> KeptLists<T> {
    /// One of `sharers` that a plan has.
    pub(crate) fn new(width: Width, sharers: usize) -> Self {
        let heap_bytes = if width.bits > 128 { 32 + width.bits as usize / 8 } else { 0 };
        let allowance = PLAN_BYTES / sharers / (size_of::<T>() + heap_bytes);
        Self { lists: RwLock::default(), allowance: allowance.into() }
    }

    /// Gives `read` the entries of these ranks. `make` lists those of any ranks, for a sorted room,
    /// and `count` says how many there are in all.
    pub(crate) fn with_entries<R>(
        &self,
        room: &[u32],
        ranks: &Range<u128>,
        count: impl FnOnce(&[u32]) -> u128,
        make: impl Fn(&[u32], &Range<u128>) -> Vec<T>,
        read: impl FnOnce(&[T]) -> R,
    ) -> R {
        let mut room = room.to_vec();
        room.sort_unstable();
        let kept = self.lists.read().unwrap_or_else(PoisonError::into_inner).get(&room).cloned();
        let keep = || {
            let len = Some(count(&room)).filter(|len| (2..=LONGEST).contains(len))?;
            let with_key = len as usize + room.len() + 16;
            self.allowance
                .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(with_key))
                .ok()?;
            let list: Arc<[T]> = make(&room, &(0..len)).into();
            self.lists
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(room.clone(), Arc::clone(&list));
            Some(list)
        };
        match kept.or_else(keep) {
            Some(list) => read(&list[ranks.start as usize..ranks.end as usize]),
            None => read(&make(&room, ranks)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_the_same_whether_it_is_kept_or_not() {
        for (sharers, expected_makes) in [(1, 1), (PLAN_BYTES, 2)] {
            let (lists, makes) =
                (KeptLists::new(Width { bits: 128 }, sharers), AtomicUsize::new(0));
            let make = |room: &[u32], ranks: &Range<u128>| {
                makes.fetch_add(1, Relaxed);
                ranks.clone().map(|rank| rank * u128::from(room[0])).collect()
            };
            assert_eq!(lists.with_entries(&[5, 3], &(1..3), |_| 9, make, <[_]>::to_vec), [3, 6]);
            assert_eq!(lists.with_entries(&[3, 5], &(7..9), |_| 9, make, <[_]>::to_vec), [21, 24]);
            assert_eq!(makes.into_inner(), expected_makes);
        }
    }
}
