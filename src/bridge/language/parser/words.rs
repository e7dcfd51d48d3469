//! The words of the language.

use crate::bridge::cards::{SEATS, SUITS};
use crate::bridge::language::tree::{ALTERNATES, Scale};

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

pub(super) const NEEDS_PLAY: &str =
    "it needs double-dummy play. Remove it, or simulate with dealer";

#[derive(Clone, Copy)]
pub(super) enum Function {
    Length(usize),
    Points(Scale),
    Losers,
    Quality,
    FourCs,
    HasCard,
    Shape,
    Refused(&'static str),
}

/// Either may be singular or plural.
fn same_word(word: &str, name: &str) -> bool {
    word.strip_suffix('s').unwrap_or(word) == name.strip_suffix('s').unwrap_or(name)
}

pub(super) fn function_named(word: &str) -> Option<Function> {
    let by_number = word
        .strip_prefix("pt")
        .filter(|digit| digit.len() == 1)
        .and_then(|digit| digit.parse().ok());
    let is_alternate =
        |&(name, _): &(&str, _)| word == name || name.strip_suffix('s') == Some(word);
    let alternate = by_number.or_else(|| ALTERNATES.iter().position(is_alternate));
    Some(match word {
        "hcp" | "hcps" => Function::Points(Scale::Hcp),
        "control" | "controls" => Function::Points(Scale::Controls),
        "loser" | "losers" => Function::Losers,
        "hascard" => Function::HasCard,
        "shape" => Function::Shape,
        "trick" | "tricks" => Function::Refused(NEEDS_PLAY),
        "rnd" => Function::Refused("it is random. Remove it, or simulate with dealer"),
        "quality" => Function::Quality,
        "cccc" => Function::FourCs,
        "score" | "imp" | "imps" => {
            Function::Refused("it is not supported. Remove it, or simulate with dealer")
        }
        _ => {
            return suit_named(word)
                .map(Function::Length)
                .or(alternate.map(|n| Function::Points(Scale::Alternate(n))));
        }
    })
}

/// For a function that only DealerV2 has: why it cannot be counted, and what to do.
pub(super) fn later_function(word: &str) -> Option<&'static str> {
    Some(match word {
        "ltc" => "it is DealerV2's count of half losers. Use `losers`, which counts whole ones",
        "dds" | "par" | "trix" => {
            "it is DealerV2's, and needs double-dummy play. Simulate with DealerV2"
        }
        "opc" | "usereval" => {
            "it is DealerV2's, and asks another program. Write the count with `hcp`, `pointcount` and `?:`"
        }
        _ => return None,
    })
}

pub(super) fn is_function(word: &str) -> bool {
    function_named(word).is_some()
}

pub(super) fn seat_named(word: &str) -> Option<usize> {
    SEATS.iter().position(|&seat| seat == word)
}

pub(super) fn suit_named(word: &str) -> Option<usize> {
    SUITS.iter().position(|suit| same_word(word, suit))
}

pub(super) fn is_reserved(word: &str) -> bool {
    STATEMENTS.iter().chain(&PRINTS).chain(&OTHER_WORDS).chain(&SEATS).any(|&own| own == word)
        || is_function(word)
}
