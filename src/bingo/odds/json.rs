//! The odds of a game in JSON. `docs/commands.md` says what the keys mean.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::prize::Odds;
use crate::json::MaybeNull;
use crate::math::Chance;

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub(crate) struct BingoOdds {
    #[serde(flatten)]
    pub(crate) asked: PrizeOdds,
    pub(crate) exact: bool,
    pub(crate) accuracy: Option<&'static str>,
    pub(crate) prizes: Option<Vec<NamedPrize>>,
}

#[derive(Serialize, TS)]
pub(crate) struct NamedPrize {
    pub(crate) name: String,
    pub(crate) lines: u32,
    #[serde(flatten)]
    pub(crate) odds: PrizeOdds,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct PrizeOdds {
    winning_by_marks: Vec<String>,
    by_call: Option<Vec<WonBy>>,
    mean_calls: Option<f64>,
    mean_calls_fraction: Option<MaybeNull<String>>,
    median_call: Option<usize>,
    tie_probability: Option<f64>,
    mean_winners: Option<f64>,
    first_win: Option<IndexMap<&'static str, f64>>,
    estimated: Option<bool>,
    samples: Option<u64>,
    interval: Option<[f64; 2]>,
    tie_probability_interval: Option<[f64; 2]>,
    mean_winners_interval: Option<[f64; 2]>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields = nullable)]
struct WonBy {
    call: usize,
    probability: f64,
    fraction: MaybeNull<String>,
    interval: Option<[f64; 2]>,
}

impl PrizeOdds {
    /// Unless it `is_whole` it is a shard's, and has only the winning sets.
    pub(crate) fn new(odds: &Odds, is_whole: bool) -> Self {
        let whole = is_whole.then_some(odds);
        let hall = whole.and_then(|odds| odds.hall.as_ref());
        let won_by = |(call, won): (usize, &Chance)| WonBy {
            call,
            probability: won.value,
            fraction: won.fraction(),
            interval: won.interval,
        };
        Self {
            winning_by_marks: odds.winning_by_marks.iter().map(ToString::to_string).collect(),
            by_call: whole.map(|odds| odds.by_call.iter().enumerate().map(won_by).collect()),
            mean_calls: whole.map(|odds| odds.mean_calls.value),
            mean_calls_fraction: whole.map(|odds| odds.mean_calls.fraction()),
            median_call: whole.map(|odds| odds.median_call),
            tie_probability: hall.map(|hall| hall.tie_probability.value),
            mean_winners: hall.map(|hall| hall.mean_winners.value),
            first_win: hall.map(|hall| {
                hall.first_win.iter().map(|first| (first.kind, first.probability.value)).collect()
            }),
            estimated: hall.map(|_| odds.simulated_games.is_some()),
            samples: hall.and(odds.simulated_games),
            interval: hall.and(odds.mean_calls.interval),
            tie_probability_interval: hall.and_then(|hall| hall.tie_probability.interval),
            mean_winners_interval: hall.and_then(|hall| hall.mean_winners.interval),
        }
    }
}

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        PrizeOdds::new(self, true).serialize(to)
    }
}
