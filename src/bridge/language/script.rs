//! A script that has been read.

use std::{ops::Range, sync::Arc};

use super::functions::Need;
use super::parser::{self, Parsed};
use super::tree::{Node, NodeId, Tree};
use crate::bridge::boards::BoardSettings;
use crate::error::{Problem, Result};

/// A `dealer` script. Parse it from its text; errors point at a line and column. It is cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script(Arc<Parsed>);

impl Script {
    /// Accepts every function of the language, whether or not a method can work it out. Unless it
    /// `keeps_statistics`, the averages and frequencies are left out and [`Self::ignored`] says so.
    pub(crate) fn parse(source: &str, keeps_statistics: bool) -> Result<Self> {
        parser::parse(source, keeps_statistics).map(Arc::new).map(Self)
    }

    /// Its text.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// Likely mistakes that `dealer` accepts in silence, each with its line and column.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The same for an editor: the bytes that each is about, and its message.
    pub fn marked_warnings(&self) -> &[(Range<usize>, String)] {
        &self.0.marked_warnings
    }

    /// The words that it uses and that mean nothing to an exact count, such as `produce`.
    pub fn ignored(&self) -> &[String] {
        &self.0.ignored
    }

    /// What it asks of its boards.
    pub fn requests(&self) -> &BoardSettings {
        &self.0.board_settings
    }

    /// The word of the print action that [`BoardSettings::print`] stands for.
    pub fn print_action(&self) -> Option<&str> {
        self.0.print_action.as_deref()
    }

    /// Whether it has any `average` or `frequency`.
    pub fn has_statistics(&self) -> bool {
        !self.tree().actions.is_empty()
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.0.tree
    }

    /// The script, unless it uses something whose need is not among those that a method meets.
    pub(crate) fn for_method(self, met: &[Need]) -> Result<Self> {
        for id in self.tree().live() {
            if let Node::Unavailable(need, refusal) = &self.tree().nodes[id]
                && !met.contains(need)
            {
                return Err(self.error_at(id, refusal));
            }
        }
        Ok(self)
    }

    pub(crate) fn division_by_zero(&self, node: NodeId, deals: &str) -> Problem {
        let mend = "test the divisor first, with `and` or `?:`";
        self.error_at(node, &format!("division by zero, in {deals}; {mend}"))
    }

    fn error_at(&self, node: NodeId, cause: &str) -> Problem {
        parser::error_at(self.source(), self.tree().places[node], cause)
    }
}
