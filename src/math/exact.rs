//! A natural number that cannot overflow, yet costs little while it is small.

use num_bigint::{BigInt, BigUint};

/// A `u128` that turns into a big integer when it must. The `reference` backends count in these,
/// so they depend on no analysis of widths.
#[derive(Debug, Clone)]
pub(crate) enum Exact {
    Small(u128),
    Big(BigUint),
}

impl Exact {
    pub(crate) const ZERO: Self = Self::Small(0);
    pub(crate) const ONE: Self = Self::Small(1);

    #[inline(always)]
    pub(crate) fn times(&self, other: &Self) -> Self {
        if let (Self::Small(a), Self::Small(b)) = (self, other)
            && let Some(product) = a.checked_mul(*b)
        {
            return Self::Small(product);
        }
        Self::Big(self.big_product(other))
    }

    #[inline(always)]
    pub(crate) fn add_product(&mut self, a: &Self, b: &Self) {
        if let (Self::Small(total), Self::Small(a), Self::Small(b)) = (&mut *self, a, b)
            && let Some(sum) = a.checked_mul(*b).and_then(|product| product.checked_add(*total))
        {
            *total = sum;
        } else {
            *self = Self::Big(self.to_big() + a.big_product(b));
        }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        self.add_product(other, &Self::ONE);
    }

    #[cold]
    fn big_product(&self, other: &Self) -> BigUint {
        self.to_big() * other.to_big()
    }

    /// Divides by `radix`, and returns the remainder.
    pub(crate) fn take_digit(&mut self, radix: u128) -> u128 {
        let digit;
        (*self, digit) = match &*self {
            Self::Small(value) => (Self::Small(value / radix), value % radix),
            Self::Big(value) => ((value / radix).into(), (value % radix).try_into().unwrap_or(0)),
        };
        digit
    }

    #[cold]
    pub(crate) fn to_big(&self) -> BigUint {
        match self {
            Self::Small(value) => (*value).into(),
            Self::Big(value) => value.clone(),
        }
    }
}

impl From<BigUint> for Exact {
    fn from(value: BigUint) -> Self {
        u128::try_from(&value).map_or(Self::Big(value), Self::Small)
    }
}

impl From<Exact> for BigInt {
    fn from(value: Exact) -> Self {
        value.to_big().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_products_carry_past_128_bits() {
        let mut sum = Exact::Small(u128::MAX);
        sum.add(&Exact::ONE);
        assert_eq!(BigInt::from(sum), BigInt::from(1) << 128);
        let half = Exact::Small(1 << 64);
        assert_eq!(BigInt::from(half.times(&half)), BigInt::from(1) << 128);
    }
}
