//! Lists the half-products of some suits, for given numbers of cards in each hand.

use std::{ops::Range, sync::Arc};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::weights::{START, State, WeightTable};
use crate::engine::count::JoinKey;
use crate::engine::kernel::Weight;
use crate::math::{compositions, count_compositions};
use crate::watch::{Stopped, Watch};

/// The memo is emptied when its keys reach this many numbers, so that memory stays bounded.
const MEMO_NUMBERS: usize = 1 << 22;

/// Some of the suits. A *room* says how many of their cards each hand gets.
pub(super) struct Half<W> {
    suits: Vec<Arc<WeightTable<W>>>,
    /// Counts by sorted room. The room's total tells how many suits are left.
    memo: RwLock<FxHashMap<JoinKey, u128>>,
}

impl<W: Weight> Half<W> {
    pub(super) fn new(suits: Vec<Arc<WeightTable<W>>>) -> Self {
        Self { suits, memo: RwLock::default() }
    }

    pub(super) fn cards(&self) -> u32 {
        self.suits.iter().map(|suit| suit.cards).sum()
    }

    /// The ways to fill the room with the suits from `first` on.
    pub(super) fn count(&self, first: usize, room: &[u32], watch: &Watch) -> Result<u128, Stopped> {
        let suits_left = self.suits.len() - first;
        if suits_left <= 1 {
            return Ok(1);
        }
        let cards = self.suits[first].cards;
        if suits_left == 2 && room.len() <= 3 {
            return Ok(splits(room, cards));
        }
        let mut room = JoinKey::from(room);
        room.sort_unstable();
        if let Some(&count) = self.memo.read().get(&room) {
            return Ok(count);
        }
        let count = if suits_left == 2 {
            splits(&room, cards)
        } else {
            let add_rest = |count: u128, mut lengths: Vec<u32>| {
                watch.check()?;
                lengths.iter_mut().zip(&room).for_each(|(length, room)| *length = room - *length);
                Ok(count.saturating_add(self.count(first + 1, &lengths, watch)?))
            };
            compositions(&room, cards).try_fold(0, add_rest)?
        };
        let mut memo = self.memo.write();
        if memo.len() * (room.len() + 8) > MEMO_NUMBERS {
            memo.clear();
        }
        memo.insert(room, count);
        Ok(count)
    }

    /// The half-products of the ways with these ranks, in lexicographic order of the lengths.
    pub(super) fn products(&self, room: &[u32], ranks: &Range<u128>) -> Vec<W> {
        let wanted = (ranks.end - ranks.start) as usize;
        let found = Vec::with_capacity(wanted);
        let mut walk = Walk { half: self, room: room.to_vec(), skip: ranks.start, wanted, found };
        walk.suits_from(0, &W::from(1));
        walk.found
    }
}

/// The ways to split cards within a room. Few hands, which may be long, have a closed form.
fn splits(room: &[u32], cards: u32) -> u128 {
    fn few(room: &[u32], cards: i64, hands: usize) -> i64 {
        match room {
            _ if cards < 0 => 0,
            [] if hands == 2 => cards + 1,
            [] => (cards + 1) * (cards + 2) / 2,
            // Less the splits that overfill this hand.
            [hand, rest @ ..] => {
                few(rest, cards, hands) - few(rest, cards - i64::from(*hand) - 1, hands)
            }
        }
    }
    match room.len() {
        hands @ (2 | 3) => few(room, cards.into(), hands) as u128,
        _ => count_compositions(room, cards),
    }
}

struct Walk<'a, W> {
    half: &'a Half<W>,
    /// What each hand still needs.
    room: Vec<u32>,
    /// Ways to pass over before any is kept. Whole branches are passed by their counts.
    skip: u128,
    wanted: usize,
    found: Vec<W>,
}

/// How far the dealing of one suit has come.
#[derive(Clone, Copy)]
struct Place {
    hand: usize,
    /// Cards of the suit still to give.
    cards: u32,
    /// The room in this hand and those after it.
    space: u32,
}

