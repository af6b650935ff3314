//! The species that come with the addon.

use glam::{Vec3, vec2, vec3};

use super::{Bark, BarkPattern, Form, Habit, Leaf, LeafShape, Species};

/// With no colour for autumn, it is evergreen.
fn leaf(shape: LeafShape, size: f32, color: Vec3, autumn: Option<Vec3>) -> Leaf {
    let (autumn_color, evergreen) = (autumn.unwrap_or(color), autumn.is_none());
    Leaf { shape, size, color, autumn_color, evergreen, ..Leaf::default() }
}

fn bark(pattern: BarkPattern, color: Vec3, moss: f32) -> Bark {
    Bark { pattern, color, moss, ..Bark::default() }
}

impl Species {
    /// The names of those that come with the addon.
    pub const NAMES: [&str; 8] =
        ["oak", "camphor", "pine", "cedar", "birch", "willow", "cherry", "maple"];

    /// It lends its leaves to plants, and to trees that have no species.
    pub fn plain() -> Self {
        let leaf =
            leaf(LeafShape::Oval, 0.22, vec3(0.33, 0.51, 0.19), Some(vec3(0.82, 0.52, 0.16)));
        Self { leaf, ..Self::default() }
    }

    /// One of `NAMES`.
    pub fn named(name: &str) -> Option<Self> {
        let species = match name {
            "oak" => Self::default(),
            "camphor" => camphor(),
            "pine" => pine(),
            "cedar" => cedar(),
            "birch" => birch(),
            "willow" => willow(),
            "cherry" => cherry(),
            "maple" => maple(),
            _ => return None,
        };
        Some(Self { name: name.into(), ..species })
    }
}

fn camphor() -> Species {
    let form = Form {
        habit: Habit::Round,
        stretch: vec2(0.95, 1.55),
        clumps: 40,
        clump_size: 0.26,
        clump_height: 0.85,
        crookedness: 0.45,
        droop: -0.3,
        root_spread: 3.8,
        trunk: vec2(0.55, 2.6),
        ..Form::default()
    };
    let leaf = leaf(LeafShape::Oval, 0.2, vec3(0.28, 0.47, 0.2), None);
    let bark = bark(BarkPattern::Furrowed, vec3(0.46, 0.4, 0.32), 0.6);
    Species { form, leaf, bark, ..Species::default() }
}

fn pine() -> Species {
    let form = Form {
        habit: Habit::Pads,
        stretch: vec2(0.9, 1.4),
        clumps: 11,
        clump_size: 0.35,
        clump_height: 0.2,
        leader: 0.95,
        crookedness: 1.0,
        droop: 0.0,
        leaf_density: 1.8,
        trunk: vec2(0.36, 5.5),
        ..Form::default()
    };
    let leaf = leaf(LeafShape::Needles, 0.27, vec3(0.2, 0.39, 0.22), None);
    let bark = bark(BarkPattern::Plates, vec3(0.46, 0.34, 0.28), 0.1);
    Species { form, leaf, bark, ..Species::default() }
}

fn cedar() -> Species {
    let form = Form {
        habit: Habit::Cone,
        stretch: vec2(0.62, 2.4),
        clumps: 80,
        clump_size: 0.3,
        clump_height: 0.6,
        leader: 1.0,
        crookedness: 0.05,
        droop: 0.5,
        root_spread: 2.6,
        trunk: vec2(0.42, 3.5),
        ..Form::default()
    };
    let leaf = leaf(LeafShape::Frond, 0.27, vec3(0.21, 0.38, 0.18), None);
    let bark = bark(BarkPattern::Fibrous, vec3(0.48, 0.32, 0.24), 0.25);
    Species { form, leaf, bark, ..Species::default() }
}

fn birch() -> Species {
    let form = Form {
        habit: Habit::Column,
        stretch: vec2(0.5, 1.9),
        clumps: 30,
        clump_size: 0.32,
        clump_height: 1.3,
        leader: 0.95,
        crookedness: 0.3,
        droop: -0.7,
        strands: 0.1,
        leaf_density: 0.85,
        root_spread: 2.2,
        trunk: vec2(0.2, 4.0),
    };
    let leaf = leaf(LeafShape::Toothed, 0.14, vec3(0.48, 0.62, 0.22), Some(vec3(0.93, 0.75, 0.18)));
    let bark = bark(BarkPattern::Papery, vec3(0.84, 0.82, 0.77), 0.0);
    Species { form, leaf, bark, ..Species::default() }
}

fn willow() -> Species {
    let form = Form {
        habit: Habit::Weeping,
        stretch: vec2(0.95, 1.35),
        clumps: 30,
        clump_size: 0.22,
        clump_height: 0.6,
        leader: 0.3,
        crookedness: 0.4,
        droop: 1.0,
        strands: 0.62,
        leaf_density: 0.7,
        trunk: vec2(0.45, 3.2),
        ..Form::default()
    };
    let leaf = leaf(LeafShape::Narrow, 0.21, vec3(0.5, 0.63, 0.28), Some(vec3(0.8, 0.74, 0.28)));
    let bark = bark(BarkPattern::Furrowed, vec3(0.4, 0.37, 0.31), 0.35);
    Species { form, leaf, bark, ..Species::default() }
}

fn cherry() -> Species {
    let form = Form {
        habit: Habit::Vase,
        stretch: vec2(1.0, 0.95),
        clumps: 34,
        clump_size: 0.2,
        clump_height: 0.55,
        crookedness: 0.45,
        droop: 0.15,
        root_spread: 2.8,
        trunk: vec2(0.32, 1.8),
        ..Form::default()
    };
    let leaf = leaf(LeafShape::Blossom, 0.16, vec3(0.95, 0.7, 0.79), Some(vec3(0.87, 0.42, 0.2)));
    let bark = bark(BarkPattern::Banded, vec3(0.33, 0.25, 0.24), 0.15);
    Species { form, leaf, bark, ..Species::default() }
}

fn maple() -> Species {
    let form = Form {
        habit: Habit::Layered,
        stretch: vec2(0.82, 1.2),
        clumps: 28,
        clump_size: 0.28,
        clump_height: 0.25,
        leader: 0.55,
        crookedness: 0.35,
        droop: -0.1,
        leaf_density: 1.2,
        root_spread: 2.8,
        trunk: vec2(0.3, 2.2),
        ..Form::default()
    };
    let leaf = leaf(LeafShape::Palmate, 0.19, vec3(0.45, 0.54, 0.17), Some(vec3(0.85, 0.17, 0.1)));
    let bark = bark(BarkPattern::Smooth, vec3(0.47, 0.44, 0.38), 0.25);
    Species { form, leaf, bark, ..Species::default() }
}
