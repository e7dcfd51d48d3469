//! A script in the form from which `halves`, `seats` and sampling all start.
//!
//! `algebra` rewrites its expressions as terms in a normal form, and `questions` makes each result a
//! question of its own, which reads only what it must. `lowering` turns terms into a program.

mod algebra;
mod lowering;
pub(super) mod questions;
mod term;

pub(super) use lowering::{Inputs, lower};
pub(super) use questions::{Asked, Credit, Question};
pub(super) use term::{Id, Reads, Seating, SumEvaluator, Term, Terms};
