//! A player for a headset or a desktop.

mod body;
mod desktop;
mod display;
mod rig;
mod teleport;
