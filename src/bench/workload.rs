//! A job that is timed, and how each of its results is checked.

use std::{cell::OnceCell, pin::Pin, rc::Rc};

use crate::BigUint;
use crate::backend::Backend;
use crate::bingo::Game;
use crate::engine::count::job::Job;
use crate::engine::count::shard::Shard;
use crate::engine::driver::{Counter, Options};
use crate::engine::outcome::Run;
use crate::error::{Error, Problem, Result};

/// One rung of a ladder.
pub(super) struct Workload {
    /// Its flags, or what it is in a few words.
    pub(super) name: String,
    /// The part of the job that is counted.
    pub(super) shard: Option<Shard>,
    /// What `gpu` and `cpu` count it by, if not their quickest method.
    pub(super) method: Option<&'static str>,
    count: Box<CheckedCount>,
}

/// Gives a run, and whether its answer is right.
type CheckedCount = dyn for<'a> Fn(&'a mut Counter, Backend) -> Checked<'a>;
type Checked<'a> = Pin<Box<dyn Future<Output = Result<(Run, bool)>> + 'a>>;

/// Where the right answer comes from. Each is asked once.
pub(super) enum Witness<J> {
    /// The other backends vouch for `formula` itself, by agreeing with it.
    Formula,
    Reference,
    /// The same question put another way, counted by whichever backend reaches the rung first.
    Twin(J),
}

impl Workload {
    pub(super) fn new<J: Job<Answer: Send + PartialEq> + 'static>(
        name: impl Into<String>,
        job: J,
        witness: Witness<J>,
    ) -> Self {
        let shared = Rc::new((job, witness, OnceCell::new()));
        let count: Box<CheckedCount> = Box::new(move |counter, backend| {
            let shared = Rc::clone(&shared);
            Box::pin(async move {
                let (job, witness, expected) = shared.as_ref();
                let mut outcome = counter.count_async(job, backend).await?;
                if expected.get().is_none() {
                    // The counter that is timed may be held to a method that a witness does not have.
                    let mut plain = Counter::new(Options::default())?;
                    let told = match witness {
                        Witness::Formula => plain.count_async(job, Backend::Formula),
                        Witness::Reference => plain.count_async(job, Backend::Reference),
                        Witness::Twin(twin) => counter.count_async(twin, backend),
                    };
                    _ = expected.set(told.await?.answer);
                }
                Ok((outcome.runs.remove(0), Some(&outcome.answer) == expected.get()))
            })
        });
        Self { name: name.into(), shard: None, method: None, count }
    }

    /// The first shard past the middle of a game, for each number of shards. The first number is a
    /// multiple of the others: the game is counted once in that many, whose total must be the
    /// formula's, and each rung must be the sum of those that it covers.
    pub(super) fn shards(name: &str, game: &Game, counts: &[u64]) -> Vec<Self> {
        let (finest, parts) = (counts[0], Rc::new(OnceCell::new()));
        let rung = |&count: &u64| {
            let (game, parts) = (game.clone(), Rc::clone(&parts));
            let shard = Shard::new(count / 2 + 1, count).ok();
            let count: Box<CheckedCount> = Box::new(move |counter, backend| {
                let (game, parts) = (game.clone(), Rc::clone(&parts));
                Box::pin(async move {
                    let mut outcome = counter.count_async(&game, backend).await?;
                    if parts.get().is_none() {
                        _ = parts.set(count_in_parts(&game, finest).await?);
                    }
                    let covered = parts.get().map(|parts| {
                        add_up(&parts[parts.len() / 2..][..(finest / count) as usize])
                    });
                    Ok((
                        outcome.runs.remove(0),
                        Some(&outcome.answer[0].winning_by_marks) == covered.as_ref(),
                    ))
                })
            });
            Self {
                name: shard.map_or_else(String::new, |shard| format!("{name} --shard {shard}")),
                shard,
                method: None,
                count,
            }
        };
        counts.iter().map(rung).collect()
    }

    /// One run, on a counter that has this workload's shard.
    pub(super) async fn run(&self, counter: &mut Counter, backend: Backend) -> Result<Run> {
        match (self.count)(counter, backend).await? {
            (run, true) => Ok(run),
            _ => Err(disagreement(backend, &self.name)),
        }
    }
}

/// The winning sets of each of so many shards.
async fn count_in_parts(game: &Game, shards: u64) -> Result<Vec<Vec<BigUint>>> {
    let winning = async |shard, backend| -> Result<_> {
        let mut counter = Counter::new(Options { shard, ..Options::default() })?;
        Ok(counter.count_async(game, backend).await?.answer.remove(0).winning_by_marks)
    };
    let mut parts = Vec::new();
    for index in 1..=shards {
        parts.push(winning(Some(Shard::new(index, shards)?), Backend::Cpu).await?);
    }
    if add_up(&parts) != winning(None, Backend::Formula).await? {
        return Err(disagreement(Backend::Cpu, "the shards of a bingo card"));
    }
    Ok(parts)
}

fn add_up(parts: &[Vec<BigUint>]) -> Vec<BigUint> {
    (0..parts[0].len()).map(|marks| parts.iter().map(|part| &part[marks]).sum()).collect()
}

fn disagreement(backend: Backend, workload: &str) -> Problem {
    Error::Disagreement(format!(
        "{backend} gave a result for {workload} that fails its check; run `cardtally verify`"
    ))
    .into()
}

#[cfg(test)]
mod tests {
    use crate::counts::deals::Deck;

    use super::*;

    #[test]
    fn a_result_that_differs_from_its_witness_fails() {
        let run = |twin| {
            let workload =
                Workload::new("deals", Deck::bridge(1)?, Witness::Twin(Deck::bridge(twin)?));
            let mut counter = Counter::new(Options::default())?;
            pollster::block_on(workload.run(&mut counter, Backend::Formula)).map(drop)
        };
        assert_eq!(run(1), Ok(()));
        assert!(matches!(run(2).unwrap_err().cause(), Error::Disagreement(_)));
    }
}
