//! How numbers are written in JSON.

use serde::Serialize;
use serde_with::{As, DisplayFromStr, skip_serializing_none};
use ts_rs::TS;

/// For `#[serde(with)]`. A large number is written as a string, since JSON readers round those past 2^53.
pub(crate) type AsText = As<DisplayFromStr>;
pub(crate) type AsTexts = As<Vec<DisplayFromStr>>;
pub(crate) type AsTextOrNull = As<Option<DisplayFromStr>>;

/// A key that is `null` when it has no value. `skip_serializing_none` leaves out a plain `Option`.
pub(crate) type MaybeNull<T> = Option<T>;

/// The answer to a job that gives one number.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub(crate) struct PlainCount {
    pub(crate) count: String,
    pub(crate) undealt: Option<u32>,
    pub(crate) tickets_per_strip: Option<u32>,
}

impl PlainCount {
    pub(crate) fn of(count: &num_bigint::BigUint) -> Self {
        Self { count: count.to_string(), undealt: None, tickets_per_strip: None }
    }
}
