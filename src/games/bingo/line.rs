//! The lines that a pattern is made of.

use serde::{Deserialize, Serialize};

/// Cells that win together, each as its row and column from 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) name: String,
    pub(crate) cells: Vec<(usize, usize)>,
}
