//! Keeps thumbnails between runs, since decoding a photo takes far longer than reading it.

use godot::classes::{DirAccess, FileAccess};
use godot::prelude::*;
use shikake_core::mori::photo;

use super::wall::THUMBNAIL;
use crate::support::files;
use crate::support::globals;

const FOLDER: &str = "user://shikake/thumbnails";
const BYTES: usize = (THUMBNAIL * THUMBNAIL * 4) as usize;
const MAX_FILES: usize = (64 << 20) / BYTES;
/// The folder is trimmed at the first of each so many new thumbnails, to leave room for them.
const BATCH: usize = 32;

/// How many thumbnails have been stored in this run, by any thread.
#[derive(Default)]
struct Stored(usize);

/// By the photo's contents, so that a changed photo gets a new one and a moved photo keeps its own.
fn path_for(photo: &[u8]) -> GString {
    GString::from(&format!("{FOLDER}/{:032x}.rgba", photo::fingerprint(photo)))
}

pub fn find(photo: &[u8]) -> Option<PackedByteArray> {
    files::read(&path_for(photo), BYTES).ok().filter(|pixels| pixels.len() == BYTES)
}

pub fn store(photo: &[u8], pixels: &[u8]) {
    DirAccess::make_dir_recursive_absolute(FOLDER);
    let earlier = globals::with_lock(|Stored(count)| std::mem::replace(count, *count + 1));
    if earlier.is_multiple_of(BATCH) {
        let names = DirAccess::get_files_at(FOLDER).to_vec();
        let mut paths: Vec<_> = names.iter().map(|name| format!("{FOLDER}/{name}")).collect();
        paths.sort_by_cached_key(|path| std::cmp::Reverse(FileAccess::get_modified_time(path)));
        for path in paths.iter().skip(MAX_FILES - BATCH) {
            DirAccess::remove_absolute(path);
        }
    }
    // The gallery works without, so a full disk is no fault of its own.
    let _ = files::write(&path_for(photo), pixels);
}
