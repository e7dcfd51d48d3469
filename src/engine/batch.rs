//! What a kernel reads and what it returns, alike on `gpu` and `cpu`.

use std::ops::AddAssign;

use rustc_hash::FxHashMap;

use crate::expression::Program;

/// Lists of the `Product` and `Cover` kernels are padded with zeros to a multiple of this many
/// entries, so that vector loads need no masks. A zero entry adds nothing to any sum.
pub(super) const PADDING: usize = 8;

/// The most streamed entries that [`PADDING`] held ones meet before their `u64` sum is carried out.
pub(super) const MAX_RUN: usize = 512;

/// The most bins of a question: their sums must leave 256 bytes of 16 KiB of workgroup memory.
pub(crate) const MAX_BINS: u32 = 1000;

/// What is done with each pair of a held and a streamed entry.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    /// Adds their product. An entry is one limb.
    Product,
    /// Adds 1 if they share at least `need` set bits. Entries lie in groups of four: the first word
    /// of each of the four, then the second of each, and so on.
    Cover { words: usize, need: u32 },
    /// Adds the product of their weights to the bin that the program names, if its condition holds.
    /// See [`Batch::push_question_entry`] for the entries.
    Question(Program),
}

impl Kernel {
    /// Where a word of an entry lies in a list of [`Kernel::Cover`].
    #[inline]
    pub(crate) fn cover_word(words: usize, entry: usize, word: usize) -> usize {
        (entry / 4 * words + word) * 4 + entry % 4
    }

    /// The words in a held entry and in a streamed one.
    pub(crate) fn strides(&self) -> (usize, usize) {
        match self {
            Self::Product => (1, 1),
            Self::Cover { words, .. } => (*words, *words),
            Self::Question(program) => {
                let streamed = (2 + program.words()).next_multiple_of(4);
                (4 + streamed, streamed)
            }
        }
    }

    /// The bins that one block adds to, from its label's bin on.
    pub(crate) fn bins(&self) -> u32 {
        match self {
            Self::Question(program) => program.bins,
            _ => 1,
        }
    }

    /// The rough cost of a pair, in multiply-adds.
    pub(crate) fn steps(&self) -> u64 {
        match self {
            Self::Product | Self::Cover { words: 1, need: 1 } => 1,
            Self::Cover { words, .. } => 4 * *words as u64,
            Self::Question(program) => {
                program.ops.len() as u64 + if program.bins == 1 { 4 } else { 24 }
            }
        }
    }
}

/// Entries that lie together in a batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct List {
    /// The index of its first word, a multiple of four.
    pub(crate) start: usize,
    pub(crate) len: usize,
}

/// Where the sum of a block belongs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub(crate) bin: u32,
    /// The sum counts `2^shift` times. Every layout has exactly one pair with a shift of 0.
    pub(crate) shift: u32,
}

/// Every pair of an entry of `held`, kept in registers, and an entry of `streamed`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Block {
    pub(crate) held: List,
    pub(crate) streamed: List,
    pub(crate) label: Label,
}

impl Block {
    /// For a kernel that treats both sides alike. The longer list is the better one to stream.
    pub(crate) fn of_either_order(a: List, b: List, label: Label) -> Self {
        let (held, streamed) = if a.len <= b.len { (a, b) } else { (b, a) };
        Self { held, streamed, label }
    }

    pub(super) fn pairs(&self) -> u64 {
        self.held.len as u64 * self.streamed.len as u64
    }
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) words: Vec<u32>,
    pub(crate) blocks: Vec<Block>,
}

impl Batch {
    /// Appends a padded list of entries, each of `stride` words, which `write` fills in.
    pub(crate) fn push_list(
        &mut self,
        len: usize,
        stride: usize,
        write: impl FnOnce(&mut [u32]),
    ) -> List {
        let start = self.words.len();
        self.words.resize(start + len.next_multiple_of(PADDING) * stride, 0);
        write(&mut self.words[start..]);
        List { start, len }
    }

    /// Appends an entry for [`Kernel::Question`].
    ///
    /// A streamed entry is a weight in two words and then the fields. A held entry is a weight in
    /// four words, two zeros and then the fields, so that the fields of both line up in vectors.
    /// The streamed weights of a block must sum to under 2^64, and its products to under 2^96.
    pub(crate) fn push_question_entry(
        &mut self,
        held: bool,
        weight: u128,
        fields: impl Iterator<Item = u32>,
    ) {
        let digits = [0, 32, 64, 96].map(|shift| (weight >> shift) as u32);
        if held {
            self.words.extend(digits.into_iter().chain([0, 0]));
        } else {
            self.words.extend(&digits[..2]);
        }
        self.words.extend(fields);
        self.words.resize(self.words.len().next_multiple_of(4), 0);
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.blocks.clear();
    }
}

/// What a kernel found for one label.
///
/// A product is under 2^52 and a round visits under 2^64 pairs; a question's whole sum is under 2^96.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Subtotal {
    pub(crate) sum: u128,
    /// Pairs visited, counted in the loop. A question's are all booked to its first bin.
    pub(crate) visits: u64,
}

impl AddAssign for Subtotal {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.visits += other.visits;
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Subtotals(pub(super) FxHashMap<Label, Subtotal>);

impl Subtotals {
    /// Adds to the bin `offset` past the label's own.
    pub(super) fn add(&mut self, label: Label, offset: u32, found: Subtotal) {
        if found != Subtotal::default() {
            *self.0.entry(Label { bin: label.bin + offset, ..label }).or_default() += found;
        }
    }
}
