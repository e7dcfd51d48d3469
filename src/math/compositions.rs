//! Ways to write a total as a sum of parts, each with its own cap.

use num_traits::Num;

/// Every list of parts with `part[i] <= caps[i]` and the given sum, in lexicographic order.
pub(crate) fn compositions(caps: &[u32], total: u32) -> impl Iterator<Item = Vec<u32>> {
    let mut first = vec![0; caps.len()];
    let left_over = fill_from_the_end(&mut first, caps, total);
    std::iter::successors((left_over == 0).then_some(first), |parts| {
        let mut next = parts.clone();
        next_composition(&mut next, caps).then_some(next)
    })
}

/// Steps on in the order of [`compositions`], unless these parts are the last.
pub(crate) fn next_composition(parts: &mut [u32], caps: &[u32]) -> bool {
    let mut behind = 0;
    for place in (0..parts.len()).rev() {
        if behind > 0 && parts[place] < caps[place] {
            parts[place] += 1;
            fill_from_the_end(&mut parts[place + 1..], &caps[place + 1..], behind - 1);
            return true;
        }
        behind += parts[place];
    }
    false
}

/// Returns what did not fit.
fn fill_from_the_end(parts: &mut [u32], caps: &[u32], mut total: u32) -> u32 {
    for (part, &cap) in parts.iter_mut().zip(caps).rev() {
        *part = cap.min(total);
        total -= *part;
    }
    total
}

/// How many lists [`compositions`] gives.
///
/// Only sums that can still reach the total are kept, so no entry exceeds the result, and no
/// running sum exceeds twice the result.
pub(crate) fn count_compositions<N: Num + Copy>(caps: &[u32], total: u32) -> N {
    let total = total as usize;
    let mut to_come: usize = caps.iter().map(|&cap| cap as usize).sum();
    if to_come < total {
        return N::zero();
    }
    let (mut least, mut ways) = (0, vec![N::one()]);
    for &cap in caps {
        let cap = cap as usize;
        to_come -= cap;
        let at = |sum: usize| sum.checked_sub(least).and_then(|i| ways.get(i).copied());
        let most = total.min(least + ways.len() - 1 + cap);
        let new_least = total.saturating_sub(to_come);
        let mut window = N::zero();
        let sliding = (least..=most).map(|sum| {
            let leaving = sum.checked_sub(cap + 1).and_then(at);
            window = window - leaving.unwrap_or(N::zero()) + at(sum).unwrap_or(N::zero());
            window
        });
        ways = sliding.skip(new_least - least).collect();
        least = new_least;
    }
    ways[0]
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn lists_and_counts_match_filtering_every_tuple() {
        for caps in [&[3, 0, 2, 4][..], &[5], &[1, 1, 1, 1, 1], &[0, 0], &[1, 7]] {
            for total in 0..11 {
                let tuples = caps.iter().map(|&cap| 0..=cap).multi_cartesian_product();
                let expected = tuples.filter(|t| t.iter().sum::<u32>() == total).collect_vec();
                assert_eq!(compositions(caps, total).collect_vec(), expected);
                assert_eq!(count_compositions::<usize>(caps, total), expected.len());
            }
        }
    }
}
