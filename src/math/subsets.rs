//! An odometer over tuples of subsets of given sizes, which can start anywhere.

/// One subset from each of several sets of at most 32 things, as bit masks. The last turns fastest.
pub(crate) struct Subsets {
    /// Each set's size, and how many are chosen from it.
    choices: Vec<(u32, u32)>,
    masks: Vec<u64>,
}

impl Subsets {
    /// How many tuples there are. The caller has made sure that this fits.
    pub(crate) fn count(choices: impl IntoIterator<Item = (u32, u32)>) -> u128 {
        choices.into_iter().map(|(size, chosen)| u128::from(choose(size, chosen))).product()
    }

    /// The odometer after `rank` steps.
    pub(crate) fn at(choices: impl IntoIterator<Item = (u32, u32)>, mut rank: u128) -> Self {
        let choices: Vec<_> = choices.into_iter().collect();
        let mut masks = vec![0; choices.len()];
        for (mask, &(size, chosen)) in masks.iter_mut().zip(&choices).rev() {
            let ways = u128::from(choose(size, chosen));
            *mask = unrank(size, chosen, (rank % ways) as u64);
            rank /= ways;
        }
        Self { choices, masks }
    }

    pub(crate) fn masks(&self) -> &[u64] {
        &self.masks
    }

    /// Steps on, and tells `changed` the place, the old mask and the new mask of each that turned.
    #[inline]
    pub(crate) fn advance(&mut self, mut changed: impl FnMut(usize, u64, u64)) {
        for (place, (mask, &(size, chosen))) in
            self.masks.iter_mut().zip(&self.choices).enumerate().rev()
        {
            let first = (1 << chosen) - 1;
            let old = *mask;
            let wraps = old == first << (size - chosen);
            *mask = if wraps { first } else { next_with_as_many_bits(old) };
            changed(place, old, *mask);
            if !wraps {
                return;
            }
        }
    }
}

/// Gosper's step: carry into the lowest run of ones, and move the rest of the run to the bottom.
fn next_with_as_many_bits(mask: u64) -> u64 {
    let zeros = mask.trailing_zeros();
    let carried = mask + (1 << zeros);
    carried | (mask ^ carried) >> (zeros + 2)
}

fn choose(size: u32, chosen: u32) -> u64 {
    num_integer::binomial(size.into(), chosen.into())
}

fn unrank(size: u32, mut chosen: u32, mut rank: u64) -> u64 {
    let mut mask = 0;
    for bit in (0..size).rev() {
        let without = choose(bit, chosen);
        if rank >= without {
            rank -= without;
            chosen -= 1;
            mask |= 1 << bit;
        }
    }
    mask
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn stepping_and_jumping_give_every_tuple_in_order() {
        let choices = [(4, 2), (3, 0), (0, 0), (2, 2), (5, 3)];
        let of_size = |(size, chosen): (u32, u32)| {
            (0..1u64 << size).filter(move |mask| mask.count_ones() == chosen)
        };
        let expected = choices.map(of_size).into_iter().multi_cartesian_product().collect_vec();
        assert_eq!(Subsets::count(choices), expected.len() as u128);
        let mut stepped = Subsets::at(choices, 0);
        for (rank, masks) in (0..).zip(&expected) {
            assert_eq!(stepped.masks(), masks);
            assert_eq!(Subsets::at(choices, rank).masks(), masks);
            stepped.advance(|_, _, _| {});
        }
    }
}
