//! Reads the statements of a script.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::checks;
use super::functions::{is_function, seat_named, suit_named};
use super::tokens::{Kind, Tokens, locate};
use crate::bridge::cards::{CARDS, RANK_LETTERS, SEATS, SUIT_LETTERS, SUITS, Values};
use crate::bridge::tree::{Action, Measure, NodeId, Tree, axis_bins, from_the_ace};
use crate::error::{Result, fail};
use crate::expression::Interval;

const MAX_BYTES: usize = 1 << 20;
const MAX_ACTIONS: usize = 500;
const MAX_FREQUENCY_BINS: usize = 20_000;
const MAX_POINTS: i64 = 1_000_000;

const STATEMENTS: [&str; 9] = [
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
const PRINTS: [&str; 8] = [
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

pub(in crate::bridge) struct Parsed {
    pub(in crate::bridge) tree: Tree,
    pub(in crate::bridge) warnings: Vec<String>,
    pub(in crate::bridge) ignored: Vec<String>,
}

pub(in crate::bridge) fn parse(source: &str) -> Result<Parsed> {
    if source.len() > MAX_BYTES {
        fail!(Limit, "the script is over the limit of 1 MiB; remove what it does not use");
    }
    let mut parser = Parser {
        tokens: Tokens::new(source)?,
        tree: Tree::default(),
        names: FxHashMap::default(),
        warnings: Vec::new(),
        ignored: IndexSet::new(),
        nesting: 0,
        last_predeal: 0,
    };
    if parser.tokens.kind().is_none() {
        fail!(Input, "the script is empty; write a condition, such as hcp(north) >= 15");
    }
    while parser.tokens.kind().is_some() {
        parser.statement()?;
    }
    let Parser { tokens, tree, warnings, ignored, last_predeal, .. } = parser;
    if tree.predeal.deals() == 0 {
        return Err(tokens.error(
            last_predeal,
            "the predeal is impossible: no deal has all its cards and lengths",
        ));
    }
    let live = tree.live();
    checks::check(&tree, &live, &tokens)?;
    let matters =
        |warning: &Warning| warning.about.is_none_or(|node| live.binary_search(&node).is_ok());
    let warnings = warnings.into_iter().filter(matters).take(20);
    Ok(Parsed {
        warnings: warnings
            .map(|warning| format!("{}: {}", locate(source, warning.place), warning.text))
            .collect(),
        ignored: ignored.into_iter().map_into().collect(),
        tree,
    })
}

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
    ignored: IndexSet<&'a str>,
    last_predeal: usize,
}

pub(super) fn is_reserved(word: &str) -> bool {
    STATEMENTS.iter().chain(&PRINTS).chain(&OTHER_WORDS).chain(&SEATS).contains(&word)
        || is_function(word)
}

impl Parser<'_> {
    fn statement(&mut self) -> Result<()> {
        let (place, word) = (self.tokens.place(), self.tokens.peek());
        if self.tokens.ahead(1) == "=" && self.tokens.kind() == Some(Kind::Word) {
            return self.definition();
        }
        if !STATEMENTS.contains(&word) {
            return self.condition(place);
        }
        self.tokens.take();
        match word {
            "condition" => return self.condition(place),
            "action" => return self.actions(place),
            "predeal" => return self.predeal(place),
            "pointcount" => return self.values().map(|values| self.tree.hcp = values),
            "altcount" => {
                let number = self.tokens.read("a number from 0 to 9", |word| {
                    word.parse().ok().filter(|&n: &usize| n < 10)
                })?;
                return self.values().map(|values| self.tree.alternates[number] = values);
            }
            "dealer" => _ = self.seat()?,
            "vulnerable" => {
                let is_side = |word: &str| {
                    ["none", "ns", "ew", "all", "both"].contains(&word.to_lowercase().as_str())
                };
                self.tokens.read("none, ns, ew or all", |word| is_side(word).then_some(()))?;
            }
            _ => _ = self.tokens.read("a number", |word| word.parse::<u128>().ok())?,
        }
        self.ignored.insert(word);
        Ok(())
    }

    fn definition(&mut self) -> Result<()> {
        let (place, name) = (self.tokens.place(), self.tokens.take());
        if is_reserved(name) || name.starts_with(|first: char| first.is_ascii_digit()) {
            return Err(self.tokens.error(
                place,
                format_args!("`{name}` cannot be a name; choose another, or compare with `==`"),
            ));
        }
        self.tokens.take();
        let value = self.expression()?;
        match self.names.insert(name, value) {
            Some(_) => Err(self.tokens.error(
                place,
                format_args!("`{name}` is defined twice; rename one, or compare with `==`"),
            )),
            None => Ok(()),
        }
    }

    fn condition(&mut self, place: usize) -> Result<()> {
        if self.tree.condition != Tree::default().condition {
            let text =
                "this second condition discards the first; join them with `and` to have both";
            self.warnings.push(Warning { about: None, place, text: text.to_owned() });
        }
        self.tree.condition = self.expression()?;
        Ok(())
    }

    fn values(&mut self) -> Result<Values> {
        let mut values = Vec::new();
        loop {
            let place = self.tokens.place();
            values.push(self.tokens.integer()?);
            if values.len() > CARDS || values.iter().any(|value| value.abs() > MAX_POINTS) {
                return Err(self.tokens.error(
                    place,
                    format_args!("give at most {CARDS} values, none past {MAX_POINTS}"),
                ));
            }
            if !self.tokens.peek().starts_with(|first: char| first == '-' || first.is_ascii_digit())
            {
                return Ok(from_the_ace(&values));
            }
        }
    }

    fn predeal(&mut self, place: usize) -> Result<()> {
        self.last_predeal = place;
        let mut seat = None;
        loop {
            let tokens = &self.tokens;
            if suit_named(tokens.peek()).is_some() && tokens.ahead(4) == "==" {
                self.predeal_length()?;
            } else if let Some(seat) = seat.filter(|_| seat_named(tokens.peek()).is_none()) {
                self.predeal_holding(seat)?;
            } else {
                let named = self.seat()?;
                self.predeal_holding(*seat.insert(named))?;
            }
            let tokens = &mut self.tokens;
            let goes_on = seat_named(tokens.peek()).is_some()
                || suit_named(tokens.peek()).is_some() && tokens.ahead(4) == "==";
            if !goes_on && !tokens.take_if(",") {
                return Ok(());
            }
        }
    }

    fn predeal_length(&mut self) -> Result<()> {
        let place = self.tokens.place();
        let suit = self.suit()?;
        self.tokens.expect("(")?;
        let seat = self.seat()?;
        self.tokens.expect(")")?;
        self.tokens.expect("==")?;
        let length = self.tokens.read("a length", |word| word.parse().ok())?;
        if *self.tree.predeal.lengths[suit][seat].get_or_insert(length) != length {
            let (suit, seat) = (SUITS[suit], SEATS[seat]);
            return Err(self.tokens.error(
                place,
                format_args!("the predeal is impossible: {seat} is given two lengths in {suit}"),
            ));
        }
        Ok(())
    }

    fn predeal_holding(&mut self, seat: usize) -> Result<()> {
        let place = self.tokens.place();
        let (suit, ranks) =
            self.tokens.read("a suit letter and its cards, as in SAKT2", |word| {
                let word = word.to_uppercase().replace("10", "T");
                let suit = SUIT_LETTERS.find(word.chars().next()?)?;
                Some((
                    suit,
                    word[1..]
                        .chars()
                        .map(|rank| RANK_LETTERS.find(rank))
                        .collect::<Option<Vec<_>>>()?,
                ))
            })?;
        for rank in ranks {
            let cause = if self.tree.predeal.free(suit) >> rank & 1 == 0 {
                format!(
                    "{}{} is predealt twice",
                    &SUIT_LETTERS[suit..=suit],
                    &RANK_LETTERS[rank..=rank]
                )
            } else if self.tree.predeal.room()[seat] == 0 {
                format!("{} is predealt more than {CARDS} cards", SEATS[seat])
            } else {
                self.tree.predeal.cards[suit][seat] |= 1 << rank;
                continue;
            };
            return Err(self
                .tokens
                .error(place, format_args!("the predeal is impossible: {cause}")));
        }
        Ok(())
    }

    fn actions(&mut self, place: usize) -> Result<()> {
        if !std::mem::take(&mut self.tree.actions).is_empty() {
            let text =
                "this second list of actions discards the first; make them one list to have both";
            self.warnings.push(Warning { about: None, place, text: text.to_owned() });
        }
        let start = self.tokens.place();
        loop {
            let (place, word) = (self.tokens.place(), self.tokens.peek());
            let is_first = place == start;
            let action = match word {
                "average" => Action::Average { label: self.label(), of: self.measure()? },
                "frequency" => Action::Frequency { label: self.label(), axes: self.axes()? },
                "evalcontract" => {
                    Action::Average { label: String::new(), of: self.refused_action()? }
                }
                _ if PRINTS.contains(&word) => {
                    self.print()?;
                    self.tokens.take_if(",");
                    continue;
                }
                _ if is_first && !word.is_empty() && !STATEMENTS.contains(&word) => {
                    return Err(self.tokens.expected("average, frequency or a print action"));
                }
                _ => return Ok(()),
            };
            self.tree.actions.push(action);
            if self.tree.actions.len() > MAX_ACTIONS {
                return Err(self.tokens.error(
                    place,
                    format_args!(
                        "there are more actions than the limit of {MAX_ACTIONS}; split the script"
                    ),
                ));
            }
            self.tokens.take_if(",");
        }
    }

    /// Takes the action's own word too.
    fn label(&mut self) -> String {
        self.tokens.take();
        let quoted = (self.tokens.kind() == Some(Kind::Text)).then(|| self.tokens.take());
        quoted.unwrap_or_default().trim_matches(['"', '“', '”']).to_owned()
    }

    fn measure(&mut self) -> Result<Measure> {
        let start = self.tokens.place();
        let node = self.expression()?;
        let source =
            self.tokens.source[start..self.tokens.end_of_previous()].split_whitespace().join(" ");
        Ok(Measure { node, source })
    }

    fn refused_action(&mut self) -> Result<Measure> {
        Ok(Measure { node: self.refused("it needs double-dummy play")?, source: String::new() })
    }

    fn axes(&mut self) -> Result<Vec<(Measure, Interval)>> {
        self.tokens.expect("(")?;
        let mut axes = Vec::new();
        while axes.is_empty() || axes.len() == 1 && self.tokens.take_if(",") {
            let of = self.measure()?;
            self.tokens.expect(",")?;
            let (place, low) = (self.tokens.place(), self.tokens.integer()?);
            self.tokens.expect(",")?;
            let high = self.tokens.integer()?;
            if low > high {
                return Err(self
                    .tokens
                    .error(place, "this range runs backwards; give the low end first"));
            }
            axes.push((of, Interval::new(low, high)));
            if axes.iter().map(|&(_, range)| axis_bins(range)).product::<usize>()
                > MAX_FREQUENCY_BINS
            {
                return Err(self.tokens.error(place, format_args!("this table is over the limit of {MAX_FREQUENCY_BINS} bins; narrow its range")));
            }
        }
        self.tokens.expect(")").map(|()| axes)
    }

    /// Passes over a print action. Two of them may be followed by an expression to print.
    fn print(&mut self) -> Result<()> {
        let word = self.tokens.take();
        self.ignored.insert(word);
        let next = self.tokens.peek();
        let is_operand = matches!(next, "(" | "!" | "not" | "-")
            || next.starts_with(|first: char| first.is_ascii_digit())
            || is_function(next)
            || self.names.contains_key(next);
        if matches!(word, "printoneline" | "printcompact") && is_operand {
            return self.expression().map(|_| ());
        }
        if matches!(word, "print" | "printes") { self.tokens.skip_brackets() } else { Ok(()) }
    }
}
