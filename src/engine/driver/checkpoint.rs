//! The checkpoint file.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use crate::engine::count::{Countable, Saved, Shard};
use crate::error::{Error, Problem, Result, fail};
use crate::text::read_text;

/// The saved state of this count, or `None` if there is no file yet.
pub(super) fn load(path: &Path, job: &dyn Countable, shard: Shard) -> Result<Option<Saved>> {
    let file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(|cause| refusal(path, cause))?,
    };
    // A failure to read says nothing of the file, so it gets no advice to delete it.
    let text = read_text(file).map_err(|cause| {
        Error::Input(format!("cannot resume from the checkpoint {}: {cause}", path.display()))
    })?;
    let saved = Saved::parse(&text, job).map_err(|cause| refusal(path, cause))?;
    match saved.identity().shard {
        own if own == shard => Ok(Some(saved)),
        other => {
            Err(refusal(path, format!("it belongs to another job: shard {other} of this count")))
        }
    }
}

pub(super) fn refusal(path: &Path, cause: impl std::fmt::Display) -> Problem {
    let message = format!(
        "cannot resume from the checkpoint {}: {cause}. The file was left untouched; \
         name another, or delete it to start again",
        path.display()
    );
    Error::Input(message).into()
}

/// Replaces the file in one step, so that a crash leaves the old state or the new, whole.
pub(super) fn save(path: &Path, record: &Value) -> Result<()> {
    let write = || -> io::Result<()> {
        // Through a link, replace the file that it points to.
        let path = std::path::absolute(path)?;
        let dangling = |_| path.read_link().map(|link| path.with_file_name("").join(link));
        let target = path.canonicalize().or_else(dangling).unwrap_or_else(|_| path.clone());
        // Not `NamedTempFile::new_in`, which would hide a new file from the user's group.
        let mut draft = tempfile::Builder::new()
            .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name))?;
        if let Ok(old) = target.metadata() {
            // Some file systems have no modes to set, and the count matters more.
            let _ = draft.as_file().set_permissions(old.permissions());
        }
        draft.write_all(format!("{record}\n").as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(target)?;
        Ok(())
    };
    let Err(cause) = write() else { return Ok(()) };
    let cause = match cause.kind() {
        io::ErrorKind::NotFound => "no such folder".to_owned(),
        kind => kind.to_string(),
    };
    fail!(
        Input,
        "cannot write the checkpoint {}: {cause}; name a file in a folder that can be written to",
        path.display()
    )
}
