//! A tree of a species, as meshes at three levels of detail.

use glam::Vec3;

use crate::mesh::Mesh;

/// Wood or leaves, with what its shader needs to move it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TreeMesh {
    /// Its triangles.
    pub mesh: Mesh,
    /// How far the wind moves each vertex, from 0 to 1.
    pub sways: Vec<f32>,
    /// How far back along its normal each vertex goes as its bough shrinks away.
    pub radii: Vec<f32>,
}

impl TreeMesh {
    /// Of the vertex that was added last.
    pub(super) fn describe(&mut self, shade: f32, sway: f32, radius: f32) {
        self.mesh.shades.push(shade);
        self.sways.push(sway.min(1.0));
        self.radii.push(radius);
    }

    /// Adds a copy of another.
    pub fn append(&mut self, other: &Self) {
        self.mesh.append(&other.mesh);
        self.sways.extend(&other.sways);
        self.radii.extend(&other.radii);
    }
}

/// A tree at one level of detail.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    /// Its trunk and boughs.
    pub wood: TreeMesh,
    /// Cards, each with a picture of many leaves.
    pub leaves: TreeMesh,
}

impl Level {
    /// Of its wood and its leaves together.
    pub fn triangle_count(&self) -> usize {
        self.wood.mesh.triangles.len() + self.leaves.mesh.triangles.len()
    }
}

/// One tree of a species, ready to be drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    /// Among the design's.
    pub species: usize,
    /// Near, middle and far.
    pub levels: [Level; 3],
    /// The leaves that drift down from it.
    pub falling: TreeMesh,
    /// Cards that cast the shadow of its leaves, beside the wood of the middle level and of the far one.
    pub shadows: [TreeMesh; 2],
}

impl Tree {
    /// The lowest corner of all its levels, and the highest.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let meshes = self.levels.iter().flat_map(|level| [&level.wood, &level.leaves]);
        let corners = meshes.flat_map(|it| &it.mesh.positions);
        corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)))
    }
}
