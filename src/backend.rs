//! The four ways to count.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

/// A way to count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Backend {
    /// Visits every layout in compute shaders, on a software adapter if that is all there is.
    Gpu,
    /// Visits every layout on all cores, with vector instructions chosen at run time.
    Cpu,
    /// Visits every layout in plain loops that share no tables or planning with the others.
    Reference,
    /// Visits nothing: extracts a coefficient or folds column by column.
    Formula,
}

impl Backend {
    /// Every backend, in the order in which [`Choice::All`](crate::Choice::All) runs them.
    pub const ALL: &[Self] = &[Self::Gpu, Self::Cpu, Self::Reference, Self::Formula];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
            Self::Formula => "formula",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
