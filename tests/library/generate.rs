use std::collections::HashSet;

use cardtally::BigUint;
use cardtally::tickets::{Draws, Numbering, Rules, StripNumbering, Strips, Ticket};
use itertools::Itertools;
use proptest::prelude::*;

use crate::machines::*;
use crate::tickets::small_rules;

/// Tries every way to write numbers in the cells, and keeps those that follow the rules.
fn every_ticket(rules: &Rules) -> HashSet<Ticket> {
    let mut first = 1;
    let column = |&size: &u32| {
        let cell = (first..first + size).map(Some).chain([None]);
        first += size;
        let is_sound = |cells: &Vec<Option<u32>>| {
            cells.iter().flatten().is_sorted_by(|a, b| a < b)
                && rules.fill().contains(&(cells.iter().flatten().count() as u32))
        };
        (0..rules.rows())
            .map(|_| cell.clone())
            .multi_cartesian_product()
            .filter(is_sound)
            .collect_vec()
    };
    let by_rows = |columns: Vec<Vec<_>>| Ticket {
        rows: (0..rules.rows() as usize)
            .map(|row| columns.iter().map(|column| column[row]).collect())
            .collect(),
    };
    let tickets = rules.columns().iter().map(column).multi_cartesian_product().map(by_rows);
    tickets
        .filter(|ticket| {
            ticket.rows.iter().all(|row| row.iter().flatten().count() as u32 == rules.per_row())
        })
        .collect()
}

fn indexes(count: &BigUint) -> impl Iterator<Item = BigUint> + use<> {
    (0..u32::try_from(count).unwrap()).map(BigUint::from)
}

#[test]
fn the_indexes_give_every_ticket_exactly_once() {
    let test = |rules: Rules| {
        let (numbering, mut left) = (Numbering::new(&rules).unwrap(), every_ticket(&rules));
        prop_assert_eq!(numbering.count(), &answer(&rules, Formula).count);
        for index in indexes(numbering.count()) {
            let ticket = numbering.ticket(&index).unwrap();
            prop_assert_eq!(numbering.index(&ticket), Some(index));
            prop_assert!(left.remove(&ticket));
        }
        prop_assert!(left.is_empty() && numbering.ticket(numbering.count()).is_err());
        Ok(())
    };
    seeded(120).run(&small_rules(1..=3u32, 4), test).unwrap();
}

#[test]
fn large_tickets_come_back_to_their_indexes() {
    for rules in [Rules::default(), Rules::new(6, 8, &[1000; 16], 1..=5).unwrap()] {
        let numbering = Numbering::new(&rules).unwrap();
        assert_eq!(numbering.count(), &answer(&rules, Formula).count);
        for index in Draws::new(3, numbering.count())
            .take(200)
            .chain([BigUint::ZERO, numbering.count() - 1u32])
        {
            assert_eq!(numbering.index(&numbering.ticket(&index).unwrap()), Some(index));
        }
    }
}

fn numbers(tickets: &[Ticket]) -> Vec<u32> {
    tickets.iter().flat_map(|ticket| &ticket.rows).flatten().flatten().copied().sorted().collect()
}

#[test]
fn the_indexes_give_every_strip_of_a_small_analogue_exactly_once() {
    for (rows, per_row, columns, fill) in [
        (2, 2, "2,3,3", 1..=2),
        (1, 2, "2,1,2,1", 0..=1),
        (2, 1, "3,1,2", 0..=2),
        (3, 2, "3,4,5", 1..=3),
    ] {
        let rules = Rules::new(rows, per_row, &sizes(columns), fill).unwrap();
        let (strips, tickets) = (Strips::new(rules.clone()).unwrap(), every_ticket(&rules));
        let mut left = HashSet::from([Vec::new()]);
        for _ in 0..strips.tickets() {
            let longer = left
                .iter()
                .cartesian_product(&tickets)
                .map(|(strip, ticket)| [&strip[..], std::slice::from_ref(ticket)].concat());
            left = longer.filter(|strip| numbers(strip).iter().all_unique()).collect();
        }
        assert!(!left.is_empty());
        let numbering = StripNumbering::new(&strips).unwrap();
        assert!(
            indexes(numbering.count()).all(|index| left.remove(&numbering.strip(&index).unwrap()))
        );
        assert!(left.is_empty());
    }
}

