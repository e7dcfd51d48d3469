//! `check`

use serde::Deserialize;
use ts_rs::TS;

use super::context::{Context, Request};
use super::{bingo_odds::Prize, inputs::Text, tickets::TicketRules};
use crate::bingo::check::{Checker, Verdict, find};
use crate::bingo::reader::{Calls, Cell, PlayerCard, Reading};
use crate::error::{Result, fail};

/// Which bingo card has won?
#[derive(Default, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct Check {
    /// The cards, in any form that [`Reading::new`] takes. Calls may stand above or below them.
    pub cards: Text,
    /// The balls called, in order. If the cards have calls too, the lists must be equal.
    pub calls: Option<Text>,
    /// The card that is claimed, as for [`find`].
    pub card: Option<String>,
    /// What else stands for a free centre.
    pub free: Option<String>,
    /// The balls of the game, if that is known. A card of another game then gets a note.
    pub game: Option<u32>,
    /// What wins.
    #[serde(flatten)]
    pub prize: Prize,
    /// The rules that tickets are held to.
    #[serde(flatten)]
    pub rules: TicketRules,
}

/// The answer to [`Check`]. Each verdict has its own warnings.
#[non_exhaustive]
pub struct Checked {
    /// The cards, in the order of the input.
    pub cards: Vec<PlayerCard>,
    /// A verdict for each card.
    pub verdicts: Vec<Verdict>,
    /// The place of the card that is claimed, from 0.
    pub claimed: Option<usize>,
    /// Whether the input has calls of its own.
    pub has_calls: bool,
}

impl Request for Check {
    type Answer = Checked;

    async fn answer(self, context: &mut Context) -> Result<Checked> {
        let given: Option<Calls> = self.calls.map(|calls| calls.parse(str::parse)).transpose()?;
        let (goal, rules) = (self.prize.goal()?, self.rules.checked()?);
        self.cards.parse(|text| -> Result<_> {
            let Reading { boards: cards, calls, notes } = Reading::of(text, &rules, self.free.as_deref())?;
            if given.is_some() && calls.is_some() && given != calls {
                fail!(Input, "the input has calls of its own, which differ from those given; keep only one list");
            }
            notes.iter().chain(given.iter().flat_map(Calls::notes)).for_each(|note| context.note(note));
            self.game.and_then(|balls| wrong_game(&cards, balls)).inspect(|note| context.note(note));
            let (has_calls, calls) = (calls.is_some(), given.or(calls));
            if calls == Some(Calls::default()) {
                context.note("the list of calls is empty");
            }
            let claimed = self.card.map(|card| find(&cards, &card)).transpose()?;
            let verdicts = Checker::new(goal, calls).check_all(&cards)?;
            Ok(Checked { cards, verdicts, claimed, has_calls })
        })
    }
}

fn wrong_game(cards: &[PlayerCard], balls: u32) -> Option<String> {
    cards.iter().flat_map(PlayerCard::rows).flatten().find_map(|&cell| match cell {
        Cell::Number(number) if !(1..=balls).contains(&number) => Some(format!(
            "a card has the number {number}, which cannot be called in a game of {balls} balls; \
             choose the game that the cards are for"
        )),
        _ => None,
    })
}
