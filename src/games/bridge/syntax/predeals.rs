//! Reads `predeal`.

use super::parser::Parser;
use super::words::{seat_named, suit_named};
use crate::games::bridge::cards::{CARDS, RANK_LETTERS, SEATS, SUIT_LETTERS, SUITS};
use crate::problem::Result;

impl Parser<'_> {
    pub(super) fn predeal(&mut self, place: usize) -> Result<()> {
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
}
