//! Shuffles, and keeps the deals that meet some clauses.
//!
//! Hands are dealt one at a time, the fussiest seat first, and each clause is tried as soon as its
//! seats have their cards. So most deals are given up after thirteen cards.

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::compiled_terms::CompiledTerms;
use crate::bridge::cards::{Hands, WHOLE_DECK};
use crate::bridge::terms::{Id, Terms};

/// The deals by which the seats are put in order.
const TRIAL_DEALS: usize = 512;

pub(super) struct Sieve {
    predealt: Hands,
    room: [u32; 4],
    /// Each seat in turn, with the clauses that can be tried once it has its cards.
    stages: Vec<(usize, Option<CompiledTerms>)>,
}

impl Sieve {
    pub(super) fn new(terms: &Terms, clauses: &[Id]) -> Self {
        let (predealt, room) = (terms.predeal.hands(), terms.predeal.room());
        let plain = Self { predealt, room, stages: (0..4).map(|seat| (seat, None)).collect() };
        let trial = plain.shuffle(TRIAL_DEALS, &mut ChaCha8Rng::seed_from_u64(0));
        let reading = |seats: &dyn Fn(u8) -> bool| {
            let own = clauses
                .iter()
                .copied()
                .filter(|&clause| seats(terms.reads(clause).seats))
                .collect_vec();
            (!own.is_empty()).then(|| CompiledTerms::new(terms, &own))
        };
        let passes = |&seat: &usize| {
            let mut deals = trial.clone();
            reading(&|seats| seats == 1 << seat).inspect(|compiled| retain(compiled, &mut deals));
            (deals.len(), clauses.iter().all(|&clause| terms.reads(clause).seats >> seat & 1 == 0))
        };
        let mut dealt = 0;
        let stage = |seat: usize| {
            let earlier = dealt;
            dealt |= 1 << seat;
            (seat, reading(&|seats| seats & !dealt == 0 && (earlier == 0 || seats & !earlier != 0)))
        };
        Self { stages: (0..4).sorted_by_cached_key(passes).map(stage).collect(), ..plain }
    }

    /// Shuffles so many times, and returns the deals that meet every clause.
    pub(super) fn shuffle(&self, tries: usize, random: &mut impl Rng) -> Vec<Hands> {
        let (mut deals, mut left) = (vec![self.predealt; tries], self.room.iter().sum::<u32>());
        for (seat, compiled) in &self.stages {
            let cards = self.room[*seat];
            for hands in &mut deals {
                let free = hands.iter().fold(WHOLE_DECK, |free, hand| free & !hand);
                hands[*seat] |= if cards == left { free } else { pick(free, cards, random) };
            }
            left -= cards;
            compiled.iter().for_each(|compiled| retain(compiled, &mut deals));
        }
        deals
    }

    /// Keeps those of some whole deals that meet every clause.
    pub(super) fn sift(&self, mut deals: Vec<Hands>) -> Vec<Hands> {
        self.stages
            .iter()
            .flat_map(|(_, compiled)| compiled)
            .for_each(|compiled| retain(compiled, &mut deals));
        deals
    }
}

/// So many of some cards, each choice as likely as any other: it draws among all 64 bits, and passes
/// over those that are not free.
fn pick(free: u64, mut cards: u32, random: &mut impl Rng) -> u64 {
    let mut left = free;
    while cards > 0 {
        let bits = random.next_u64();
        for shift in (0..60).step_by(6) {
            let card = u64::from(cards > 0) << (bits >> shift & 63) & left;
            (left, cards) = (left ^ card, cards - u32::from(card != 0));
        }
    }
    free ^ left
}

fn retain(compiled: &CompiledTerms, deals: &mut Vec<Hands>) {
    let mut kept = Vec::new();
    compiled.run(deals, |deals, tests| {
        let mut passes = vec![1; deals.len()];
        tests
            .iter()
            .for_each(|test| passes.iter_mut().zip(*test).for_each(|(all, passes)| *all &= passes));
        kept.extend(
            deals.iter().zip(passes).filter(|&(_, passes)| passes != 0).map(|(hands, _)| hands),
        );
    });
    *deals = kept;
}
