//! Visits every tuple of row patterns, one row at a time. Uses nothing from the plan or the formula.

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::binomial;

use super::rules::Rules;
use crate::engine::count::{Cost, CostedWork, Tally};
use crate::math::{Exact, rough_binomial};
use crate::watch::{Stopped, Watch};

pub(super) fn prepare(rules: &Rules) -> CostedWork<'_> {
    let (columns, per_row) = (rules.columns().len(), rules.per_row() as usize);
    let patterns = rough_binomial(columns as f64, per_row as f64);
    let layouts = patterns.powi(rules.rows() as i32);
    let bytes = patterns * (40.0 + 8.0 * per_row as f64);
    let cost = Cost::serial(layouts, layouts * 3e-9 * columns as f64, bytes);
    CostedWork::direct(cost, move |watch| {
        let ways = |&size: &u32| {
            (0..=rules.rows())
                .map(|fill| binomial(BigUint::from(size), fill.into()).into())
                .collect()
        };
        let mut walk = LayoutWalk {
            rules,
            ways: rules.columns().iter().map(ways).collect(),
            fills: vec![0; columns],
            sums: vec![Exact::ZERO; rules.sums()],
            visited: 0,
            layouts,
            watch,
        };
        let patterns =
            (0..columns).combinations(per_row).map(|pattern| watch.check().map(|()| pattern));
        walk.add_rows(rules.rows(), &patterns.collect::<Result<Vec<_>, _>>()?)?;
        Ok(Tally { sums: walk.sums.into_iter().map_into().collect(), visited: walk.visited })
    })
}

struct LayoutWalk<'a> {
    rules: &'a Rules,
    /// For each column, C(its numbers, cells filled).
    ways: Vec<Vec<Exact>>,
    fills: Vec<u32>,
    sums: Vec<Exact>,
    visited: u128,
    /// How many there are to visit.
    layouts: f64,
    watch: &'a Watch,
}

impl LayoutWalk<'_> {
    fn add_rows(&mut self, rows: u32, patterns: &[Vec<usize>]) -> Result<(), Stopped> {
        if rows == 0 {
            self.visit();
            return self.watch.report_seldom(self.visited, self.layouts);
        }
        for pattern in patterns {
            pattern.iter().for_each(|&column| self.fills[column] += 1);
            self.add_rows(rows - 1, patterns)?;
            pattern.iter().for_each(|&column| self.fills[column] -= 1);
        }
        Ok(())
    }

    fn visit(&mut self) {
        self.visited += 1;
        let mut columns = self.fills.iter().zip(self.rules.columns());
        if !columns.all(|(fill, size)| self.rules.fill().contains(fill) && fill <= size) {
            return;
        }
        let ways = self.ways.iter().zip(&self.fills).map(|(ways, &fill)| &ways[fill as usize]);
        let tickets = ways.fold(Exact::ONE, |product, ways| product.times(ways));
        let full = self.fills.iter().filter(|&&fill| fill == self.rules.rows()).count();
        self.sums[0].add(&Exact::ONE);
        self.sums[1 + full].add(&tickets);
    }
}
