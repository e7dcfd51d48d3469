//! Sets of marks as joins.
//!
//! The cells are cut in two. A half of a set becomes a bit for each line whose cells in that half
//! are all marked, so a whole set has a line complete where both its halves have the bit. Halves
//! are grouped by their numbers of marks, which fixes the bin of a whole join.

use std::ops::Range;

use itertools::Itertools;

use super::sets::Sets;
use crate::engine::count::{
    Cost, CostedWork, JoinKey, ListJoins, Ranks, Section, Tiling, list_name,
};
use crate::engine::frozen::join_v1::TILE_SIDE;
use crate::engine::kernel::{Block, Kernel, Label, List, Segment, cover_word};
use crate::math::{Subsets, next_tuple};
use crate::watch::{Stopped, Watch};

pub(crate) fn prepare(prizes: &[Sets]) -> CostedWork<'_> {
    let sections = prizes
        .iter()
        .enumerate()
        .map(|(prize, sets)| Marks::new(sets, prize * sets.bins()))
        .collect_vec();
    let cost = sections.iter().map(Marks::cost).sum();
    CostedWork::planned(cost, |_| {
        Ok(sections.into_iter().map(|marks| Section::Lists(Box::new(marks))).collect())
    })
}

/// The key of a join is the marks in each part.
struct Marks {
    sets: Sets,
    kernel: Kernel,
    first_bin: usize,
    /// The cells of each part of a group. The first `cut` parts are the left half.
    parts: Vec<Range<u32>>,
    cut: usize,
}

impl Marks {
    fn new(sets: &Sets, first_bin: usize) -> Self {
        let middle = sets.cells() / 2;
        let ends = sets.groups.iter().scan(0, |end, cells| {
            *end += cells;
            Some(*end)
        });
        let edges = ends.chain([0, middle]).sorted().dedup();
        let parts = edges.tuple_windows().map(|(start, end)| start..end).collect_vec();
        let cut = parts.partition_point(|part| part.start < middle);
        let kernel = Kernel::Cover { words: sets.lines.len().div_ceil(32), need: sets.need };
        Self { sets: sets.clone(), kernel, first_bin, parts, cut }
    }

    fn cost(&self) -> Cost {
        let layouts = f64::from(self.sets.cells()).exp2();
        let joins: f64 = self.parts.iter().map(|part| (part.len() + 1) as f64).product();
        let listed = 2.0 * (layouts * joins).sqrt().max(layouts / TILE_SIDE as f64);
        Cost {
            layouts,
            joins,
            steps: layouts * self.kernel.steps() as f64,
            shared_seconds: listed * (5e-9 + 5e-10 * self.sets.lines.len() as f64),
            ..Cost::default()
        }
    }

    /// The parts of one half, and their marks in a join.
    fn half<'a>(&'a self, join: &'a [u32], side: usize) -> (&'a [Range<u32>], &'a [u32]) {
        let parts = if side == 0 { 0..self.cut } else { self.cut..join.len() };
        (&self.parts[parts.clone()], &join[parts])
    }
}

fn choices(parts: &[Range<u32>], marks: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    parts.iter().zip(marks).map(|(part, &marks)| (part.len() as u32, marks))
}

impl ListJoins for Marks {
    fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    fn first_join(&self) -> Option<JoinKey> {
        Some(JoinKey::from_elem(0, self.parts.len()))
    }

    fn next_join(&self, join: &mut JoinKey) -> bool {
        next_tuple(join, |part| 0..self.parts[part].len() as u32 + 1)
    }

    fn lengths(&self, join: &[u32], _: &Watch) -> Result<[u128; 2], Stopped> {
        Ok([0, 1]
            .map(|side| self.half(join, side))
            .map(|(parts, marks)| Subsets::count(choices(parts, marks))))
    }

    fn list_name(&self, join: &[u32], side: usize) -> Option<u128> {
        list_name(side, self.half(join, side).1, self.sets.cells())
    }

    fn list(&self, join: &[u32], side: usize, ranks: &Ranks, _: &Watch) -> Result<List, Stopped> {
        let (parts, marks) = self.half(join, side);
        let cells: u64 = parts.iter().flat_map(Range::clone).map(|cell| 1 << cell).sum();
        let first = parts[0].start;
        let lines =
            self.sets.lines.iter().map(|line| ((line & cells) >> first) as u32).collect_vec();
        let mut subsets = Subsets::at(choices(parts, marks), ranks.start);
        let place = |part: usize, mask: u64| (mask << (parts[part].start - first)) as u32;
        let mut marked: u32 =
            subsets.masks().iter().enumerate().map(|(part, &mask)| place(part, mask)).sum();
        let (len, stride) = ((ranks.end - ranks.start) as usize, self.kernel.strides()[0]);
        let mut list = List::default();
        let (_, words) = list.push_segment(len, stride);
        for entry in 0..len {
            for (word, lines) in lines.chunks(32).enumerate() {
                let complete =
                    lines.iter().rfold(0, |bits, line| bits << 1 | u32::from(line & !marked == 0));
                words[cover_word(stride, entry, word)] = complete;
            }
            subsets.advance(|part, old, new| marked ^= place(part, old ^ new));
        }
        Ok(list)
    }

    fn pair(&self, join: &[u32], sides: [&[Segment]; 2], blocks: &mut Vec<Block>) {
        let example =
            self.parts.iter().zip(join).map(|(part, marks)| ((1 << marks) - 1) << part.start);
        let label = Label { bin: (self.first_bin + self.sets.bin(example.sum())) as u32, shift: 0 };
        blocks.push(Block::of_either_order(sides.map(|segments| segments[0]), label));
    }

    fn tiling(&self) -> Tiling {
        Tiling::of(&self.kernel, TILE_SIDE)
    }
}
