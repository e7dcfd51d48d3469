//! Draws sheets of which no two cards have the same numbers.

use itertools::Itertools;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::press::{IndexedTicket, Press, Product, Sheet};
use crate::counts::tickets::Rules;
use crate::error::{Mend, Result, Setting, fail};
use crate::math::rough_binomial;

/// The cards that have been drawn are kept in memory. So many take under 1 GiB.
const MAX_WORDS_KEPT: f64 = 6e6;

/// A bit for each number, if they fit; otherwise the numbers in order.
type Numbers = SmallVec<[u128; 1]>;

impl Press {
    /// The first `count` sheets of [`Self::draw`], without any that has the numbers of an earlier card.
    ///
    /// # Errors
    /// If there are not so many sets of numbers. The iterator ends with one if those left make no sheet.
    pub fn draw_distinct(
        &self,
        seed: u64,
        count: u32,
    ) -> Result<impl Iterator<Item = Result<Sheet>>> {
        let (each, fits_bits) =
            (self.tickets_per_strip().unwrap_or(1) as f64, self.balls() < u128::BITS);
        let (sets, words) = match &self.product {
            Product::Cards(game) => (game.sets().to_f64().unwrap_or(f64::INFINITY), 1),
            Product::Tickets { rules, .. } => {
                (sets(rules), if fits_bits { 1 } else { rules.rows() * rules.per_row() })
            }
        };
        if f64::from(count) * each > sets.round() {
            fail!(
                Input,
                [Mend::Lower(Setting::Count)],
                "these cards have only {sets:.0} different sets of numbers"
            );
        }
        let most = (MAX_WORDS_KEPT / each / f64::from(words)) as u32;
        if count > most {
            fail!(
                Limit,
                [Mend::Lower(Setting::Count)],
                "no more than {most} of these can be kept distinct"
            );
        }
        let numbers = move |card: &IndexedTicket| -> Numbers {
            let numbers = card.rows.iter().flatten().flatten().map(|&number| u128::from(number));
            if fits_bits {
                smallvec![numbers.map(|number| 1 << number).sum()]
            } else {
                numbers.sorted().collect()
            }
        };
        // The last of all the sets takes about as many draws as there are sets.
        let most_draws = 100_000 + 30 * sets.min(f64::from(count) * each) as usize;
        let (mut sheets, mut seen) = (self.draw(seed), FxHashSet::default());
        let next = move |found: u32| {
            let is_new =
                |sheet: &Sheet| sheet.tickets.iter().all(|card| !seen.contains(&numbers(card)));
            let Some(sheet) = sheets.by_ref().take(most_draws).find(is_new) else {
                fail!(
                    Input,
                    [Mend::Lower(Setting::Count)],
                    "after {found} of these, every one that is drawn repeats a card"
                );
            };
            seen.extend(sheet.tickets.iter().map(numbers));
            Ok(sheet)
        };
        Ok((0..count).map(next).take_while_inclusive(Result::is_ok))
    }
}

/// The sets of numbers that a ticket can have. Any fills of its columns with the right sum have a layout.
fn sets(rules: &Rules) -> f64 {
    let numbers = (rules.rows() * rules.per_row()) as usize;
    let with_column = |by_size: Vec<f64>, &column: &u32| {
        let of_size = |size: usize| {
            let fills = rules.fill().filter(|&fill| fill as usize <= size && fill <= column);
            fills
                .map(|fill| {
                    by_size[size - fill as usize] * rough_binomial(column.into(), fill.into())
                })
                .sum()
        };
        (0..=numbers).map(of_size).collect()
    };
    rules.columns().iter().fold([vec![1.0], vec![0.0; numbers]].concat(), with_column)[numbers]
}
