//! Why a question got no answer.
//!
//! Inside the crate every error is a [`Problem`]. Some released functions return the plain [`Error`],
//! and make one from a problem as they return.

mod kind;
mod problem;

pub use kind::Error;
pub use problem::{Detail, Limit, Mend, Problem, Setting};

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// Returns an error of the given kind: with its mends, if it has any, and a formatted cause.
macro_rules! fail {
    ($kind:ident, $cause:literal $($values:tt)*) => {
        return Err($crate::error::Error::$kind(format!($cause $($values)*)).into())
    };
    ($kind:ident, $mends:expr, $($cause:tt)+) => {
        return Err($crate::error::Problem::from($crate::error::Error::$kind(format!($($cause)+)))
            .with_mends($mends))
    };
}
pub(crate) use fail;
