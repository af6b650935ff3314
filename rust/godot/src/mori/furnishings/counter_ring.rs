use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::Panel;
use crate::support::authority;
use crate::support::idle::Until;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;

/// A magic circle, lying level, whose rim shows a number in binary. The lowest bit is at -Z, and the
/// rest follow clockwise from above.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriCounterRing {
    /// Shows how many players are connected, this one included, and not `value`.
    #[export]
    #[var(set)]
    #[init(val = true)]
    count_players: bool,
    /// The number to show. One that is too large lights every bit.
    #[export]
    #[var(set)]
    value: i64,
    /// How many beads the rim has.
    #[export(range = (1.0, 30.0))]
    #[var(set)]
    #[init(val = 6)]
    bits: i64,
    /// The circle's radius.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.0)]
    radius: f32,
    /// The colour of its light.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.45, 0.85, 1.0))]
    color: Color,

    panel: Option<Panel>,
    sent: Option<Face>,
    base: Base<Node3D>,
}

/// All that the ring's look depends on.
#[derive(Clone, Copy, PartialEq)]
struct Face {
    shown: i64,
    bits: i64,
    radius: f32,
    color: Color,
}

accessors! {
    MoriCounterRing,
    set {
        set_value(value: i64) => wake;
        set_count_players(count_players: bool) => wake;
        set_bits(bits: i64) in 1.0..=30.0 => wake;
        set_radius(radius: f32) in 0.01..=1000.0 => wake;
        set_color(color: Color) in 0.0..=100.0 => wake;
    }
}

#[godot_api]
impl INode3D for MoriCounterRing {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for MoriCounterRing {
    const FRAMES: bool = true;

    fn on_frame(&mut self, _delta: f64) {
        let Self { bits, radius, color, .. } = *self;
        let shown = self.get_shown();
        let face = Face { shown, bits, radius, color };
        if self.sent.replace(face) != Some(face) {
            let mut panel = self
                .panel
                .take()
                .unwrap_or_else(|| Panel::add(&mut self.base_mut(), "mori_counter_ring.gdshader"));
            let level =
                Basis::from_cols(Vector3::RIGHT, Vector3::FORWARD, Vector3::UP) * (2.0 * radius);
            panel.instance.set_transform(Transform3D::new(level, Vector3::UP * 0.01));
            panel.set(&[
                ("value", shown.to_variant()),
                ("bits", bits.to_variant()),
                ("color", color.to_variant()),
            ]);
            self.panel = Some(panel);
        }
        self.rest(&[Until::PeersChange]);
    }
}

#[godot_api(secondary)]
impl MoriCounterRing {
    /// The number on the rim.
    #[func]
    fn get_shown(&self) -> i64 {
        let players = authority::count_players(&self.base()) as i64;
        (if self.count_players { players } else { self.value }).clamp(0, (1 << self.bits) - 1)
    }
}
