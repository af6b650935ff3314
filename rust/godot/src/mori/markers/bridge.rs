use godot::prelude::*;
use shikake_core::mori::{Bridge, Kind};

use super::{MoriFloor, is_marker};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::properties::accessors;

/// A rope bridge or a ladder between two floors.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriBridge {
    /// The floor at one end.
    #[export]
    #[var(get, set)]
    pub from_floor: Option<Gd<MoriFloor>>,
    /// The floor at the other end.
    #[export]
    #[var(get, set)]
    pub to_floor: Option<Gd<MoriFloor>>,
    /// What is built.
    #[export(enum = (Bridge = 0, Ladder = 1))]
    #[var(set)]
    kind: i64,
    /// How far a bridge's middle hangs, as a share of its span.
    #[export(range = (0.0, 0.25, 0.001))]
    #[var(set)]
    #[init(val = 0.05)]
    sag: f32,
    /// The distance between a bridge's handrails.
    #[export(range = (0.5, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    width: f32,

    /// Whether `from_end` is used. Otherwise that end is where the floors come closest.
    #[export_group(name = "Ends")]
    #[export]
    #[var(set)]
    use_from_end: bool,
    /// In `from_floor`'s X and Z. The end is at the nearest point of the deck's edge.
    #[export]
    #[var(set)]
    from_end: Vector2,
    /// Whether `to_end` is used.
    #[export]
    #[var(set)]
    use_to_end: bool,
    /// In `to_floor`'s X and Z.
    #[export]
    #[var(set)]
    to_end: Vector2,
    base: Base<Node3D>,
}

accessors! {
    MoriBridge,
    set {
        set_from_floor(from_floor: Option<Gd<MoriFloor>>) => changed;
        set_to_floor(to_floor: Option<Gd<MoriFloor>>) => changed;
        set_kind(kind: i64) in 0.0..=1.0 => changed;
        set_sag(sag: f32) in 0.0..=1.0 => changed;
        set_width(width: f32) in 0.1..=100.0 => changed;
        set_use_from_end(use_from_end: bool) => changed;
        set_from_end(from_end: Vector2) in -10_000.0..=10_000.0 => changed;
        set_use_to_end(use_to_end: bool) => changed;
        set_to_end(to_end: Vector2) in -10_000.0..=10_000.0 => changed;
    }
    get {
        get_from_floor(from_floor: MoriFloor);
        get_to_floor(to_floor: MoriFloor);
    }
    with {
        /// Planks on ropes, to walk on.
        #[constant]
        const KIND_BRIDGE: i64 = 0;
        /// A ladder from the lower floor to the edge of the upper.
        #[constant]
        const KIND_LADDER: i64 = 1;
    }
}

is_marker!(MoriBridge, may_be_anchored: false);

impl MoriBridge {
    /// Without its floors, which only a survey can number.
    pub fn describe(&self) -> Bridge {
        Bridge {
            name: self.base().get_name().to_string(),
            kind: if self.kind == Self::KIND_LADDER { Kind::Ladder } else { Kind::Bridge },
            floors: [None; 2],
            ends: [
                self.use_from_end.then(|| self.from_end.core()),
                self.use_to_end.then(|| self.to_end.core()),
            ],
            sag: self.sag,
            width: self.width,
        }
    }

    pub fn adopt(&mut self, bridge: &Bridge) {
        (self.kind, self.sag, self.width) = (bridge.kind as i64, bridge.sag, bridge.width);
        [self.use_from_end, self.use_to_end] = bridge.ends.map(|end| end.is_some());
        [self.from_end, self.to_end] = bridge.ends.map(|end| end.unwrap_or_default().engine());
    }
}
