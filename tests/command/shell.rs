//! Runs a line of shell, with the binary on the path.

#[path = "../support/adapters.rs"]
pub mod support;

use std::io::{self, Write};
use std::{env, path::Path, process::Command};

use cardtally::{Adapter, adapters};
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cardtally");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Leaves wgpu no API to look for adapters with.
pub const NO_ADAPTER: &str = "WGPU_BACKEND=noop";

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn run_in(folder: &Path, line: &str) -> Ran {
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let output = Command::new("sh")
        .args(["-c", line])
        .current_dir(folder)
        .env("PATH", path)
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{line}: {err}");
    Ran { status: output.status.code().unwrap(), out, err }
}

pub fn run(line: &str) -> Ran {
    run_in(Path::new(ROOT), line)
}

/// Whether a test can use another program. If not, it says so; or it fails, if `variable` is set.
pub fn is_at_hand(is_installed: bool, program: &str, variable: &str) -> bool {
    if !is_installed {
        assert!(env::var_os(variable).is_none(), "{program} is not installed");
        // Not `eprintln!`, which the test harness would hide.
        io::stderr()
            .write_all(
                format!("skipped: a test against {program}, which is not installed\n").as_bytes(),
            )
            .unwrap();
    }
    is_installed
}

impl Ran {
    pub fn text(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) {
        assert_eq!((self.status, self.out.as_str()), (status, ""), "{}", self.err);
        assert!(self.err.contains(cause), "{}", self.err);
    }
}

pub fn json(line: &str) -> Value {
    run(&format!("{line} --format json")).json()
}
