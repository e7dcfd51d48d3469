//! One deck, and a table of decks, as jobs.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Deck, formula, plan, reference};
use crate::engine::{Deferred, Job, Plan, Tally, Work, parse_rules};
use crate::error::{Result, fail};

const MAX_TABLE_ROWS: u32 = 256;

/// The counts for 0 unique cards a suit, 1, 2 and so on, up to the longest suit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    rows: Vec<Deck>,
}

/// One row of a [`Table`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableRow {
    /// The cards told apart in each suit; in a shorter suit, all of them.
    pub unique: u32,
    /// The deals.
    pub count: BigUint,
}

impl Table {
    /// The table for hands and suits of these sizes.
    ///
    /// # Errors
    /// As for [`Deck::new`], or if a suit has more than 255 cards.
    pub fn new(hands: &[u32], suits: &[u32]) -> Result<Self> {
        let deck = |unique: u32| {
            Deck::new(hands, suits, &suits.iter().map(|&cards| unique.min(cards)).collect_vec())
        };
        let longest = deck(0)?.suits().iter().copied().max().unwrap_or(0);
        if longest >= MAX_TABLE_ROWS {
            fail!(
                Limit,
                "the table is over the limit of {MAX_TABLE_ROWS} rows; count for one number of unique cards instead"
            );
        }
        Ok(Self { rows: (0..=longest).map(deck).try_collect()? })
    }

    /// The deck of the first row, which tells no cards apart.
    pub fn deck(&self) -> &Deck {
        &self.rows[0]
    }
}

#[derive(Deserialize)]
struct StoredRules {
    hands: Vec<u32>,
    suits: Vec<u32>,
    #[serde(default)]
    unique: Vec<u32>,
}

impl Job for Deck {
    type Answer = BigUint;
    const KIND: &'static str = "deals";
}

impl Work for Deck {
    fn rules(&self) -> Value {
        json!({ "hands": self.hands(), "suits": self.suits(), "unique": self.unique() })
    }

    fn from_rules(rules: &Value) -> Result<Self> {
        let StoredRules { hands, suits, unique } = parse_rules(rules)?;
        Self::new(&hands, &suits, &unique)
    }

    fn bins(&self) -> usize {
        1
    }

    fn plan(&self) -> Result<Deferred<'_, Plan<'_>>> {
        plan::plan(std::slice::from_ref(self))
    }

    fn reference(&self) -> Result<Deferred<'_, Tally>> {
        Ok(reference::count(std::slice::from_ref(self)))
    }

    fn formula(&self) -> Result<Deferred<'_, Vec<BigInt>>> {
        Ok(formula::count(std::slice::from_ref(self)))
    }

    fn answer(&self, sums: &[BigInt]) -> Result<BigUint> {
        Ok(sums[0].magnitude().clone())
    }
}

impl Job for Table {
    type Answer = Vec<TableRow>;
    const KIND: &'static str = "deals-table";
}

impl Work for Table {
    fn rules(&self) -> Value {
        json!({ "hands": self.deck().hands(), "suits": self.deck().suits() })
    }

    fn from_rules(rules: &Value) -> Result<Self> {
        let StoredRules { hands, suits, .. } = parse_rules(rules)?;
        Self::new(&hands, &suits)
    }

    fn bins(&self) -> usize {
        self.rows.len()
    }

    fn plan(&self) -> Result<Deferred<'_, Plan<'_>>> {
        plan::plan(&self.rows)
    }

    fn reference(&self) -> Result<Deferred<'_, Tally>> {
        Ok(reference::count(&self.rows))
    }

    fn formula(&self) -> Result<Deferred<'_, Vec<BigInt>>> {
        Ok(formula::count(&self.rows))
    }

    fn answer(&self, sums: &[BigInt]) -> Result<Vec<TableRow>> {
        let row =
            |(unique, sum): (u32, &BigInt)| TableRow { unique, count: sum.magnitude().clone() };
        Ok((0..).zip(sums).map(row).collect())
    }
}