/// Another way round: column by column, keeping each ticket's spare numbers and full columns.
#[test]
fn the_count_of_uk_strips_is_confirmed_by_a_second_method() {
    let factorial = |n: u32| (1..=u64::from(n)).product::<u64>();
    let mut states = std::collections::HashMap::from([([(0, 0); 6], BigUint::from(1u32))]);
    for &size in Rules::default().columns() {
        let shares = (0..6)
            .map(|_| 1..=3)
            .multi_cartesian_product()
            .filter(|fills| fills.iter().sum::<u32>() == size)
            .collect_vec();
        for ((state, ways), fills) in std::mem::take(&mut states).iter().cartesian_product(&shares)
        {
            let mut next: [(u32, usize); 6] = std::array::from_fn(|t| {
                (state[t].0 + fills[t] - 1, state[t].1 + usize::from(fills[t] == 3))
            });
            next.sort_unstable();
            if next[5].0 <= 6 {
                *states.entry(next).or_default() += ways
                    * (factorial(size)
                        / fills.iter().map(|&fill| factorial(fill)).product::<u64>());
            }
        }
    }
    let layouts = [0, 1, 2, 3].map(|full| {
        let fills = [vec![3; full], vec![2; 6 - 2 * full], vec![1; 3 + full]].concat();
        let columns =
            fills.into_iter().map(|fill| (0..3).combinations(fill)).multi_cartesian_product();
        columns
            .filter(|columns| columns.iter().flatten().counts().values().all(|&cells| cells == 5))
            .count()
    });
    let count: BigUint = states
        .into_iter()
        .map(|(state, ways)| state.iter().fold(ways, |ways, &(_, full)| ways * layouts[full]))
        .sum();
    assert_eq!(answer(&Strips::new(Rules::default()).unwrap(), Formula), count);
    assert!(count.to_string().starts_with("4677") && count.to_string().len() == 78);
}

#[test]
fn a_uk_strip_holds_each_number_once_in_valid_tickets() {
    let strips = StripNumbering::new(&Strips::new(Rules::default()).unwrap()).unwrap();
    let tickets = Numbering::new(&Rules::default()).unwrap();
    for index in
        Draws::new(5, strips.count()).take(300).chain([BigUint::ZERO, strips.count() - 1u32])
    {
        let strip = strips.strip(&index).unwrap();
        assert_eq!(numbers(&strip), (1..=90).collect_vec());
        assert!(strip.iter().all(|ticket| tickets.index(ticket).is_some()));
    }
}

#[test]
fn draws_follow_chacha20_and_are_even() {
    // The key stream of the zero key starts 76 b8 e0 ad a0 f1 3d 90 (RFC 8439, A.1).
    assert_eq!(
        Draws::new(0, &(BigUint::from(1u32) << 64)).next(),
        Some(0x903d_f1a0_ade0_b876u64.into())
    );
    // Just over a power of two, where folding instead of passing over would double some.
    let tally = Draws::new(1, &5u32.into()).take(50_000).counts();
    assert!(
        tally.len() == 5 && tally.values().all(|times| (9600..10_400).contains(times)),
        "{tally:?}"
    );
    assert_eq!(Draws::new(1, &BigUint::ZERO).next(), None);
}

#[test]
fn tables_past_the_limit_are_refused() {
    assert!(
        complaint(Numbering::new(&Rules::new(30, 5, &[40; 9], 1..=30).unwrap())).contains("limit")
    );
    assert!(
        complaint(Numbering::new(&Rules::new(3, 5, &[u32::MAX; 9], 1..=3).unwrap()))
            .contains("100000 numbers")
    );
    assert!(
        complaint(Strips::new(Rules::new(4, 5, &[10; 9], 1..=4).unwrap()))
            .contains("do not fill a strip")
    );
}
