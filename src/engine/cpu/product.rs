//! The twin of `shaders/product.wgsl`.

use crate::engine::batch::{Block, List, MAX_RUN, PADDING, Subtotal};

/// Multiplies each held limb by each streamed one. `LIMB_BITS` is such that no sum here wraps.
#[inline(always)]
pub(super) fn visit(words: &[u32], block: &Block) -> Subtotal {
    let padded = |list: List| &words[list.start..][..list.len.next_multiple_of(PADDING)];
    let mut found = Subtotal::default();
    let (tiles, _) = padded(block.held).as_chunks::<PADDING>();
    for (run_index, run) in padded(block.streamed).chunks(MAX_RUN).enumerate() {
        let columns = MAX_RUN.min(block.streamed.len - run_index * MAX_RUN);
        for (tile_index, tile) in tiles.iter().enumerate() {
            // A sum for each held limb, or the compiler would add the limbs first and multiply once.
            let mut sums = [0u64; PADDING];
            for &streamed in run {
                for (sum, &held) in sums.iter_mut().zip(tile) {
                    *sum = sum.wrapping_add(u64::from(held).wrapping_mul(streamed.into()));
                }
            }
            found.sum += u128::from(sums.iter().sum::<u64>());
            found.visits += (PADDING.min(block.held.len - tile_index * PADDING) * columns) as u64;
        }
    }
    found
}
