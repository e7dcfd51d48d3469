//! Sets of marks as joins.
//!
//! The cells are cut in two. A half of a set becomes a bit for each line whose cells in that half
//! are all marked, so a whole set has a line complete where both its halves have the bit. Halves
//! are grouped by their numbers of marks, which fixes the bin of a whole join.

use std::ops::Range;

use itertools::Itertools;

use super::sets::Sets;
use crate::engine::{
    Batch, Block, Cost, Deferred, Join, Kernel, Label, List, Plan, SIDE, Section, Unit,
};
use crate::math::Subsets;

pub(super) fn plan(prizes: &[Sets]) -> Deferred<'_, Plan<'_>> {
    let sections = prizes
        .iter()
        .enumerate()
        .map(|(prize, sets)| Marks::new(sets, prize * sets.bins()))
        .collect_vec();
    let cost = sections.iter().map(Marks::cost).sum();
    Deferred::new(cost, || Ok(sections.into_iter().map(|marks| Box::new(marks) as _).collect()))
}

struct Marks<'a> {
    sets: &'a Sets,
    kernel: Kernel,
    first_bin: usize,
    /// The cells of each part of a group. The first `cut` parts are the left half.
    parts: Vec<Range<u32>>,
    cut: usize,
}

impl<'a> Marks<'a> {
    fn new(sets: &'a Sets, first_bin: usize) -> Self {
        let middle = sets.cells() / 2;
        let ends = sets.groups.iter().scan(0, |end, cells| {
            *end += cells;
            Some(*end)
        });
        let edges = ends.chain([0, middle]).sorted().dedup();
        let parts = edges.tuple_windows().map(|(start, end)| start..end).collect_vec();
        let cut = parts.partition_point(|part| part.start < middle);
        let kernel = Kernel::Cover { words: sets.lines.len().div_ceil(32), need: sets.need };
        Self { sets, kernel, first_bin, parts, cut }
    }

    fn cost(&self) -> Cost {
        let layouts = f64::from(self.sets.cells()).exp2();
        let joins: f64 = self.parts.iter().map(|part| (part.len() + 1) as f64).product();
        let listed = 2.0 * (layouts * joins).sqrt().max(layouts / SIDE as f64);
        Cost {
            layouts,
            steps: layouts * self.kernel.steps() as f64,
            shared_seconds: listed * (5e-9 + 5e-10 * self.sets.lines.len() as f64),
            ..Cost::default()
        }
    }

    fn load_half(
        &self,
        parts: &[Range<u32>],
        marks: &[u32],
        ranks: &Range<u128>,
        batch: &mut Batch,
    ) -> List {
        let cells: u64 = parts.iter().flat_map(Range::clone).map(|cell| 1 << cell).sum();
        let first = parts[0].start;
        let lines =
            self.sets.lines.iter().map(|line| ((line & cells) >> first) as u32).collect_vec();
        let mut subsets = Subsets::at(choices(parts, marks), ranks.start);
        let place = |part: usize, mask: u64| (mask << (parts[part].start - first)) as u32;
        let mut marked: u32 =
            subsets.masks().iter().enumerate().map(|(part, &mask)| place(part, mask)).sum();
        let (len, stride) = ((ranks.end - ranks.start) as usize, self.kernel.strides().0);
        batch.push_list(len, stride, |words| {
            for entry in 0..len {
                for (word, lines) in lines.chunks(32).enumerate() {
                    let complete = lines
                        .iter()
                        .rfold(0, |bits, line| bits << 1 | u32::from(line & !marked == 0));
                    words[Kernel::cover_word(stride, entry, word)] = complete;
                }
                subsets.advance(|part, old, new| marked ^= place(part, old ^ new));
            }
        })
    }
}

fn choices(parts: &[Range<u32>], marks: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    parts.iter().zip(marks).map(|(part, &marks)| (part.len() as u32, marks))
}

impl Section for Marks<'_> {
    fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    fn joins(&self) -> Box<dyn Iterator<Item = Join> + Send + '_> {
        let marks = self.parts.iter().map(|part| 0..=part.len() as u32);
        Box::new(marks.multi_cartesian_product().map(|marks| Join {
            rows: Subsets::count(choices(&self.parts, &marks).take(self.cut)),
            columns: Subsets::count(choices(&self.parts, &marks).skip(self.cut)),
            key: marks,
        }))
    }

    fn load(&self, unit: &Unit, batch: &mut Batch) {
        let (marks, cut) = (&unit.join.key, self.cut);
        let left = self.load_half(&self.parts[..cut], &marks[..cut], &unit.rows, batch);
        let right = self.load_half(&self.parts[cut..], &marks[cut..], &unit.columns, batch);
        let example =
            self.parts.iter().zip(marks).map(|(part, marks)| ((1 << marks) - 1) << part.start);
        let label = Label { bin: (self.first_bin + self.sets.bin(example.sum())) as u32, shift: 0 };
        batch.blocks.push(Block::of_either_order(left, right, label));
    }

    fn side(&self) -> u64 {
        SIDE
    }

    fn footprint(&self, entries: u64) -> u64 {
        (entries + 32) * self.kernel.strides().0 as u64
    }
}
