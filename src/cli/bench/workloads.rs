//! What `cardtally bench` and `cargo bench` time. Every result is checked.

use cardtally::bingo::{Card, Game, Goal};
use cardtally::bridge::Script;
use cardtally::{
    Backend, Counter, Error, Job, Options, Outcome, Result, Run, Shard, deals::Deck, tickets::Rules,
};

pub const KERNELS: [&str; 4] = ["tickets", "deals", "bingo-odds", "bridge-odds"];

/// Few enough deals for `reference`.
const SMALL_SCRIPT: &str = "predeal north SAK43, HAK2, DAK2, CAK2 south S8765, H543, D543, C543 \
                            condition spades(east) == 2 and hcp(east) >= 6";
/// Bounds settle little of these, so the time goes to the kernel and not to listing halves.
const LARGE_SCRIPT: &str =
    "hcp(north) * spades(north) + hcp(south) * hearts(south) > 9 * clubs(north) * diamonds(south)";
const LARGER_SCRIPT: &str = "hcp(north) * spades(north) + hcp(south) * hearts(south) > losers(north) * diamonds(south) + 10 * clubs(north)";

/// A job at one size.
pub struct Workload {
    /// Its flags, or what it is in a few words.
    pub name: String,
    /// A job that comes in only one large size is scaled down to the middle one of so many shards.
    shards: u64,
    job: Box<dyn Checked>,
}

/// The standard size of a kernel, and then ever larger ones.
pub fn workloads(kernel: &str) -> Result<Vec<Workload>> {
    let tickets = |(columns, per_row): (usize, u32)| {
        let rules = Rules::new(3, per_row, &vec![10; columns], 1..=3)?;
        Ok(Workload::new(
            format!("--columns {columns}x10 --per-row {per_row}"),
            1,
            by_formula(rules),
        ))
    };
    let deals = |cards: u32| {
        let deck = Deck::new(&[cards; 4], &[cards; 4], &[5])?;
        Ok(Workload::new(format!("--hands 4x{cards} --suits 4x{cards}"), 1, by_formula(deck)))
    };
    let bingo = |size: u32, shards| {
        let card = Card::Square { size, free: true };
        let game = Game::new(card, Goal::default(), card.usual_balls(), 1)?;
        Ok(Workload::new(format!("--size {size}"), shards, by_formula(game)))
    };
    let bridge = |name: &str, script: &str, shards, witness| {
        let mirrored = script
            .replace("north", "west")
            .replace("hearts", "\0")
            .replace("clubs", "hearts")
            .replace('\0', "clubs");
        let twin = (witness == Backend::Cpu).then(|| mirrored.parse::<Script>()).transpose()?;
        Ok(Workload::new(
            name.to_owned(),
            shards,
            Witnessed { job: script.parse()?, witness, twin },
        ))
    };
    match kernel {
        "tickets" => {
            let larger =
                [(11, 5), (12, 5), (13, 5), (14, 5), (14, 6), (15, 6), (16, 6)].map(tickets);
            [Ok(Workload::new("UK".to_owned(), 1, by_formula(Rules::default())))]
                .into_iter()
                .chain(larger)
                .collect()
        }
        "deals" => [13, 16, 19, 22, 26, 30, 35, 41, 48, 56].map(deals).into_iter().collect(),
        "bingo-odds" => [bingo(5, 1)]
            .into_iter()
            .chain([256, 64, 16, 4, 1].map(|shards| bingo(6, shards)))
            .collect(),
        _ => {
            let larger = [64, 16, 4, 1]
                .map(|shards| bridge("two seats", LARGE_SCRIPT, shards, Backend::Cpu));
            let largest = bridge("two seats, with losers", LARGER_SCRIPT, 1, Backend::Cpu);
            [bridge("two hands predealt", SMALL_SCRIPT, 1, Backend::Reference)]
                .into_iter()
                .chain(larger)
                .chain([largest])
                .collect()
        }
    }
}

impl Workload {
    fn new(name: String, shards: u64, job: impl Checked + 'static) -> Self {
        let name = if shards == 1 { name } else { format!("{name}, 1/{shards}") };
        Self { name, shards, job: Box::new(job) }
    }

    /// Counts it so many times on one counter. The first run is cold.
    pub fn time(&self, options: &Options, backend: Backend, runs: usize) -> Result<Vec<Run>> {
        self.job.time(options, backend, self.shards, runs, true)
    }

    /// One run, unchecked, to learn whether the size is large enough.
    pub fn probe(&self, options: &Options, backend: Backend) -> Result<Run> {
        Ok(self.job.time(options, backend, self.shards, 1, false)?.remove(0))
    }
}

trait Checked {
    fn time(
        &self,
        options: &Options,
        backend: Backend,
        shards: u64,
        runs: usize,
        check: bool,
    ) -> Result<Vec<Run>>;
}

/// A job, and the backend whose answer the others must match.
struct Witnessed<J> {
    job: J,
    witness: Backend,
    /// The same question put another way, for a job that only `gpu` and `cpu` can count.
    twin: Option<J>,
}

fn by_formula<J>(job: J) -> Witnessed<J> {
    Witnessed { job, witness: Backend::Formula, twin: None }
}

impl<J: Job<Answer: Send + PartialEq>> Checked for Witnessed<J> {
    fn time(
        &self,
        options: &Options,
        backend: Backend,
        shards: u64,
        runs: usize,
        check: bool,
    ) -> Result<Vec<Run>> {
        let counter = |shard: Option<u64>| {
            let mut options = options.clone();
            options.shard =
                shard.filter(|_| shards > 1).map(|index| Shard::new(index, shards)).transpose()?;
            Counter::new(options)
        };
        let middle = shards.div_ceil(2);
        let mut timed = counter(Some(middle))?;
        let outcomes =
            (0..runs).map(|_| timed.count(&self.job, backend)).collect::<Result<Vec<_>>>()?;
        if check {
            let others = (1..=shards).filter(|&index| index != middle);
            let others =
                others.map(|index| Ok(counter(Some(index))?.count(&self.job, Backend::Cpu)?.share));
            let others: Vec<_> =
                others.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            // A backend is no witness for itself.
            let witness = if backend == self.witness { Backend::Cpu } else { self.witness };
            let expected =
                counter(None)?.count(self.twin.as_ref().unwrap_or(&self.job), witness)?.answer;
            let is_right = |outcome: &Outcome<J::Answer>| match &outcome.share {
                Some(share) => cardtally::merge(
                    &self.job,
                    &[&others[..], std::slice::from_ref(share)].concat(),
                )
                .is_ok_and(|whole| whole.answer == expected),
                None => outcome.answer == expected,
            };
            if !outcomes.iter().all(is_right) {
                return Err(Error::Disagreement(format!(
                    "{backend} and {witness} disagree on {}; run `cardtally verify`",
                    J::KIND
                )));
            }
        }
        Ok(outcomes.into_iter().flat_map(|outcome| outcome.runs).collect())
    }
}
