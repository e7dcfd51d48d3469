//! What every request has in common.

use std::sync::{Arc, mpsc};

use crate::engine::driver::{Event, Options};
use crate::error::{Result, fail};

/// A command with its settings. Give it to [`Context::ask`].
pub trait Request {
    /// What it gives.
    type Answer;

    #[doc(hidden)]
    fn answer(self, context: &Context) -> impl Future<Output = Result<Self::Answer>>;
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
}

impl Context {
    /// [`Options::events`] also gets each note and warning as it comes up, which may be long before the
    /// answer or a failure. A message puts `flag_prefix`, such as `--`, before the name of a setting.
    pub fn new(options: Options, flag_prefix: &'static str) -> Self {
        Self { options, flag_prefix }
    }

    /// Answers a request. In a browser it awaits the GPU; anywhere else it blocks.
    ///
    /// # Errors
    /// If the input is bad or past a limit, a device fails, results disagree, or it is stopped.
    pub async fn ask<R: Request>(mut self, request: R) -> Result<Response<R::Answer>> {
        let [(note, notes), (warning, warnings)] = [mpsc::channel(), mpsc::channel()];
        let callers = self.options.clone();
        self.options.events = Some(Arc::new(move |event| {
            match &event {
                Event::Note(text) => _ = note.send(text.clone()),
                Event::Warning(text) => _ = warning.send(text.clone()),
                _ => {}
            }
            callers.tell(event);
        }));
        let answer = request.answer(&self).await?;
        let [notes, warnings] = [notes, warnings].map(|texts| texts.try_iter().collect());
        Ok(Response { answer, notes, warnings })
    }

    pub(super) fn note(&self, note: impl ToString) {
        self.options.tell(Event::Note(note.to_string()));
    }

    /// Refuses each of the `others` that is set, since `setting` would make it mean nothing.
    pub(super) fn exclude(&self, setting: &str, others: &[(&str, bool)]) -> Result<()> {
        let Some((other, _)) = others.iter().find(|(_, is_set)| *is_set) else { return Ok(()) };
        fail!(Input, "{} does not go with {setting}; leave one out", self.flag(other))
    }

    /// A setting, as the front end's user writes it.
    pub(super) fn flag(&self, name: &str) -> String {
        format!("{}{name}", self.flag_prefix)
    }
}
