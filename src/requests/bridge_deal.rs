//! `bridge-deal`

use std::{num::NonZeroU64, str::FromStr};

use itertools::Itertools;
use serde::Deserialize;
use serde_with::DeserializeFromStr;
use ts_rs::TS;

use super::context::{Context, Request};
use super::inputs::{Seed, Text};
use crate::bridge::{Board, BoardSettings, Dealer, Script, Seat, Vulnerability};
use crate::engine::driver::{Choice, Pool};
use crate::error::{Error, Result, fail};

const USUAL_COUNT: u64 = 40;
/// The words of a script that are followed here.
const FOLLOWED: [&str; 6] = ["produce", "dealer", "vulnerable", "title", "seed", "generate"];

/// Boards that meet a script, each as likely as any other. What is left out is as the script asks.
#[derive(Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BridgeDeal {
    /// In the language of `dealer`.
    pub script: Text,
    /// How many boards; if the script does not say either, 40.
    pub count: Option<NonZeroU64>,
    /// The seed to draw by; if the script has none either, a random one.
    pub seed: Option<Seed>,
    /// The dealer of every board.
    #[ts(as = "Option<String>")]
    pub dealer: Option<OrCycle<Seat>>,
    /// The vulnerability of every board.
    #[ts(as = "Option<String>")]
    pub vulnerable: Option<OrCycle<Vulnerability>>,
    /// A name for the set. An empty one drops the script's.
    pub title: Option<String>,
    /// Boards are drawn on the processor whatever this is.
    pub backend: Choice,
}

/// A value for every board; or `None`, written `cycle`, for the usual rotation by the board's number.
#[derive(Clone, Copy, DeserializeFromStr)]
pub struct OrCycle<T>(pub Option<T>);

impl<T: FromStr<Err = Error>> FromStr for OrCycle<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        (!text.eq_ignore_ascii_case("cycle")).then(|| text.parse()).transpose().map(Self)
    }
}

/// The answer to [`BridgeDeal`]: an iterator of batches, each from one short search and perhaps empty.
/// It ends when it has dealt `count` boards, or after an error.
pub struct Boards {
    /// The request's, or else the script's. Their seed is `None` if a random one was taken.
    pub settings: BoardSettings,
    /// The seed that the boards are drawn by.
    pub seed: u64,
    /// How many boards it deals. A front end may lower it.
    pub count: u64,
    dealt: u64,
    has_failed: bool,
    dealer: Dealer<'static>,
    pool: Pool,
}

impl Boards {
    /// The boards so far, and the deals that were tried for them.
    pub fn progress(&self) -> (u64, u64) {
        (self.dealt, self.dealer.tried())
    }
}

impl Iterator for Boards {
    type Item = Result<Vec<Board>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.dealt >= self.count || self.has_failed {
            return None;
        }
        let deals = self.pool.install(|| self.dealer.search());
        self.has_failed = deals.is_err();
        Some(deals.map(|deals| {
            let numbered = (self.dealt + 1..=self.count).zip(deals);
            let boards =
                numbered.map(|(number, deal)| self.settings.board(number, deal)).collect_vec();
            self.dealt += boards.len() as u64;
            boards
        }))
    }
}

impl Request for BridgeDeal {
    type Answer = Boards;

    async fn answer(self, context: &Context) -> Result<Boards> {
        let script = context.script(&self.script, Script::for_boards)?;
        let is_ignored =
            |word: &&str| !FOLLOWED.contains(word) && Some(*word) != script.print_action();
        let words = script.ignored().iter().map(String::as_str).filter(is_ignored);
        let statistics =
            script.has_statistics().then_some("averages and frequencies (see bridge-odds)");
        let ignored = words.chain(statistics).join(", ");
        if !ignored.is_empty() {
            context.note(format!("these are ignored: {ignored}"));
        }
        if !self.backend.is_met_by_cpu() {
            context.note("boards are drawn on the processor, whatever the backend");
        }

        let own = script.requests().clone();
        let settings = BoardSettings {
            count: self.count.map(NonZeroU64::get).or(own.count),
            seed: self.seed.map(|seed| seed.0).or(own.seed),
            dealer: self.dealer.map_or(own.dealer, |given| given.0),
            vulnerable: self.vulnerable.map_or(own.vulnerable, |given| given.0),
            title: self.title.or(own.title).filter(|title| !title.is_empty()),
            print: own.print,
        };
        let (count, seed) =
            (settings.count.unwrap_or(USUAL_COUNT), context.seed(None, settings.seed)?);
        if count == 0 {
            let flag = context.flag("count");
            fail!(Input, "the script asks for no boards; raise its `produce`, or give {flag}");
        }
        let (pool, dealer) =
            (Pool::new(&context.options)?, Dealer::new(&script, seed, context.options.watch())?);
        Ok(Boards { settings, seed, count, dealt: 0, has_failed: false, dealer, pool })
    }
}
