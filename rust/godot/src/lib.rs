//! Shikake's Godot classes: thin layers over `shikake_core`.
//!
//! Doc comments on classes and their members become Godot's F1 help.

mod cloud_sea;
mod conveyor;
mod editor;
mod grab;
mod mori;
mod player;
mod support;
mod throwing;
mod turn_space;

use godot::prelude::*;

struct Shikake;

// SAFETY: other threads only create objects and set their properties, before they enter the tree.
#[gdextension(entry_symbol = shikake_init)]
unsafe impl ExtensionLibrary for Shikake {}
