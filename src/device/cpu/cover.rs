//! The twin of `shaders/cover.wgsl`.

use crate::kernel::{Block, Subtotal, cover_word};

/// Counts the pairs of entries, each of `stride` words, that share at least `need` bits.
#[inline(always)]
pub(super) fn visit(words: [&[u32]; 2], block: &Block, stride: usize, need: u32) -> Subtotal {
    let sides = [&words[0][block.held.start..], &words[1][block.streamed.start..]];
    let word =
        |side: usize, entry: usize, word: usize| sides[side][cover_word(stride, entry, word)];
    let len = block.streamed.len;
    let mut planes = Vec::with_capacity(stride * len);
    for index in 0..stride {
        planes.extend((0..len).map(|entry| word(1, entry, index)));
    }
    let mut shared = vec![0u32; len];
    let mut found = Subtotal::default();
    for entry in 0..block.held.len {
        let held = word(0, entry, 0);
        let wins = match (stride, need) {
            (1, 1) => count(&planes, |streamed| held & streamed != 0),
            (1, _) => count(&planes, |streamed| (held & streamed).count_ones() >= need),
            _ => {
                shared.fill(0);
                for (index, plane) in planes.chunks_exact(len).enumerate() {
                    let held = word(0, entry, index);
                    for (bits, streamed) in shared.iter_mut().zip(plane) {
                        *bits = bits.wrapping_add((held & streamed).count_ones());
                    }
                }
                count(&shared, |bits| bits >= need)
            }
        };
        found += Subtotal { sum: wins.into(), visits: len as u64 };
    }
    found
}

/// Counts in 32-bit lanes, twice as many to a vector as `Iterator::count` would use.
#[inline(always)]
fn count(values: &[u32], test: impl Fn(u32) -> bool) -> u32 {
    let mut passed = 0u32;
    for &value in values {
        passed = passed.wrapping_add(test(value).into());
    }
    passed
}
