//! What is built for one deck, bridge, limb or crown, and how those are gathered to be drawn.

use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec3};
use serde::Serialize;

use super::design::Prop;
use super::tree_levels::Tree;
use crate::mesh::Mesh;

/// What a surface is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// The top of a deck.
    Deck,
    /// Rims, walls, beams, planks and posts.
    Trim,
    /// The bottom of a deck.
    Underside,
    /// Of bridges and railings.
    Rope,
    /// Of trunks and branches.
    Bark,
    /// Of crowns.
    Leaves,
    /// The glowing panes of lamps.
    Lamp,
}

impl Part {
    /// In the order of their numbers.
    pub const ALL: [Self; 7] =
        [Self::Deck, Self::Trim, Self::Underside, Self::Rope, Self::Bark, Self::Leaves, Self::Lamp];
}

/// Every `Part`, and what houses and props are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// See [`Part::Deck`].
    Deck,
    /// See [`Part::Trim`].
    Trim,
    /// See [`Part::Underside`].
    Underside,
    /// See [`Part::Rope`].
    Rope,
    /// See [`Part::Bark`].
    Bark,
    /// See [`Part::Leaves`].
    Leaves,
    /// See [`Part::Lamp`].
    Lamp,
    /// The outsides of walls.
    Wall,
    /// Its shades stand for tints, as do those of `Paint`.
    Roof,
    /// All wood that is indoors, where no snow falls.
    Interior,
    /// Cloth and clay.
    Paint,
}

impl Surface {
    /// How many there are.
    pub const COUNT: usize = 11;
    /// In the order of their numbers.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Deck,
        Self::Trim,
        Self::Underside,
        Self::Rope,
        Self::Bark,
        Self::Leaves,
        Self::Lamp,
        Self::Wall,
        Self::Roof,
        Self::Interior,
        Self::Paint,
    ];
}

impl From<Part> for Surface {
    fn from(part: Part) -> Self {
        Self::ALL[part as usize]
    }
}

/// What a character uses to get between two parts of the navigation mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum LinkKind {
    /// It climbs.
    Ladder,
    /// It rides between two stations.
    Railway,
    /// It rides up or down.
    Lift,
    /// From the foot of a stair onto the ground, for a navigation mesh of the user's own there.
    Ground,
}

/// A way between two points of the navigation mesh that is not walked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Link {
    /// How it is taken.
    pub kind: LinkKind,
    /// Where a character stands before and after.
    pub ends: [Vec3; 2],
}

/// Meshes, collision and places for lamps and props, in the generator's space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    meshes: [Mesh; Surface::COUNT],
    /// How far the wind moves each vertex of a mesh, from 0 to 1. Those beyond the end stay still.
    sways: [Vec<f32>; Surface::COUNT],
    /// Those that have a species, each with meshes of its own.
    pub trees: Vec<Arc<Tree>>,
    /// Which of a tree's crowns could not grow, and why.
    pub(super) crown_faults: Vec<(usize, &'static str)>,
    /// What bodies stand on and bump into.
    pub collision: Mesh,
    /// Each lamp's foot, with -Z towards the deck.
    pub lamps: Vec<Affine3A>,
    /// Each places a unit cube, in which a player can climb.
    pub ladders: Vec<Affine3A>,
    /// The lanterns in houses.
    pub lights: Vec<Vec3>,
    /// Each one's foot, with -Z towards those who pass.
    pub props: Vec<(Prop, Affine3A)>,
    /// Of the navigation mesh. They may wind either way.
    pub walkable: Vec<[Vec3; 3]>,
    /// Between parts of the navigation mesh.
    pub links: Vec<Link>,
}

impl Piece {
    /// All of it that is made of one material.
    pub fn mesh(&self, surface: impl Into<Surface>) -> &Mesh {
        &self.meshes[surface.into() as usize]
    }

    pub(super) fn mesh_mut(&mut self, surface: impl Into<Surface>) -> &mut Mesh {
        &mut self.meshes[surface.into() as usize]
    }

    /// How far the wind moves each vertex of that mesh, from 0 to 1. Those past the end stay still.
    pub fn sways(&self, surface: Surface) -> &[f32] {
        &self.sways[surface as usize]
    }

    /// Lets the wind move what `add` adds to a mesh, by as much as `sway` gives for each position.
    pub(super) fn add_swaying(
        &mut self,
        surface: Surface,
        add: impl FnOnce(&mut Mesh),
        sway: impl Fn(Vec3) -> f32,
    ) {
        let (mesh, sways) = (&mut self.meshes[surface as usize], &mut self.sways[surface as usize]);
        sways.resize(mesh.positions.len(), 0.0);
        add(mesh);
        sways.extend(mesh.positions[sways.len()..].iter().map(|&at| sway(at).clamp(0.0, 1.0)));
    }

    /// Many pieces as one.
    pub fn merged<'a>(pieces: impl IntoIterator<Item = &'a Self>) -> Self {
        fn all<T: Clone>(pieces: &[&Piece], list: fn(&Piece) -> &Vec<T>) -> Vec<T> {
            pieces.iter().flat_map(|piece| list(piece)).cloned().collect()
        }
        let pieces: Vec<&Self> = pieces.into_iter().collect();
        let sways = |surface: Surface| {
            let (mut sways, mut first) = (Vec::new(), 0);
            for piece in &pieces {
                if !piece.sways(surface).is_empty() {
                    sways.resize(first, 0.0);
                    sways.extend(piece.sways(surface));
                }
                first += piece.mesh(surface).positions.len();
            }
            sways
        };
        Self {
            sways: Surface::ALL.map(sways),
            trees: all(&pieces, |piece| &piece.trees),
            crown_faults: Vec::new(),
            meshes: Surface::ALL.map(|it| Mesh::joined(pieces.iter().map(|piece| piece.mesh(it)))),
            collision: Mesh::joined(pieces.iter().map(|piece| &piece.collision)),
            lamps: all(&pieces, |piece| &piece.lamps),
            ladders: all(&pieces, |piece| &piece.ladders),
            lights: all(&pieces, |piece| &piece.lights),
            props: all(&pieces, |piece| &piece.props),
            walkable: all(&pieces, |piece| &piece.walkable),
            links: all(&pieces, |piece| &piece.links),
        }
    }
}

/// The pieces of one square of the map, which are drawn and culled together.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// The square, counted in [`Chunk::SIDE`]s along X and Z.
    pub cell: IVec2,
    /// Crowns are kept apart, so that moving a floor does not send their many triangles again.
    pub is_crowns: bool,
    /// The same for the same contents.
    pub key: u64,
    /// What is in it.
    pub pieces: Vec<Arc<Piece>>,
}

impl Chunk {
    /// Of a square, in metres.
    pub const SIDE: f32 = 48.0;

    /// Its pieces as one.
    pub fn merged(&self) -> Piece {
        Piece::merged(self.pieces.iter().map(Arc::as_ref))
    }
}
