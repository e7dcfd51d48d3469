//! Each way of drawing gives every deal, and each as often as any other.

use itertools::Itertools;

use super::*;
use crate::bridge::exact::reference;

/// Leaves eight cards to four seats: 2,520 deals.
const ENDING: &str =
    "predeal north AKQ.AK32.432.4 east JT9.QJT.T98.T9 south 876.987.765.87 west 543.654.KQ.653\n";

/// Ties four seats, reads only one, and leaves a spot card to chance.
const CONDITIONS: [&str; 4] = [
    "hcp(north) + hcp(south) > 19 and clubs(east) > 2 and (hascard(west, 2S) or losers(west) < 9)",
    "hcp(south) > 3",
    "spades(east) == 4 ? hcp(west) > 6 : diamonds(north) + diamonds(south) < 8",
    "hcp(east) < 8 and aces(north) > 2 predeal clubs(west) == 4",
];

fn script(condition: &str) -> Script {
    format!("{ENDING} condition {condition}").parse().unwrap()
}

/// Every deal that `reference` accepts.
fn wanted(script: &Script) -> Vec<Hands> {
    let tree = script.tree();
    let all =
        Sieve::new(&questions::of(tree, Seating::Apart, &Watch::default()).unwrap().terms, &[]);
    let all = all
        .shuffle(60_000, &mut ChaCha8Rng::seed_from_u64(1))
        .into_iter()
        .sorted()
        .dedup()
        .collect_vec();
    assert_eq!(all.len() as u128, tree.predeal.deals_with_cards());
    all.into_iter().filter(|&hands| reference::accepts(tree, hands)).collect()
}

/// A sampler that draws from a catalogue of its first so many clauses, or else shuffles.
fn sampler(script: &Script, clauses: Option<usize>) -> Sampler {
    let mut sampler = Sampler::new(script, false, 7, &Watch::default()).unwrap();
    if let Some(clauses) = clauses {
        let Sampler { asked, clauses: all, .. } = &sampler;
        let some = &all[..clauses.min(all.len())];
        let mut catalogue =
            Catalogue::new(&asked.terms, asked.allowed, some, 9.0, &Watch::default())
                .unwrap()
                .unwrap();
        catalogue.is_whole &= some.len() == all.len();
        sampler.source = Source::Catalogue(Box::new(catalogue));
    }
    sampler
}

/// Whether a chi-squared test passes at about one in 30,000, and every deal came.
fn looks_uniform(drawn: &[Hands], wanted: &[Hands]) -> bool {
    let (counts, expected) = (drawn.iter().counts(), drawn.len() as f64 / wanted.len() as f64);
    let statistic: f64 =
        counts.values().map(|&count| (count as f64 - expected).powi(2) / expected).sum();
    let freedom = (wanted.len() - 1) as f64;
    counts.keys().copied().sorted().eq(wanted)
        && (statistic - freedom).abs() < 4.2 * (2.0 * freedom).sqrt()
}

#[test]
fn a_catalogue_gives_each_deal_exactly_one_number() {
    for script in CONDITIONS.map(script) {
        let Source::Catalogue(catalogue) = sampler(&script, Some(usize::MAX)).source else {
            unreachable!()
        };
        let numbers = (0..catalogue.len()).rev().collect_vec();
        let deals = catalogue.deals(&numbers, &Watch::default()).unwrap();
        assert!(deals.len() > 50);
        assert_eq!(deals.into_iter().sorted().collect_vec(), wanted(&script));
    }
}

#[test]
fn every_way_of_drawing_is_uniform_and_a_biased_one_is_found_out() {
    for script in CONDITIONS.map(script) {
        let wanted = wanted(&script);
        for clauses in [None, Some(1), Some(usize::MAX)] {
            let drawn = sampler(&script, clauses).draw(120_000, &Watch::default()).unwrap();
            assert!(looks_uniform(&drawn, &wanted), "{clauses:?}");
            // Half the deals come a third less often.
            let is_kept = |(place, hands): &(usize, Hands)| {
                place % 3 > 0 || *hands < wanted[wanted.len() / 2]
            };
            let biased =
                drawn.into_iter().enumerate().filter(is_kept).map(|(_, hands)| hands).collect_vec();
            assert!(!looks_uniform(&biased, &wanted), "{clauses:?}");
        }
    }
}

#[test]
fn the_way_of_drawing_is_chosen_by_cost() {
    let source = |condition: &str| {
        let script = Script::checked(condition).unwrap();
        let mut sampler = Sampler::new(&script, false, 1, &Watch::default()).unwrap();
        let mut boards = 0;
        while boards < 20 {
            let (deals, _) = sampler.round(&Watch::default()).unwrap();
            assert!(deals.iter().all(|&hands| reference::accepts(script.tree(), hands)));
            boards += deals.len();
        }
        if let Source::Catalogue(catalogue) = sampler.source {
            Some(catalogue.is_whole)
        } else {
            None
        }
    };
    assert_eq!(source("hcp(north) > 15 and spades(east) > 4"), None);
    assert_eq!(source("hcp(north) >= 35 and spades(east) >= 9"), Some(true));
    let uncountable = "(cccc(north) * c13(east) + cccc(south) * cccc(west)) % 7 < 3";
    assert_eq!(source(&format!("hcp(north) >= 33 and {uncountable}")), Some(false));
}
