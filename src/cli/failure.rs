//! How a command fails, and the exit status that says so.

use std::{fmt::Display, io, process::ExitCode};

use cardtally::{Error, escape_controls};

pub type Result<T> = std::result::Result<T, Failure>;

pub const INTERRUPTED: u8 = 130;

pub enum Failure {
    Library(Error),
    Output(io::Error),
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Library(Error::Input(message.to_string()))
    }

    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            // The reader has all that it wants.
            Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(cause) => (2, format!("cannot write the result: {cause}")),
            Self::Library(cause @ (Error::Device(_) | Error::Disagreement(_))) => {
                (3, cause.to_string())
            }
            Self::Library(cause @ Error::Interrupted(_)) => (INTERRUPTED, cause.to_string()),
            Self::Library(cause) => (2, cause.to_string()),
        };
        tell("error", message);
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Self {
        Self::Library(cause)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause)
    }
}

/// Writes a note, a warning or an error.
pub fn tell(kind: &str, message: impl Display) {
    say(&format!("{kind}: {message}"));
}

/// The one way to standard error, which may be closed.
pub fn say(line: &str) {
    use io::Write;
    let _ = writeln!(io::stderr(), "{}", escape_controls(line));
}
