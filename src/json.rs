//! How numbers are written in JSON.

use std::{fmt::Display, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_with::skip_serializing_none;
use ts_rs::TS;

/// A key that is `null` when it has no value. `skip_serializing_none` leaves out a plain `Option`.
pub(crate) type MaybeNull<T> = Option<T>;

/// The answer to a job that gives one number.
#[skip_serializing_none]
#[derive(Default, Serialize, TS)]
#[ts(optional_fields)]
pub(crate) struct PlainCount {
    pub(crate) count: String,
    pub(crate) undealt: Option<u32>,
    pub(crate) tickets_per_strip: Option<u32>,
}

/// A whole number as a string, since JSON readers round numbers past 2^53.
pub(crate) struct Decimal<T>(pub(crate) T);

impl<T: Display> Serialize for Decimal<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Decimal<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map(Self).map_err(D::Error::custom)
    }
}

/// For `serialize_with`: the value as it is displayed.
pub(crate) fn as_text<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(value)
}

/// For `serialize_with`: a list of [`Decimal`]s.
pub(crate) fn decimals<S: Serializer>(numbers: &[impl Display], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(numbers.iter().map(Decimal))
}

/// For `serialize_with`: a [`Decimal`], or `null`.
pub(crate) fn optional_decimal<S: Serializer>(
    number: &Option<impl Display>,
    to: S,
) -> Result<S::Ok, S::Error> {
    number.as_ref().map(Decimal).serialize(to)
}

/// For `deserialize_with`: the same.
pub(crate) fn read_optional_decimal<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Ok(Option::<Decimal<T>>::deserialize(from)?.map(|number| number.0))
}
