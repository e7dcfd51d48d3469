//! Tells apart only the seats and cards that a question does, and lists the classes of a suit.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lower::Quantity;
use crate::bridge::cards::{self, Deal, Holding, SEATS, SUITS, ranks};
use crate::bridge::language::ways;
use crate::bridge::terms::{Question, SumEvaluator, Term, Terms};
use crate::engine::kernel::seats::{Counts, shares};
use crate::math::{Partition, rough_binomial};
use crate::watch::{Stopped, Watch};

/// Distinct lists of values, one for each quantity, numbered in the order in which they came.
pub(super) type Vectors = IndexSet<Box<[i64]>, FxBuildHasher>;

pub(super) fn number_of(vectors: &mut Vectors, values: &[i64]) -> u32 {
    vectors.get_index_of(values).unwrap_or_else(|| vectors.insert_full(values.into()).0) as u32
}

/// What a question tells apart. A *party* is one seat, or several that it treats alike.
pub(super) struct View {
    /// The seats of each party. Its first seat is dealt all its cards, and `seatings` makes up for that.
    parties: Vec<Vec<usize>>,
    /// The cards that each party gets.
    pub(super) room: Counts,
    /// The ways to share out the parties' cards among their seats.
    pub(super) seatings: u128,
    /// For each suit, its sets of free cards that are treated alike.
    piles: [Vec<Holding>; 4],
    /// Cards that the question never reads are alike, whatever their suits, so they are all dealt
    /// along with one suit. This is that suit, and their number.
    pub(super) unread: Option<(usize, u32)>,
}

impl View {
    pub(super) fn of(terms: &Terms, question: &Question) -> Self {
        let used = terms.used_by([question.condition, question.outcome]);
        let (predeal, room) = (&terms.predeal, terms.predeal.room());
        let seats = (0..4).filter(|&seat| room[seat] > 0).collect_vec();
        let of_seat = |&seat: &usize| -> Vec<i64> {
            let marks = |term: &&Term| match **term {
                Term::Points { suit, ref table } => {
                    ranks(predeal.free(suit)).map(|rank| table[seat][rank]).collect()
                }
                Term::Rating { seat: read, .. } | Term::Shape { seat: read, .. } => {
                    vec![(read == seat).into()]
                }
                _ => Vec::new(),
            };
            used.iter().flat_map(marks).collect()
        };
        let of_card = |of: usize, rank: usize| -> Vec<i64> {
            let marks = |term: &&Term| match **term {
                Term::Points { suit, ref table } if suit == of => {
                    seats.iter().map(|&seat| table[seat][rank]).collect()
                }
                Term::Rating { rating, suit, .. } if suit == of => {
                    vec![1, (rating.ranks & 1 << rank).into()]
                }
                Term::Shape { .. } => vec![1],
                _ => Vec::new(),
            };
            used.iter().flat_map(marks).collect()
        };

        let parties = Partition::groups(seats.iter().copied(), of_seat);
        let mut unread = [0; 4];
        let piles: [Vec<Holding>; 4] = std::array::from_fn(|suit| {
            let is_read = |&rank: &usize| of_card(suit, rank).iter().any(|&mark| mark != 0);
            let (read, rest): (Vec<_>, Vec<_>) = ranks(predeal.free(suit)).partition(is_read);
            unread[suit] = rest.len() as u32;
            cards::piles(read, |&rank| of_card(suit, rank))
        });
        let host = (0..4).filter(|&suit| unread[suit] > 0).min_by_key(|&suit| piles[suit].len());
        let rooms = parties
            .iter()
            .map(|party| party.iter().map(|&seat| room[seat]).collect_vec())
            .collect_vec();
        Self {
            room: std::array::from_fn(|party| {
                rooms.get(party).map_or(0, |rooms| rooms.iter().sum::<u32>() as u8)
            }),
            seatings: rooms.iter().map(|rooms| ways(rooms)).product(),
            parties,
            piles,
            unread: host.map(|suit| (suit, unread.iter().sum())),
        }
    }

    /// About how many ways [`Classes::of`] would try for all four suits.
    pub(super) fn ways_to_list(&self) -> f64 {
        let free = self.parties.len().saturating_sub(1) as f64;
        let of_pile = |pile: &Holding| rough_binomial(f64::from(pile.count_ones()) + free, free);
        let whole_deals = ways(&self.room.map(u32::from)) as f64;
        self.piles
            .iter()
            .map(|piles| piles.iter().map(of_pile).product::<f64>().min(whole_deals))
            .sum()
    }

    /// What makes the question large, for a refusal.
    pub(super) fn describe(&self) -> String {
        let party = |seats: &Vec<usize>| seats.iter().map(|&seat| SEATS[seat]).join("+");
        let parties = self.parties.iter().map(party).join(", ");
        let kinds = (0..4).map(|suit| format!("{} in {}", self.piles[suit].len(), SUITS[suit]));
        let kinds = kinds.format(", ");
        format!(
            "It tells apart the seats ({parties}) and kinds of card ({kinds}); \
             it shrinks if it reads fewer seats, or fewer things of each, or predeals a hand."
        )
    }

