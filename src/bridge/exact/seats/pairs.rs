//! Numbers the pairs that occur when two functions are put side by side.

use rustc_hash::FxHashMap;

use super::effort::{Planned, require};
use crate::math::Matrix;

const MAX_DENSE: usize = 1 << 20;

pub(super) struct Pairs {
    /// Empty if it would be too large, and `sparse` serves.
    dense: Vec<u16>,
    width: usize,
    sparse: FxHashMap<[u16; 2], u16>,
    found: Vec<[u16; 2]>,
}

impl Pairs {
    /// For pairs of numbers under these.
    pub(super) fn new([height, width]: [usize; 2]) -> Self {
        let cells = Some(height * width).filter(|&cells| cells <= MAX_DENSE).unwrap_or(0);
        let (sparse, found) = Default::default();
        Self { dense: vec![Matrix::NONE; cells], width, sparse, found }
    }

    #[inline]
    pub(super) fn number(&mut self, pair: [u16; 2]) -> u16 {
        match self.dense.get(usize::from(pair[0]) * self.width + usize::from(pair[1])) {
            Some(&number) if number != Matrix::NONE => number,
            _ => self.look_up(pair),
        }
    }

    fn look_up(&mut self, pair: [u16; 2]) -> u16 {
        let number =
            match self.dense.get_mut(usize::from(pair[0]) * self.width + usize::from(pair[1])) {
                Some(number) => number,
                None => self.sparse.entry(pair).or_insert(Matrix::NONE),
            };
        if *number == Matrix::NONE && self.found.len() < Matrix::NONE.into() {
            *number = self.found.len() as u16;
            self.found.push(pair);
        }
        let number = *number;
        if number == Matrix::NONE {
            // The numbers have run out, so keep no more.
            self.sparse.remove(&pair);
        }
        number
    }

    /// In the order of their numbers, unless there were too many.
    pub(super) fn finish(self) -> Planned<Vec<[u16; 2]>> {
        require(self.found.len() < Matrix::NONE.into()).map(|()| self.found)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::effort::Halt, *};

    #[test]
    fn pairs_keep_their_numbers_until_those_run_out() {
        for side in [300, 3000] {
            let mut pairs = Pairs::new([side; 2]);
            assert_eq!([[5, 1], [1, 5], [5, 1]].map(|pair| pairs.number(pair)), [0, 1, 0]);
            assert_eq!(pairs.finish(), Ok(vec![[5, 1], [1, 5]]));
            let mut pairs = Pairs::new([side; 2]);
            itertools::iproduct!(0..256, 0..256).for_each(|(a, b)| _ = pairs.number([a, b]));
            assert_eq!(pairs.finish(), Err(Halt::TooLarge));
        }
    }
}
