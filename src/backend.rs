//! The four ways to count, and how a user picks among them.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde::Serialize;

use crate::error::{Error, Result, fail};
use crate::text::excerpt;

/// A way to count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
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
    /// Every backend, in the order in which [`Choice::All`] runs them.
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

/// Which backends to run. If there are several, they must agree.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// `gpu` on a hardware adapter, else `cpu`; `formula` if it applies and visiting is slow.
    Auto,
    /// Each backend that is here, applies, and would finish in about a minute.
    All,
    /// Exactly these.
    These(Vec<Backend>),
}

impl From<Backend> for Choice {
    fn from(backend: Backend) -> Self {
        Self::These(vec![backend])
    }
}

impl FromStr for Choice {
    type Err = Error;

    /// Reads `auto`, `all`, or a list such as `gpu,reference`.
    fn from_str(text: &str) -> Result<Self> {
        let backend = |name: &str| match Backend::ALL.iter().find(|b| b.name() == name.trim()) {
            Some(&backend) => Ok::<_, Error>(backend),
            None => fail!(
                Input,
                "\"{}\" is no backend: use auto, all, or a list of gpu, cpu, reference and formula",
                excerpt(name)
            ),
        };
        Ok(match text.to_lowercase().as_str() {
            "auto" => Self::Auto,
            "all" => Self::All,
            list => {
                let backends: Vec<_> = list.split(',').map(backend).try_collect()?;
                Self::These(backends.into_iter().unique().collect())
            }
        })
    }
}
