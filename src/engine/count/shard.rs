//! Shards: equal ranges of a count, for separate processes.

use std::{ops::Range, str::FromStr};

use crate::error::{Error, Result, fail};
use crate::text::excerpt;

/// Share K of N of a count, with K from 1. It is the same on `gpu` and `cpu`, and on any machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Share `index` of `count`.
    ///
    /// # Errors
    /// Unless `1 <= index <= count`.
    pub fn new(index: u64, count: u64) -> Result<Self, Error> {
        if !(1..=count).contains(&index) {
            fail!(Input, "there is no shard {index}/{count}: in K/N, K runs from 1 to N");
        }
        Ok(Self { index, count })
    }

    /// Its positions in a plan of so many pairs.
    pub(crate) fn range(self, pairs: u128) -> Range<u128> {
        let count = u128::from(self.count);
        let edge = |k: u64| pairs / count * u128::from(k) + pairs % count * u128::from(k) / count;
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('/').map(|(k, n)| (k.trim().parse(), n.trim().parse())) {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => fail!(Input, "\"{}\" is no shard: write K/N, as in 3/8", excerpt(text)),
        }
    }
}
