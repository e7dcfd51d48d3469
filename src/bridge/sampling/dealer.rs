//! An endless run of deals that meet a script.

use std::collections::VecDeque;

use super::Sampler;
use crate::bridge::boards::Deal;
use crate::bridge::language::Script;
use crate::error::Result;
use crate::watch::Watch;

/// Draws independent deals, each exactly as likely as any other that meets a script's condition.
///
/// It shuffles while that is quick, and otherwise counts the deals and draws among them. It works on
/// the current pool of `rayon`. A seed gives the same deals on any machine, within a release.
///
/// ```
/// use cardtally::bridge::{Dealer, Script, Seat};
/// use cardtally::count::Watch;
///
/// let script: Script = "hcp(north) >= 35 and spades(east) >= 9".parse()?;
/// for deal in Dealer::new(&script, 1, Watch::default())?.take(3) {
///     assert!(deal?.holdings(Seat::East)[0].len() >= 9);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Dealer<'a> {
    script: &'a Script,
    sampler: Sampler<'a>,
    watch: Watch,
    ready: VecDeque<Deal>,
    tried: u64,
    has_failed: bool,
}

impl<'a> Dealer<'a> {
    /// # Errors
    /// If it is stopped.
    pub fn new(script: &'a Script, seed: u64, watch: Watch) -> Result<Self> {
        let sampler = Sampler::new(script.tree(), false, seed, &watch)?;
        Ok(Self { script, sampler, watch, ready: VecDeque::new(), tried: 0, has_failed: false })
    }

    /// The next deals, after a short search that may find none. The iterator searches until it finds one.
    ///
    /// # Errors
    /// If no deal meets the condition, one divides by zero, or the search is stopped.
    pub fn search(&mut self) -> Result<Vec<Deal>> {
        if !self.ready.is_empty() {
            return Ok(self.ready.drain(..).collect());
        }
        let (deals, tried) = self
            .sampler
            .round(&self.watch)?
            .map_err(|division| self.script.division_in_sample(division.0))?;
        self.tried += tried;
        Ok(deals.into_iter().map(Deal).collect())
    }

    /// How many deals it has looked at.
    pub fn tried(&self) -> u64 {
        self.tried
    }
}

/// It ends after an error, and never otherwise.
impl Iterator for Dealer<'_> {
    type Item = Result<Deal>;

    fn next(&mut self) -> Option<Result<Deal>> {
        while self.ready.is_empty() && !self.has_failed {
            match self.search() {
                Ok(deals) => self.ready = deals.into(),
                Err(problem) => {
                    self.has_failed = true;
                    return Some(Err(problem));
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
