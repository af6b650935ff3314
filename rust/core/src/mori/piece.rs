//! What is built for one deck, bridge, limb or crown, and how those are gathered to be drawn.

use std::sync::Arc;

use glam::{Affine3A, IVec2};

use crate::mesh::Mesh;

/// What a surface is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Deck,
    /// Rims, walls, beams, planks and posts.
    Trim,
    Underside,
    Rope,
    Bark,
    Leaves,
    /// The glowing panes of lamps.
    Lamp,
}

impl Part {
    pub const ALL: [Self; 7] =
        [Self::Deck, Self::Trim, Self::Underside, Self::Rope, Self::Bark, Self::Leaves, Self::Lamp];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    meshes: [Mesh; Part::ALL.len()],
    pub collision: Mesh,
    /// Each lamp's foot, with -Z towards the deck.
    pub lamps: Vec<Affine3A>,
    /// Each places a unit cube, in which a player can climb.
    pub ladders: Vec<Affine3A>,
}

impl Piece {
    pub fn mesh(&self, part: Part) -> &Mesh {
        &self.meshes[part as usize]
    }

    pub(super) fn mesh_mut(&mut self, part: Part) -> &mut Mesh {
        &mut self.meshes[part as usize]
    }

    pub fn merged<'a>(pieces: impl IntoIterator<Item = &'a Self>) -> Self {
        let pieces: Vec<&Self> = pieces.into_iter().collect();
        Self {
            meshes: Part::ALL.map(|part| Mesh::joined(pieces.iter().map(|piece| piece.mesh(part)))),
            collision: Mesh::joined(pieces.iter().map(|piece| &piece.collision)),
            lamps: pieces.iter().flat_map(|piece| &piece.lamps).copied().collect(),
            ladders: pieces.iter().flat_map(|piece| &piece.ladders).copied().collect(),
        }
    }
}

/// The pieces of one square of the map, which are drawn and culled together.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub cell: IVec2,
    /// Crowns are kept apart, so that moving a floor does not send their many triangles again.
    pub is_crowns: bool,
    /// The same for the same contents.
    pub key: u64,
    pub pieces: Vec<Arc<Piece>>,
}

impl Chunk {
    pub const SIDE: f32 = 48.0;

    pub fn merged(&self) -> Piece {
        Piece::merged(self.pieces.iter().map(Arc::as_ref))
    }
}
