//! The median call of a hall of square cards, even where its chance is within a hair of a half.

use itertools::Itertools;
use num_bigint::BigInt;

use crate::math::binomial;
use crate::watch::{Stopped, Watch};

/// Floating point decides any chance that is further from a half than this.
const NEAR: f64 = 1e-9;
/// The bits after the point with which a nearer one is worked out, and those of them that rounding may spoil.
const BITS: u32 = 640;
const SPOILT_BITS: u32 = 128;

/// `winning` is binned by the marks in each of the `columns`.
pub(super) fn of(
    by_call: &[f64],
    columns: &[u32],
    winning: &[BigInt],
    cards: u64,
    watch: &Watch,
) -> Result<usize, Stopped> {
    let balls = by_call.len() - 1;
    for (call, &won) in by_call.iter().enumerate().filter(|&(_, &won)| won > 0.5 - NEAR) {
        let mut open = Open {
            each: (balls / columns.len()) as u64,
            cards,
            watch,
            hopeless: BigInt::ZERO,
            rest: None,
        };
        if won > 0.5 + NEAR || open.is_at_most_half(columns, winning, balls as u64, call as u64)? {
            return Ok(call);
        }
    }
    Ok(balls)
}

/// The ways to make some calls, each with the chance that no card has won.
struct Open<'a> {
    /// The balls of a column.
    each: u64,
    cards: u64,
    watch: &'a Watch,
    /// Those with which no card can win, exactly.
    hopeless: BigInt,
    /// The others, in fixed point, if a card can fail to win with any of them. It may round to 0.
    rest: Option<BigInt>,
}

impl Open<'_> {
    fn is_at_most_half(
        &mut self,
        columns: &[u32],
        winning: &[BigInt],
        balls: u64,
        calls: u64,
    ) -> Result<bool, Stopped> {
        self.add(columns, winning, calls, 1.into())?;
        let all = BigInt::from(binomial(balls, calls));
        let room: BigInt = &all - 2 * &self.hopeless;
        Ok(match &self.rest {
            None => room >= BigInt::ZERO,
            Some(rest) => room > BigInt::ZERO && 2 * rest <= (&room << BITS) + (all << SPOILT_BITS),
        })
    }

    /// Adds each split of so many calls over these columns. `ways` are those of the earlier columns.
    fn add(
        &mut self,
        columns: &[u32],
        winning: &[BigInt],
        calls: u64,
        ways: BigInt,
    ) -> Result<(), Stopped> {
        let Some((&cells, later)) = columns.split_first() else {
            self.add_split(&winning[0], ways);
            return self.watch.check();
        };
        let len = winning.len() / (cells as usize + 1);
        for own in calls.saturating_sub(self.each * later.len() as u64)..=calls.min(self.each) {
            let misses = (0..=own.min(cells.into()))
                .map(|marks| BigInt::from(binomial(self.each - u64::from(cells), own - marks)))
                .collect_vec();
            let summed = |rest: usize| {
                winning[rest..]
                    .iter()
                    .step_by(len)
                    .zip(&misses)
                    .map(|(sets, misses)| sets * misses)
                    .sum()
            };
            self.add(
                later,
                &(0..len).map(summed).collect_vec(),
                calls - own,
                &ways * BigInt::from(binomial(self.each, own)),
            )?;
        }
        Ok(())
    }

    /// One card wins in so many of the ways of a split.
    fn add_split(&mut self, winning: &BigInt, ways: BigInt) {
        if *winning == BigInt::ZERO {
            self.hopeless += ways;
        } else if *winning < ways {
            let (mut square, mut power) =
                (((&ways - winning) << BITS) / &ways, BigInt::from(1) << BITS);
            for bit in 0..=self.cards.ilog2() {
                if self.cards >> bit & 1 == 1 {
                    power = (power * &square) >> BITS;
                }
                square = (&square * &square) >> BITS;
            }
            *self.rest.get_or_insert_default() += power * ways;
        }
    }
}
