//! Cheap estimates of how many tables and partitions there are. They decide what is refused, and
//! never touch a count.

use std::f64::consts::{PI, TAU};

use crate::math::{count_compositions, rough_binomial};

/// About how many tables of whole numbers have these row and column sums, all positive or zero.
///
/// This is the maximum-entropy Gaussian estimate of Barvinok and Hartigan: fit independent
/// geometric cells to the margins, then take the chance that they hit the margins exactly.
pub(super) fn tables(rows: &[u32], columns: &[u32]) -> f64 {
    let positive = |sums: &[u32]| sums.iter().copied().filter(|&sum| sum > 0).collect::<Vec<_>>();
    let (rows, columns) = (positive(rows), positive(columns));
    if rows.len() <= 1 || columns.len() <= 1 {
        return 1.0;
    }
    if columns.len() == 2 {
        return count_compositions(&rows, columns[0].min(columns[1]));
    }
    if rows.len() == 2 {
        return count_compositions(&columns, rows[0].min(rows[1]));
    }
    let means = fit_means(&rows, &columns);
    let entropy: f64 = means.iter().flatten().map(|&z| (z + 1.0) * z.ln_1p() - z * z.ln()).sum();
    let margins = rows.len() + columns.len() - 1;
    let gaussian = entropy - 0.5 * (margins as f64 * TAU.ln() + log_covariance_determinant(&means));
    // The estimate runs high when margins are tiny, and then these bounds are close.
    gaussian
        .exp()
        .min(free_lines(&rows, columns.len()))
        .min(free_lines(&columns, rows.len()))
        .max(1.0)
}

/// The ways to fill every line but the largest, ignoring the other margins.
fn free_lines(sums: &[u32], cells: usize) -> f64 {
    let free = cells as f64 - 1.0;
    let mut sums = sums.to_vec();
    sums.sort_unstable();
    sums.pop();
    sums.into_iter().map(|sum| rough_binomial(f64::from(sum) + free, free)).product()
}

/// Cell means `1 / (e^(s + t) - 1)`, with an `s` for each row and a `t` for each column.
fn fit_means(rows: &[u32], columns: &[u32]) -> Vec<Vec<f64>> {
    const SWEEPS: usize = 12;
    let mean = |s: f64, t: f64| 1.0 / (s + t).exp_m1();
    let solve = |sum: u32, others: &[f64]| {
        let floor = -others.iter().copied().fold(f64::INFINITY, f64::min);
        // Newton's method climbs to the root from here, where one cell alone meets the sum.
        let mut s = floor + (1.0 / f64::from(sum)).ln_1p();
        for _ in 0..SWEEPS {
            let cells = others.iter().map(|&t| mean(s, t));
            let (total, slope) = cells.fold((0.0, 0.0), |(a, b), z| (a + z, b + z * (z + 1.0)));
            s += (total / f64::from(sum)).ln() * total / slope;
        }
        s
    };
    let (mut s, mut t) = (Vec::new(), vec![0.0; columns.len()]);
    for _ in 0..SWEEPS {
        s = rows.iter().map(|&sum| solve(sum, &t)).collect();
        t = columns.iter().map(|&sum| solve(sum, &s)).collect();
    }
    s.iter().map(|&s| t.iter().map(|&t| mean(s, t)).collect()).collect()
}

/// Of the row sums and all but one of the column sums, by elimination.
fn log_covariance_determinant(means: &[Vec<f64>]) -> f64 {
    let size = means.len() + means[0].len();
    let mut matrix = vec![vec![0.0; size]; size];
    for (i, row) in means.iter().enumerate() {
        for (j, &z) in (means.len()..).zip(row) {
            for (a, b) in [(i, i), (j, j), (i, j), (j, i)] {
                matrix[a][b] += z * (z + 1.0);
            }
        }
    }
    let mut log = 0.0;
    for step in 0..size - 1 {
        let (done, below) = matrix.split_at_mut(step + 1);
        let pivot = &done[step];
        log += pivot[step].ln();
        for row in below {
            let factor = row[step] / pivot[step];
            row.iter_mut().zip(pivot).for_each(|(cell, above)| *cell -= factor * above);
        }
    }
    log
}

/// An upper bound on the partitions of at most `size` into at most `parts` parts of at most `largest`.
pub(super) fn partitions(size: u32, parts: usize, largest: u32) -> f64 {
    let (size, parts) = (f64::from(size), parts as f64);
    let in_a_box = rough_binomial(f64::from(largest) + parts, parts);
    let orders: f64 = (1..=parts as u32).map(f64::from).product();
    let few_parts = rough_binomial(size + parts * (parts + 1.0) / 2.0, parts) / orders;
    let any_parts = (PI * (2.0 * size / 3.0).sqrt()).exp() / (1.0 + size).sqrt();
    in_a_box.min(few_parts).min(any_parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_of_tables_is_within_a_factor_of_three() {
        for (rows, columns, known) in [
            (&[13; 4][..], &[13; 4][..], 37_478_624.0),
            (&[5; 5], &[5; 5], 22_069_251.0),
            (&[15; 6], &[15; 6], 2.2085e19),
            (&[65, 25, 45], &[10, 62, 13, 11, 39], 239_382_173.0),
            (&[12; 4], &[2; 24], 2.2486e21),
            (&[16; 2], &[1; 32], 601_080_390.0),
            (&[1, 1, 1, 49], &[13; 4], 64.0),
        ] {
            let ratio = tables(rows, columns) / known;
            assert!((0.33..3.0).contains(&ratio), "{rows:?} by {columns:?}: {ratio}");
        }
    }
}
