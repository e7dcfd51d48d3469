//! Tests of the `cardtally` binary, as its users run it. They need a POSIX shell.
#![cfg(unix)]

mod boards;
mod dealer;
mod documents;
mod formats;
mod interface;
mod long_runs;
mod night;
mod shell;
mod snapshots;
