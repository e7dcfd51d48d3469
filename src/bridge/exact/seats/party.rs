//! A seat's automaton as a device runs it: pruned, and with its states in a good order.

use itertools::{Itertools, iproduct};

use super::automaton::Automaton;
use crate::engine::kernel::seats::Seat;
use crate::math::Matrix;

/// One seat, or all those that a case does not read.
#[derive(Clone)]
pub(super) struct Party {
    /// The seats that it stands for.
    pub(super) members: Vec<usize>,
    pub(super) seat: Seat,
    /// For each suit, the class of each kind of holding, if it has one.
    pub(super) classes: [Vec<u16>; 4],
}

impl Party {
    /// Drops the classes and states that lead only to the outcome `dead`, with which no deal counts.
    pub(super) fn new(members: Vec<usize>, automaton: &Automaton, dead: u16) -> Self {
        let names = (0..automaton.outcome_count as u16)
            .map(|outcome| if outcome == dead { Matrix::NONE } else { outcome });
        let (names, mut states) = (names.collect_vec(), [Vec::new(), Vec::new()]);
        let prune = |table: &Matrix| {
            let mut table = table.renamed(&names);
            for states in &mut states {
                // In this order neighbours differ little, which makes sweeps and stretches short.
                let kept = live_rows(&table).sorted_by_key(|&row| table.row(row)).collect_vec();
                states.push(places(&kept, table.height()));
                table = table.turned(&kept);
            }
            table.transposed()
        };
        let outcomes = automaton.outcomes.iter().map(prune).collect();
        states[1].reverse();

        let (mut classes, mut lengths) = (<[Vec<u16>; 4]>::default(), <[Vec<usize>; 4]>::default());
        let halves = [0, 1].map(|half| {
            let mut table = automaton.renamed_half(half, &states[half]);
            for place in [2 * half, 2 * half + 1] {
                let (suit, kept) = (&automaton.suits[place], live_rows(&table).collect_vec());
                let numbers = places(&kept, table.height());
                classes[place] =
                    suit.of_kind.iter().map(|&class| numbers[usize::from(class)]).collect();
                lengths[place] = kept.iter().map(|&class| suit.lengths[class]).collect();
                table = table.turned(&kept);
            }
            table
        });
        let fits = [0, 1].map(|half| {
            let mut fits = [0; 14];
            let pairs =
                iproduct!(&lengths[2 * half], &lengths[2 * half + 1]).zip(halves[half].cells());
            pairs.for_each(|((&a, &b), &state)| fits[a] |= u16::from(state != Matrix::NONE) << b);
            fits
        });
        let by_length = |lengths: &Vec<usize>| {
            let shorter = |length| lengths.partition_point(|&other| other < length);
            (0..14).map(|length| shorter(length)..shorter(length + 1)).collect()
        };
        let seat = Seat { classes: lengths.each_ref().map(by_length), halves, fits, outcomes };
        Self { members, seat, classes }
    }

    /// For each outcome, the part of the second half's states with which it can come about.
    pub(super) fn reach(&self, outcomes: usize) -> Vec<f64> {
        let (mut rows, mut latest, mut all) = (vec![0u32; outcomes], vec![0; outcomes], 0u32);
        for row in self.seat.outcomes.iter().flat_map(Matrix::rows) {
            all += 1;
            for outcome in row
                .iter()
                .dedup()
                .map(|&outcome| usize::from(outcome))
                .filter(|&outcome| outcome < outcomes)
            {
                rows[outcome] += u32::from(std::mem::replace(&mut latest[outcome], all) != all);
            }
        }
        rows.into_iter().map(|rows| f64::from(rows) / f64::from(all.max(1))).collect()
    }
}

fn live_rows(table: &Matrix) -> impl Iterator<Item = usize> {
    table.rows().positions(|row| row.iter().any(|&cell| cell != Matrix::NONE))
}

/// The place of each of so many things among those that are kept.
fn places(kept: &[usize], len: usize) -> Vec<u16> {
    let mut places = vec![Matrix::NONE; len];
    (0..).zip(kept).for_each(|(place, &thing)| places[thing] = place);
    places
}
