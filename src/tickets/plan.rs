//! Tuples of row patterns as joins.
//!
//! Every row is cut at the same column. Once it is fixed how many numbers each row has on the left,
//! any left half fits any right half, and the layout's product is theirs. Halves that break a rule
//! are kept, with a product of zero, so that every tuple of row patterns is visited.

use std::ops::Range;

use itertools::{Itertools, iproduct};
use num_bigint::{BigInt, BigUint};

use super::Rules;
use crate::engine::{
    Batch, Cost, Deferred, Join, KeptLists, Kernel, Label, List, Plan, Section, Subtotal, Unit,
    Weight, Width, with_weight_type,
};
use crate::error::Result;
use crate::math::{Subsets, rough_binomial};

/// The bin of the valid layouts. Blocks of invalid ones, which add nothing, are labelled with it.
const LAYOUTS: u32 = 0;

pub(super) fn plan(rules: &Rules) -> Result<Deferred<'_, Plan<'_>>> {
    let ways = rules.columns().iter().map(|&size| rules.ways_by_fill(size)).collect_vec();
    let cut = ways.len() / 2;
    let bits = |half: &[Vec<BigUint>]| {
        let largest =
            half.iter().filter_map(|ways| ways.iter().max()).filter(|most| most.bits() > 0);
        largest.product::<BigUint>().bits()
    };
    let width = Width::new(bits(&ways[..cut]).max(bits(&ways[cut..])))?;
    Ok(Deferred::new(cost(rules, cut, width), move || {
        let section: Box<dyn Section> = with_weight_type!(width, W => {
            let halves = [&ways[..cut], &ways[cut..]].map(|ways| Half::<W>::new(ways, width));
            Box::new(Layouts { rules, halves, width })
        });
        Ok(vec![section])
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
    let listed = lefts + rights + 2.0 * layouts / width.side() as f64;
    let per_entry = 1e-8 + columns * if width.bits > 128 { 3e-8 } else { 1e-9 };
    Cost {
        layouts,
        steps: layouts * (width.limbs() as f64).powi(2),
        shared_seconds: listed * per_entry + rooms * 2e-6,
        serial_seconds: rooms * 6e-8 * f64::from(rules.rows()),
        ..Cost::default()
    }
}

struct Half<W> {
    /// For each column, its ways by cells filled.
    ways: Vec<Vec<W>>,
    kept: KeptLists<(u8, W)>,
}

impl<W: Weight> Half<W> {
    fn new(ways: &[Vec<BigUint>], width: Width) -> Self {
        let ways = ways.iter().map(|ways| ways.iter().map(W::from_big).collect()).collect();
        Self { ways, kept: KeptLists::new(width, 2) }
    }

    fn choices(&self, room: &[u32]) -> impl Iterator<Item = (u32, u32)> {
        room.iter().map(|&numbers| (self.ways.len() as u32, numbers))
    }

    fn count(&self, room: &[u32]) -> u128 {
        Subsets::count(self.choices(room))
    }

    /// Loads the half-layouts of these ranks: the invalid ones, and then the rest by full columns.
    fn load(&self, room: &[u32], ranks: &Range<u128>, batch: &mut Batch) -> Vec<Vec<List>> {
        let mut classes = vec![Vec::new(); self.ways.len() + 2];
        let sort = |products: &[(u8, W)]| {
            products
                .iter()
                .for_each(|(class, product)| classes[usize::from(*class)].push(product.clone()));
        };
        self.kept.with_entries(
            room,
            ranks,
            |room| self.count(room),
            |room, ranks| self.products(room, ranks),
            sort,
        );
        classes.iter().map(|products| batch.push_limbs(products)).collect()
    }

    /// Each with its class: 0 if it is invalid, or else one more than its full columns.
    fn products(&self, room: &[u32], ranks: &Range<u128>) -> Vec<(u8, W)> {
        let mut patterns = Subsets::at(self.choices(room), ranks.start);
        let filled =
            |column| patterns.masks().iter().filter(|&mask| mask >> column & 1 == 1).count();
        let mut fills = (0..self.ways.len()).map(filled).collect_vec();
        let zero = W::from(0);
        let next = |_| {
            let (mut product, mut full) = (W::from(1), 0);
            for (ways, &fill) in self.ways.iter().zip(&fills) {
                product = product.times(&ways[fill]);
                full += u8::from(fill == room.len());
            }
            patterns.advance(|_, old, new| {
                for (column, fill) in fills.iter_mut().enumerate() {
                    *fill = *fill + (new >> column & 1) as usize - (old >> column & 1) as usize;
                }
            });
            (if product == zero { 0 } else { 1 + full }, product)
        };
        (0..(ranks.end - ranks.start) as usize).map(next).collect()
    }
}

struct Layouts<'a, W> {
    rules: &'a Rules,
    halves: [Half<W>; 2],
    width: Width,
}

impl<W> Layouts<'_, W> {
    fn rest(&self, room: &[u32]) -> Vec<u32> {
        room.iter().map(|left| self.rules.per_row() - left).collect()
    }
}

impl<W: Weight> Section for Layouts<'_, W> {
    fn kernel(&self) -> &Kernel {
        &Kernel::Product
    }

    fn joins(&self) -> Box<dyn Iterator<Item = Join> + Send + '_> {
        let [left, right] = &self.halves;
        let rows = (0..self.rules.rows()).map(|_| on_the_left(self.rules, left.ways.len()));
        Box::new(rows.multi_cartesian_product().map(|room| Join {
            rows: left.count(&room),
            columns: right.count(&self.rest(&room)),
            key: room,
        }))
    }

    fn load(&self, unit: &Unit, batch: &mut Batch) {
        let lefts = self.halves[0].load(&unit.join.key, &unit.rows, batch);
        let rights = self.halves[1].load(&self.rest(&unit.join.key), &unit.columns, batch);
        for ((i, left), (j, right)) in iproduct!((0..).zip(&lefts), (0..).zip(&rights)) {
            batch.push_products(left, right, if i == 0 || j == 0 { LAYOUTS } else { i + j - 1 });
        }
    }

    fn side(&self) -> u64 {
        self.width.side()
    }

    fn footprint(&self, entries: u64) -> u64 {
        self.width.footprint(entries, entries.min(2 + self.rules.most_full_columns() as u64))
    }

    fn credit(&self, label: Label, found: Subtotal, sums: &mut [BigInt]) {
        sums[label.bin as usize] += BigInt::from(found.sum) << label.shift;
        if label.bin != LAYOUTS && label.shift == 0 {
            sums[LAYOUTS as usize] += found.visits;
        }
    }
}
