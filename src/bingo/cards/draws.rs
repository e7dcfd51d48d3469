//! Uniform indexes from a seed.

use num_bigint::BigUint;
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// An endless run of indexes below a count, each equally likely and drawn independently.
///
/// It depends on nothing but ChaCha20, so it is the same on every platform and in every release.
/// The key is the seed in little-endian order and then zeros. An index takes as many 32-bit words as
/// `count - 1` has, lowest first, with the surplus bits cleared; one that is too large is passed over.
pub struct Draws {
    stream: ChaCha20Rng,
    count: BigUint,
}

impl Draws {
    /// Indexes below `count`. If that is zero there are none.
    pub fn new(seed: u64, count: &BigUint) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self { stream: ChaCha20Rng::from_seed(key), count: count.clone() }
    }
}

impl Iterator for Draws {
    type Item = BigUint;

    fn next(&mut self) -> Option<BigUint> {
        if self.count == BigUint::ZERO {
            return None;
        }
        let bits = (&self.count - 1u32).bits();
        let mut word =
            |start: u64| self.stream.next_u32() & u32::MAX >> (start + 32).saturating_sub(bits);
        let candidates =
            std::iter::repeat_with(|| BigUint::new((0..bits).step_by(32).map(&mut word).collect()));
        candidates.into_iter().find(|index| *index < self.count)
    }
}
