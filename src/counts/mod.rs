//! The counts that have only sizes for rules. Each has a file for each of its methods: `join`, which
//! `gpu` and `cpu` run, `formula` and `reference`.

pub mod deals;
pub(crate) mod tickets;
