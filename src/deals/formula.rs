//! The count as a coefficient: that of `x1^H1 ... xn^Hn`, for hands of `H` cards, in the product
//! over suits of `(x1 + ... + xn)^unique * h(cards - unique)`, where `h(k)` is the sum of all
//! monomials of degree `k`.
//!
//! Multiplying the polynomials out would square the number of terms. Instead the degree is raised
//! by one card at a time. `P * h(k)` is a layer of `Q = P / ((1 - x1) ... (1 - xn))`, so each
//! coefficient of `Q` is a signed sum of those that have some of the exponents one lower. Every
//! polynomial is symmetric, so only exponents in descending order are kept, and only those that fit
//! in the hands.

use num_bigint::{BigInt, BigUint};
use num_traits::Num;

use super::Deck;
use crate::engine::{Cost, Deferred};

/// The factors of one coefficient sum to at most 2^65 in size, with 64 hands and a pile, so their
/// products with limbs of this width sum to well within an `i128`.
const LIMB_BITS: u32 = 56;

pub(super) fn count(decks: &[Deck]) -> Deferred<'_, Vec<BigInt>> {
    let cost = decks.iter().map(|deck| Shape::of(deck).cost()).reduce(|a, b| Cost {
        serial_seconds: a.serial_seconds + b.serial_seconds,
        bytes: a.bytes.max(b.bytes),
        ..a
    });
    let coefficient = |deck| Layers::new(&Shape::of(deck)).raise_to_the_top().into();
    Deferred::new(cost.unwrap_or_default(), move || Ok(decks.iter().map(coefficient).collect()))
}

#[derive(Clone)]
struct Shape {
    /// Largest first.
    hands: Vec<u32>,
    /// The degree of each `h`.
    alike: Vec<u32>,
    /// The power of `x1 + ... + xn`.
    unique: u32,
}

impl Shape {
    fn of(deck: &Deck) -> Self {
        let (hands, suits) = deck.normal_form();
        let alike = suits.iter().map(|suit| suit.cards - suit.unique).collect();
        Self { hands, alike, unique: suits.iter().map(|suit| suit.unique).sum() }
    }

    /// How many layers one coefficient can reach back.
    fn reach(&self) -> usize {
        self.alike.iter().map(|&k| k as usize).max().unwrap_or(0).clamp(1, self.hands.len())
    }

    /// No coefficient is more than the sum of all, which is the polynomial at `x = 1`. Each card
    /// multiplies that by the number of hands at most; for `h`, by less as its degree grows.
    fn limbs(&self) -> usize {
        let hands = self.hands.len() as f64;
        let alike = self.alike.iter().flat_map(|&k| 1..=k).map(f64::from);
        let bits = alike.map(|k| ((k + hands - 1.0) / k).log2()).sum::<f64>()
            + f64::from(self.unique) * hands.log2();
        // Two bits cover the rounding many times over.
        ((bits + 2.0) / f64::from(LIMB_BITS)).ceil() as usize
    }

    fn cost(&self) -> Cost {
        let hands = self.hands.len() as f64;
        let offsets = rank_offsets::<f64>(&self.hands);
        let [coefficients, per_layer] =
            [0, 1].map(|part| offsets[part][self.hands[part] as usize + 1]);
        let distinct = hands.min(f64::from(self.hands[1] + 1));
        let alike = f64::from(self.alike.iter().sum::<u32>());
        let subsets = (1.0 + hands / distinct).powf(distinct);
        let subsets = subsets.min((1.0 + distinct).powi(self.reach() as i32));
        let unique = f64::from(self.unique);
        let terms = (alike * subsets + unique * distinct) / (alike + unique).max(1.0);
        let limbs = self.limbs() as f64;
        Cost {
            serial_seconds: coefficients * (terms * (3e-9 + limbs * 6e-10) + hands * 4e-9),
            bytes: per_layer * (self.reach() + 1) as f64 * limbs * 8.0,
            ..Cost::default()
        }
    }
}

/// `offsets[i][v]`: how many descending exponents from the `i`th on fit the hands and start below
/// `v`. The sum of `offsets[i][exponent i]` is the rank of a list of exponents.
fn rank_offsets<N: Num + Copy>(hands: &[u32]) -> Vec<Vec<N>> {
    let mut offsets: Vec<Vec<N>> = vec![Vec::new(); hands.len()];
    for (part, &hand) in hands.iter().enumerate().rev() {
        let mut row = vec![N::zero()];
        for value in 0..=hand as usize {
            let tails = offsets
                .get(part + 1)
                .map_or(N::one(), |next| next[(value + 1).min(next.len() - 1)]);
            row.push(row[value] + tails);
        }
        offsets[part] = row;
    }
    offsets
}

/// A multiple of the coefficient that lies `back` layers down and `below` places before.
#[derive(Clone, Copy)]
struct Term {
    back: usize,
    below: usize,
    factor: i64,
}

