//! Products of any width, on a kernel that only multiplies 32 bits by 32.
//!
//! Each half-product is cut into limbs, and each pair of limbs gets its own block. The host shifts
//! the sums into place, so no shader depends on the width.

use itertools::iproduct;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::list::{Block, Label, List, PADDING, Segment};
use crate::backend::Backend;
use crate::error::{Mend, Result, fail};

/// The most streamed entries that [`PADDING`] held ones meet in a shader before their `u64` sum is carried out.
pub(crate) const MAX_COLUMNS: usize = 512;

/// The widest limb of which so many products sum to under 2^64.
pub(crate) const LIMB_BITS: u32 = (u64::BITS - (PADDING * MAX_COLUMNS).ilog2()) / 2;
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
            let mends = [Mend::Shrink, Mend::UseBackend(Backend::Formula)];
            fail!(
                Limit,
                mends,
                "half a layout may weigh {bits} bits, and gpu and cpu stop at {most}"
            );
        }
        Ok(Self { bits })
    }

    pub(crate) fn limbs(self) -> u64 {
        self.bits.div_ceil(LIMB_BITS.into()).max(1)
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

impl List {
    /// Appends a segment for each limb that the largest of the weights needs, lowest first.
    pub(crate) fn push_limbs<W: Weight>(&mut self, class: u32, weights: &[W]) {
        let bits = weights.iter().max().map_or(0, |largest| largest.width().max(1));
        for shift in (0..bits).step_by(LIMB_BITS as usize) {
            let (segment, words) = self.push_segment(weights.len(), 1);
            for (word, weight) in words.iter_mut().zip(weights) {
                *word = weight.word_at(shift) & LIMB_MASK;
            }
            let checksum = words.iter().map(|&limb| u64::from(limb)).sum();
            *segment = Segment { class, shift, checksum, ..*segment };
        }
    }
}

/// Appends the blocks that multiply each weight of one list by each of the other. `bin` says where
/// the products of two classes belong.
pub(crate) fn multiply(
    sides: [&[Segment]; 2],
    bin: impl Fn(u32, u32) -> u32,
    blocks: &mut Vec<Block>,
) {
    for (&a, &b) in iproduct!(sides[0], sides[1]) {
        let label = Label { bin: bin(a.class, b.class), shift: a.shift + b.shift };
        blocks.push(Block::of_either_order([a, b], label));
    }
}