    /// Each way to split so many cards among the parties, and the ways to choose the cards for it.
    fn splits(&self, cards: u32) -> Vec<(Counts, u128)> {
        shares(self.room, cards as u8).map(|split| (split, ways(&split.map(u32::from)))).collect()
    }

    /// The sum of two counts, if the parties have room for it.
    pub(super) fn fit(&self, a: Counts, b: Counts) -> Option<Counts> {
        let sum: Counts = std::array::from_fn(|party| a[party] + b[party]);
        sum.iter().zip(self.room).all(|(&cards, room)| cards <= room).then_some(sum)
    }
}

/// The ways to deal one suit, merged where the question cannot tell them apart.
pub(super) struct Classes {
    /// What the suit's cards give to each quantity.
    pub(super) vectors: Vectors,
    pub(super) groups: Vec<Group>,
}

/// The classes that give each party so many cards.
pub(super) struct Group {
    pub(super) counts: Counts,
    /// One way to deal them, from which the lengths can be read.
    pub(super) example: [Holding; 4],
    /// A number in `vectors`, and its ways.
    pub(super) classes: Vec<(u32, u128)>,
}

type Groups = BTreeMap<Counts, ([Holding; 4], FxHashMap<u32, u128>)>;

impl Classes {
    pub(super) fn of(
        terms: &Terms,
        view: &View,
        quantities: &[Quantity],
        suit: usize,
        watch: &Watch,
    ) -> Result<Self, Stopped> {
        let own_parts = |quantity: &Quantity| match quantity {
            Quantity::OfCards(parts) => terms.parts_in(parts, 1 << suit),
            _ => Vec::new(),
        };
        let parts = quantities.iter().map(own_parts).collect();
        let mut lister = Lister {
            view,
            watch,
            suit,
            sums: SumEvaluator::new(terms, parts),
            vectors: Vectors::default(),
            groups: Groups::new(),
        };
        let piles = view.piles[suit]
            .iter()
            .map(|&pile| (pile, view.splits(pile.count_ones())))
            .collect_vec();
        lister.deal(&piles, terms.predeal.cards, Counts::default(), 1)?;
        let groups = match view.unread {
            Some((host, cards)) if host == suit => with_unread(view, &lister.groups, cards, watch)?,
            _ => lister.groups,
        };
        let group = |(counts, (example, classes)): (_, (_, FxHashMap<_, _>))| Group {
            counts,
            example,
            classes: classes.into_iter().sorted().collect(),
        };
        Ok(Self { vectors: lister.vectors, groups: groups.into_iter().map(group).collect() })
    }
}

/// The groups of a suit, once so many unread cards are dealt along with it.
fn with_unread(view: &View, groups: &Groups, cards: u32, watch: &Watch) -> Result<Groups, Stopped> {
    let mut larger = Groups::new();
    for (split, ways) in view.splits(cards) {
        watch.check()?;
        for (&counts, (example, classes)) in groups {
            if let Some(counts) = view.fit(counts, split) {
                let (_, merged) =
                    larger.entry(counts).or_insert_with(|| (*example, FxHashMap::default()));
                classes.iter().for_each(|(&vector, weight)| {
                    *merged.entry(vector).or_default() += weight * ways
                });
            }
        }
    }
    Ok(larger)
}

struct Lister<'a> {
    view: &'a View,
    watch: &'a Watch,
    suit: usize,
    /// For each quantity, its terms in this suit.
    sums: SumEvaluator<'a>,
    vectors: Vectors,
    groups: Groups,
}

impl Lister<'_> {
    fn deal(
        &mut self,
        piles: &[(Holding, Vec<(Counts, u128)>)],
        deal: Deal,
        counts: Counts,
        weight: u128,
    ) -> Result<(), Stopped> {
        let Some(((pile, splits), later)) = piles.split_first() else {
            let vector = number_of(&mut self.vectors, self.sums.run(&deal));
            let group = self.groups.entry(counts).or_insert((deal[self.suit], Default::default()));
            *group.1.entry(vector).or_default() += weight;
            return self.watch.check();
        };
        for &(split, ways) in splits {
            if let Some(counts) = self.view.fit(counts, split) {
                let (mut deal, mut cards) = (deal, ranks(*pile));
                for (party, taken) in self.view.parties.iter().zip(split) {
                    cards
                        .by_ref()
                        .take(taken.into())
                        .for_each(|rank| deal[self.suit][party[0]] |= 1 << rank);
                }
                self.deal(later, deal, counts, weight * ways)?;
            }
        }
        Ok(())
    }
}
