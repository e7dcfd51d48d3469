//! The answers to a script, in JSON.

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::odds::{Average, Frequency, Odds};
use crate::json::{Decimal, fraction};

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.json(true).serialize(to)
    }
}

impl Odds {
    /// Unless it `is_whole` it is a shard's, and its chances and means are `null`.
    pub(super) fn json(&self, is_whole: bool) -> Value {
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
        })
    }
}

/// A deal is low or high by the first value that is outside its range.
fn frequency_json(Frequency { label, rows, columns, counts, .. }: &Frequency) -> Value {
    let inside = &counts[1..counts.len() - 1];
    let [mut low, mut high] = [0, counts.len() - 1].map(|row| counts[row].iter().sum::<BigUint>());
    let bin = |value: Value, deals: &BigUint| json!({ "value": value, "count": deals.to_string() });
    let by_row = rows.range.clone().zip(inside);
    let mut json = json!({ "label": label, "expression": rows.expression });
    json["bins"] = match columns {
        None => by_row.map(|(value, row)| bin(value.into(), &row[0])).collect(),
        Some(columns) => {
            low += inside.iter().map(|row| &row[0]).sum::<BigUint>();
            high += inside.iter().filter_map(|row| row.last()).sum::<BigUint>();
            json["second_expression"] = columns.expression.clone().into();
            json["table"] =
                counts.iter().map(|row| json!(row.iter().map(Decimal).collect_vec())).collect();
            iproduct!(by_row, (1..).zip(columns.range.clone()))
                .map(|((a, row), (c, b))| bin(json!([a, b]), &row[c]))
                .collect()
        }
    };
    json["low"] = low.to_string().into();
    json["high"] = high.to_string().into();
    json
}