impl<W: Weight> Walk<'_, W> {
    fn suits_from(&mut self, first: usize, product: &W) {
        if self.skips(|walk| {
            walk.half.count(first, &walk.room, &Watch::default()).unwrap_or_else(Stopped::never)
        }) {
            return;
        }
        let space = self.room.iter().sum();
        let start = |suit: &WeightTable<W>| Place { hand: 0, cards: suit.cards, space };
        match &self.half.suits[first..] {
            [] => self.found.push(product.clone()),
            [only] => {
                let state = self.room.iter().fold(START, |state, &length| only.step(state, length));
                self.found.push(product.times(only.weight(state)));
            }
            [a, b] => self.last_two([a, b], [START; 2], start(a), product),
            [suit, ..] => self.deal(first, START, start(suit), product),
        }
    }

    fn deal(&mut self, suit: usize, state: State, place: Place, product: &W) {
        let table = &self.half.suits[suit];
        if place.hand == self.room.len() {
            return self.suits_from(suit + 1, &product.times(table.weight(state)));
        }
        self.for_each_length(place, |walk, length, next| {
            walk.room[place.hand] -= length;
            walk.deal(suit, table.step(state, length), next, product);
            walk.room[place.hand] += length;
        });
    }

    /// The second suit gets whatever room the first leaves. Nearly all the time is spent here.
    fn last_two(
        &mut self,
        [a, b]: [&WeightTable<W>; 2],
        states: [State; 2],
        place: Place,
        product: &W,
    ) {
        if self.skips(|walk| splits(&walk.room[place.hand..], place.cards)) {
            return;
        }
        if let [room, last_room] = self.room[place.hand..] {
            let cards = place.cards;
            let mut length =
                cards.saturating_sub(last_room) + std::mem::take(&mut self.skip) as u32;
            let end = (cards.min(room) + 1).min(length + (self.wanted - self.found.len()) as u32);
            while length < end {
                let (in_a, in_b) =
                    ([length, cards - length], [room - length, last_room - (cards - length)]);
                let ends = [
                    a.step(a.step(states[0], in_a[0]), in_a[1]),
                    b.step(b.step(states[1], in_b[0]), in_b[1]),
                ];
                // While all four holdings stay long, the weights stay the same.
                let are_long = in_a[0] >= a.longest && in_b[1] >= b.longest;
                let spare =
                    in_a[1].saturating_sub(a.longest).min(in_b[0].saturating_sub(b.longest));
                let alike = (end - length).min(1 + if are_long { spare } else { 0 });
                let product = product.times(a.weight(ends[0])).times(b.weight(ends[1]));
                self.found.extend(std::iter::repeat_n(product, alike as usize));
                length += alike;
            }
            return;
        }
        let room = self.room[place.hand];
        self.for_each_length(place, |walk, length, next| {
            let states = [a.step(states[0], length), b.step(states[1], room - length)];
            walk.last_two([a, b], states, next, product);
        });
    }

    /// Each length for this hand that leaves the later hands able to take the rest.
    #[inline]
    fn for_each_length(&mut self, place: Place, mut go: impl FnMut(&mut Self, u32, Place)) {
        let room = self.room[place.hand];
        let space = place.space - room;
        for length in place.cards.saturating_sub(space)..=place.cards.min(room) {
            if self.found.len() == self.wanted {
                return;
            }
            go(self, length, Place { hand: place.hand + 1, cards: place.cards - length, space });
        }
    }

    /// Passes over a branch of so many ways, if all of it lies before the first that is wanted.
    #[inline]
    fn skips(&mut self, ways: impl FnOnce(&Self) -> u128) -> bool {
        let rest = (self.skip > 0).then(|| self.skip.checked_sub(ways(self))).flatten();
        rest.inspect(|&rest| self.skip = rest).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::counts::deals::deck::Suit;

    #[test]
    fn any_piece_of_a_list_can_be_made_alone() {
        for (room, suits) in [
            (&[1, 2, 3, 4][..], &[2, 1, 3, 4][..]),
            (&[2, 2, 3, 3, 4], &[6, 8]),
            (&[3, 4], &[1; 7]),
        ] {
            let table = |&cards: &u32| {
                Arc::new(
                    WeightTable::new(room, Suit { cards, unique: cards.min(3) }, &Watch::default())
                        .unwrap(),
                )
            };
            let half = Half::<u64>::new(suits.iter().map(table).collect());
            let count = half.count(0, room, &Watch::default()).unwrap();
            let whole = half.products(room, &(0..count + 1));
            assert_eq!(whole.len() as u128, count);
            for start in 0..count {
                let end = count.min(start + 1 + start % 9);
                assert_eq!(half.products(room, &(start..end)), whole[start as usize..end as usize]);
            }
        }
    }
}
