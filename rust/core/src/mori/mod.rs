//! Grows a treetop village from a [`Layout`] of markers.

mod bridge;
mod crown;
mod deck;
mod layout;
mod outline;
mod tree;

use crate::mesh::Mesh;
use deck::Deck;
pub use layout::*;

/// What a surface is made of. Each has one mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Deck,
    /// Rims, walls, beams, planks and posts.
    Trim,
    Underside,
    Rope,
    Bark,
    Leaves,
}

impl Part {
    pub const ALL: [Self; 6] =
        [Self::Deck, Self::Trim, Self::Underside, Self::Rope, Self::Bark, Self::Leaves];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Village {
    meshes: [Mesh; Part::ALL.len()],
    pub collision: Mesh,
    /// The markers that were left out.
    pub faults: Vec<Fault>,
}

impl Village {
    pub fn grow(layout: &Layout) -> Result<Self, TooLarge> {
        layout.check_size()?;
        let mut village = Self::default();
        let limbs = tree::limbs(&layout.joints, &mut village.faults);
        limbs.iter().for_each(|limb| limb.build(&mut village));
        crown::build_all(layout, &limbs, &mut village);

        let decks = Deck::unite(layout, &limbs, &mut village.faults);
        decks.iter().for_each(|deck| deck.build(layout.floor_thickness, &mut village));
        for (index, bridge) in layout.bridges.iter().enumerate() {
            if let Err(cause) = bridge::build(bridge, &decks, layout.floor_thickness, &mut village)
            {
                village.faults.push(Fault { marker: Marker::Bridge(index), cause });
            }
        }
        Ok(village)
    }

    pub fn mesh(&self, part: Part) -> &Mesh {
        &self.meshes[part as usize]
    }

    fn mesh_mut(&mut self, part: Part) -> &mut Mesh {
        &mut self.meshes[part as usize]
    }
}

#[cfg(test)]
mod tests;
