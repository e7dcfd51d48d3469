//! Numbers the deals that meet a condition, and finds the deal that has any number.
//!
//! The count is a sum of products, so it can be run backwards. A number picks a join by the sums, and
//! what is left of it picks a pair of half-deals, their suit layouts, and last the cards that were not
//! told apart. Each deal has exactly one number, so a uniform number gives a uniform deal.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::case::Case;
use super::cases::seconds;
use super::deck::FreeCards;
use super::layouts::{Dealt, SuitLayouts};
use super::search::{Search, Weaker};
use crate::bridge::cards::{Hands, Holding, cards_of};
use crate::bridge::language::ways;
use crate::bridge::terms::{Id, Terms};
use crate::engine::count::TableJoins;
use crate::engine::device::cpu::{Scratch, find, seats};
use crate::engine::frozen::seats_v1::SUIT_ORDERS;
use crate::watch::{Stage, Stopped, Watch};

/// The most that goes to planning, in seconds of one core.
const MAX_SEARCH_SECONDS: f64 = 1.5;

pub(crate) struct Catalogue {
    deck: FreeCards,
    case_deals: Vec<CaseDeals>,
    /// Each join that has deals, as its case's place and its own, with the number after its last deal.
    joins: Vec<([usize; 2], u128)>,
    /// Whether it has only deals that meet every clause.
    pub(crate) is_whole: bool,
    /// About what it takes one core to go through all the joins.
    pub(crate) seconds: f64,
}

/// The deals of one case.
struct CaseDeals {
    case: Case,
    joins: Box<TableJoins>,
    suits: [SuitPlacements; 4],
}

/// What the layouts of one suit stand for.
struct SuitPlacements {
    piles: Vec<Holding>,
    by_classes: FxHashMap<[u16; 4], Vec<Dealt>>,
}

impl Catalogue {
    /// Numbers the deals that meet `required`, and as many of the clauses as can be counted in `goal` seconds.
    pub(crate) fn new(
        terms: &Terms,
        required: Id,
        clauses: &[Id],
        goal: f64,
        watch: &Watch,
    ) -> Result<Option<Self>, Stopped> {
        let (planning, seconds_left) =
            (watch.begin(Stage::Estimating), goal.min(MAX_SEARCH_SECONDS));
        let deck = FreeCards::new(terms, clauses.iter().copied().chain([required]), SUIT_ORDERS[0]);
        let Some(mut search) = Search::new(terms, &deck, seconds_left, &planning)? else {
            return Ok(None);
        };
        let weaker = search.weaken(required, clauses, goal)?;
        let Some(Weaker { cases, left_out, .. }) = weaker else { return Ok(None) };
        let (seconds, counting) = (seconds(&cases), watch.begin(Stage::Tabulating));
        let case_deals: Option<Vec<_>> = cases
            .into_par_iter()
            .map(|case| CaseDeals::new(case, &deck, watch))
            .collect::<Result<_, _>>()?;
        let Some(case_deals) = case_deals else { return Ok(None) };

        let places = case_deals.iter().enumerate().flat_map(|(case_place, own)| {
            (0..own.joins.joins.len()).map(move |join| [case_place, join])
        });
        let (places, scratch, begin) = (places.collect_vec(), Scratch::default(), counting.tally());
        let count = |&[case_place, join]: &[usize; 2]| {
            begin(places.len())?;
            let CaseDeals { case, joins, .. } = &case_deals[case_place];
            let (join, mut bins) = (&joins.joins[join].1, vec![0; joins.tables.bin_count()]);
            seats::count(&joins.tables, join, &scratch, &mut bins, watch)?;
            Ok(bins.iter().sum::<u128>() * case.seatings())
        };
        let counts: Vec<u128> = places.par_iter().map(count).collect::<Result<_, Stopped>>()?;
        let (mut joins, mut end) = (Vec::new(), 0);
        for (place, deals) in places.into_iter().zip(counts).filter(|&(_, deals)| deals > 0) {
            end += deals;
            joins.push((place, end));
        }
        Ok(Some(Self { deck, case_deals, joins, is_whole: left_out.is_empty(), seconds }))
    }

    /// How many deals it has.
    pub(crate) fn len(&self) -> u128 {
        self.joins.last().map_or(0, |&(_, end)| end)
    }

