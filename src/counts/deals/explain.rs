//! The formula, written out with a deck's own numbers.

use itertools::Itertools;
use serde::Serialize;

use super::deck::{Deck, Suit};

/// A deck's count as a formula.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// In words and symbols.
    pub formula: String,
    /// One line of PARI/GP that gives the count.
    pub pari: String,
}

impl Deck {
    /// The coefficient that the `formula` backend extracts. There is a variable for each hand, and a
    /// last one for the undealt pile if there is one.
    pub fn explain(&self) -> Explanation {
        let hands = self.hands_and_pile();
        let names = (1..=hands.len()).map(|hand| format!("x{hand}")).collect_vec();
        let sum = names.join("+");
        let polynomial = |h: &dyn Fn(Suit) -> String| {
            let factor = |(times, suit): (usize, Suit)| {
                let factor = format!("({sum})^{} * {}", suit.unique, h(suit));
                if times == 1 { factor } else { format!("({factor})^{times}") }
            };
            self.each_suit().sorted().rev().dedup_with_count().map(factor).join(" * ")
        };

        let monomial = match hands.iter().all_equal_value() {
            Ok(cards) => format!("({})^{cards}", names.join(" ")),
            Err(_) => {
                names.iter().zip(&hands).map(|(name, cards)| format!("{name}^{cards}")).join(" ")
            }
        };
        let formula = format!(
            "the coefficient of {monomial} in {}, where h(k) is the sum of all monomials of degree k in {}",
            polynomial(&|suit| format!("h({})", suit.cards - suit.unique)),
            names.join(", ")
        );

        // `x` outranks every other variable in GP, so it can carry the series.
        let denominator = names.iter().map(|name| format!("(1-{name}*x)")).join("*");
        let in_gp = polynomial(&|suit| {
            let degree = suit.cards - suit.unique;
            format!("polcoef(1/({denominator}+O(x^{})),{degree},x)", degree + 1)
        });
        let extract = |inner, (name, cards)| format!("polcoef({inner},{cards},{name})");
        Explanation { formula, pari: names.iter().zip(&hands).fold(in_gp, extract) }
    }
}
