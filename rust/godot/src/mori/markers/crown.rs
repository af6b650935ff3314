use glam::{Affine3A, Vec3};
use godot::prelude::*;
use shikake_core::mori::{Crown, Preset};

use super::is_marker;
use crate::mori::woods::MoriSpecies;
use crate::support::convert::{self, ToCore, ToEngine};
use crate::support::properties::accessors;

const PRESETS: [Preset; 4] = [Preset::Oak, Preset::Parasol, Preset::Spire, Preset::Willow];

/// An ellipsoid that leafy branches grow into, from the MoriJoint that is its parent.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriCrown {
    /// Whether it grows. Turning it into joints turns this off.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub enabled: bool,
    /// The species of this crown's whole tree, in place of its joints' and the generator's.
    #[export]
    #[var(set)]
    pub species: Option<Gd<MoriSpecies>>,
    /// The crown's width, height and depth in metres, whatever the scale of its joint. A species stretches it.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(14.0, 8.0, 14.0))]
    pub size: Vector3,
    /// The shape that it takes within that, unless its tree has a species.
    #[export(enum = (Oak = 0, Parasol = 1, Spire = 2, Willow = 3))]
    #[var(set)]
    preset: i64,
    /// Branches turn only by right angles and 45°, along this node's axes. A species ignores it.
    #[export]
    #[var(set)]
    angular: bool,
    /// How many points the branches grow towards. More make finer twigs, smaller leaves and more triangles.
    #[export(range = (20.0, 12000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 1200)]
    attractors: i64,
    /// How thickly it bears leaves.
    #[export(range = (0.0, 4.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    leaves: f32,
    /// Another seed grows another crown.
    #[export]
    #[var(set)]
    seed: i64,
    base: Base<Node3D>,
}

accessors! {
    MoriCrown,
    set {
        set_species(species: Option<Gd<MoriSpecies>>) => changed;
        set_enabled(enabled: bool) => changed;
        set_size(size: Vector3) in 0.5..=500.0 => changed;
        set_preset(preset: i64) in 0.0..=3.0 => changed;
        set_angular(angular: bool) => changed;
        set_attractors(attractors: i64) in 20.0..=100_000.0 => changed;
        set_leaves(leaves: f32) in 0.0..=8.0 => changed;
        set_seed(seed: i64) => changed;
    }
    with {
        /// A broad, billowing dome.
        #[constant]
        const PRESET_OAK: i64 = 0;
        /// A flat top on long bare limbs.
        #[constant]
        const PRESET_PARASOL: i64 = 1;
        /// Tiers that narrow to a point.
        #[constant]
        const PRESET_SPIRE: i64 = 2;
        /// Branches that arch over and hang.
        #[constant]
        const PRESET_WILLOW: i64 = 3;
    }
}

is_marker!(MoriCrown, may_be_anchored: true);

impl MoriCrown {
    /// `place` is in the generator's space.
    pub fn describe(&self, place: Affine3A, joint: Option<usize>) -> Crown {
        let (radii, rotation) = (self.size.core() / 2.0, convert::rotation_of(&place));
        Crown {
            name: self.base().get_name().to_string(),
            joint,
            transform: Affine3A::from_scale_rotation_translation(
                radii,
                rotation,
                place.translation.into(),
            ),
            preset: PRESETS[self.preset as usize],
            angular: self.angular,
            attractors: self.attractors as u32,
            leaves: self.leaves,
            seed: self.seed,
        }
    }

    pub fn adopt(&mut self, crown: &Crown) {
        let radii = crown.transform.to_scale_rotation_translation().0.abs();
        self.size = (radii * 2.0).clamp(Vec3::splat(0.5), Vec3::splat(500.0)).engine();
        (self.preset, self.angular, self.attractors) =
            (crown.preset as i64, crown.angular, crown.attractors.into());
        (self.leaves, self.seed) = (crown.leaves, crown.seed);
    }
}
