//! The first full house among UK tickets.
//!
//! A ticket's numbers in a column are any set of their size, so its chance depends only on how many balls
//! of each column are out. The seven columns of ten are alike, which leaves 2.3 million splits.

use itertools::{Itertools, iproduct};
use num_traits::ToPrimitive;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::SplitTotals;
use crate::bingo::cards::ranking::{MoveLimit, Ranking};
use crate::bingo::odds::Odds;
use crate::counts::tickets::Rules;
use crate::math::rough_binomial;
use crate::watch::{Stopped, Watch};

const BALLS: usize = 90;
/// The balls of the first column and of the last, and of each of those between them.
const OUTER: [usize; 2] = [9, 11];
const INNER: usize = 10;
const INNER_COLUMNS: usize = 7;
/// A ticket has this many numbers besides one in each column.
const SPARE: usize = 6;

/// The ways to choose called numbers in some columns: by how many spare ones they have, and how many are full.
type Choices = [[f64; SPARE / 2 + 1]; SPARE + 1];

fn with_column(choices: &Choices, called: usize) -> Choices {
    let mut more = Choices::default();
    for fill in 1..=3 {
        let (ways, is_full) = (rough_binomial(called as f64, fill as f64), usize::from(fill == 3));
        for (spare, full) in iproduct!(0..=SPARE + 1 - fill, 0..=SPARE / 2 - is_full) {
            more[spare + fill - 1][full + is_full] += ways * choices[spare][full];
        }
    }
    more
}

/// The layouts that have given fills, of which so many are full. The spare numbers leave the rest at two or one.
fn layouts(full: usize) -> f64 {
    let fills = [vec![3; full], vec![2; SPARE - 2 * full], vec![1; 3 + full]].concat();
    let ranking = Ranking::of_fills(&Rules::default(), &fills, &mut MoveLimit::default());
    ranking.ok().and_then(|ranking| ranking.count().to_f64()).expect("a UK ticket is small")
}

/// Makes one ticket's odds of a full house those of a hall.
pub(crate) fn full_house(odds: Odds, cards: u64, watch: &Watch) -> Result<Odds, Stopped> {
    let layouts = [0, 1, 2, 3].map(layouts);
    let mut none = Choices::default();
    none[0][0] = 1.0;
    // For the calls in the inner columns, in order: the tickets that are out, by the calls in the outer ones.
    let tickets = |inner: &Vec<usize>| {
        let choices = inner.iter().fold(none, |choices, &called| with_column(&choices, called));
        let with_last = |first: Choices| {
            (0..=OUTER[1]).map(move |last| {
                with_column(&first, last)[SPARE]
                    .iter()
                    .zip(layouts)
                    .map(|(a, b)| a * b)
                    .sum::<f64>()
            })
        };
        (0..=OUTER[0]).map(|first| with_column(&choices, first)).flat_map(with_last).collect_vec()
    };
    let inners = (0..=INNER).combinations_with_replacement(INNER_COLUMNS).collect_vec();
    let out: FxHashMap<_, _> = inners.par_iter().map(|inner| (inner, tickets(inner))).collect();
    let all = out[&vec![INNER; INNER_COLUMNS]][(OUTER[0] + 1) * (OUTER[1] + 1) - 1];
    let choose = |balls: usize| {
        (0..=balls).map(|called| rough_binomial(balls as f64, called as f64)).collect_vec()
    };
    let ([firsts, lasts], calls_ways) = (OUTER.map(choose), choose(BALLS));

    let add = |sums: &mut SplitTotals, inner: &Vec<usize>| {
        let (mut ways, mut columns, mut neighbours) = (1.0, 0, Vec::new());
        for alike in inner.chunk_by(usize::eq) {
            columns += alike.len();
            ways *= rough_binomial(columns as f64, alike.len() as f64)
                * rough_binomial(INNER as f64, alike[0] as f64).powi(alike.len() as i32);
            let mut later = inner.clone();
            later[columns - 1] += 1;
            neighbours
                .extend(out.get(&later).map(|tickets| (alike.len() * (INNER - alike[0]), tickets)));
        }
        let (own, called) = (&out[inner], inner.iter().sum::<usize>());
        for (place, (first, last)) in iproduct!(0..=OUTER[0], 0..=OUTER[1]).enumerate() {
            let calls = called + first + last;
            let outer = [(OUTER[0] - first, place + OUTER[1] + 1), (OUTER[1] - last, place + 1)];
            let outer = outer
                .into_iter()
                .filter(|&(balls, _)| balls > 0)
                .map(|(balls, place)| (balls, own[place]));
            let next =
                neighbours.iter().map(|&(balls, tickets)| (balls, tickets[place])).chain(outer);
            let weight = ways * firsts[first] * lasts[last] / calls_ways[calls];
            let next = next.map(|(balls, out)| (balls as f64 / (BALLS - calls) as f64, out / all));
            sums.add(calls, weight, own[place] / all, next);
        }
    };
    let part = |inners: &[Vec<usize>]| {
        let mut sums = SplitTotals::new(cards, BALLS, 0);
        inners.iter().for_each(|inner| add(&mut sums, inner));
        watch.check().map(|()| sums)
    };
    let parts: Vec<_> = inners.par_chunks(64).map(part).collect::<Result<_, _>>()?;
    let mut sums = SplitTotals::new(cards, BALLS, 0);
    parts.iter().for_each(|part| sums.extend(part));
    let (by_call, hall) = sums.finish();
    Ok(odds.in_hall(by_call, hall))
}