/// The latest layers of coefficients. The first exponent follows from the others and the degree,
/// so it is left out of the index.
struct Layers {
    shape: Shape,
    offsets: Vec<Vec<usize>>,
    /// `binomials[n][k]`
    binomials: Vec<Vec<i64>>,
    /// Newest first, with `stride` limbs for each coefficient, of which `width` are in use.
    layers: Vec<Vec<u64>>,
    stride: usize,
    width: usize,
    degree: u32,
    exponents: Vec<u32>,
    terms: Vec<Term>,
    sums: Vec<i128>,
}

/// What the polynomial is being multiplied by.
#[derive(Clone, Copy)]
enum Factor {
    /// `x1 + ... + xn`
    UniqueCard,
    /// `h`, whose degree has now reached this.
    Alike(usize),
}

impl Layers {
    fn new(shape: &Shape) -> Self {
        let mut offsets = vec![vec![0; shape.hands[0] as usize + 2]];
        offsets.extend(rank_offsets::<usize>(&shape.hands[1..]));
        let stride = shape.limbs();
        let size = offsets[1][shape.hands[1] as usize + 1] * stride;
        let mut layers: Vec<_> = (0..=shape.reach()).map(|_| vec![0; size]).collect();
        layers[0][0] = 1;
        let row = |n: i128| (0..=n).map(|k| num_integer::binomial(n, k) as i64).collect();
        Self {
            shape: shape.clone(),
            offsets,
            binomials: (0..=shape.hands.len() as i128).map(row).collect(),
            layers,
            stride,
            width: 1,
            degree: 0,
            exponents: vec![0; shape.hands.len()],
            terms: Vec::new(),
            sums: vec![0; stride],
        }
    }

    fn raise_to_the_top(mut self) -> BigUint {
        let alike = self.shape.alike.iter().flat_map(|&k| (1..=k as usize).map(Factor::Alike));
        let factors: Vec<_> =
            alike.chain((0..self.shape.unique).map(|_| Factor::UniqueCard)).collect();
        for factor in factors {
            self.degree += 1;
            self.layers.rotate_right(1);
            self.fill(factor, 0, self.degree, u32::MAX, 0);
        }
        let top = self.layers[0].rchunks(self.stride).next().unwrap_or_default();
        top.iter().rfold(BigUint::ZERO, |high, &limb| (high << LIMB_BITS) + limb)
    }

    /// Computes each coefficient whose exponents from `part` on sum to `left`, none over `most`.
    fn fill(&mut self, factor: Factor, part: usize, left: u32, most: u32, index: usize) {
        if part == self.exponents.len() {
            self.list_terms(factor);
            return self.add_terms(index);
        }
        for value in (0..=most.min(left).min(self.shape.hands[part])).rev() {
            let later: u32 = self.shape.hands[part + 1..].iter().map(|&hand| hand.min(value)).sum();
            if value + later < left {
                return;
            }
            self.exponents[part] = value;
            self.fill(
                factor,
                part + 1,
                left - value,
                value,
                index + self.offsets[part][value as usize],
            );
        }
    }

    /// Lowering the last few of a run of equal exponents keeps them in order, and stands for every
    /// choice of as many from the run.
    fn list_terms(&mut self, factor: Factor) {
        self.terms.clear();
        self.terms.push(Term { back: 0, below: 0, factor: -1 });
        let reach = if let Factor::Alike(degree) = factor { degree } else { 1 };
        let mut end = 0;
        for run in self.exponents.chunk_by(|a, b| a == b).take_while(|run| run[0] > 0) {
            end += run.len();
            let (value, before) = (run[0] as usize, self.terms.len());
            let mut below = 0;
            for lowered in 1..=run.len().min(reach) {
                let offsets = &self.offsets[end - lowered];
                below += offsets[value] - offsets[value - 1];
                let choices = self.binomials[run.len()][lowered];
                let signed = if lowered % 2 == 1 { -choices } else { choices };
                for earlier in 0..before {
                    let term = self.terms[earlier];
                    let back = term.back + lowered;
                    if back <= reach {
                        self.terms.push(Term {
                            back,
                            below: term.below + below,
                            factor: term.factor * signed,
                        });
                    }
                }
            }
        }
    }

    fn add_terms(&mut self, index: usize) {
        let sums = &mut self.sums[..self.width];
        sums.fill(0);
        for term in &self.terms[1..] {
            let limbs = &self.layers[term.back][(index - term.below) * self.stride..];
            for (sum, &limb) in sums.iter_mut().zip(limbs) {
                *sum += i128::from(term.factor) * i128::from(limb as i64);
            }
        }
        let limbs = &mut self.layers[0][index * self.stride..][..self.stride];
        let (mut carry, mut place) = (0, 0);
        while place < sums.len() || carry != 0 {
            carry += sums.get(place).unwrap_or(&0);
            limbs[place] = carry as u64 & ((1 << LIMB_BITS) - 1);
            carry >>= LIMB_BITS;
            place += 1;
        }
        self.width = place;
    }
}
