//! Products of any width, on a kernel that only multiplies 32 bits by 32.
//!
//! Each half-product is cut into limbs, and each pair of limbs gets its own block. The host shifts
//! the sums into place, so no shader depends on the width.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::batch::{Batch, Block, Label, List, MAX_RUN, PADDING};
use super::plan::SIDE;
use crate::error::{Result, fail};

/// The widest limb whose products, over [`PADDING`] held entries and one run, sum to under 2^64.
pub(super) const LIMB_BITS: u32 = (u64::BITS - (PADDING * MAX_RUN).ilog2()) / 2;
const LIMB_MASK: u32 = (1 << LIMB_BITS) - 1;
const MAX_LIMBS: u64 = 256;

/// A bound on the half-products of a plan.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Width {
    pub(crate) bits: u64,
}

impl Width {
    /// For half-products of at most `bits` bits.
    pub(crate) fn new(bits: u64) -> Result<Self> {
        let most = MAX_LIMBS * u64::from(LIMB_BITS);
        if bits > most {
            fail!(
                Limit,
                "half a layout may weigh {bits} bits, and gpu and cpu stop at {most}; \
                 count something smaller, or try --backend formula"
            );
        }
        Ok(Self { bits })
    }

    pub(crate) fn limbs(self) -> u64 {
        self.bits.div_ceil(LIMB_BITS.into()).max(1)
    }

    /// The side of a unit that takes about as long as one of single limbs.
    pub(crate) fn side(self) -> u64 {
        SIDE / self.limbs()
    }

    /// The most words that lists of so many entries take, in so many classes, with their blocks.
    pub(crate) fn footprint(self, entries: u64, classes: u64) -> u64 {
        let lists = classes * self.limbs();
        entries * self.limbs() + 16 * lists * (1 + lists)
    }
}

/// Evaluates `$body` with `$weight` standing for the narrowest [`Weight`] that holds a [`Width`].
macro_rules! with_weight_type {
    ($width:expr, $weight:ident => $body:expr) => {
        match $width.bits {
            0..=64 => {
                type $weight = u64;
                $body
            }
            65..=128 => {
                type $weight = u128;
                $body
            }
            _ => {
                type $weight = num_bigint::BigUint;
                $body
            }
        }
    };
}
pub(crate) use with_weight_type;

/// A half-product.
pub(crate) trait Weight: Clone + Ord + From<u32> + Send + Sync + 'static {
    /// The value must lie within the [`Width`] that chose the type.
    fn from_big(value: &BigUint) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn width(&self) -> u32;
    /// The 32 bits from `shift` up, where `shift` is less than the width of some value of the type.
    fn word_at(&self, shift: u32) -> u32;
}

macro_rules! machine_weight {
    ($type:ty) => {
        impl Weight for $type {
            fn from_big(value: &BigUint) -> Self {
                value.try_into().expect("the width of a plan bounds its weights")
            }
            #[inline]
            fn times(&self, other: &Self) -> Self {
                self * other
            }
            fn width(&self) -> u32 {
                Self::BITS - self.leading_zeros()
            }
            #[inline]
            fn word_at(&self, shift: u32) -> u32 {
                (self >> shift) as u32
            }
        }
    };
}
machine_weight!(u64);
machine_weight!(u128);

impl Weight for BigUint {
    fn from_big(value: &BigUint) -> Self {
        value.clone()
    }
    fn times(&self, other: &Self) -> Self {
        self * other
    }
    fn width(&self) -> u32 {
        self.bits().to_u32().unwrap_or(u32::MAX)
    }
    fn word_at(&self, shift: u32) -> u32 {
        let mut digits = self.iter_u32_digits().skip((shift / 32) as usize).map(u64::from);
        let window = digits.next().unwrap_or(0) | digits.next().unwrap_or(0) << 32;
        (window >> (shift % 32)) as u32
    }
}

impl Batch {
    /// Appends one list for each limb that the largest of the weights needs, lowest first.
    pub(crate) fn push_limbs<W: Weight>(&mut self, weights: &[W]) -> Vec<List> {
        let Some(largest) = weights.iter().max() else {
            return Vec::new();
        };
        let limb_list = |shift| {
            self.push_list(weights.len(), 1, |words| {
                for (word, weight) in words.iter_mut().zip(weights) {
                    *word = weight.word_at(shift) & LIMB_MASK;
                }
            })
        };
        (0..largest.width().max(1)).step_by(LIMB_BITS as usize).map(limb_list).collect()
    }

    /// Appends the blocks that multiply each weight of one side by each of the other.
    pub(crate) fn push_products(&mut self, left: &[List], right: &[List], bin: u32) {
        for (i, &a) in (0..).zip(left) {
            for (j, &b) in (0..).zip(right) {
                let label = Label { bin, shift: (i + j) * LIMB_BITS };
                self.blocks.push(Block::of_either_order(a, b, label));
            }
        }
    }
}
