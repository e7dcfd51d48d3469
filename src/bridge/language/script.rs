//! A script that has been read and checked, as a job.

use std::{ops::Range, str::FromStr};

use super::parser::{self as syntax, Parsed};
use super::tree::{NodeId, Tree};
use crate::bridge::boards::BoardSettings;
use crate::error::{Error, Problem, Result};

/// A `dealer` script. Parse it from its text; errors point at a line and column.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    source: String,
    tree: Tree,
    warnings: Vec<String>,
    marks: Vec<(Range<usize>, String)>,
    ignored: Vec<String>,
    requests: BoardSettings,
    print_action: Option<String>,
}

impl Script {
    /// Parses a script, with errors that carry the span of the mistake.
    ///
    /// # Errors
    /// If it is malformed, or past a limit of `docs/limits.md`.
    pub fn checked(source: &str) -> Result<Self> {
        Ok(Self::new(source, syntax::parse(source)?))
    }

    /// As [`Self::checked`], for a [`Dealer`](super::Dealer). If its averages or frequencies are refused,
    /// as one of `tricks` is, they are all left out and [`Self::ignored`] says so.
    ///
    /// # Errors
    /// If it is malformed, or its condition is refused.
    pub fn for_boards(source: &str) -> Result<Self> {
        let parsed = syntax::parse(source).or_else(|_| syntax::parse_without_statistics(source))?;
        Ok(Self::new(source, parsed))
    }

    fn new(source: &str, parsed: Parsed) -> Self {
        let Parsed { tree, warnings, marks, ignored, requests, print_action } = parsed;
        Self { source: source.to_owned(), tree, warnings, marks, ignored, requests, print_action }
    }

    /// Its text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Likely mistakes that `dealer` accepts in silence, each with its line and column.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same for an editor: the bytes that each is about, and its message.
    pub fn marked_warnings(&self) -> &[(Range<usize>, String)] {
        &self.marks
    }

    /// The words that it uses and that mean nothing to an exact count, such as `produce`.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// What it asks of its boards.
    pub fn requests(&self) -> &BoardSettings {
        &self.requests
    }

    /// The word of the print action that [`BoardSettings::print`] stands for.
    pub fn print_action(&self) -> Option<&str> {
        self.print_action.as_deref()
    }

    /// Whether it has any `average` or `frequency`.
    pub fn has_statistics(&self) -> bool {
        !self.tree.actions.is_empty()
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn division_in_sample(&self, node: NodeId) -> Problem {
        self.division_by_zero(node, "a deal that was drawn")
    }

    pub(crate) fn division_by_zero(&self, node: NodeId, deals: &str) -> Problem {
        let cause =
            format!("division by zero, in {deals}; test the divisor first, with `and` or `?:`");
        syntax::error_at(&self.source, self.tree.places[node], cause)
    }
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        Self::checked(source).map_err(Problem::into_error)
    }
}
