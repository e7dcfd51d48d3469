//! Keeps the examples in the README and the manual true.

use std::fs;

use itertools::Itertools;

use crate::shell::*;

/// A line without its times and its device. `None` if it depends on the machine altogether.
fn steady(line: &str) -> Option<String> {
    let line = line.split(" CPU, ").next().unwrap_or(line);
    let words = line.split_whitespace().collect_vec();
    if matches!(
        words[..],
        [] | ["..."] | ["gpu" | "gpu:" | "cpu:" | "Figure", ..] | ["All", _, "backends", ..]
    ) {
        return None;
    }
    let is_unit = |place: usize| matches!(words.get(place), Some(&"ms" | &"s"));
    Some(
        (0..words.len())
            .filter(|&place| !is_unit(place) && !is_unit(place + 1) && words[place] != "-")
            .map(|place| words[place])
            .join(" "),
    )
}

/// Runs each `$` line of each console block, and looks for the lines under it in order.
fn check_examples(document: &str) -> usize {
    let blocks =
        document.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples = blocks
        .flat_map(|block| {
            format!("\n{block}").split("\n$ ").skip(1).map(str::to_owned).collect_vec()
        })
        .collect_vec();
    for example in &examples {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let output = run(&format!("{{ {command}; }} 2>&1")).out;
        let mut lines = output.lines().filter_map(steady);
        for wanted in expected.lines().filter_map(steady) {
            assert!(
                lines.any(|line| line == wanted),
                "`{command}` did not print `{wanted}`:\n{output}"
            );
        }
    }
    examples.len()
}

#[test]
fn the_examples_in_the_readme_are_true() {
    assert!(check_examples(include_str!("../../README.md")) >= 4);
}

fn files(folder: &str, extension: &str) -> Vec<std::path::PathBuf> {
    let paths =
        fs::read_dir(format!("{ROOT}/{folder}")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

#[test]
fn the_examples_in_the_manual_are_true() {
    assert!(
        files("docs", "md")
            .iter()
            .map(|page| check_examples(&fs::read_to_string(page).unwrap()))
            .sum::<usize>()
            >= 10
    );
}

#[test]
fn every_example_script_is_answered_without_a_warning() {
    let scripts = files("examples", "dl");
    assert!(scripts.len() >= 5);
    for script in scripts {
        let ran = run(&format!(
            "cardtally bridge-odds '{}' --backend cpu --format json",
            script.display()
        ));
        assert_eq!(ran.err, "");
        assert_ne!(ran.json()["count"], "0");
    }
}

#[test]
fn the_explanation_gives_the_count_in_pari() {
    if run("command -v gp").status != 0 {
        assert!(std::env::var_os("CARDTALLY_REQUIRE_PARI").is_none(), "gp is not installed");
        return std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped: the test in PARI/GP, as gp is not installed\n",
        )
        .unwrap();
    }
    for rules in [
        "--unique 7",
        "--hands 3,4 --suits 5,5,0 --unique 1,5,0",
        "--hands 5 --suits 5 --unique 2",
        "--hands 11x1 --suits 9,2 --unique 1",
    ] {
        let result = json(&format!("cardtally deals --explain --backend formula {rules}"));
        assert_eq!(
            result["count"],
            run(&format!("echo '{}' | gp -q -f -s 1G", result["pari"].as_str().unwrap()))
                .text()
                .trim(),
            "{rules}"
        );
    }
}
