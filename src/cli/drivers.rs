//! Spares the user the noise that Mesa makes on a machine without a display.

/// Mesa prints an error if `XDG_RUNTIME_DIR` is unset, though it needs no display. Setting a
/// variable in a running program is unsafe, so the program replaces itself with one that has it.
#[cfg(target_os = "linux")]
pub fn quieten() {
    use std::{env, os::unix::process::CommandExt, path::Path, process::Command};

    const NAME: &str = "XDG_RUNTIME_DIR";
    if !env::var_os(NAME).is_some_and(|folder| Path::new(&folder).is_absolute())
        && let Ok(program) = env::current_exe()
    {
        // If this fails, the noise is the only harm.
        let _ = Command::new(program).args(env::args_os().skip(1)).env(NAME, "/nonexistent").exec();
    }
}

#[cfg(not(target_os = "linux"))]
pub fn quieten() {}
