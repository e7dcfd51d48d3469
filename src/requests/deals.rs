//! `deals`

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use ts_rs::TS;

use super::context::{Context, Request};
use super::counted::Counted;
use crate::counts::deals::{Deck, Explanation, UniqueSeries, Weights};
use crate::engine::driver::Choice;
use crate::error::Result;
use crate::sizes::Sizes;
use crate::watch::Stage;

/// How many deals are there, if only the top cards of a suit are told apart?
#[derive(SmartDefault, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Deals {
    /// The cards told apart: one number, or one for each suit. By default, five.
    #[default(Sizes(vec![5]))]
    pub unique: Sizes,
    /// The cards in each hand; by default, as in bridge.
    #[default(Sizes(vec![13; 4]))]
    pub hands: Sizes,
    /// The cards in each suit, likewise.
    #[default(Sizes(vec![13; 4]))]
    pub suits: Sizes,
    /// Count for every number of unique cards instead.
    pub table: bool,
    /// Add [`Deck::weights`].
    pub weights: bool,
    /// Add [`Deck::explain`].
    pub explain: bool,
    /// Where to count.
    pub backend: Choice,
}

/// The answer to [`Deals`].
#[derive(Serialize, TS)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the names say it")]
pub enum DealCounts {
    #[non_exhaustive]
    Deck {
        #[serde(flatten)]
        counted: Counted<Deck>,
        #[serde(flatten)]
        #[ts(skip)]
        weights: Option<Weights>,
        #[serde(flatten)]
        #[ts(skip)]
        explanation: Option<Explanation>,
    },
    Table(Counted<UniqueSeries>),
}

impl Request for Deals {
    type Answer = DealCounts;

    async fn answer(self, context: &Context) -> Result<DealCounts> {
        let (hands, suits) = (&self.hands.0, &self.suits.0);
        if self.table {
            let unique = ("unique", self.unique != Self::default().unique);
            context.exclude(
                "a table",
                &[unique, ("weights", self.weights), ("explain", self.explain)],
            )?;
            let series = UniqueSeries::checked(hands, suits)?;
            return Ok(DealCounts::Table(context.count(series, self.backend).await?));
        }
        let deck = Deck::checked(hands, suits, &self.unique.0)?;
        // Before the count, since they may be refused.
        context.options.watch().begin(Stage::Tabulating);
        let weights = self.weights.then(|| deck.weights()).transpose()?;
        let explanation = self.explain.then(|| deck.explain());
        let counted = context.count(deck, self.backend).await?;
        Ok(DealCounts::Deck { counted, weights, explanation })
    }
}
