//! Loops of one operation, with no loads. Each result feeds the next, so none can be shortened.

use std::hint::black_box;

use pulp::{Arch, Simd, WithSimd};

use super::product::{CHAINS, Multiplier, Portable};
use crate::engine::device::Operation;

/// Takes so many turns on this thread, and returns the operations done.
pub(crate) fn spin(operation: Operation, turns: u64) -> u64 {
    match (operation, Arch::new()) {
        (Operation::Simple, arch) => arch.dispatch(Simple { turns }),
        #[cfg(target_arch = "x86_64")]
        (_, Arch::V4(isa)) => isa.vectorize(
            #[inline(always)]
            || isa.spin(turns),
        ),
        #[cfg(target_arch = "x86_64")]
        (_, Arch::V3(isa)) => isa.vectorize(
            #[inline(always)]
            || isa.spin(turns),
        ),
        _ => Portable.spin(turns),
    }
}

struct Simple {
    turns: u64,
}

impl WithSimd for Simple {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> u64 {
        let [addend, flips] = black_box([3, 5].map(|value| simd.splat_u16s(value)));
        let mut values = black_box([addend; CHAINS]);
        for _ in 0..self.turns {
            for value in &mut values {
                *value = simd.xor_u16s(simd.add_u16s(*value, addend), flips);
            }
        }
        2 * (size_of_val(&black_box(values)) / size_of::<u16>()) as u64 * self.turns
    }
}
