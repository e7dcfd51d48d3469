//! Reads the functions of a hand.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::state::{Parser, Warning};
use super::tokens::Kind;
use super::words::{Function, function_named, seat_named, suit_named};
use crate::bridge::cards::{Lengths, RANK_LETTERS, SUIT_LETTERS, Shapes, all_shapes};
use crate::bridge::language::ratings::Rating;
use crate::bridge::language::tree::{Node, NodeId, Scale};
use crate::error::Result;
use crate::math::expression::Operator;

/// A length for each suit, or `None` for `x`.
type Pattern = [Option<u8>; 4];

fn pattern_named(word: &str) -> Option<Pattern> {
    let length = |place: char| match place {
        'x' | 'X' => Some(None),
        _ => place.to_digit(10).map(|length| Some(length as u8)),
    };
    word.chars().map(length).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn matches(pattern: Pattern, any_order: bool, shape: Lengths) -> bool {
    let wanted = pattern.iter().flatten();
    if any_order {
        wanted.clone().all(|length| {
            wanted.clone().filter(|&l| l == length).count()
                <= shape.iter().filter(|&l| l == length).count()
        })
    } else {
        pattern
            .iter()
            .zip(shape)
            .all(|(wanted, length)| wanted.is_none_or(|wanted| wanted == length))
    }
}

impl Parser<'_> {
    pub(super) fn seat(&mut self) -> Result<usize> {
        self.tokens.read("north, east, south or west", seat_named)
    }

    pub(super) fn suit(&mut self) -> Result<usize> {
        self.tokens.read("spades, hearts, diamonds or clubs", suit_named)
    }

    /// A call that is an error only if something uses it.
    pub(super) fn refused(&mut self, why: &str) -> Result<NodeId> {
        let (place, name) = (self.tokens.place(), self.tokens.take());
        self.tokens.skip_brackets()?;
        Ok(self.add(place, Node::Refused(format!("`{name}` cannot be counted: {why}"))))
    }

    pub(super) fn function(&mut self) -> Result<NodeId> {
        let place = self.tokens.place();
        if let Some(Function::Refused(why)) = function_named(self.tokens.peek()) {
            return self.refused(why);
        }
        let function = self.tokens.read("a function", function_named)?;
        if matches!(function, Function::Shape) && self.tokens.kind() == Some(Kind::Braces) {
            self.tokens.take();
            let why = "`shape{}` is DealerV2's, and not supported; list the shapes, as in shape(north, any 4333 + 54xx)";
            return Ok(self.add(place, Node::Refused(why.to_owned())));
        }
        self.tokens.expect("(")?;
        let seat = self.seat()?;
        let node = match function {
            Function::Length(suit) => {
                Node::Points { scale: Scale::Length, seat, suits: suit..=suit }
            }
            Function::Points(scale) => Node::Points { scale, seat, suits: self.suits()? },
            Function::Losers => Node::Rating { rating: Rating::Losers, seat, suits: self.suits()? },
            Function::Quality => {
                let suit = self.tokens.expect(",").and_then(|()| self.suit())?;
                Node::Rating { rating: Rating::Quality, seat, suits: suit..=suit }
            }
            Function::FourCs => self.four_cs(place, seat),
            Function::HasCard => self.card(seat)?,
            Function::Shape | Function::Refused(_) => Node::Shape { seat, shapes: self.shapes()? },
        };
        self.tokens.expect(")")?;
        Ok(self.add(place, node))
    }

    fn four_cs(&mut self, place: usize, seat: usize) -> Node {
        let shapes = all_shapes().filter(|shape| shape.iter().all(|&length| length >= 3)).collect();
        let [suits, is_flat, flat, other] = [
            Node::Rating { rating: Rating::FourCs, seat, suits: 0..=3 },
            Node::Shape { seat, shapes },
            Node::Number(Rating::FOUR_CS_BASE + Rating::FOUR_CS_IF_FLAT),
            Node::Number(Rating::FOUR_CS_BASE),
        ]
        .map(|node| self.add(place, node));
        Node::Binary(Operator::Add, suits, self.add(place, Node::Choose(is_flat, flat, other)))
    }

    fn suits(&mut self) -> Result<RangeInclusive<usize>> {
        if self.tokens.take_if(",") { self.suit().map(|suit| suit..=suit) } else { Ok(0..=3) }
    }

    fn card(&mut self, seat: usize) -> Result<Node> {
        self.tokens.expect(",")?;
        self.tokens.read("a card with its rank first, as in AS or TH", |word| {
            let (rank, suit) = word.to_uppercase().replace("10", "T").chars().collect_tuple()?;
            let suit = SUIT_LETTERS.find(suit)?;
            Some(Node::Points {
                scale: Scale::Rank(RANK_LETTERS.find(rank)?),
                seat,
                suits: suit..=suit,
            })
        })
    }

    /// Reads up to the closing bracket. A comma between patterns is a plus.
    fn shapes(&mut self) -> Result<Shapes> {
        self.tokens.expect(",")?;
        let (mut shapes, mut after_any) = (Shapes::default(), false);
        loop {
            let adds = self.tokens.take_if("+") || !self.tokens.take_if("-");
            let any_order = self.tokens.take_if("any");
            let (place, word) = (self.tokens.place(), self.tokens.peek());
            let pattern =
                self.tokens.read("a shape of four digits or x, as in 54xx", pattern_named)?;
            let matching =
                all_shapes().filter(|&shape| matches(pattern, any_order, shape)).collect_vec();
            matching.iter().for_each(|&shape| shapes.set(shape, adds));

            let reads_as_any =
                pattern.iter().all(Option::is_some) && pattern.iter().rev().is_sorted();
            let mistake = if matching.is_empty() {
                Some(format!("no hand has the shape {word}, since its lengths do not add up to 13"))
            } else {
                (after_any && adds && !any_order && reads_as_any)
                    .then(|| format!("`any` applies to one pattern only, so {word} is in suit order; write `any {word}` for every order"))
            };
            // The node of this call is the next to be added.
            let about = Some(self.tree.nodes.len());
            self.warnings.extend(mistake.map(|text| Warning { about, place, text }));
            after_any = any_order || after_any && reads_as_any;
            if !self.tokens.take_if(",") && !matches!(self.tokens.peek(), "+" | "-") {
                return Ok(shapes);
            }
        }
    }
}
