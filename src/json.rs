//! How numbers are written in JSON.

use std::{fmt::Display, str::FromStr};

use num_rational::BigRational;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;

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

/// Adds the keys of one object to another.
pub(crate) fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

/// For `serialize_with`: as [`Decimal`].
pub(crate) fn decimal<S: Serializer>(number: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(number)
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

/// Always with a denominator.
pub(crate) fn fraction(value: &BigRational) -> String {
    format!("{}/{}", value.numer(), value.denom())
}
