//! A mesh of wood or leaves, with what its shader needs to move it.

use crate::mesh::Mesh;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TreeMesh {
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

    pub fn append(&mut self, other: &Self) {
        self.mesh.append(&other.mesh);
        self.sways.extend(&other.sways);
        self.radii.extend(&other.radii);
    }
}
