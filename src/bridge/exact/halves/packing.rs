//! Narrows the vectors of both halves by bounds, and packs what is left into words.

use std::iter::zip;

use itertools::Itertools;

use super::classes::{Vectors, number_of};
use crate::engine::frozen::halves_v1::{MAX_LEAD_KEEPS, MAX_LEAD_VALUES};
use crate::math::expression::{Field, Interval, Op, Program};
use crate::watch::{Stopped, Watch};

/// Something for the vectors of cards and for those of lengths.
type ByKind<T> = [T; 2];

/// One half's vectors after narrowing.
pub(super) struct Packed {
    /// For each of the draft's vectors, its new number, or `None` if it is ruled out.
    pub(super) numbers: ByKind<Vec<Option<u32>>>,
    /// For each new number, its packed fields. An entry's fields are the sum of one of each kind.
    pub(super) words: ByKind<Vec<Box<[u32]>>>,
}

/// Both halves, and the lead if there is one.
type Packing = ([Packed; 2], Option<Lead>);

/// A field whose total must lie in a narrow range, so that sorting by it skips most pairs.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lead {
    pub(super) field: Field,
    /// The totals with which the condition can hold, less the field's base.
    pub(super) totals: Interval,
    /// About what part of the pairs is left.
    pub(super) kept: f64,
}

/// Simplifies the program and lays out its fields. Returns `None` if no deal can meet it.
pub(super) fn pack(
    program: &mut Program,
    halves: [&ByKind<Vectors>; 2],
    watch: &Watch,
) -> Result<Option<Packing>, Stopped> {
    let mut alive = halves.map(|kinds| {
        kinds.each_ref().map(|vectors| vectors.iter().map(|v| Some(v.to_vec())).collect_vec())
    });
    // What one half loses narrows the bounds for the other, so there is a second pass.
    for side in [0, 1, 0, 1] {
        let (Some(own), Some(other)) = (kind_ranges(&alive[side]), ranges(&alive[1 - side])) else {
            return Ok(None);
        };
        for (kind, vectors) in alive[side].iter_mut().enumerate() {
            let rest = add(&own[1 - kind], &other);
            for vector in vectors {
                watch.check()?;
                vector.take_if(|values| !program.may_hold(&add(&points(values), &rest)));
            }
        }
    }
    Ok(pack_alive(program, alive))
}

fn pack_alive(program: &mut Program, mut alive: [Alive; 2]) -> Option<Packing> {
    program.simplify(&add(&ranges(&alive[0])?, &ranges(&alive[1])?));
    for side in 0..2 {
        let limits = limits(program, &ranges(&alive[side])?, &ranges(&alive[1 - side])?);
        saturate(&mut alive[side], &limits)?;
    }

    let [left, right] = [ranges(&alive[0])?, ranges(&alive[1])?];
    let totals = add(&left, &right);
    program.fields = lay_out(&totals);
    let packed = [pack_half(program, &alive[0])?, pack_half(program, &alive[1])?];
    Some((packed, lead(program, &left, &right)))
}

/// A half's vectors, with `None` for each that is ruled out.
type Alive = ByKind<Vec<Option<Vec<i64>>>>;

fn points(values: &[i64]) -> Vec<Interval> {
    values.iter().copied().map(Interval::point).collect()
}

fn add(a: &[Interval], b: &[Interval]) -> Vec<Interval> {
    a.iter().zip(b).map(|(&a, &b)| a + b).collect()
}

/// Bounds on each quantity among the vectors of each kind. A quantity is zero in the other kind's.
fn kind_ranges(half: &Alive) -> Option<ByKind<Vec<Interval>>> {
    let around = |vectors: &Vec<Option<Vec<i64>>>| {
        let mut alive = vectors.iter().flatten();
        let mut ranges = points(alive.next()?);
        for values in alive {
            zip(&mut ranges, values)
                .for_each(|(range, &at)| *range = range.hull(Interval::point(at)));
        }
        Some(ranges)
    };
    Some([around(&half[0])?, around(&half[1])?])
}

fn ranges(half: &Alive) -> Option<Vec<Interval>> {
    kind_ranges(half).map(|[cards, lengths]| add(&cards, &lengths))
}

