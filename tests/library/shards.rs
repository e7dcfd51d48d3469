use std::{fmt::Debug, sync::atomic::Ordering};

use cardtally::bingo::{Card, Game, Goal};
use cardtally::deals::{Deck, Table};
use cardtally::{
    Counter, Error, Job, Options, Shard, Share, bridge::Script, merge, tickets::Rules,
};
use itertools::Itertools;

use crate::machines::*;

fn sharded(index: u64, count: u64) -> Options {
    let mut options = Options::default();
    options.shard = Some(Shard::new(index, count).unwrap());
    options
}

fn share(job: &impl Job<Answer: Send>, index: u64, count: u64) -> Share {
    Counter::new(sharded(index, count)).unwrap().count(job, Cpu).unwrap().share.unwrap()
}

/// Takes each shard from another backend, and returns the visits of each.
fn merges_to_the_whole<J: Job<Answer: Send + PartialEq + Debug> + Debug>(
    job: &J,
    count: u64,
) -> Vec<u128> {
    let share = |index: u64| {
        let outcomes = Machines::with(&sharded(index, count))
            .each(job, &[Cpu, Gpu])
            .into_iter()
            .map(Result::unwrap)
            .collect_vec();
        assert!(
            outcomes.iter().map(|outcome| (&outcome.answer, outcome.runs[0].visited)).all_equal()
        );
        let stored =
            serde_json::to_string(&outcomes[index as usize % outcomes.len()].share).unwrap();
        serde_json::from_str::<Share>(&stored).unwrap()
    };
    let shares = (1..=count).rev().map(share).collect_vec();
    let merged = merge(&shares[0].job::<J>().unwrap(), &shares).unwrap();
    assert_eq!(merged.answer, answer(job, Cpu));
    merged.runs.iter().filter_map(|run| run.visited).collect()
}

#[test]
fn shards_are_balanced_alike_on_each_backend_and_merge_to_the_whole() {
    for visits in [
        merges_to_the_whole(&Rules::default(), 5),
        merges_to_the_whole(&Deck::bridge(9).unwrap(), 3),
    ] {
        let (least, most) = visits.into_iter().minmax().into_option().unwrap();
        assert!(most - least < most / 100);
    }
    merges_to_the_whole(&Table::new(&[4, 3, 3], &[5, 4, 3]).unwrap(), 4);
    assert!(merges_to_the_whole(&Deck::new(&[1, 1], &[1, 1], &[0]).unwrap(), 3).contains(&0));
    merges_to_the_whole(
        &Game::new(Card::Square { size: 4, free: true }, Goal::default(), 60, 3).unwrap(),
        3,
    );
    let script = "hcp(north) > 11 and shape(south, any 5xxx) action average hcp(south) - 12, frequency (losers(north), 3, 8)";
    merges_to_the_whole(&script.parse::<Script>().unwrap(), 3);
}

#[test]
fn missing_repeated_mismatched_and_damaged_shards_are_refused() {
    let deck = Deck::bridge(2).unwrap();
    let [first, second, third] = [1, 2, 3].map(|index| share(&deck, index, 3));
    let refusal =
        |last: &[Share]| complaint(merge(&deck, &[&[first.clone(), third.clone()], last].concat()));
    assert!(refusal(&[]).contains("missing 1 of 3 shards: 2/3"));
    assert!(refusal(&[second.clone(), second.clone()]).contains("2/3 is repeated"));
    assert!(refusal(&[share(&deck, 2, 4)]).contains("do not match"));
    assert!(refusal(&[share(&Deck::bridge(3).unwrap(), 2, 3)]).contains("another job"));
    assert!(refusal(&[share(&Rules::default(), 2, 3)]).contains("another job"));

    let edited = |key: &str, value: serde_json::Value| {
        let mut stored = serde_json::to_value(&second).unwrap();
        stored["record"][key] = value;
        complaint(Share::try_from(stored))
    };
    assert!(edited("sums", ["1"].into()).contains("checksum"));
    assert!(edited("format", 3.into()).contains("version 3"));
}

#[test]
fn a_stopped_count_saves_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = sharded(2, 2);
    options.checkpoint = Some(folder.path().join("count.json"));
    options.stop.store(true, Ordering::Relaxed);
    let (mut counter, deck) = (Counter::new(options.clone()).unwrap(), Deck::bridge(3).unwrap());
    assert!(matches!(counter.count(&deck, Cpu), Err(Error::Interrupted(_))));
    options.stop.store(false, Ordering::Relaxed);
    let resumed = counter.count(&deck, Cpu).unwrap();
    assert!(resumed.runs[0].resumed);
    assert_eq!(resumed.answer, share(&deck, 2, 2).answer(&deck).unwrap());
    assert!(complaint(counter.count(&deck, Formula)).contains("no shards or checkpoints"));
}
