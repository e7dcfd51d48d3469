//! Cuts a plan into units, from any position to any other.
//!
//! A position counts pairs. Each join is cut into bands of rows, each band into tiles, and a tile is
//! taken row by row. A row of a tile belongs to the range of positions in which it starts, so
//! ranges that meet share nothing and miss nothing.

use std::{ops::Range, sync::Arc};

use super::plan::{Join, Plan, Unit};
use crate::error::{Result, fail};

/// Listing a half costs about as much as visiting this many pairs.
const PAIRS_PER_ENTRY: u64 = 64;

/// The size of a plan, and a checksum of how it is cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Extent {
    #[serde(with = "super::record::decimal")]
    pub(super) pairs: u128,
    pub(super) fingerprint: u32,
}

impl Extent {
    pub(super) fn of(plan: &Plan) -> Result<Self> {
        let (mut pairs, mut hasher) = (0u128, crc32fast::Hasher::new());
        for section in plan {
            hasher.update(&section.side().to_le_bytes());
            for join in section.joins() {
                pairs = pairs.saturating_add(join.rows.saturating_mul(join.columns));
                hasher.update([join.rows.to_le_bytes(), join.columns.to_le_bytes()].as_flattened());
            }
        }
        if pairs == u128::MAX {
            fail!(Limit, "there are more than 2^128 layouts to visit; use --backend formula");
        }
        Ok(Self { pairs, fingerprint: hasher.finalize() })
    }
}

/// Consecutive units of one section.
pub(super) struct Chunk {
    pub(super) section: usize,
    pub(super) units: Vec<Unit>,
    pub(super) pairs: u64,
    /// About the most words that loading them takes.
    pub(super) words: u64,
}

pub(super) struct Cursor<'a> {
    plan: &'a Plan<'a>,
    joins: Box<dyn Iterator<Item = (usize, Join)> + Send + 'a>,
    /// The section and join that `position` lies in, and the positions that the join covers.
    current: Option<(usize, Arc<Join>, Range<u128>)>,
    position: u128,
    end: u128,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, range: Range<u128>) -> Self {
        let sections = plan.iter().enumerate();
        let joins = sections.flat_map(|(index, section)| section.joins().map(move |j| (index, j)));
        Self { plan, joins: Box::new(joins), current: None, position: range.start, end: range.end }
    }

    /// Everything before this has been taken.
    pub(super) fn position(&self) -> u128 {
        self.position.min(self.end)
    }

    pub(super) fn remaining(&self) -> u128 {
        self.end - self.position()
    }

    /// The section that the next chunk will come from.
    pub(super) fn next_section(&mut self) -> Option<usize> {
        self.peek().map(|(section, _)| section)
    }

    /// Takes units until they cost as much as `effort` pairs or would fill `words` words.
    pub(super) fn take(&mut self, effort: u64, words: u64) -> Option<Chunk> {
        let mut chunk =
            Chunk { section: self.next_section()?, units: Vec::new(), pairs: 0, words: 0 };
        let mut spent = 0;
        while spent < effort
            && chunk.words < words
            && let Some((section, unit)) = self.peek()
            && section == chunk.section
        {
            let rows = (unit.rows.end - unit.rows.start) as u64;
            let columns = (unit.columns.end - unit.columns.start) as u64;
            self.position += u128::from(rows * columns);
            spent += rows * columns + PAIRS_PER_ENTRY * (rows + columns);
            chunk.words += self.plan[section].footprint(rows + columns);
            chunk.pairs += rows * columns;
            chunk.units.push(unit);
        }
        Some(chunk)
    }

    /// Moves to the start of a row if need be, and returns the rest of the tile there.
    fn peek(&mut self) -> Option<(usize, Unit)> {
        while self.position < self.end {
            let covered = self.current.as_ref().map_or(0..0, |(.., covered)| covered.clone());
            let Some((section, join, _)) =
                self.current.as_ref().filter(|_| self.position < covered.end)
            else {
                self.seek(covered.end)?;
                continue;
            };
            let side = u128::from(self.plan[*section].side());
            let offset = self.position - covered.start;
            let band = even_part(join.rows, side, offset / join.columns);
            let height = band.end - band.start;
            let in_band = offset - band.start * join.columns;
            let columns = even_part(join.columns, side, in_band / height);
            let width = columns.end - columns.start;
            let in_tile = in_band - columns.start * height;
            if !in_tile.is_multiple_of(width) {
                self.position += width - in_tile % width;
                continue;
            }
            let first = band.start + in_tile / width;
            let last = band.end.min(first + (self.end - self.position).div_ceil(width));
            return Some((*section, Unit { join: Arc::clone(join), rows: first..last, columns }));
        }
        None
    }

    /// Skips to the join that holds `position`, given where the next join starts.
    fn seek(&mut self, mut start: u128) -> Option<()> {
        loop {
            let (section, join) = self.joins.next()?;
            let end = start + join.rows * join.columns;
            if self.position < end {
                self.current = Some((section, Arc::new(join), start..end));
                return Some(());
            }
            start = end;
        }
    }
}

/// Cuts `0..len` into near-equal parts of at most `side`, and returns the one that holds `index`.
fn even_part(len: u128, side: u128, index: u128) -> Range<u128> {
    let size = len.div_ceil(len.div_ceil(side));
    let start = index / size * size;
    start..len.min(start + size)
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::engine::{Batch, Kernel, Section};

    struct Shapes(Vec<(u128, u128)>);

    impl Section for Shapes {
        fn kernel(&self) -> &Kernel {
            &Kernel::Product
        }
        fn joins(&self) -> Box<dyn Iterator<Item = Join> + Send + '_> {
            let join = |(key, &(rows, columns))| Join { key: vec![key], rows, columns };
            Box::new((0..).zip(&self.0).map(join))
        }
        fn load(&self, _: &Unit, _: &mut Batch) {}
        fn side(&self) -> u64 {
            4
        }
        fn footprint(&self, entries: u64) -> u64 {
            entries
        }
    }

    #[test]
    fn any_two_cuts_give_every_pair_once() {
        let plan: Plan = vec![
            Box::new(Shapes(vec![(9, 5), (0, 3), (1, 1)])),
            Box::new(Shapes(vec![])),
            Box::new(Shapes(vec![(2, 11)])),
        ];
        let total = Extent::of(&plan).unwrap().pairs;
        assert_eq!(total, 68);
        for (first, second) in iproduct!(0..=total, 0..=total).filter(|(a, b)| a <= b) {
            let mut pairs = Vec::new();
            for range in [0..first, first..second, second..total] {
                let mut cursor = Cursor::new(&plan, range);
                while let Some(Chunk { section, units, .. }) = cursor.take(900, 100) {
                    for Unit { join, rows, columns } in units {
                        assert!(rows.end <= join.rows && columns.end <= join.columns);
                        pairs.extend(iproduct!([(section, join.key[0])], rows, columns));
                    }
                }
            }
            assert_eq!((pairs.len(), pairs.iter().unique().count()), (68, 68));
        }
    }
}
