//! Tuples of row patterns as joins.
//!
//! Every row is cut at the same column. Once it is fixed how many numbers each row has on the left,
//! any left half fits any right half, and the layout's product is theirs. Halves that break a rule
//! are kept, with a product of zero, so that every tuple of row patterns is visited.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::rules::Rules;
use crate::engine::count::{
    Cost, CostedWork, JoinKey, ListJoins, Ranks, Section, Tiling, list_name,
};
use crate::engine::frozen::join_v1::tile_side;
use crate::engine::kernel::{
    Block, Kernel, Label, List, Segment, Subtotal, Weight, Width, multiply, with_weight_type,
};
use crate::error::Result;
use crate::math::{Subsets, next_tuple, rough_binomial};
use crate::watch::{Stopped, Watch};

/// The bin of the valid layouts. Blocks of invalid ones, which add nothing, are labelled with it.
const LAYOUTS: u32 = 0;

pub(super) fn prepare(rules: &Rules) -> Result<CostedWork<'_>> {
    let ways = rules.columns().iter().map(|&size| rules.ways_by_fill(size)).collect_vec();
    let cut = ways.len() / 2;
    let bits = |half: &[Vec<BigUint>]| {
        let largest =
            half.iter().filter_map(|ways| ways.iter().max()).filter(|most| most.bits() > 0);
        largest.product::<BigUint>().bits()
    };
    let width = Width::new(bits(&ways[..cut]).max(bits(&ways[cut..])))?;
    Ok(CostedWork::planned(cost(rules, cut, width), move |_| {
        let section: Box<dyn ListJoins> = with_weight_type!(width, W => {
            let halves = [&ways[..cut], &ways[cut..]].map(Half::<W>::new);
            Box::new(Layouts { rules: rules.clone(), halves, width })
        });
        Ok(vec![Section::Lists(section)])
    }))
}

/// How many of a row's numbers can lie left of the cut.
fn on_the_left(rules: &Rules, cut: usize) -> Range<u32> {
    let right = (rules.columns().len() - cut) as u32;
    rules.per_row().saturating_sub(right)..rules.per_row().min(cut as u32) + 1
}

fn cost(rules: &Rules, cut: usize, width: Width) -> Cost {
    let (columns, per_row) = (rules.columns().len() as f64, f64::from(rules.per_row()));
    let every_row = |of_one: f64| of_one.powi(rules.rows() as i32);
    let shares = || on_the_left(rules, cut).map(f64::from);
    let layouts = every_row(rough_binomial(columns, per_row));
    let lefts = every_row(shares().map(|left| rough_binomial(cut as f64, left)).sum());
    let rights =
        every_row(shares().map(|left| rough_binomial(columns - cut as f64, per_row - left)).sum());
    let rooms = every_row(shares().count() as f64);
    let listed = lefts + rights + 2.0 * layouts / tile_side(width.bits) as f64;
    let per_entry = 1e-8 + columns * if width.bits > 128 { 3e-8 } else { 1e-9 };
    Cost {
        layouts,
        joins: rooms,
        steps: layouts * (width.limbs() as f64).powi(2),
        shared_seconds: listed * per_entry + rooms * 2e-6,
        serial_seconds: rooms * 6e-8 * f64::from(rules.rows()),
        ..Cost::default()
    }
}

struct Half<W> {
    /// For each column, its ways by cells filled.
    ways: Vec<Vec<W>>,
}

impl<W: Weight> Half<W> {
    fn new(ways: &[Vec<BigUint>]) -> Self {
        let ways = ways.iter().map(|ways| ways.iter().map(W::from_big).collect()).collect();
        Self { ways }
    }

    fn choices(&self, room: &[u32]) -> impl Iterator<Item = (u32, u32)> {
        room.iter().map(|&numbers| (self.ways.len() as u32, numbers))
    }

    /// The products of the half-layouts of these ranks, by class: 0 for those that are invalid, and
    /// for the others one more than their full columns.
    fn products(&self, room: &[u32], ranks: &Ranks) -> Vec<Vec<W>> {
        let mut patterns = Subsets::at(self.choices(room), ranks.start);
        let filled =
            |column| patterns.masks().iter().filter(|&mask| mask >> column & 1 == 1).count();
        let mut fills = (0..self.ways.len()).map(filled).collect_vec();
        let (zero, mut classes) = (W::from(0), vec![Vec::new(); self.ways.len() + 2]);
        for _ in ranks.clone() {
            let (mut product, mut full) = (W::from(1), 0);
            for (ways, &fill) in self.ways.iter().zip(&fills) {
                product = product.times(&ways[fill]);
                full += usize::from(fill == room.len());
            }
            patterns.advance(|_, old, new| {
                for (column, fill) in fills.iter_mut().enumerate() {
                    *fill = *fill + (new >> column & 1) as usize - (old >> column & 1) as usize;
                }
            });
            classes[if product == zero { 0 } else { 1 + full }].push(product);
        }
        classes
    }
}

/// The key of a join is how many numbers each row has on the left.
struct Layouts<W> {
    rules: Rules,
    halves: [Half<W>; 2],
    width: Width,
}

impl<W> Layouts<W> {
    /// A half's products do not care which row is which. So a list is that of its room sorted, and
    /// rooms that differ only in order share it.
    fn sorted_room(&self, join: &[u32], side: usize) -> JoinKey {
        let numbers = |&left: &u32| if side == 0 { left } else { self.rules.per_row() - left };
        let mut room: JoinKey = join.iter().map(numbers).collect();
        room.sort_unstable();
        room
    }

    fn on_the_left(&self) -> Range<u32> {
        on_the_left(&self.rules, self.halves[0].ways.len())
    }
}

impl<W: Weight> ListJoins for Layouts<W> {
    fn kernel(&self) -> &Kernel {
        &Kernel::Product
    }

    fn first_join(&self) -> Option<JoinKey> {
        Some(JoinKey::from_elem(self.on_the_left().start, self.rules.rows() as usize))
    }

    fn next_join(&self, join: &mut JoinKey) -> bool {
        next_tuple(join, |_| self.on_the_left())
    }

    fn lengths(&self, join: &[u32], _: &Watch) -> Result<[u128; 2], Stopped> {
        Ok([0, 1]
            .map(|side| Subsets::count(self.halves[side].choices(&self.sorted_room(join, side)))))
    }

    fn list_name(&self, join: &[u32], side: usize) -> Option<u128> {
        list_name(side, &self.sorted_room(join, side), self.rules.per_row())
    }

    fn list(&self, join: &[u32], side: usize, ranks: &Ranks, _: &Watch) -> Result<List, Stopped> {
        let (mut list, classes) =
            (List::default(), self.halves[side].products(&self.sorted_room(join, side), ranks));
        (0..).zip(&classes).for_each(|(class, products)| list.push_limbs(class, products));
        Ok(list)
    }

    fn pair(&self, _: &[u32], sides: [&[Segment]; 2], blocks: &mut Vec<Block>) {
        multiply(sides, |a, b| if a == 0 || b == 0 { LAYOUTS } else { a + b - 1 }, blocks);
    }

    fn tiling(&self) -> Tiling {
        let most_full_columns = self.halves[1].ways.len().min(self.rules.per_row() as usize);
        Tiling::of_products(self.width, 2 + most_full_columns as u64)
    }

    fn credit(&self, label: Label, found: Subtotal, sums: &mut [BigInt]) {
        sums[label.bin as usize] += BigInt::from(found.sum) << label.shift;
        if label.bin != LAYOUTS && label.shift == 0 {
            sums[LAYOUTS as usize] += found.visits;
        }
    }
}
