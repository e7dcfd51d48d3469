//! The state of the parser, and the words that it reserves.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{functions::is_function, tokens::Tokens};
use crate::bridge::cards::SEATS;
use crate::bridge::tree::{NodeId, Tree};

pub(super) const STATEMENTS: [&str; 9] = [
    "generate",
    "produce",
    "dealer",
    "vulnerable",
    "predeal",
    "pointcount",
    "altcount",
    "condition",
    "action",
];
pub(super) const PRINTS: [&str; 8] = [
    "print",
    "printall",
    "printew",
    "printns",
    "printpbn",
    "printcompact",
    "printoneline",
    "printes",
];
const OTHER_WORDS: [&str; 7] = ["average", "frequency", "evalcontract", "and", "or", "not", "any"];

pub(super) struct Warning {
    /// It is dropped if this node is never used.
    pub(super) about: Option<NodeId>,
    pub(super) place: usize,
    pub(super) text: String,
}

pub(super) struct Parser<'a> {
    pub(super) tokens: Tokens<'a>,
    pub(super) tree: Tree,
    pub(super) names: FxHashMap<&'a str, NodeId>,
    pub(super) warnings: Vec<Warning>,
    pub(super) nesting: usize,
    pub(super) ignored: IndexSet<&'a str>,
    pub(super) last_predeal: usize,
}

pub(super) fn is_reserved(word: &str) -> bool {
    STATEMENTS.iter().chain(&PRINTS).chain(&OTHER_WORDS).chain(&SEATS).any(|&own| own == word)
        || is_function(word)
}
