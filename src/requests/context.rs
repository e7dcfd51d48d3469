//! What every request has in common.

use crate::engine::driver::{Event, Options};
use crate::error::Result;

/// A command with its settings. Give it to [`Context::ask`].
pub trait Request {
    /// What it gives.
    type Answer;

    #[doc(hidden)]
    fn answer(self, context: &mut Context) -> impl Future<Output = Result<Self::Answer>>;
}

/// An answer, and what its user should be told beside it.
#[non_exhaustive]
pub struct Response<A> {
    /// What was asked for.
    pub answer: A,
    /// What was ignored, left out, or read in a way that should be confirmed.
    pub notes: Vec<String>,
    /// Likely mistakes in the input.
    pub warnings: Vec<String>,
}

/// Where a request runs, and who hears of it meanwhile.
#[derive(Default)]
pub struct Context {
    pub(super) options: Options,
    flag_prefix: &'static str,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl Context {
    /// [`Options::events`] also gets each note and warning as it comes up, which may be long before the
    /// answer or a failure. A message puts `flag_prefix`, such as `--`, before the name of a setting.
    pub fn new(options: Options, flag_prefix: &'static str) -> Self {
        Self { options, flag_prefix, ..Self::default() }
    }

    /// Answers a request. In a browser it awaits the GPU; anywhere else it blocks.
    ///
    /// # Errors
    /// If the input is bad or past a limit, a device fails, results disagree, or it is stopped.
    pub async fn ask<R: Request>(mut self, request: R) -> Result<Response<R::Answer>> {
        let answer = request.answer(&mut self).await?;
        Ok(Response { answer, notes: self.notes, warnings: self.warnings })
    }

    pub(super) fn note(&mut self, note: impl ToString) {
        self.options.tell(Event::Note(note.to_string()));
        self.notes.push(note.to_string());
    }

    pub(super) fn warn(&mut self, warning: &str) {
        self.options.tell(Event::Warning(warning.to_owned()));
        self.warnings.push(warning.to_owned());
    }

    /// A setting, as the front end's user writes it.
    pub(super) fn flag(&self, name: &str) -> String {
        format!("{}{name}", self.flag_prefix)
    }
}
