//! Published figures are from Richard Curnow, "The number of possible bingo cards" (2014).

use std::cell::RefCell;

use cardtally::{Backend, BigUint, tickets::Rules};
use proptest::{collection::vec, prelude::*};

use crate::machines::*;

#[test]
fn uk_tickets_come_out_on_every_backend() {
    let (counts, visited) = Machines::new().agreed(&Rules::default(), Backend::ALL);
    assert_eq!(counts.count.to_string(), "3669688706217187500");
    assert_eq!(counts.exactly_one_full.to_string(), "1957437874940625000");
    assert_eq!(counts.any_full.to_string(), "2494937545340625000");
    assert_eq!(counts.layouts.to_string(), "735210");
    assert_eq!(counts.by_full_columns.len(), 4);
    assert_eq!(visited, Some(2_000_376));
}

#[test]
fn other_sizes_come_out() {
    let mut machines = Machines::new();
    for (rows, columns, backends, count) in [
        (3, "9x10", Backend::ALL, "3715841941875000000"),
        (4, "9,7x10,11", &[Gpu, Cpu, Formula], "276607329634269407812500"),
        (5, "9,7x10,11", &[Formula], "4290158479870684012699800000"),
    ] {
        let rules = Rules::new(rows, 5, &sizes(columns), 1..=rows).unwrap();
        assert_eq!(machines.agreed(&rules, backends).0.count.to_string(), count);
    }
}

#[test]
fn products_of_every_width_are_exact() {
    let mut machines = Machines::new();
    // One row of four: a half-product is a column's size squared, around each change of width.
    for size in [(1 << 13) - 1, 1 << 13, (1 << 26) - 1, 1 << 26, u32::MAX] {
        let rules = Rules::new(1, 4, &[size; 4], 0..=1).unwrap();
        assert_eq!(machines.agreed(&rules, Backend::ALL).0.count, BigUint::from(size).pow(4));
    }
    for (rows, per_row, columns) in [(1, 8, 8), (2, 3, 4), (3, 4, 6), (6, 3, 4)] {
        let rules = Rules::new(rows, per_row, &vec![u32::MAX; columns], 0..=rows).unwrap();
        assert!(machines.agreed(&rules, Backend::ALL).0.count.bits() > 128);
    }
}

#[test]
fn six_rows_and_sixteen_columns_are_within_reach() {
    let rules = Rules::new(6, 1, &[10; 16], 0..=6).unwrap();
    assert_eq!(Machines::new().agreed(&rules, &[Gpu, Cpu, Formula]).1, Some(16u128.pow(6)));
    let full = Rules::new(6, 16, &[10; 16], 1..=6).unwrap();
    assert_eq!(answer(&full, Formula).count, BigUint::from(210u32).pow(16));
}

pub fn small_rules(
    size: impl Strategy<Value = u32> + 'static,
    most_columns: usize,
) -> impl Strategy<Value = Rules> {
    (1..=3u32, vec(size, 1..=most_columns), 0..=9u32, 0..=1u32, 1..=4u32).prop_map(
        |(rows, columns, per_row, least, most)| {
            Rules::new(rows, per_row % (columns.len() as u32 + 1), &columns, least..=most).unwrap()
        },
    )
}

#[test]
fn the_backends_agree_on_random_rules() {
    let machines = RefCell::new(Machines::new());
    let rules = small_rules(prop_oneof![0..4u32, 4..20u32, any::<u32>()], 7);
    let test = |rules| {
        machines.borrow_mut().agreed(&rules, Backend::ALL);
        Ok(())
    };
    seeded(150).run(&rules, test).unwrap();
}

#[test]
fn rules_that_no_ticket_meets_count_zero_and_contradictions_are_named() {
    let too_few_numbers = Rules::new(3, 2, &[10; 9], 1..=3).unwrap();
    assert_eq!(Machines::new().agreed(&too_few_numbers, Backend::ALL).0.count, BigUint::ZERO);
    assert!(complaint(Rules::new(3, 10, &[10; 9], 1..=3)).contains("10 numbers in 9 columns"));
    assert!(complaint(Rules::new(3, 5, &[10; 9], 4..=4)).contains("4 numbers in 3 rows"));
    assert!(complaint(Rules::new(0, 5, &[10; 9], 0..=0)).contains("at least one row"));
    assert!(complaint(Rules::new(33, 5, &[10; 9], 1..=3)).contains("limit of 32 rows"));
}
