//! The twin of `shaders/cover.wgsl`.

use crate::engine::kernel::{Block, Subtotal, cover_word};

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
    // Most patterns have under 16 grids, and a vector holds twice as many of such entries.
    let narrow: Option<Vec<u16>> = planes.iter().map(|&grids| grids.try_into().ok()).collect();
    let mut shared = vec![0u32; len];
    let mut found = Subtotal::default();
    for entry in 0..block.held.len {
        let held = word(0, entry, 0);
        let wins = match (stride, need, &narrow) {
            (1, 1, Some(narrow)) => count_narrow(narrow, held as u16),
            (1, 1, _) => count(&planes, |streamed| held & streamed != 0),
            (1, ..) => count(&planes, |streamed| (held & streamed).count_ones() >= need),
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

/// Counts the entries that share a bit with `held`, in 16-bit lanes.
#[inline(always)]
fn count_narrow(streamed: &[u16], held: u16) -> u32 {
    let mut passed = 0;
    for chunk in streamed.chunks(u16::MAX.into()) {
        let mut missed = 0u16;
        for &grids in chunk {
            missed = missed.wrapping_add((held & grids == 0).into());
        }
        passed += chunk.len() as u32 - u32::from(missed);
    }
    passed
}

#[cfg(test)]
mod tests {
    #[test]
    fn narrow_counts_do_not_wrap() {
        assert_eq!([1, 2].map(|held| super::count_narrow(&[1; 70_000], held)), [70_000, 0]);
    }
}
