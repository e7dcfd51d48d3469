//! The cards and suit lengths that a script fixes in advance.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::bridge::cards::{CARDS, Deal, Hands, Holding, WHOLE_SUIT, cards_of};
use crate::math::compositions;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Predeal {
    pub(crate) cards: Deal,
    /// The cards that are too high to be a seat's `x`s. They are the top of the suit's free cards,
    /// and the seat's length in that suit is fixed.
    pub(crate) barred: Deal,
    /// `lengths[suit][seat]`
    pub(crate) lengths: [[Option<u32>; 4]; 4],
}

impl Predeal {
    /// The cards of a suit that are still to be dealt.
    pub(crate) fn free(&self, suit: usize) -> Holding {
        self.cards[suit].iter().fold(WHOLE_SUIT, |free, held| free & !held)
    }

    pub(crate) fn hands(&self) -> Hands {
        std::array::from_fn(|seat| (0..4).map(|suit| cards_of(suit, self.cards[suit][seat])).sum())
    }

    /// How many more cards each seat gets.
    pub(crate) fn room(&self) -> [u32; 4] {
        self.hands().map(|hand| CARDS as u32 - hand.count_ones())
    }

    /// The deals that have these cards, whatever their lengths.
    pub(crate) fn deals_with_cards(&self) -> u128 {
        ways(&self.room())
    }

    /// The deals that it allows.
    pub(crate) fn deals(&self) -> u128 {
        if self.lengths.as_flattened().iter().all(Option::is_none) {
            return self.deals_with_cards();
        }
        let mut by_room = FxHashMap::from_iter([(self.room(), 1)]);
        for suit in 0..4 {
            let fits = |dealt: &Vec<u32>| {
                let length = |seat: usize| self.cards[suit][seat].count_ones() + dealt[seat];
                (0..4)
                    .all(|seat| self.lengths[suit][seat].is_none_or(|fixed| fixed == length(seat)))
            };
            let mut next = FxHashMap::default();
            for dealt in compositions(&self.room(), self.free(suit).count_ones()).filter(fits) {
                let ways = self.ways_in_suit(suit, &dealt);
                for (room, so_far) in
                    by_room.iter().filter(|(room, _)| (0..4).all(|s| room[s] >= dealt[s]))
                {
                    let left = std::array::from_fn(|seat| room[seat] - dealt[seat]);
                    *next.entry(left).or_default() += so_far * ways;
                }
            }
            by_room = next;
        }
        by_room.into_values().sum()
    }

    /// The ways to give each seat so many of a suit's free cards. What one seat may get, any that is
    /// less restricted may get too, so the most restricted choose first.
    fn ways_in_suit(&self, suit: usize, dealt: &[u32]) -> u128 {
        let open = self.barred[suit].map(|barred| (self.free(suit) & !barred).count_ones());
        let mut taken = 0;
        let choose = |(open, cards): (u32, u32)| {
            let left = open.saturating_sub(taken);
            taken += cards;
            u128::from(num_integer::binomial(left, cards))
        };
        open.into_iter().zip(dealt.iter().copied()).sorted().map(choose).product()
    }

    /// Whether a deal that has the predealt cards has the lengths too, and no barred cards.
    pub(crate) fn allows(&self, deal: &Deal) -> bool {
        let rules = self.lengths.as_flattened().iter().zip(self.barred.as_flattened());
        rules.zip(deal.as_flattened()).all(|((length, barred), holding)| {
            holding & barred == 0 && length.is_none_or(|length| length == holding.count_ones())
        })
    }
}

/// Pascal's triangle, for a deck.
static CHOICES: LazyLock<Vec<Vec<u64>>> = LazyLock::new(|| {
    (0..=4 * CARDS as u64)
        .map(|cards| (0..=cards).map(|part| num_integer::binomial(cards, part)).collect())
        .collect()
});

/// The ways to share out cards in such parts. No count of deals, or of parts of them, reaches 2^96.
pub(crate) fn ways(parts: &[u32]) -> u128 {
    let mut cards = 0;
    let choose = |&part: &u32| {
        cards += part as usize;
        u128::from(CHOICES[cards][part as usize])
    };
    parts.iter().map(choose).product()
}
