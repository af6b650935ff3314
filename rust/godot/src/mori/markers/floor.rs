use godot::prelude::*;
use shikake_core::mori::Shape;

use super::is_marker;
use super::shape::has_shape;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::properties::accessors;

/// A level wooden floor. Floors that touch at about the same height become one deck.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriFloor {
    /// The floor's outline.
    #[export(enum = (Circle = 0, Rectangle = 1, Sector = 2, Polygon = 3))]
    #[var(set)]
    shape: i64,
    /// The radius of a circle or a sector.
    #[export(range = (0.1, 30.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 4.0)]
    radius: f32,
    /// The extent of a rectangle along X and Z.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(6.0, 6.0))]
    size: Vector2,
    /// How far a sector reaches from +X, anticlockwise seen from above. In radians, like a rotation.
    #[export(range = (0.0, 360.0, 0.1, radians_as_degrees))]
    #[var(set)]
    #[init(val = std::f32::consts::PI)]
    angle: f32,
    /// The corners of a polygon, as local X and Z.
    #[export]
    #[var(set)]
    polygon: PackedVector2Array,
    /// Whether its edge gets a railing, where the generator builds them.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub railing: bool,
    /// Whether the generator may scatter props on it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub props: bool,
    base: Base<Node3D>,
}

accessors! {
    MoriFloor,
    set {
        set_shape(shape: i64) in 0.0..=3.0 => reshape;
        set_radius(radius: f32) in 0.0..=1000.0 => changed;
        set_size(size: Vector2) in 0.0..=2000.0 => changed;
        set_angle(angle: f32) in 0.0..=std::f64::consts::TAU => changed;
        set_polygon(polygon: PackedVector2Array) => changed;
        set_props(props: bool) => changed;
        set_railing(railing: bool) => changed;
    }
    with {
        /// A disc of `radius`.
        #[constant]
        const SHAPE_CIRCLE: i64 = 0;
        /// A rectangle of `size`.
        #[constant]
        const SHAPE_RECTANGLE: i64 = 1;
        /// A slice of a disc, of `radius` and `angle`.
        #[constant]
        const SHAPE_SECTOR: i64 = 2;
        /// The outline in `polygon`.
        #[constant]
        const SHAPE_POLYGON: i64 = 3;
    }
}

is_marker!(MoriFloor, may_be_anchored: false, hides: is_unused);

has_shape!(MoriFloor);
