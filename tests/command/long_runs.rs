use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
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
fn two_adapters_share_a_count_and_it_resumes_after_a_kill() {
    let (_turn, adapters) = support::take_adapters();
    if adapters.len() < 2 {
        return;
    }
    let shared = json("cardtally deals --hands 4x19 --suits 4x19 --adapter 0,1");
    let visited = |part: &Value| part["visited"].as_str().unwrap().parse::<u64>().unwrap();
    let parts = [0, 1].map(|card| visited(&shared["devices"][card]));
    assert!(parts.iter().all(|&part| part > 0) && parts[0] + parts[1] == visited(&shared));

    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("count.json");
    let mut command = Command::new(BINARY);
    command.args(LONG.split(' ')).args(["--adapter", "0,1", "--checkpoint"]).arg(&checkpoint);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while position(&checkpoint) == 0 && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(20));
    }
    signal(child, "KILL");
    let finished =
        json(&format!("cardtally {LONG} --backend cpu --checkpoint {}", checkpoint.display()));
    assert!(visited(&finished["devices"][0]) < visited(&finished));
    assert_eq!(finished["count"], json(&format!("cardtally {LONG} --backend formula"))["count"]);
}

#[test]
fn a_signal_stops_a_count_that_is_still_being_planned() {
    let folder = tempfile::tempdir().unwrap();
    let line = "cardtally deals --hands 22x2 --suits 2x22 --unique 1 --backend cpu --force --checkpoint saved & \
                until [ -e saved ]; do sleep 0.02; done; kill $!; wait $!";
    run_in(folder.path(), line).fails(130, "interrupted");
    // Had it gone on to the end of its planning, it would have saved its plan.
    assert!(fs::read_to_string(folder.path().join("saved")).unwrap().contains("\"plan\":null"));
}

#[test]
fn a_save_keeps_the_mode_and_a_finished_checkpoint_is_not_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    fs::copy(format!("{ROOT}/tests/data/format-1/tickets.checkpoint.json"), &path).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let count = || {
        let result =
            run_in(folder.path(), "cardtally tickets --checkpoint saved --format json").json();
        assert_eq!(result["count"], "3669688706217187500");
        let file = path.metadata().unwrap();
        (file.mode() & 0o777, file.ino(), file.modified().unwrap())
    };
    let first = count();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o555)).unwrap();
    let second = count();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!((first.0, second), (0o640, first));
}

#[test]
fn a_checkpoint_or_a_shard_is_never_continued_by_another_method() {
    let folder = tempfile::tempdir().unwrap();
    let deals = "cardtally deals --hands 9x2 --suits 2x9 --unique 0 --format json";
    let here = |flags: &str| run_in(folder.path(), &format!("{deals} {flags}"));
    assert_eq!(here("--method join --checkpoint saved").json()["method"], "join");
    assert_eq!(here("--checkpoint saved").json()["method"], "join");
    here("--method transposed --checkpoint saved").fails(2, "begun by the method join");
    here(&format!(
        "--shard 1/2 > 1; {deals} --shard 2/2 --method transposed | cardtally merge 1 -"
    ))
    .fails(2, "by one method");
}

#[test]
fn slurm_asks_for_a_gpu_for_the_shards_and_none_for_the_merge() {
    let folder = tempfile::tempdir().unwrap();
    let sbatch = folder.path().join("sbatch");
    // Notes what it was asked for, and runs the script at once, for each task of an array.
    let stand_in = r#"#!/bin/sh
        echo "$* gpus=$SBATCH_GPUS" >> asked; cat > script; tasks=1
        while [ "$1" != /dev/stdin ]; do case $1 in --array=*) tasks=${1##*-};; esac; shift; done; shift
        for task in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$task sh script "$@"; done; echo 7"#;
    fs::write(&sbatch, stand_in).unwrap();
    fs::set_permissions(&sbatch, fs::Permissions::from_mode(0o755)).unwrap();
    let line = format!(
        "PATH=$PWD:$PATH SBATCH_GPUS=1 '{ROOT}/examples/slurm.sh' --gpus=2 --cpus-per-task=8 out 3 tickets --backend cpu"
    );
    run_in(folder.path(), &line).text();
    let asked = fs::read_to_string(folder.path().join("asked")).unwrap();
    let (shards, merge) = asked.trim_end().split_once('\n').unwrap();
    assert!(shards.contains("--gpus=2 --cpus-per-task=8"), "{shards}");
    assert!(
        !merge.contains("--gpus") && !merge.contains("--cpus") && merge.ends_with("gpus="),
        "{merge}"
    );
    assert_eq!(run_in(folder.path(), "cat out/total.json").json()["count"], "3669688706217187500");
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
