//! The textures of a species. A leaf is stamped along twigs to make a spray, sprays make a clump for
//! the middle distance, and clumps make a mass for the far one.
//!
//! Alpha tells how long a texel lasts. Leaves have from 0.35 to 0.7 and twigs have 1, so a rising
//! threshold thins a crown leaf by leaf.

mod bark;
mod foliage;
mod grain;
mod leaf;
mod noise;
mod picture;

pub use bark::bark;
pub use foliage::Foliage;
pub use grain::grain;
pub use leaf::leaf;
pub use picture::Picture;
