//! `tickets`

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use ts_rs::TS;

use super::context::{Context, Request};
use super::counted::Counted;
use crate::bingo::cards::{SquareGame, Strips};
use crate::counts::tickets::Rules;
use crate::engine::driver::Choice;
use crate::error::{Result, fail};
use crate::sizes::Sizes;

/// The balls of the game that is played with tickets.
const TICKET_GAME: u32 = 90;

/// How many bingo tickets, strips or square cards are there?
#[derive(Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tickets {
    /// The balls of the game: 90, the default, has tickets; 75, 80 and 30 have square cards.
    pub game: Option<u32>,
    /// Count strips of tickets.
    pub strips: bool,
    /// The rules of each ticket.
    #[serde(flatten)]
    pub rules: TicketRules,
    /// Where to count.
    pub backend: Choice,
}

/// The arguments of [`Rules::checked`]. The default is the UK's.
#[derive(SmartDefault, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TicketRules {
    /// The rows of a ticket.
    #[default(Rules::default().rows())]
    pub rows: u32,
    /// The numbers in each row.
    #[default(Rules::default().per_row())]
    pub per_row: u32,
    /// How many numbers each column draws on.
    #[default(Sizes(Rules::default().columns().to_vec()))]
    pub columns: Sizes,
    /// The fewest numbers in a column.
    #[default(*Rules::default().fill().start())]
    pub min_per_column: u32,
    /// The most numbers in a column; by default, the rows.
    pub max_per_column: Option<u32>,
}

/// The answer to [`Tickets`].
#[derive(Serialize, TS)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the names say it")]
pub enum TicketCounts {
    Tickets(Box<Counted<Rules>>),
    Strips(Counted<Strips>),
    Cards(Counted<SquareGame>),
}

impl TicketRules {
    pub(super) fn checked(&self) -> Result<Rules> {
        let fill = self.min_per_column..=self.max_per_column.unwrap_or(self.rows);
        Rules::checked(self.rows, self.per_row, &self.columns.0, fill)
    }
}

/// The game that has so many balls, unless it is played with tickets.
pub(super) fn square_game(
    balls: Option<u32>,
    rules: &Rules,
    strips: bool,
    context: &Context,
) -> Result<Option<SquareGame>> {
    let Some(balls) = balls.filter(|&balls| balls != TICKET_GAME) else { return Ok(None) };
    if strips || *rules != Rules::default() {
        let game = context.flag("game");
        fail!(Input, "strips and the rules of a ticket are only for {game} 90; leave them out");
    }
    Ok(Some(balls.to_string().parse()?))
}

impl Request for Tickets {
    type Answer = TicketCounts;

    async fn answer(self, context: &Context) -> Result<TicketCounts> {
        let (rules, backend) = (self.rules.checked()?, self.backend);
        Ok(match square_game(self.game, &rules, self.strips, context)? {
            Some(game) => TicketCounts::Cards(context.count(game, backend).await?),
            None if self.strips => {
                TicketCounts::Strips(context.count(Strips::checked(rules)?, backend).await?)
            }
            None => TicketCounts::Tickets(context.count(rules, backend).await?.into()),
        })
    }
}
