//! Spares the user the noise that Mesa makes on a machine without a display.

use std::{env, path::Path};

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
