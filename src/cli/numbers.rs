//! Numbers as people read them.

use std::time::Duration;

use cardtally::{BigRational, BigUint, bingo::Chance};
use num_traits::ToPrimitive;
use thousands::Separable;

/// Reads a flag of a non-zero type.
pub fn at_least_one<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|_| "write a whole number, from 1")
}

/// A whole number with commas between thousands.
pub fn grouped(number: impl Separable) -> String {
    number.separate_with_commas()
}

/// 0 if there is no whole.
pub fn part(some: &BigUint, whole: &BigUint) -> f64 {
    let ratio = BigRational::new_raw(some.clone().into(), whole.max(&1u32.into()).clone().into());
    ratio.to_f64().unwrap_or(f64::NAN)
}

/// To so many significant digits, or to the units if that is more.
pub fn significant(value: f64, digits: i32) -> String {
    let places = if value == 0.0 { 0 } else { digits - 1 - value.abs().log10().floor() as i32 };
    format!("{value:.*}", places.max(0) as usize)
}

/// An estimate and its interval, to the digit after the first in which the interval's ends differ.
pub fn with_interval(estimate: &Chance, scale: f64, unit: &str) -> Vec<String> {
    let [low, high] = estimate.interval.unwrap_or([estimate.value; 2]);
    let digits =
        if high > low { 2.0 + (high.abs().max(low.abs()) / (high - low)).log10() } else { 7.0 };
    let shown = |number: f64| match (number * scale, digits.clamp(2.0, 7.0) as i32) {
        (number, digits) if number != 0.0 && number.abs() < 1e-7 => {
            format!("{number:.*e}{unit}", digits as usize - 1)
        }
        (number, digits) => significant(number, digits) + unit,
    };
    vec![shown(estimate.value), format!("({} to {})", shown(low), shown(high))]
}

/// As in `1 in 20.55`, for a chance that is not zero.
pub fn one_in(chance: f64) -> String {
    match chance.recip() {
        times @ ..1000.0 => format!("1 in {}", significant(times, 4)),
        times @ ..1e15 => format!("1 in {}", grouped(times.round())),
        times => format!("1 in {times:.3e}"),
    }
}

/// A percentage that rounds neither to 0 nor to 100: a tiny chance is `1 in N`.
pub fn chance(value: f64, is_certain: bool) -> String {
    match value {
        0.0 => "never".to_owned(),
        ..1e-4 => one_in(value),
        _ if is_certain => "100%".to_owned(),
        0.999_999.. => ">99.9999%".to_owned(),
        _ => format!("{:.4}%", 100.0 * value),
    }
}

/// A bar for a part of the longest.
pub fn bar(part: f64) -> String {
    const LONGEST: f64 = 30.0;
    "█".repeat((part * LONGEST).round() as usize)
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..1e-3 => format!("{:.3} ms", seconds * 1e3),
        seconds @ ..1.0 => format!("{} ms", significant(seconds * 1e3, 3)),
        seconds => format!("{} s", significant(seconds, 3)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_never_reads_as_none_or_certain_unless_it_is() {
        assert_eq!(chance(0.0, false), "never");
        assert_eq!(chance(1e-7, false), "1 in 10,000,000");
        assert_eq!(chance(2e-29, false), "1 in 5.000e28");
        assert_eq!(chance(0.25, false), "25.0000%");
        assert_eq!(chance(1.0, false), ">99.9999%");
        assert_eq!(chance(1.0, true), "100%");
    }

    #[test]
    fn thousands_are_grouped_after_the_sign() {
        assert_eq!(
            [0, 999, -100_000, 1_234_567].map(grouped),
            ["0", "999", "-100,000", "1,234,567"]
        );
    }
}
