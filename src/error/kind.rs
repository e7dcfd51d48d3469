//! The kinds of error, each with its message.

/// Why a question got no answer. Each message names the cause, and any mend that a
/// [`Problem`](crate::Problem) does not keep apart.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rules, text or file are malformed or contradict themselves.
    #[error("{0}")]
    Input(String),
    /// The job is sound, but past a limit on time, memory or size.
    #[error("{0}")]
    Limit(String),
    /// A device is missing, failed, or returned something that did not pass its checks.
    #[error("{0}")]
    Device(String),
    /// Two ways of counting gave different results.
    #[error("{0}")]
    Disagreement(String),
    /// The count was asked to stop.
    #[error("{0}")]
    Interrupted(String),
}

impl Error {
    /// An error of the same kind.
    pub(crate) fn with_message(&self, message: String) -> Self {
        match self {
            Self::Input(_) => Self::Input(message),
            Self::Limit(_) => Self::Limit(message),
            Self::Device(_) => Self::Device(message),
            Self::Disagreement(_) => Self::Disagreement(message),
            Self::Interrupted(_) => Self::Interrupted(message),
        }
    }
}
