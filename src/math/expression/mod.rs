//! Integer expressions in the form that the `question` kernel runs. Nothing here knows of cards.

mod interval;
mod operator;
mod program;

pub(crate) use interval::Interval;
pub(crate) use operator::Operator;
pub(crate) use program::{Field, Op, Program, Register};
