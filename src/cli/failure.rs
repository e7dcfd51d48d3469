//! How a command fails, and the exit status that says so.

use std::{fmt::Display, io, process::ExitCode};

use cardtally::{Error, Problem, escape_controls};

use crate::hints::with_flags;

pub type Result<T> = std::result::Result<T, Failure>;

pub const INTERRUPTED: u8 = 130;

pub enum Failure {
    Library(Problem),
    Output(io::Error),
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Error::Input(message.to_string()).into()
    }

    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            // The reader has all that it wants.
            Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(cause) => (2, format!("cannot write the result: {cause}")),
            Self::Library(problem) => match problem.cause() {
                Error::Device(_) | Error::Disagreement(_) => (3, with_flags(&problem)),
                Error::Interrupted(_) => (INTERRUPTED, with_flags(&problem)),
                _ => (2, with_flags(&problem)),
            },
        };
        tell("error", message);
        if matches!(status, 3 | INTERRUPTED) {
            // A thread may still be inside a GPU's driver, which an orderly exit would unload.
            signal_hook::low_level::exit(status.into());
        }
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Self {
        Self::Library(cause.into())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Library(problem)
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
