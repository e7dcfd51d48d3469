//! What GPU drivers need of the process, as it starts and as it ends.

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::failure::INTERRUPTED;

/// Mesa prints an error if `XDG_RUNTIME_DIR` is unset, though it needs no display.
///
/// Call this before any thread is started.
#[expect(unsafe_code, reason = "the safe way, to start the program again, costs over 1 ms a run")]
pub fn quieten() {
    const NAME: &str = "XDG_RUNTIME_DIR";
    let is_set = env::var_os(NAME).is_some_and(|folder| Path::new(&folder).is_absolute());
    if cfg!(target_os = "linux") && !is_set {
        // SAFETY: only another thread could read the environment meanwhile, and there is none yet.
        unsafe { env::set_var(NAME, "/nonexistent") };
    }
}

/// Whether a GPU has hung or been lost, and so may have been left open.
static IS_IN_DOUBT: AtomicBool = AtomicBool::new(false);

pub fn doubt() {
    IS_IN_DOUBT.store(true, Ordering::Relaxed);
}

/// Ends the program. An orderly exit unloads the drivers, which can hang or crash if one is still busy.
pub fn exit(status: u8) -> ExitCode {
    if status == INTERRUPTED || IS_IN_DOUBT.load(Ordering::Relaxed) {
        signal_hook::low_level::exit(status.into());
    }
    status.into()
}
