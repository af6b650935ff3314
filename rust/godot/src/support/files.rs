//! Reading and writing users' files, with errors that name the cause.

use std::fmt::Display;

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::{Error, error_string};
use godot::prelude::*;

use super::scene;

/// Godot's code for it, and the cause in words.
pub type Failure = (Error, String);

pub fn unreadable(cause: impl Display) -> Failure {
    (Error::ERR_PARSE_ERROR, cause.to_string())
}

pub fn failed(what: &str, error: Error) -> Failure {
    (error, format!("cannot be {what} ({})", error_string(error.ord().into())))
}

pub fn read(path: &GString, limit: usize) -> Result<PackedByteArray, Failure> {
    let mut file = FileAccess::open(path, ModeFlags::READ)
        .ok_or_else(|| failed("opened", FileAccess::get_open_error()))?;
    match file.get_length() {
        length if length > limit as u64 => {
            Err(unreadable(format!("it is over the limit of {} MiB", limit >> 20)))
        }
        length => Ok(file.get_buffer(length as i64)),
    }
}

/// A file that is already there stays whole unless all of the new one is written.
pub fn write(path: &GString, bytes: &[u8]) -> Result<(), Failure> {
    let staged = format!("{path}.tmp");
    let mut file = FileAccess::open(&staged, ModeFlags::WRITE)
        .ok_or_else(|| failed("written", FileAccess::get_open_error()))?;
    let is_stored = file.store_buffer(&PackedByteArray::from(bytes));
    file.close();
    let outcome = if is_stored {
        DirAccess::rename_absolute(&staged, path)
    } else {
        Error::ERR_FILE_CANT_WRITE
    };
    if outcome == Error::OK {
        return Ok(());
    }
    DirAccess::remove_absolute(&staged);
    Err(failed("written", outcome))
}

pub fn report(node: &Gd<Node>, path: &GString, outcome: Result<(), Failure>) -> Error {
    let Err((error, cause)) = outcome else { return Error::OK };
    scene::error(node, format!("{path}: {cause}"));
    error
}
