//! Reads the files that commands name.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use cardtally::{Error, read_text, requests::Text};

use crate::failure::{Failure, Result, tell};

pub fn is_stdin(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path.as_os_str() == "-")
}

/// Reads a file, or standard input for `-` or none.
pub fn read(path: Option<&Path>) -> Result<Text> {
    let Some(path) = path.filter(|_| !is_stdin(path)) else {
        if io::stdin().is_terminal() {
            tell("note", "reading standard input; end it with Ctrl-D, or name a file");
        }
        return Ok(read_text(io::stdin().lock())?.into());
    };
    let file = File::open(path)
        .map_err(|cause| Error::Input(format!("cannot open it: {cause}; check the name")));
    match file.and_then(read_text) {
        Ok(text) => Ok(Text::of_file(text, path.display().to_string())),
        Err(cause) => Err(Failure::input(format!("{}: {cause}", path.display()))),
    }
}

#[derive(clap::Args)]
pub struct ScriptArgs {
    /// The script; - or none reads standard input
    file: Option<PathBuf>,

    /// The script itself, in place of a file
    #[arg(short = 'e', value_name = "TEXT", conflicts_with = "file", allow_hyphen_values = true)]
    text: Option<String>,
}

impl ScriptArgs {
    pub fn read(self) -> Result<Text> {
        match (self.text, self.file.as_deref()) {
            (Some(text), _) => Ok(text.into()),
            (None, Some(file)) if !file.exists() && file.to_string_lossy().contains('(') => {
                Err(Failure::input(
                    "there is no such file; to give the script itself, put -e before it",
                ))
            }
            (None, file) => read(file),
        }
    }
}
