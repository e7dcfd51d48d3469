//! The words of the language, other than its functions.

use crate::bridge::cards::{SEATS, SUITS};
use crate::bridge::language::function_named;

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
/// DealerV2's. Scripts for `dealer` may use these words as names, so none is reserved.
pub(super) const REPORTS: [&str; 4] = ["printrpt", "csvrpt", "export", "printside"];
const OTHER_WORDS: [&str; 7] = ["average", "frequency", "evalcontract", "and", "or", "not", "any"];

pub(super) const DECIMALS: &str = "decimals are DealerV2's, and values here are whole numbers; for `cccc` and `quality` \
                                   write hundredths, as 1250 for 12.5, and for `x > 10.5` write `2 * x > 21`";

/// Whether it names one of `dealer`'s own functions.
pub(super) fn is_function(word: &str) -> bool {
    function_named(word).is_some_and(|function| function.is_reserved)
}

pub(super) fn seat_named(word: &str) -> Option<usize> {
    SEATS.iter().position(|&seat| seat == word)
}

pub(super) fn suit_named(word: &str) -> Option<usize> {
    SUITS.iter().position(|&suit| suit == word || suit.strip_suffix('s') == Some(word))
}

pub(super) fn is_reserved(word: &str) -> bool {
    STATEMENTS.iter().chain(&PRINTS).chain(&OTHER_WORDS).chain(&SEATS).any(|&own| own == word)
        || is_function(word)
}
