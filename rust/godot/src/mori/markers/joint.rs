use glam::{Affine3A, Vec3};
use godot::prelude::*;
use shikake_core::mori::Joint;

use super::is_marker;
use crate::mori::woods::MoriSpecies;
use crate::support::properties::accessors;

/// A joint of a tree. Its scale, relative to the generator, is its radius in metres, and the
/// joints among its children are its branches.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriJoint {
    /// The species of this joint's whole tree, in place of the generator's.
    #[export]
    #[var(set)]
    pub species: Option<Gd<MoriSpecies>>,
    /// Above 0, the limb runs along this node's Y here, with Bézier handles of this length. At 0 they
    /// are automatic.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    handle_length: f32,
    /// How many lengths the limb from its parent is made of.
    #[export(range = (1.0, 64.0))]
    #[var(set)]
    #[init(val = 8)]
    steps: i64,
    /// The radius of a tuft of leaves here.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    foliage: f32,
    base: Base<Node3D>,
}

accessors! {
    MoriJoint,
    set {
        set_species(species: Option<Gd<MoriSpecies>>) => changed;
        set_handle_length(handle_length: f32) in 0.0..=1000.0 => changed;
        set_steps(steps: i64) in 1.0..=64.0 => changed;
        set_foliage(foliage: f32) in 0.0..=100.0 => changed;
    }
}

is_marker!(MoriJoint, may_be_anchored: true);

impl MoriJoint {
    /// `place` is in the generator's space.
    pub fn describe(&self, place: Affine3A, parent: Option<usize>) -> Joint {
        let along = Vec3::from(place.matrix3.y_axis).normalize_or(Vec3::Y);
        Joint {
            name: self.base().get_name().to_string(),
            parent,
            position: place.translation.into(),
            radius: place.matrix3.determinant().abs().cbrt(),
            handle: (self.handle_length > 0.0).then_some(along * self.handle_length),
            steps: self.steps as u32,
            foliage: self.foliage,
        }
    }

    pub fn adopt(&mut self, joint: &Joint) {
        self.handle_length = joint.handle.map_or(0.0, Vec3::length);
        (self.steps, self.foliage) = (joint.steps.into(), joint.foliage);
    }
}
