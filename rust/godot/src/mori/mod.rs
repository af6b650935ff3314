//! A treetop village, grown from markers.

mod generator;
mod markers;
mod materials;
mod survey;
