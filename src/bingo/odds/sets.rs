//! The sets of marks on a card, and which of them win: what every backend counts.

/// Cells are bits. They come in groups, and winning sets are counted by their marks in each group.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sets {
    /// The cells in each group, from the lowest bits up.
    pub(crate) groups: Vec<u32>,
    /// The cells of each line.
    pub(crate) lines: Vec<u64>,
    /// How many lines must be complete.
    pub(crate) need: u32,
}

impl Sets {
    pub(crate) fn cells(&self) -> u32 {
        self.groups.iter().sum()
    }

    /// Whether it takes every cell to win.
    pub(crate) fn needs_all(&self) -> bool {
        let without = |cell| self.lines.iter().filter(|&line| line >> cell & 1 == 0).count();
        (0..self.cells()).all(|cell| without(cell) < self.need as usize)
    }

    pub(crate) fn bins(&self) -> usize {
        self.groups.iter().map(|&cells| cells as usize + 1).product()
    }

    /// The bin of a set: its marks in each group are the digits, the first group's highest.
    #[inline]
    pub(crate) fn bin(&self, mut marks: u64) -> usize {
        self.groups.iter().fold(0, |bin, &cells| {
            let digit = (marks & ((1 << cells) - 1)).count_ones();
            marks >>= cells;
            bin * (cells as usize + 1) + digit as usize
        })
    }

    /// How many marks the sets in a bin have.
    pub(crate) fn marks_in(&self, mut bin: usize) -> usize {
        let digit = |&cells: &u32| {
            let radix = cells as usize + 1;
            let digit = bin % radix;
            bin /= radix;
            digit
        };
        self.groups.iter().rev().map(digit).sum()
    }
}
