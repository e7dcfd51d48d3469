//! `bingo-odds`

use std::num::NonZeroU32;

use itertools::Itertools;
use serde::Deserialize;
use smart_default::SmartDefault;
use ts_rs::TS;

use super::context::{Context, Request};
use super::{counted::Counted, inputs::Text};
use crate::bingo::{Card, Game, Goal, Pattern};
use crate::engine::driver::Choice;
use crate::error::Result;

/// How likely is a bingo win by each call?
#[derive(SmartDefault, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "BingoOddsRequest")]
#[non_exhaustive]
pub struct BingoOdds {
    /// The rows of a square card; by default, five.
    #[default = 5]
    pub size: u32,
    /// The balls in all; by default, as [`Card::usual_balls`].
    pub balls: Option<u32>,
    /// The centre is not free.
    pub no_free: bool,
    /// How many cards are in play; by default, one.
    #[default = 1]
    pub cards: u64,
    /// Play 90-ball tickets in place of square cards.
    pub ticket: bool,
    /// What wins.
    #[serde(flatten)]
    pub prize: Prize,
    /// Where to count.
    pub backend: Choice,
}

/// What wins. By default, one of [`Pattern::default`].
#[derive(Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Prize {
    /// The lines of any of these count.
    pub pattern: Vec<PatternSource>,
    /// They also count in each quarter turn.
    pub rotate: bool,
    /// They also count wherever else they fit.
    pub slide: bool,
    /// How many lines must be complete at once.
    pub lines: Option<NonZeroU32>,
}

/// Where a [`Pattern`] comes from.
#[derive(Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PatternSource {
    /// Such as `corners`.
    Name(String),
    /// As for [`Pattern::drawn`].
    Drawing(Text),
}

impl Prize {
    pub(super) fn goal(&self) -> Result<Goal> {
        let pattern = |source: &PatternSource| match source {
            PatternSource::Name(name) => Ok(name.parse()?),
            PatternSource::Drawing(grids) => grids.parse(Pattern::drawn),
        };
        let usual = Goal::default();
        let patterns = self.pattern.iter().map(pattern).pad_using(1, |_| Ok(usual.pattern.clone()));
        let pattern = patterns.process_results(|patterns| Pattern::any(patterns))?;
        Ok(Goal {
            pattern: pattern.moved(self.rotate, self.slide),
            lines: self.lines.unwrap_or(usual.lines),
        })
    }
}

impl Request for BingoOdds {
    type Answer = Counted<Game>;

    async fn answer(self, context: &Context) -> Result<Counted<Game>> {
        if self.ticket {
            let size = ("size", self.size != Self::default().size);
            context.exclude("a ticket", &[size, ("no-free", self.no_free)])?;
        }
        let square = Card::Square { size: self.size, free: !self.no_free };
        let card = if self.ticket { Card::Ticket } else { square };
        let balls = self.balls.unwrap_or(card.usual_balls());
        context
            .count(Game::checked(card, self.prize.goal()?, balls, self.cards)?, self.backend)
            .await
    }
}
