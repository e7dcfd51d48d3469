//! What the shape of a pattern on a square card tells a hall: its kinds of line, and its symmetries.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::bingo::patterns::Line;

/// Telling the kinds of a first win apart doubles in cost with each line.
const MAX_LINES_WITH_KINDS: usize = 18;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct PatternShape {
    /// Each kind of line that a first win is told apart by: its name, and the places of its lines.
    pub(super) kinds: Vec<(&'static str, Vec<usize>)>,
    /// The orders of the columns that, with some order of the rows, leave the game as it is.
    symmetries: Vec<Vec<usize>>,
}

impl PatternShape {
    /// `need` is how many of the lines win.
    pub(crate) fn new(lines: &[Line], need: u32, size: usize, has_free_centre: bool) -> Self {
        let kind = |name| {
            (name, lines.iter().positions(|line| line.kind(size) == Some(name)).collect_vec())
        };
        let mut kinds = ["row", "column", "diagonal"]
            .map(kind)
            .into_iter()
            .filter(|kind| !kind.1.is_empty())
            .collect_vec();
        if need > 1 || kinds.len() < 2 || lines.len() > MAX_LINES_WITH_KINDS {
            kinds.clear();
        }

        let orders = (0..size)
            .permutations(size)
            .filter(|order| !has_free_centre || order[size / 2] == size / 2)
            .collect_vec();
        let moved = |line: &Line, rows: &[usize], columns: &[usize]| {
            let cells: u64 = line
                .cells
                .iter()
                .map(|&(row, column)| 1 << (rows[row] * size + columns[column]))
                .sum();
            (cells, line.kind(size))
        };
        let own: FxHashSet<_> =
            lines.iter().map(|line| moved(line, &orders[0], &orders[0])).collect();
        // Rows and columns fit most orders, so the other lines, which come last, are tried first.
        let is_symmetry = |columns: &&Vec<usize>| {
            orders.iter().any(|rows| {
                lines.iter().rev().all(|line| own.contains(&moved(line, rows, columns)))
            })
        };
        // A line that is drawn twice counts twice, which a set cannot show.
        let tried = if own.len() == lines.len() { &orders[..] } else { &orders[..1] };
        Self { kinds, symmetries: tried.iter().filter(is_symmetry).cloned().collect() }
    }

    /// Splits of the calls that a symmetry exchanges have the same odds, so only the least is visited.
    /// This says how many a whole split stands for; and 0 for one, or the start of one, that is not the least.
    pub(super) fn alike(&self, split: &[usize]) -> usize {
        let mut unmoved = 0;
        for order in &self.symmetries {
            let moved = order.iter().map(|&column| split.get(column));
            match moved.zip(split).find(|&(moved, own)| moved != Some(own)) {
                Some((Some(moved), own)) if moved < own => return 0,
                Some(_) => {}
                None => unmoved += 1,
            }
        }
        self.symmetries.len() / unmoved
    }
}
