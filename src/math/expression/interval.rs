//! Bounds on the value of an expression.

use super::Operator;

/// The values `low..=high`. Operands lie within 32 bits, so results fit these 64.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, derive_more::Add)]
pub(crate) struct Interval {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Interval {
    pub(crate) const INT: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    pub(crate) const TRUTH: Self = Self::new(0, 1);
    pub(crate) const ZERO: Self = Self::point(0);

    pub(crate) const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub(crate) const fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The narrowest interval around these values, if there are any.
    pub(crate) fn around(values: impl IntoIterator<Item = i64>) -> Option<Self> {
        values.into_iter().map(Self::point).reduce(Self::hull)
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn only_value(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub(crate) fn times(self, factor: i64) -> Self {
        self.apply(Operator::Multiply, Self::point(factor))
    }

    pub(crate) fn magnitude(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    /// Drops what lies outside 32 bits, for values already known not to overflow.
    pub(crate) fn as_int(self) -> Self {
        let clamp = |value: i64| value.clamp(Self::INT.low, Self::INT.high);
        Self::new(clamp(self.low), clamp(self.high))
    }

    /// Bounds on the test that the value lies in `range`.
    pub(crate) fn within(self, range: Self) -> Self {
        Self::test(range.encloses(self), self.low <= range.high && range.low <= self.high)
    }

    /// Bounds on `self ? then : otherwise`.
    pub(crate) fn choose(self, then: Self, otherwise: Self) -> Self {
        match self.truth().only_value() {
            Some(0) => otherwise,
            Some(_) => then,
            None => then.hull(otherwise),
        }
    }

    pub(crate) fn apply(self, operator: Operator, other: Self) -> Self {
        let (a, b) = (self, other);
        match operator {
            Operator::Add => a + b,
            Operator::Subtract => Self::new(a.low - b.high, a.high - b.low),
            Operator::Multiply => a.at_each_end([b.low, b.high], |x, y| x * y),
            Operator::Divide => {
                let near_zero = [-1, 0, 1].map(|y: i64| y.clamp(b.low, b.high));
                let divisors = near_zero.into_iter().chain([b.low, b.high]);
                a.at_each_end(divisors, |x, y| x.checked_div(y).unwrap_or(0))
            }
            Operator::Remainder => match (a.only_value(), b.only_value()) {
                (Some(x), Some(y)) => Self::point(x.checked_rem(y).unwrap_or(0)),
                _ => {
                    let most = (b.magnitude() - 1).max(0);
                    Self::new(a.low.clamp(-most, 0), a.high.clamp(0, most))
                }
            },
            Operator::Less => Self::test(a.high < b.low, a.low < b.high),
            Operator::LessOrEqual => Self::test(a.high <= b.low, a.low <= b.high),
            Operator::Equal => a.apply(Operator::Subtract, b).within(Self::ZERO),
            Operator::And => a.choose(b.truth(), Self::ZERO),
            Operator::Or => a.choose(Self::point(1), b.truth()),
        }
    }

    fn truth(self) -> Self {
        Self::test(!self.contains(0), self != Self::ZERO)
    }

    fn test(always: bool, sometimes: bool) -> Self {
        Self::new(always.into(), sometimes.into())
    }

    fn at_each_end(self, others: impl IntoIterator<Item = i64>, f: fn(i64, i64) -> i64) -> Self {
        let values = others.into_iter().flat_map(|y| [f(self.low, y), f(self.high, y)]);
        Self::around(values).unwrap_or(Self::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::{Operator::*, *};

    #[test]
    fn bounds_enclose_every_result() {
        let ranges = iproduct!(-4..=4, -4..=4).filter(|(low, high)| low <= high);
        let operators =
            [Add, Subtract, Multiply, Divide, Remainder, Less, LessOrEqual, Equal, And, Or];
        for (a, b, operator) in iproduct!(ranges.clone(), ranges, operators) {
            let bounds = Interval::new(a.0, a.1).apply(operator, Interval::new(b.0, b.1));
            for (x, y) in iproduct!(a.0..=a.1, b.0..=b.1) {
                let value = operator.apply(x as i32, y as i32);
                assert!(bounds.contains(value.into()), "{x} {operator:?} {y} in {a:?}, {b:?}");
            }
        }
    }
}
