//! The checkpoint file.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use super::record::{Identity, Record};
use crate::error::{Error, Result, fail};
use crate::text::{excerpt, read_text};

/// The saved state of this count, or `None` if there is no file yet.
pub(super) fn load(path: &Path, identity: &Identity) -> Result<Option<Record>> {
    let file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(|cause| refusal(path, cause))?,
    };
    read(file, identity).map(Some).map_err(|cause| refusal(path, cause))
}

fn read(file: File, identity: &Identity) -> Result<Record> {
    let Some(sealed) = read_text(file).ok().and_then(|text| serde_json::from_str(&text).ok())
    else {
        fail!(Input, "it is damaged, or no checkpoint");
    };
    let record = Record::unseal(&sealed)?;
    let Identity { kind, rules, shard, shards } = &record.identity;
    if (kind, rules) != (&identity.kind, &identity.rules) {
        let rules: String = rules.to_string().chars().take(200).collect();
        fail!(Input, "it belongs to another job: {} with the rules {rules}", excerpt(kind));
    }
    if record.identity != *identity {
        fail!(Input, "it belongs to another job: shard {shard}/{shards} of this count");
    }
    Ok(record)
}

pub(super) fn refusal(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!(
        "cannot resume from the checkpoint {}: {cause}. The file was left untouched; \
         name another, or delete it to start again",
        path.display()
    ))
}

/// Replaces the file in one step, so that a crash leaves the old state or the new, whole.
pub(super) fn save(path: &Path, record: &Record) -> Result<()> {
    let write = || -> io::Result<()> {
        // Through a link, replace the file that it points to.
        let path = std::path::absolute(path)?;
        let dangling = |_| path.read_link().map(|link| path.with_file_name("").join(link));
        let target = path.canonicalize().or_else(dangling).unwrap_or_else(|_| path.clone());
        // Not `NamedTempFile::new_in`, which would hide the file from the user's group.
        let mut draft = tempfile::Builder::new()
            .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name))?;
        draft.write_all(format!("{}\n", record.seal()).as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(target)?;
        Ok(())
    };
    write().map_err(|cause| {
        Error::Input(format!(
            "cannot write the checkpoint {}: {}; name a file in a folder that can be written to",
            path.display(),
            if cause.kind() == io::ErrorKind::NotFound {
                "no such folder".to_owned()
            } else {
                cause.kind().to_string()
            }
        ))
    })
}
