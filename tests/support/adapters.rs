//! The adapters that tests run on, and how tests wait. The including module supplies `Adapter` and `adapters`.

use std::{
    io::Write,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use super::{Adapter, adapters};

/// Every adapter here, and a turn to use them: GL gives up if it waits long for its context.
///
/// A missing shader path is reported, or with `CARDTALLY_REQUIRE_GPU` set is a failure.
pub fn take_adapters() -> (MutexGuard<'static, ()>, Vec<Adapter>) {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let found = adapters();
    for (int64, path) in [(true, "native 64-bit integers"), (false, "pairs of 32-bit integers")] {
        if !found.iter().any(|adapter| adapter.int64 == int64) {
            assert!(std::env::var_os("CARDTALLY_REQUIRE_GPU").is_none(), "no adapter uses {path}");
            // Not `eprintln!`, which the test harness would hide.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let note = format!("skipped in {test}: the GPU part, as no adapter uses {path}\n");
            std::io::stderr().write_all(note.as_bytes()).unwrap();
        }
    }
    (turn, found)
}

/// Waits for something that must come about. The limit only keeps a broken test from hanging.
#[allow(dead_code, reason = "not every suite waits")]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(300), "it did not happen in five minutes");
        std::thread::sleep(Duration::from_millis(2));
    }
}
