//! A sea of cloud that rolls, and that things leave dents in.

mod dent;
mod dent_textures;
mod field;
mod float;
mod sea;
mod surface;
