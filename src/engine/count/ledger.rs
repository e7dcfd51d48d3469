//! Which positions of a count are open, out on lease, or done.

use std::{collections::BTreeMap, ops::Range};

use itertools::Itertools;

/// Ranges that do not overlap, each as its start and its end.
type Ranges = BTreeMap<u128, u128>;

/// A position of `whole` that is neither open nor leased is done.
pub(super) struct Ledger {
    pub(super) whole: Range<u128>,
    open: Ranges,
    leased: Ranges,
}

impl Ledger {
    /// `done` must be in order, and lie within `whole`.
    pub(super) fn new(whole: Range<u128>, done: impl Iterator<Item = Range<u128>>) -> Self {
        let open = gaps(&whole, done).map(|gap| (gap.start, gap.end)).collect();
        Self { whole, open, leased: Ranges::new() }
    }

    pub(super) fn first_open(&self) -> Option<Range<u128>> {
        self.open.first_key_value().map(|(&start, &end)| start..end)
    }

    /// Leases the start of [`Self::first_open`], up to `end`.
    pub(super) fn lease_until(&mut self, end: u128) {
        if let Some((start, open_end)) = self.open.pop_first() {
            self.leased.insert(start, end);
            self.open.extend((end < open_end).then_some((end, open_end)));
        }
    }

    /// Marks a range done, if exactly that range is on lease.
    pub(super) fn finish(&mut self, range: &Range<u128>) -> bool {
        self.leased.get(&range.start) == Some(&range.end)
            && self.leased.remove(&range.start).is_some()
    }

    /// Opens a range that was done.
    pub(super) fn reopen(&mut self, range: Range<u128>) {
        let end = self.open.remove(&range.end).unwrap_or(range.end);
        match self.open.range_mut(..range.start).next_back() {
            Some((_, earlier)) if *earlier == range.start => *earlier = end,
            _ => _ = self.open.insert(range.start, end),
        }
    }

    /// In order, with neighbours joined.
    pub(super) fn done(&self) -> impl Iterator<Item = Range<u128>> {
        gaps(&self.whole, self.open.iter().merge(&self.leased).map(|(&start, &end)| start..end))
    }

    pub(super) fn is_finished(&self) -> bool {
        self.open.is_empty() && self.leased.is_empty()
    }
}

/// What ranges that are in order leave of `whole`.
fn gaps(
    whole: &Range<u128>,
    ranges: impl Iterator<Item = Range<u128>>,
) -> impl Iterator<Item = Range<u128>> {
    let edges = ranges.flat_map(|range| [range.start, range.end]);
    let edges = [whole.start].into_iter().chain(edges).chain([whole.end]);
    edges.tuples().map(|(start, end)| start..end).filter(|gap| !gap.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_finish_in_any_order_and_only_once() {
        let mut ledger = Ledger::new(10..60, [10..10, 40..50].into_iter());
        [20, 30, 40].into_iter().for_each(|end| ledger.lease_until(end));
        assert!(ledger.finish(&(30..40)) && ledger.finish(&(10..20)));
        assert!(!ledger.finish(&(30..40)) && !ledger.finish(&(20..25)));
        assert_eq!(ledger.done().collect_vec(), [10..20, 30..50]);

        assert!(ledger.finish(&(20..30)));
        [40..50, 10..20, 20..40].into_iter().for_each(|range| ledger.reopen(range));
        assert_eq!((ledger.first_open(), ledger.done().count()), (Some(10..60), 0));
        ledger.lease_until(60);
        assert!(!ledger.is_finished() && ledger.finish(&(10..60)) && ledger.is_finished());
    }
}
