//! The stored form of a partial count, which checkpoints and shard results share.

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{cursor::Extent, plan::Tally};
use crate::error::{Error, Result, fail};

/// Every later release must still read this version. See `docs/long-runs.md`.
const FORMAT: u64 = 1;

/// Which count a record belongs to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    pub(super) kind: String,
    pub(super) rules: Value,
    pub(super) shard: u64,
    pub(super) shards: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(flatten)]
    pub(super) identity: Identity,
    pub(super) plan: Extent,
    /// The position in the plan up to which the shard has been counted.
    #[serde(with = "decimal")]
    pub(super) next: u128,
    #[serde(with = "decimal")]
    visited: u128,
    sums: Vec<String>,
}

impl Record {
    pub(super) fn new(identity: Identity, plan: Extent, next: u128, tally: &Tally) -> Self {
        let sums = tally.sums.iter().map(BigInt::to_string).collect();
        Self { identity, plan, next, visited: tally.visited, sums }
    }

    pub(super) fn tally(&self, bins: usize) -> Result<Tally> {
        match self.sums.iter().map(|sum| sum.parse().ok()).collect::<Option<Vec<_>>>() {
            Some(sums) if sums.len() == bins => Ok(Tally { sums, visited: self.visited }),
            _ => fail!(Input, "it is damaged: its sums do not fit its rules"),
        }
    }

    /// The record as JSON, with its format version and checksum.
    pub(super) fn seal(&self) -> Value {
        let mut sealed = serde_json::json!(self);
        sealed["format"] = FORMAT.into();
        sealed["checksum"] = checksum(&sealed).into();
        sealed
    }

    pub(super) fn unseal(sealed: &Value) -> Result<Self> {
        match sealed["format"].as_u64() {
            Some(FORMAT) => {}
            Some(other) => fail!(
                Input,
                "it has format version {other}, and this release reads version {FORMAT}; \
                 upgrade cardtally"
            ),
            None => fail!(Input, "it is damaged, or not cardtally's: it has no format version"),
        }
        if sealed["checksum"] != checksum(sealed) {
            fail!(Input, "it is damaged: its checksum does not match");
        }
        Self::deserialize(sealed).map_err(|cause| Error::Input(format!("it is damaged: {cause}")))
    }
}

/// The CRC-32 of the compact JSON, with keys sorted and the checksum itself left out.
fn checksum(sealed: &Value) -> String {
    let mut content = sealed.clone();
    content.as_object_mut().map(|fields| fields.remove("checksum"));
    content.sort_all_objects();
    format!("{:08x}", crc32fast::hash(content.to_string().as_bytes()))
}

/// Stores a `u128` as a string, since JSON readers round numbers past 2^53.
pub(super) mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(value: &u128, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u128, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}
