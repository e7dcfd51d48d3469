use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde_json::Value;

use crate::shell::*;

/// Several seconds on one thread of any processor.
const LONG: &str = "deals --hands 4x37 --suits 4x37";

fn position(checkpoint: &Path) -> u128 {
    let saved = fs::read(checkpoint).map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap());
    saved.map_or(0, |saved| saved["next"].as_str().unwrap().parse().unwrap())
}

fn start(checkpoint: &Path, backend: &str) -> Child {
    let mut command = Command::new(BINARY);
    command
        .args(LONG.split(' '))
        .args(["--threads", "1", "--backend", backend, "--checkpoint"])
        .arg(checkpoint);
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn signal(mut child: Child, name: &str) -> Option<i32> {
    run(&format!("kill -s {name} {}", child.id()));
    child.wait().unwrap().code()
}

#[test]
fn a_count_that_is_killed_at_random_moments_resumes_to_the_right_total() {
    let has_gpu = !support::take_adapters().1.is_empty();
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("count.json");

    let mut child = start(&checkpoint, "cpu");
    while !checkpoint.exists() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(5));
    }
    sleep(Duration::from_millis(100));
    assert_eq!(signal(child, "INT"), Some(130));

    // With no signal that it can catch, only the regular saves keep the work.
    let (before, mut child) = (position(&checkpoint), start(&checkpoint, "cpu"));
    while position(&checkpoint) == before {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(20));
    }
    assert_eq!(signal(child, "KILL"), None);

    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (round, name) in ["TERM", "INT", "KILL"].into_iter().cycle().take(6).enumerate() {
        let (before, child) = (
            position(&checkpoint),
            start(&checkpoint, if has_gpu && round % 2 == 0 { "gpu" } else { "cpu" }),
        );
        sleep(Duration::from_millis(random.next_u64() % 900));
        signal(child, name);
        assert!(position(&checkpoint) >= before);
    }

    let finished =
        json(&format!("cardtally {LONG} --backend cpu --checkpoint {}", checkpoint.display()));
    assert_eq!(finished["count"], json(&format!("cardtally {LONG} --backend formula"))["count"]);
    assert_eq!(
        finished["visited"],
        json(&format!("cardtally {LONG} --backend formula --unique 0"))["count"]
    );
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let (path, deals) =
        (folder.path().join("saved"), "cardtally deals --backend cpu --checkpoint saved");
    run_in(folder.path(), deals).text();
    let good = fs::read_to_string(&path).unwrap();
    for (content, flags, cause) in [
        (good.replace("800827", "800828"), "", "checksum"),
        (good[..good.len() / 2].to_owned(), "", "damaged"),
        (String::new(), "", "damaged"),
        ("[1]".to_owned(), "", "no format version"),
        (good.replace("\"format\":2", "\"format\":9"), "", "version 9"),
        (good.clone(), "--unique 6", "another job"),
        (good.clone(), "--shard 1/2", "another job"),
    ] {
        fs::write(&path, &content).unwrap();
        run_in(folder.path(), &format!("{deals} {flags}")).fails(2, cause);
        assert_eq!(fs::read_to_string(&path).unwrap(), content);
    }
    run_in(folder.path(), "cardtally deals --backend cpu --checkpoint no/such/folder")
        .fails(2, "cannot write the checkpoint");
}

#[test]
fn merge_gives_the_weights_and_the_formula_if_the_shards_did() {
    let deals = "cardtally deals --weights --explain";
    let shards = format!("for k in 1 2; do {deals} --shard $k/2 --format json; done");
    let (merged, whole) = (json(&format!("{shards} | cardtally merge")), json(deals));
    for key in ["count", "weights", "honours", "formula", "pari"] {
        assert_eq!(merged.get(key), Some(&whole[key]));
    }
}

#[test]
fn merge_adds_files_or_a_stream_and_refuses_what_is_not_whole() {
    let folder = tempfile::tempdir().unwrap();
    let here = |line: &str| run_in(folder.path(), line);
    here("for k in 1 2 3; do cardtally tickets --shard $k/3 --format json > $k; done").text();
    for line in ["cardtally merge 3 1 2", "cat 1 2 3 | cardtally merge"] {
        let merged = here(&format!("{line} --format json")).json();
        assert_eq!(
            (&merged["count"], &merged["visited"]),
            (&"3669688706217187500".into(), &"2000376".into())
        );
    }
    here("cardtally merge 1 3").fails(2, "missing 1 of 3 shards: 2/3");
    here("cardtally merge 1 2 3 3").fails(2, "repeated");
    here("sed 's/\"count\":\"/&1/' 2 > edited; cardtally merge 1 edited 3").fails(2, "damaged");
    here("cardtally tickets --format json | cardtally merge").fails(2, "not the result of a shard");
    here(": > empty; cardtally merge 1 empty 3").fails(2, "empty: it is empty");
}
