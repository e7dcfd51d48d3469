//! The twin of `shaders/product_native.wgsl`.

use std::hint::black_box;

use crate::engine::kernel::{Block, PADDING, Segment, Subtotal};

/// Enough sums that a core never waits for one, and few enough for sixteen registers.
pub(super) const CHAINS: usize = 12;

/// Streamed limbs in one go. No lane then sums more than 2^12 products, each under 2^52.
const COLUMNS: usize = 2048;

type Eight = [u32; PADDING];

/// Multiplies each held limb by each streamed one.
#[inline(always)]
pub(super) fn visit(multiplier: impl Multiplier, words: [&[u32]; 2], block: &Block) -> Subtotal {
    let eights = |side: usize, segment: Segment| {
        words[side][segment.start..][..segment.len.next_multiple_of(PADDING)].as_chunks().0
    };
    let mut found = Subtotal::default();
    for (across, streamed) in eights(1, block.streamed).chunks(COLUMNS / PADDING).enumerate() {
        let columns = COLUMNS.min(block.streamed.len - across * COLUMNS);
        for (down, held) in eights(0, block.held).iter().enumerate() {
            found.sum += multiplier.add_products(held, streamed);
            found.visits += (PADDING.min(block.held.len - down * PADDING) * columns) as u64;
        }
    }
    found
}

/// An instruction set's way to do the innermost loop.
///
/// Each keeps a sum for each held limb, or the compiler would add the limbs and multiply once.
pub(super) trait Multiplier: Copy {
    fn add_products(self, held: &Eight, columns: &[Eight]) -> u128;

    /// The same instructions with no loads, for the peak. Returns the multiply-adds done.
    fn spin(self, turns: u64) -> u64;
}

/// Plain loops, for the compiler to vectorise as it can.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Multiplier for Portable {
    #[inline(always)]
    fn add_products(self, held: &Eight, columns: &[Eight]) -> u128 {
        let mut sums = [0u64; PADDING];
        for &streamed in columns.as_flattened() {
            for (sum, &held) in sums.iter_mut().zip(held) {
                *sum = sum.wrapping_add(u64::from(held).wrapping_mul(streamed.into()));
            }
        }
        sums.into_iter().map(u128::from).sum()
    }

    #[inline(always)]
    fn spin(self, turns: u64) -> u64 {
        let (mut sums, factor) = (black_box([1u64; CHAINS]), u64::from(black_box(3u32)));
        for _ in 0..turns {
            for sum in &mut sums {
                *sum = sum.wrapping_add(u64::from(*sum as u32).wrapping_mul(factor));
            }
        }
        black_box(sums).len() as u64 * turns
    }
}

/// Left to itself, the compiler picks a 64-bit multiplication where one of 32 bits by 32 will do.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use pulp::{cast, x86::V3, x86::V4};

    use super::{CHAINS, Eight, Multiplier, PADDING, black_box};

    impl Multiplier for V4 {
        #[inline(always)]
        fn add_products(self, held: &Eight, columns: &[Eight]) -> u128 {
            let isa = self.avx512f;
            let mut sums = [isa._mm512_setzero_si512(); PADDING];
            for &streamed in columns {
                let streamed = isa._mm512_cvtepu32_epi64(cast(streamed));
                for (sum, &held) in sums.iter_mut().zip(held) {
                    let held = isa._mm512_set1_epi32(held.cast_signed());
                    *sum = isa._mm512_add_epi64(*sum, isa._mm512_mul_epu32(held, streamed));
                }
            }
            let mut total = isa._mm512_setzero_si512();
            for sum in sums {
                total = isa._mm512_add_epi64(total, sum);
            }
            cast::<_, [u64; 8]>(total).into_iter().map(u128::from).sum()
        }

        #[inline(always)]
        fn spin(self, turns: u64) -> u64 {
            let (isa, factor) = (self.avx512f, black_box(cast([3u64; 8])));
            let mut sums = black_box([factor; CHAINS]);
            for _ in 0..turns {
                for sum in &mut sums {
                    *sum = isa._mm512_add_epi64(*sum, isa._mm512_mul_epu32(*sum, factor));
                }
            }
            8 * black_box(sums).len() as u64 * turns
        }
    }

    impl Multiplier for V3 {
        #[inline(always)]
        fn add_products(self, held: &Eight, columns: &[Eight]) -> u128 {
            let isa = self.avx2;
            let mut total = cast([0u64; 4]);
            // Four held limbs at a time fit the sixteen registers.
            for held in held.as_chunks::<4>().0 {
                let mut sums = [[cast([0u64; 4]); 2]; 4];
                for &streamed in columns {
                    let even = cast(streamed);
                    let odd = isa._mm256_srli_epi64::<32>(even);
                    for ([of_even, of_odd], &held) in sums.iter_mut().zip(held) {
                        let held = self.avx._mm256_set1_epi32(held.cast_signed());
                        *of_even = isa._mm256_add_epi64(*of_even, isa._mm256_mul_epu32(held, even));
                        *of_odd = isa._mm256_add_epi64(*of_odd, isa._mm256_mul_epu32(held, odd));
                    }
                }
                for &sum in sums.as_flattened() {
                    total = isa._mm256_add_epi64(total, sum);
                }
            }
            cast::<_, [u64; 4]>(total).into_iter().map(u128::from).sum()
        }

        #[inline(always)]
        fn spin(self, turns: u64) -> u64 {
            let (isa, factor) = (self.avx2, black_box(cast([3u64; 4])));
            let mut sums = black_box([factor; CHAINS]);
            for _ in 0..turns {
                for sum in &mut sums {
                    *sum = isa._mm256_add_epi64(*sum, isa._mm256_mul_epu32(*sum, factor));
                }
            }
            4 * black_box(sums).len() as u64 * turns
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::kernel::LIMB_BITS;

    fn agrees_with_u128(multiplier: impl Multiplier) {
        let largest = (1 << LIMB_BITS) - 1;
        let mixed = |seed: u32| -> Eight {
            std::array::from_fn(|i| (seed + i as u32).wrapping_mul(0x9e37_79b1) & largest)
        };
        let full = ([largest; PADDING], vec![[largest; PADDING]; COLUMNS / PADDING]);
        for (held, columns) in [full, (mixed(1), vec![mixed(20), mixed(40), mixed(60)])] {
            let sum = |limbs: &[u32]| limbs.iter().map(|&limb| u128::from(limb)).sum::<u128>();
            assert_eq!(
                multiplier.add_products(&held, &columns),
                sum(&held) * sum(columns.as_flattened())
            );
        }
    }

    #[test]
    fn every_instruction_set_here_is_exact_up_to_the_fullest_task() {
        agrees_with_u128(Portable);
        #[cfg(target_arch = "x86_64")]
        {
            pulp::x86::V3::try_new().into_iter().for_each(agrees_with_u128);
            pulp::x86::V4::try_new().into_iter().for_each(agrees_with_u128);
        }
    }
}
