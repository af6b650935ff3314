//! A player for a headset or a desktop.

mod body;
mod desktop;
mod rig;
mod teleport;