    /// The deals with these numbers. Each join's tables are built at most once.
    pub(crate) fn deals(&self, numbers: &[u128], watch: &Watch) -> Result<Vec<Hands>, Stopped> {
        let join_of = |number: u128| self.joins.partition_point(|&(_, end)| end <= number);
        let order = (0..numbers.len()).sorted_by_key(|&place| numbers[place]).collect_vec();
        let groups =
            order.chunk_by(|&a, &b| join_of(numbers[a]) == join_of(numbers[b])).collect_vec();
        let scratch = Scratch::default();
        let find = |places: &&[usize]| {
            let entry = join_of(numbers[places[0]]);
            let start = entry.checked_sub(1).map_or(0, |before| self.joins[before].1);
            let [case_place, join] = self.joins[entry].0;
            let numbers = places.iter().map(|&place| numbers[place] - start).collect_vec();
            self.case_deals[case_place].deals(join, &numbers, &self.deck, &scratch, watch)
        };
        let found: Vec<_> = groups.par_iter().map(find).collect::<Result<_, _>>()?;
        let mut deals = vec![Hands::default(); numbers.len()];
        order
            .into_iter()
            .zip(found.into_iter().flatten())
            .for_each(|(place, deal)| deals[place] = deal);
        Ok(deals)
    }
}

impl CaseDeals {
    /// `None` if its tables do not fit in memory.
    fn new(case: Case, deck: &FreeCards, watch: &Watch) -> Result<Option<Self>, Stopped> {
        let placements = |place: usize| {
            let lister = SuitLayouts::new(&deck.suits[place], &case.parties, place);
            let mut by_classes = FxHashMap::<_, Vec<_>>::default();
            lister.for_each(watch, |classes, holdings, ways| {
                by_classes.entry(classes).or_default().push((holdings, ways))
            })?;
            Ok(SuitPlacements { piles: lister.piles, by_classes })
        };
        let [a, b, c, d] = [0, 1, 2, 3].map(placements);
        let (suits, joins) =
            ([a?, b?, c?, d?], TableJoins::new(case.tables(deck, watch)?, Vec::new(), watch)?);
        Ok(joins.map(|joins| Self { case, joins, suits }))
    }

    /// `numbers` count from the join's first deal, and are in order.
    fn deals(
        &self,
        join: usize,
        numbers: &[u128],
        deck: &FreeCards,
        scratch: &Scratch,
        watch: &Watch,
    ) -> Result<Vec<Hands>, Stopped> {
        let (tables, join, seatings) =
            (&self.joins.tables, &self.joins.joins[join].1, self.case.seatings());
        let unseated = numbers.iter().map(|number| number / seatings).collect_vec();
        let found = find::layouts(tables, join, scratch, &unseated, watch)?;
        let deal = |(layouts, number): ([find::Way; 4], &u128)| {
            let mut parties = [0; 4];
            for ((suit, kinds), way) in self.suits.iter().zip(&deck.suits).zip(layouts) {
                suit.deal(way, kinds.suit, &mut parties);
            }
            self.seat(parties, number % seatings, deck)
        };
        Ok(found.into_iter().zip(numbers).map(deal).collect())
    }

    /// Shares out each party's cards among its seats, and adds the predealt ones.
    fn seat(&self, parties: Hands, number: u128, deck: &FreeCards) -> Hands {
        let (mut hands, room) = (deck.predeal.hands(), deck.predeal.room());
        for (party, cards) in self.case.parties.iter().zip(parties) {
            let sizes =
                std::array::from_fn(
                    |seat| if party.members.contains(&seat) { room[seat] } else { 0 },
                );
            // Only one party has several seats.
            share_out(cards, sizes, number % ways(&sizes), &mut hands);
        }
        hands
    }
}

impl SuitPlacements {
    /// Adds to each party's cards what it gets in one of the ways of a layout.
    fn deal(&self, way: find::Way, suit: usize, parties: &mut Hands) {
        let mut number = way.number;
        let mut placements = self.by_classes[&way.classes].iter();
        let (holdings, _) = placements
            .find(|&&(_, ways)| number.checked_sub(ways).map(|rest| number = rest).is_none())
            .expect("a layout's weight is the sum of its ways");
        for &pile in &self.piles {
            let sizes = holdings.map(|holding| (holding & pile).count_ones());
            let choices = ways(&sizes) as u32;
            share_out(cards_of(suit, pile), sizes, (number % choices).into(), parties);
            number /= choices;
        }
    }
}

/// Adds to the hands the way with this number, of those to share out some cards in such parts.
fn share_out(mut cards: u64, mut sizes: [u32; 4], mut number: u128, hands: &mut Hands) {
    let mut all = ways(&sizes);
    while all > 1 {
        let (card, left) = (cards & cards.wrapping_neg(), u128::from(cards.count_ones()));
        for (hand, size) in hands.iter_mut().zip(&mut sizes) {
            let if_taken = all * u128::from(*size) / left;
            if number < if_taken {
                (*hand, *size, all) = (*hand | card, *size - 1, if_taken);
                break;
            }
            number -= if_taken;
        }
        cards ^= card;
    }
    hands.iter_mut().zip(sizes).filter(|&(_, size)| size > 0).for_each(|(hand, _)| *hand |= cards);
}
