//! Tables of small numbers, and the merging of their equal rows.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A table whose cells each name something: a class, a state or an outcome.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Matrix {
    height: usize,
    width: usize,
    cells: Vec<u16>,
}

impl Matrix {
    /// A cell that names nothing.
    pub(crate) const NONE: u16 = u16::MAX;

    /// `cells` are in rows.
    pub(crate) fn new(height: usize, width: usize, cells: Vec<u16>) -> Self {
        assert_eq!(cells.len(), height * width);
        Self { height, width, cells }
    }

    pub(crate) fn from_fn(
        height: usize,
        width: usize,
        mut cell: impl FnMut(usize, usize) -> u16,
    ) -> Self {
        let mut cells = Vec::with_capacity(height * width);
        (0..height).for_each(|row| cells.extend((0..width).map(|column| cell(row, column))));
        Self { height, width, cells }
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn cells(&self) -> &[u16] {
        &self.cells
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u16] {
        &self.cells[row * self.width..][..self.width]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[u16]> {
        (0..self.height).map(|row| self.row(row))
    }

    #[inline]
    pub(crate) fn at(&self, row: usize, column: usize) -> u16 {
        self.cells[row * self.width + column]
    }

    /// Gives each cell its new name. None may be [`Self::NONE`].
    pub(crate) fn renamed(&self, names: &[u16]) -> Self {
        Self { cells: self.cells.iter().map(|&cell| names[usize::from(cell)]).collect(), ..*self }
    }

    pub(crate) fn with_rows(&self, rows: &[usize]) -> Self {
        let mut cells = Vec::with_capacity(rows.len() * self.width);
        rows.iter().for_each(|&row| cells.extend_from_slice(self.row(row)));
        Self { height: rows.len(), cells, ..*self }
    }

    /// These rows become the columns.
    pub(crate) fn turned(&self, rows: &[usize]) -> Self {
        Self::from_fn(self.width, rows.len(), |column, row| self.at(rows[row], column))
    }

    pub(crate) fn transposed(&self) -> Self {
        Self::from_fn(self.width, self.height, |column, row| self.at(row, column))
    }
}

/// Things with equal keys, numbered in order of first appearance.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Partition {
    /// The number of each thing's part. They are right only if there are under 2^16 parts.
    pub(crate) numbers: Vec<u16>,
    /// The first thing of each part.
    pub(crate) firsts: Vec<usize>,
}

impl Partition {
    pub(crate) fn by<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Self {
        let (mut known, mut firsts) = (FxHashMap::default(), Vec::new());
        let number = |(thing, key)| {
            *known.entry(key).or_insert_with(|| {
                firsts.push(thing);
                (firsts.len() - 1) as u16
            })
        };
        let numbers = keys.into_iter().enumerate().map(number).collect();
        Self { numbers, firsts }
    }

    /// The things themselves, in groups with equal keys.
    pub(crate) fn groups<T, K: Hash + Eq>(
        things: impl IntoIterator<Item = T>,
        key: impl Fn(&T) -> K,
    ) -> Vec<Vec<T>> {
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        things.into_iter().for_each(|thing| groups.entry(key(&thing)).or_default().push(thing));
        groups.into_values().collect()
    }

    /// Whether no two things are merged.
    pub(crate) fn is_discrete(&self) -> bool {
        self.numbers.len() == self.firsts.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_rows_merge_and_turn_into_columns() {
        let matrix = Matrix::new(3, 2, vec![7, 8, 9, 9, 7, 8]);
        let rows = Partition::by(matrix.rows());
        assert_eq!(rows, Partition { numbers: vec![0, 1, 0], firsts: vec![0, 1] });
        assert_eq!(matrix.turned(&rows.firsts), Matrix::new(2, 2, vec![7, 9, 8, 9]));
    }
}