/// For each quantity, the range of one half's values beyond which the program sees no difference,
/// whatever the other half holds. With `hcp >= 8`, a half that has 8 is as good as one that has 20.
fn limits(program: &Program, own: &[Interval], other: &[Interval]) -> Vec<Interval> {
    let totals = add(own, other);
    // A cut at `c` parts `c` from `c + 1`. A quantity that is used as a number has them everywhere.
    let mut cuts: Vec<Option<Interval>> = vec![None; own.len()];
    let mut cut = |register: usize, at: &dyn Fn(Interval) -> [i64; 2]| {
        if let Op::Input(quantity) = program.ops[register] {
            let total = totals[quantity];
            let inside = at(total).into_iter().filter(|cut| (total.low..total.high).contains(cut));
            cuts[quantity] = cuts[quantity]
                .into_iter()
                .chain(inside.map(Interval::point))
                .reduce(Interval::hull);
        }
    };
    let everywhere = |total: Interval| [total.low, total.high - 1];
    for &op in &program.ops {
        match op {
            Op::Within(value, range) => cut(value, &|_| [range.low - 1, range.high]),
            _ => op.for_each_operand(|operand| cut(operand, &everywhere)),
        }
    }
    cut(program.condition, &everywhere);
    cut(program.outcome, &everywhere);
    let limit = |(cuts, (own, other)): (Option<Interval>, (&Interval, &Interval))| match cuts {
        Some(cuts) => Interval::new(
            (cuts.low - other.high).clamp(own.low, own.high),
            (cuts.high + 1 - other.low).clamp(own.low, own.high),
        ),
        None => Interval::point(own.low),
    };
    cuts.into_iter().zip(own.iter().zip(other)).map(limit).collect()
}

fn saturate(half: &mut Alive, limits: &[Interval]) -> Option<()> {
    let ranges = kind_ranges(half)?;
    for (vectors, ranges) in half.iter_mut().zip(ranges) {
        for values in vectors.iter_mut().flatten() {
            // A quantity that does not vary in this kind is the other's, or has nothing to lose.
            for quantity in ranges.iter().positions(|range| range.only_value().is_none()) {
                values[quantity] =
                    values[quantity].clamp(limits[quantity].low, limits[quantity].high);
            }
        }
    }
    Some(())
}

fn lay_out(totals: &[Interval]) -> Vec<Field> {
    let (mut word, mut shift) = (0, 0);
    let field = |total: &Interval| {
        let bits = i64::BITS - (total.high - total.low).leading_zeros();
        if shift + bits.max(1) > u32::BITS {
            (word, shift) = (word + 1, 0);
        }
        shift += bits;
        let mask = ((1u64 << bits) - 1) as u32;
        Field { word, shift: shift - bits, mask, base: total.low as i32 }
    };
    totals.iter().map(field).collect()
}

fn pack_half(program: &Program, half: &Alive) -> Option<Packed> {
    let ranges = kind_ranges(half)?;
    let mut packed = Packed { numbers: Default::default(), words: Default::default() };
    for kind in 0..2 {
        let mut distinct = Vectors::default();
        packed.numbers[kind] = half[kind]
            .iter()
            .map(|values| Some(number_of(&mut distinct, values.as_ref()?)))
            .collect();
        for values in distinct {
            let mut words = vec![0; program.words()];
            for ((value, range), field) in values.iter().zip(&ranges[kind]).zip(&program.fields) {
                words[field.word] |= ((value - range.low) as u32) << field.shift;
            }
            packed.words[kind].push(words.into());
        }
    }
    Some(packed)
}

fn lead(program: &Program, left: &[Interval], right: &[Interval]) -> Option<Lead> {
    let totals = add(left, right);
    let of_quantity = |(quantity, &field): (usize, &Field)| {
        let total = totals[quantity];
        let may_hold = |&value: &i64| {
            let mut inputs = totals.clone();
            inputs[quantity] = Interval::point(value);
            program.may_hold(&inputs)
        };
        let values =
            (total.high - total.low < MAX_LEAD_VALUES).then_some(total.low..=total.high)?;
        let allowed = Interval::around(values.filter(may_hold))?;
        let [own, other] = [left, right].map(|half| half[quantity].low..=half[quantity].high);
        let sums = own.cartesian_product(other).map(|(a, b)| a + b).collect_vec();
        let kept =
            sums.iter().filter(|&&sum| allowed.contains(sum)).count() as f64 / sums.len() as f64;
        Some(Lead { field, totals: allowed + Interval::point(-total.low), kept })
    };
    let leads = program.fields.iter().enumerate().filter_map(of_quantity);
    leads.filter(|lead| lead.kept < MAX_LEAD_KEEPS).min_by(|a, b| a.kept.total_cmp(&b.kept))
}
