//! Lists of half-layouts as kernels read them, and the blocks that pair two lists.

use std::ops::Range;

use crate::math::expression::Program;

/// Segments of the `Product` and `Cover` kernels are padded with zeros to a multiple of this many
/// entries, so that vector loads need no masks. A zero entry adds nothing to any sum.
pub(crate) const PADDING: usize = 8;

/// The bits of a streamed entry's first two words that are its weight, in [`List::of_weighted`].
pub(crate) const STREAMED_WEIGHT_BITS: u32 = 56;

/// The half-layouts on one side of a tile.
#[derive(Debug, Default)]
pub(crate) struct List {
    pub(crate) words: Vec<u32>,
    pub(crate) segments: Vec<Segment>,
}

/// Neighbouring entries of a list that are paired alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Segment {
    /// The index of its first word, a multiple of four.
    pub(crate) start: usize,
    /// Its entries, without the padding.
    pub(crate) len: usize,
    /// What its entries have in common. The meaning is the section's own.
    pub(crate) class: u32,
    /// For `Product`: the entries are the limbs of their weights from this bit up.
    pub(crate) shift: u32,
    /// For `Product`: the sum of the entries. It only ever checks what a GPU has found.
    pub(crate) checksum: u64,
}

/// Where the sum of a block belongs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Label {
    pub(crate) bin: u32,
    /// The sum counts `2^shift` times. Every layout has exactly one pair with a shift of 0.
    pub(crate) shift: u32,
}

/// Every pair of an entry of `held`, kept in registers, and an entry of `streamed`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Block {
    pub(crate) held: Segment,
    pub(crate) streamed: Segment,
    /// Which of the tile's two lists `held` lies in. `streamed` lies in the other.
    pub(crate) held_side: usize,
    pub(crate) label: Label,
}

impl Block {
    /// For a kernel that treats both sides alike. The longer segment is the better one to stream.
    pub(crate) fn of_either_order(sides: [Segment; 2], label: Label) -> Self {
        let held_side = usize::from(sides[0].len > sides[1].len);
        Self { held: sides[held_side], streamed: sides[1 - held_side], held_side, label }
    }

    pub(crate) fn pairs(&self) -> u64 {
        self.held.len as u64 * self.streamed.len as u64
    }

    /// Something of each of the tile's lists, put in the order held, streamed.
    pub(crate) fn held_first<T: Copy>(&self, sides: [T; 2]) -> [T; 2] {
        [sides[self.held_side], sides[1 - self.held_side]]
    }
}

impl Segment {
    /// Those of its entries, each of `stride` words, that lie in a range. It has no checksum.
    pub(crate) fn slice(self, entries: Range<usize>, stride: usize) -> Self {
        let (start, len) =
            (self.start + entries.start * stride, self.len.min(entries.end) - entries.start);
        Self { start, len, checksum: 0, ..self }
    }
}

/// Where a word of an entry lies in a segment of `Cover`. Entries lie in fours: the first word of
/// each of the four, then the second of each, and so on.
#[inline]
pub(crate) fn cover_word(stride: usize, entry: usize, word: usize) -> usize {
    (entry / 4 * stride + word) * 4 + entry % 4
}

impl List {
    /// Appends a padded segment of zeros, and returns it and its words to be filled in.
    pub(crate) fn push_segment(&mut self, len: usize, stride: usize) -> (&mut Segment, &mut [u32]) {
        let (start, place) = (self.words.len(), self.segments.len());
        self.words.resize(start + len.next_multiple_of(PADDING) * stride, 0);
        self.segments.push(Segment { start, len, ..Segment::default() });
        (&mut self.segments[place], &mut self.words[start..])
    }

    /// A list for `Question`, from entries that each have a class, a weight and words of fields.
    ///
    /// A held entry is its weight in four words, two zeros, and its fields. A streamed entry is its
    /// weight in two words and its fields, so that the fields of both line up in vectors. Above its
    /// weight it says how many of the next entries give the same bin as it does, with any held one.
    ///
    /// The streamed weights must sum to under 2^56, and the products of a block to under 2^96.
    pub(crate) fn of_weighted<Fields: Iterator<Item = u32>>(
        program: &Program,
        is_held: bool,
        entries: impl Iterator<Item = (u32, u128, Fields)>,
    ) -> Self {
        let mut list = Self::default();
        for (class, weight, fields) in entries {
            let start = list.words.len();
            match list.segments.last_mut().filter(|last| last.class == class) {
                Some(last) => last.len += 1,
                None => list.segments.push(Segment { start, len: 1, class, ..Segment::default() }),
            }
            let digits = [0, 32, 64, 96].map(|shift| (weight >> shift) as u32);
            if is_held {
                list.words.extend(digits.into_iter().chain([0, 0]));
            } else {
                assert!(weight >> STREAMED_WEIGHT_BITS == 0, "the planner bounds streamed weights");
                list.words.extend(&digits[..2]);
            }
            list.words.extend(fields);
            list.words.resize(list.words.len().next_multiple_of(4), 0);
        }
        if !is_held {
            list.count_alike(program);
        }
        list
    }

    fn count_alike(&mut self, program: &Program) {
        let (bits, stride) = (program.outcome_bits(), (2 + program.words()).next_multiple_of(4));
        let (mut next, mut alike): (&[u32], u8) = (&[], 0);
        for entry in self.words.chunks_exact_mut(stride).rev() {
            let agrees =
                |(word, bits): (usize, &u32)| (entry[2 + word] ^ next[2 + word]) & bits == 0;
            let continues = !next.is_empty() && bits.iter().enumerate().all(agrees);
            alike = if continues { alike.saturating_add(1) } else { 0 };
            entry[1] |= u32::from(alike) << (STREAMED_WEIGHT_BITS - 32);
            next = entry;
        }
    }
}
