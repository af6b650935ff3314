//! Reading and writing users' files, with errors that name the cause.

use std::fmt::Display;

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess, Os, ResourceSaver, ResourceUid};
use godot::global::{Error, error_string};
use godot::prelude::*;

use super::globals;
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

/// A name that no other thread or process is using.
fn unique(stem: &str, extension: &str) -> GString {
    #[derive(Default)]
    struct NamesGiven(u64);
    let count = globals::with_lock(|NamesGiven(count)| {
        *count += 1;
        *count
    });
    GString::from(&format!("{stem}.{}-{count}.{extension}", std::process::id()))
}

fn cut_short() -> Failure {
    (Error::ERR_FILE_CANT_WRITE, "cannot be written whole. The disk may be full".into())
}

fn check(outcome: Error) -> Result<(), Failure> {
    if outcome == Error::OK { Ok(()) } else { Err(failed("written", outcome)) }
}

/// Every file is written by this. One that is already there stays whole unless all of the new one is.
pub fn write(path: &GString, bytes: &[u8]) -> Result<(), Failure> {
    let staged = unique(&path.to_string(), "tmp");
    let mut file = FileAccess::open(&staged, ModeFlags::WRITE)
        .ok_or_else(|| failed("written", FileAccess::get_open_error()))?;
    file.store_buffer(&PackedByteArray::from(bytes));
    // The end of a file is written as it is closed, and Godot does not report a failure then.
    file.close();
    let outcome = match read(&staged, usize::MAX) {
        Ok(stored) if stored.as_slice() == bytes => {
            check(DirAccess::rename_absolute(&staged, path))
        }
        _ => Err(cut_short()),
    };
    outcome.inspect_err(|_| _ = DirAccess::remove_absolute(&staged))
}

/// Godot saves a resource only to a file, so it goes to a temporary one and from there to `write`.
pub fn save_resource(path: &GString, resource: &Gd<Resource>) -> Result<(), Failure> {
    let folder = Os::singleton().get_temp_dir();
    let draft = unique(&format!("{folder}/shikake"), &path.get_extension().to_string());
    let bytes =
        save_draft(&draft, resource, ResourceSaver::singleton().get_resource_id_for_path(path));
    DirAccess::remove_absolute(&draft);
    write(path, bytes?.as_slice())
}

/// Scenes that use the file find it by `uid`, if it has one.
fn save_draft(
    path: &GString,
    resource: &Gd<Resource>,
    uid: i64,
) -> Result<PackedByteArray, Failure> {
    let mut saver = ResourceSaver::singleton();
    check(saver.save_ex(resource).path(path).done())?;
    let mut bytes = read_whole_draft(path)?;
    if uid != i64::from(ResourceUid::INVALID_ID) {
        write(path, bytes.as_slice())?;
        check(saver.set_uid(path, uid))?;
        bytes = read_whole_draft(path)?;
    }
    Ok(bytes)
}

/// A file that was cut short lacks its format's ending, or has no room for one byte more.
fn read_whole_draft(path: &GString) -> Result<PackedByteArray, Failure> {
    let bytes = read(path, usize::MAX)?;
    if let Some(mut file) = FileAccess::open(path, ModeFlags::READ_WRITE) {
        file.seek_end();
        file.store_8(0);
        file.close();
    }
    let has_ending =
        [&b"\n"[..], b"RSRC", b"RSCC"].iter().any(|end| bytes.as_slice().ends_with(end));
    let has_room = FileAccess::get_size(path) > bytes.len() as i64;
    if has_ending && has_room { Ok(bytes) } else { Err(cut_short()) }
}

pub fn report(node: &Gd<Node>, path: &GString, outcome: Result<(), Failure>) -> Error {
    let Err((error, cause)) = outcome else { return Error::OK };
    scene::error(node, format!("{path}: {cause}"));
    error
}
