use glam::Vec2;
use godot::prelude::*;
use shikake_core::mori::{Bridge, Join, Kind, Stair, StairKind};

use super::{MoriFloor, is_marker};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::properties::accessors;

/// A way between two floors: a rope bridge, a ladder, stairs, a ramp or a spiral.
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
    #[export(enum = (Bridge = 0, Ladder = 1, Stairs = 2, Ramp = 3, Spiral = 4))]
    #[var(set)]
    kind: i64,
    /// Whether stairs, a ramp or a spiral go from `from_floor` down to the ground, instead of to `to_floor`.
    #[export]
    #[var(set)]
    to_ground: bool,
    /// How far a bridge's middle hangs, as a share of its span.
    #[export(range = (0.0, 0.25, 0.001))]
    #[var(set)]
    #[init(val = 0.05)]
    sag: f32,
    /// The distance between its handrails.
    #[export(range = (0.5, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    width: f32,

    /// Whether `from_end` is used. Otherwise that end is where the floors come closest.
    #[export_group(name = "Ends")]
    #[export]
    #[var(set)]
    use_from_end: bool,
    /// In `from_floor`'s X and Z. A bridge ends at the nearest point of the deck's edge, and a stair as near as it fits.
    #[export]
    #[var(set)]
    from_end: Vector2,
    /// Whether `to_end` is used.
    #[export]
    #[var(set)]
    use_to_end: bool,
    /// In `to_floor`'s X and Z, or in `from_floor`'s for an end on the ground.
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
        set_kind(kind: i64) in 0.0..=4.0 => change_kind;
        set_to_ground(to_ground: bool) => change_kind;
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
        /// Straight flights with landings: from the upper floor's edge, or down through it.
        #[constant]
        const KIND_STAIRS: i64 = 2;
        /// The same without steps, at a slope of 1 in 4.
        #[constant]
        const KIND_RAMP: i64 = 3;
        /// Stairs that wind round a trunk, or round a post of their own if there is none.
        #[constant]
        const KIND_SPIRAL: i64 = 4;
    }
}

is_marker!(MoriBridge, may_be_anchored: false, hides: is_unused);

/// By the `KIND_` constants.
const KINDS: [Join; 5] = [
    Join::Span(Kind::Bridge),
    Join::Span(Kind::Ladder),
    Join::Stair(StairKind::Stairs),
    Join::Stair(StairKind::Ramp),
    Join::Stair(StairKind::Spiral),
];

impl MoriBridge {
    pub fn kind_of(join: Join) -> i64 {
        KINDS.iter().position(|&kind| kind == join).unwrap_or_default() as i64
    }

    /// What a way of this kind is called.
    pub fn word_for(kind: i64) -> String {
        match KINDS.get(kind as usize).unwrap_or(&KINDS[0]) {
            Join::Span(kind) => format!("{kind:?}"),
            Join::Stair(kind) => format!("{kind:?}"),
        }
    }

    pub fn join(&self) -> Join {
        KINDS[self.kind as usize]
    }

    pub fn is_to_ground(&self) -> bool {
        self.to_ground && matches!(self.join(), Join::Stair(_))
    }

    /// Without its floors, which only a survey can number.
    pub fn describe(&self, kind: Kind) -> Bridge {
        let name = self.base().get_name().to_string();
        Bridge {
            name,
            kind,
            floors: [None; 2],
            ends: self.ends(),
            sag: self.sag,
            width: self.width,
        }
    }

    pub fn describe_stair(&self, kind: StairKind) -> Stair {
        let (name, to_ground) = (self.base().get_name().to_string(), self.to_ground);
        Stair { name, kind, floors: [None; 2], ends: self.ends(), width: self.width, to_ground }
    }

    pub fn adopt(&mut self, bridge: &Bridge) {
        self.sag = bridge.sag;
        self.adopt_way(Join::Span(bridge.kind), bridge.ends, bridge.width);
    }

    pub fn adopt_stair(&mut self, stair: &Stair) {
        self.to_ground = stair.to_ground;
        self.adopt_way(Join::Stair(stair.kind), stair.ends, stair.width);
    }

    fn adopt_way(&mut self, join: Join, ends: [Option<Vec2>; 2], width: f32) {
        (self.kind, self.width) = (Self::kind_of(join), width);
        [self.use_from_end, self.use_to_end] = ends.map(|end| end.is_some());
        self.from_end = ends[0].map_or(self.from_end, ToEngine::engine);
        self.to_end = ends[1].map_or(self.to_end, ToEngine::engine);
    }

    fn ends(&self) -> [Option<Vec2>; 2] {
        [
            self.use_from_end.then(|| self.from_end.core()),
            self.use_to_end.then(|| self.to_end.core()),
        ]
    }

    fn change_kind(&mut self) {
        self.base_mut().notify_property_list_changed();
        self.changed();
    }

    fn is_unused(&self, property: &str) -> bool {
        match property {
            "sag" => self.kind != Self::KIND_BRIDGE,
            "width" => self.kind == Self::KIND_LADDER,
            "to_ground" => matches!(self.join(), Join::Span(_)),
            _ => false,
        }
    }
}
