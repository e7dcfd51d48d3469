//! How a command fails, and the exit status that says so.

use std::{fmt::Display, io};

use cardtally::{Error, Problem, escape_controls};

use crate::hints::with_flags;

pub type Result<T> = std::result::Result<T, Failure>;

pub const INTERRUPTED: u8 = 130;

#[derive(derive_more::From)]
pub enum Failure {
    #[from(Problem, Error)]
    Library(Problem),
    #[from]
    Output(io::Error),
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Error::Input(message.to_string()).into()
    }

    /// Says why, and returns the exit status.
    pub fn report(self) -> u8 {
        let (status, message) = match self {
            // The reader has all that it wants.
            Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                return 0;
            }
            Self::Output(cause) => (2, format!("cannot write the result: {cause}")),
            Self::Library(problem) => match problem.cause() {
                Error::Device(_) | Error::Disagreement(_) => (3, with_flags(&problem)),
                Error::Interrupted(_) => (INTERRUPTED, with_flags(&problem)),
                _ => (2, with_flags(&problem)),
            },
        };
        tell("error", message);
        status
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
