//! Cuts a plan into tiles, from any position to any other.
//!
//! A position counts pairs. Each join is cut into strips of rows, each strip into tiles, and a tile
//! is taken row by row. A row of a tile belongs to the range of positions in which it starts, so
//! ranges that meet share nothing and miss nothing.

use std::{ops::Range, sync::Arc};

use super::lease::{Allowance, HasList, Lease};
use super::plan::{Join, Plan};

/// Remembers the latest join, since the next lease usually starts there.
#[derive(Default)]
pub(super) struct Cursor {
    join: Option<Join>,
}

impl Cursor {
    /// A lease from the start of a range that is not empty. It has no tiles if no row starts there.
    pub(super) fn lease(
        &mut self,
        plan: &Arc<Plan>,
        range: Range<u128>,
        allowance: Allowance,
        mut has_list: HasList,
    ) -> Lease {
        let mut join = plan.join_at(range.start, self.join.take());
        let mut lease = Lease::empty(Arc::clone(plan), join.section, range.start);
        let (side, mut position) = (lease.section().tiling().side, range.start);
        while position < range.end && (lease.tiles.is_empty() || lease.is_within(allowance)) {
            join = plan.join_at(position, Some(join));
            if join.section != lease.section {
                break;
            }
            let ([rows, columns], into_row) = locate(&join, side.into(), position);
            let width = columns.end - columns.start;
            if into_row > 0 {
                position += width - into_row;
                continue;
            }
            let height = (rows.end - rows.start).min((range.end - position).div_ceil(width));
            position += height * width;
            lease.push(join.key.clone(), [rows.start..rows.start + height, columns], &mut has_list);
        }
        self.join = Some(join);
        lease.range.end = position.min(range.end);
        lease
    }
}

/// The tile at a position, from that position's row down, and how far into the row it lies.
fn locate(join: &Join, side: u128, position: u128) -> ([Range<u128>; 2], u128) {
    let ([rows, columns], offset) = (join.lengths, position - join.start);
    if offset == 0 && rows.max(columns) <= side {
        return ([0..rows, 0..columns], 0);
    }
    let strip = even_part(rows, side, offset / columns);
    let (height, in_strip) = (strip.end - strip.start, offset - strip.start * columns);
    let columns = even_part(columns, side, in_strip / height);
    let (width, in_tile) = (columns.end - columns.start, in_strip - columns.start * height);
    ([strip.start + in_tile / width..strip.end, columns], in_tile % width)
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
    use crate::engine::count::{JoinKey, ListJoins, Section, Tile, Tiling, Watch};
    use crate::engine::kernel::{Block, Kernel, List, Segment};
    use crate::watch::Stopped;

    struct Shapes(Vec<[u128; 2]>);

    impl ListJoins for Shapes {
        fn kernel(&self) -> &Kernel {
            &Kernel::Product
        }
        fn first_join(&self) -> Option<JoinKey> {
            self.0.first().map(|_| [0][..].into())
        }
        fn next_join(&self, join: &mut JoinKey) -> bool {
            join[0] += 1;
            (join[0] as usize) < self.0.len()
        }
        fn lengths(&self, join: &[u32], _: &Watch) -> Result<[u128; 2], Stopped> {
            Ok(self.0[join[0] as usize])
        }
        fn list_name(&self, _: &[u32], _: usize) -> Option<u128> {
            None
        }
        fn list(&self, _: &[u32], _: usize, _: &Range<u128>, _: &Watch) -> Result<List, Stopped> {
            Ok(List::default())
        }
        fn pair(&self, _: &[u32], _: [&[Segment]; 2], _: &mut Vec<Block>) {}
        fn tiling(&self) -> Tiling {
            Tiling::of(self.kernel(), 4)
        }
    }

    fn plan(sections: Vec<Vec<[u128; 2]>>) -> Arc<Plan> {
        let sections =
            sections.into_iter().map(|shapes| Section::Lists(Box::new(Shapes(shapes)))).collect();
        Arc::new(Plan::measure(sections, 0.0, &Watch::default()).unwrap())
    }

    #[test]
    fn any_two_cuts_in_any_order_give_every_pair_once() {
        let plan = plan(vec![vec![[9, 5], [0, 3], [1, 1]], vec![], vec![[2, 11]]]);
        let (total, allowance) =
            (plan.extent.pairs, Allowance { steps: 900, words: 100, blocks: 9 });
        assert_eq!(total, 68);
        for (first, second) in iproduct!(0..=total, 0..=total).filter(|(a, b)| a <= b) {
            let (mut pairs, mut cursor) = (Vec::new(), Cursor::default());
            for mut range in [second..total, 0..first, first..second] {
                while !range.is_empty() {
                    let lease = cursor.lease(&plan, range.clone(), allowance, None);
                    range.start = lease.range.end;
                    for Tile { join, ranks: [rows, columns], .. } in lease.tiles {
                        let lengths =
                            plan.sections[lease.section].lengths(&join, &Watch::default()).unwrap();
                        assert!(rows.end <= lengths[0] && columns.end <= lengths[1]);
                        pairs.extend(iproduct!([(lease.section, join[0])], rows, columns));
                    }
                }
            }
            assert_eq!((pairs.len(), pairs.iter().unique().count()), (68, 68));
        }
    }

    #[test]
    fn a_position_far_from_the_start_is_found_from_a_bookmark() {
        let plan = plan(vec![[[0, 0], [2, 3]].repeat(1000)]);
        for position in [5999, 0, 768, 767, 3001] {
            assert_eq!(u128::from(plan.join_at(position, None).key[0]), position / 6 * 2 + 1);
        }
    }
}
