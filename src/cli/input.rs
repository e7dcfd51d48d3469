//! Reads the files that commands name.

use std::{
    fs::File,
    io::{self, IsTerminal},
    path::Path,
};

use cardtally::{Error, read_text};

use crate::failure::{Failure, Result, tell};

pub fn is_stdin(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path.as_os_str() == "-")
}

/// Reads a file, or standard input for `-` or none, and parses it. Errors name the file.
pub fn read<T>(path: Option<&Path>, parse: impl FnOnce(&str) -> cardtally::Result<T>) -> Result<T> {
    let Some(path) = path.filter(|_| !is_stdin(path)) else {
        if io::stdin().is_terminal() {
            tell("note", "reading standard input; end it with Ctrl-D, or name a file");
        }
        return Ok(parse(&read_text(io::stdin().lock())?)?);
    };
    let file = File::open(path)
        .map_err(|cause| Error::Input(format!("cannot open it: {cause}; check the name")));
    let parsed = file.and_then(read_text).and_then(|text| parse(&text));
    parsed.map_err(|cause| Failure::input(format!("{}: {cause}", path.display())))
}
