//! The answers to a script, in JSON.

use std::iter::Sum;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::estimated::{EstimatedAverage, EstimatedFrequency, EstimatedOdds};
use super::exact::{Average, Axis, Frequency, Odds};
use crate::json::{extend, fraction};

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.json(true).serialize(to)
    }
}

impl Odds {
    /// Unless it `is_whole` it is a shard's, and its chances and means are `null`.
    pub(crate) fn json(&self, is_whole: bool) -> Value {
        let probability = Some(&self.probability).filter(|_| is_whole);
        let average = |average: &Average| {
            let value = average.value.as_ref().filter(|_| is_whole);
            json!({
                "label": average.label,
                "expression": average.expression,
                "sum": average.sum.to_string(),
                "value": value.and_then(ToPrimitive::to_f64),
                "fraction": value.map(fraction),
            })
        };
        json!({
            "count": self.count.to_string(),
            "total": self.total.to_string(),
            "probability": probability.and_then(ToPrimitive::to_f64),
            "fraction": probability.map(fraction),
            "averages": self.averages.iter().map(average).collect_vec(),
            "frequencies": self.frequencies.iter().map(frequency_json).collect_vec(),
            "exact": true,
        })
    }
}

impl Serialize for EstimatedOdds {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let average = |average: &EstimatedAverage| {
            json!({
                "label": average.label,
                "expression": average.expression,
                "sum": null,
                "value": average.value.map(|mean| mean.value),
                "interval": average.value.map(|mean| mean.interval),
            })
        };
        let cell = |&matches: &u64| {
            let share = self.share(matches);
            json!({ "count": null, "probability": share.map(|share| share.value), "interval": share.map(|share| share.interval) })
        };
        let frequency =
            |EstimatedFrequency { label, rows, columns, matches }: &EstimatedFrequency| {
                table_json(label, rows, columns, matches, cell, cell)
            };
        let json = json!({
            "count": null,
            "total": self.total.to_string(),
            "probability": self.probability.value,
            "interval": self.probability.interval,
            "fraction": null,
            "averages": self.averages.iter().map(average).collect_vec(),
            "frequencies": self.frequencies.iter().map(frequency).collect_vec(),
            "exact": false,
            "samples": self.samples,
            "drawn_from": self.drawn_from.to_string(),
            "matches": self.matches,
            "seed": self.seed.to_string(),
        });
        json.serialize(to)
    }
}

fn frequency_json(Frequency { label, rows, columns, counts, .. }: &Frequency) -> Value {
    let bin = |deals: &BigUint| json!({ "count": deals.to_string() });
    table_json(label, rows, columns, counts, bin, |deals| deals.to_string().into())
}

/// `bin` gives the keys of a bin beside its value, and `cell` any other entry. A deal is low or high by
/// the first value that is outside its range.
fn table_json<T: for<'a> Sum<&'a T>>(
    label: &str,
    rows: &Axis,
    columns: &Option<Axis>,
    counts: &[Vec<T>],
    bin: impl Fn(&T) -> Value,
    cell: impl Fn(&T) -> Value,
) -> Value {
    let inside = &counts[1..counts.len() - 1];
    let bin = |value: Value, deals: &T| {
        let mut json = json!({ "value": value });
        extend(&mut json, bin(deals));
        json
    };
    let by_row = rows.range.clone().zip(inside);
    let mut json = json!({ "label": label, "expression": rows.expression });
    json["bins"] = match columns {
        None => by_row.map(|(value, row)| bin(value.into(), &row[0])).collect(),
        Some(columns) => {
            json["second_expression"] = columns.expression.clone().into();
            json["table"] =
                counts.iter().map(|row| row.iter().map(&cell).collect::<Value>()).collect();
            iproduct!(by_row, (1..).zip(columns.range.clone()))
                .map(|((a, row), (c, b))| bin(json!([a, b]), &row[c]))
                .collect()
        }
    };
    let beside = inside.iter().filter(|_| columns.is_some());
    json["low"] = cell(&counts[0].iter().chain(beside.clone().filter_map(|row| row.first())).sum());
    json["high"] =
        cell(&counts[counts.len() - 1].iter().chain(beside.filter_map(|row| row.last())).sum());
    json
}
