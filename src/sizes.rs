//! Lists of sizes as people write them: `9,7x10,11`.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde_with::DeserializeFromStr;
use ts_rs::TS;

use crate::error::{Error, Result, fail};
use crate::text::excerpt;

const MAX_ENTRIES: usize = 1024;

/// A list of sizes in which `4x13` means four thirteens.
///
/// ```
/// let columns: cardtally::Sizes = "9,3x10".parse()?;
/// assert_eq!(columns.0, [9, 10, 10, 10]);
/// assert_eq!(columns.to_string(), "9,3x10");
/// # Ok::<(), cardtally::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, DeserializeFromStr, TS)]
#[ts(as = "String")]
pub struct Sizes(pub Vec<u32>);

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut sizes = Vec::new();
        for entry in text.split(',') {
            let (times, size) = entry.split_once(['x', 'X', '×']).unwrap_or(("1", entry));
            let (Ok(times @ 1..), Ok(size)) = (times.trim().parse::<usize>(), size.trim().parse())
            else {
                fail!(
                    Input,
                    "\"{}\" is no size: write whole numbers up to {}, as in 13,13,13,13 or 4x13",
                    excerpt(entry),
                    u32::MAX
                );
            };
            if times > MAX_ENTRIES - sizes.len() {
                fail!(Limit, "the list is over the limit of {MAX_ENTRIES} entries; shorten it");
            }
            sizes.resize(sizes.len() + times, size);
        }
        Ok(Self(sizes))
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.0.iter().dedup_with_count().map(|(times, size)| match times {
            1 => size.to_string(),
            _ => format!("{times}x{size}"),
        });
        write!(f, "{}", runs.format(","))
    }
}
