use godot::prelude::*;
use shikake_core::mori::Shape;

use super::is_marker;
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

impl MoriFloor {
    pub fn set_outline(&mut self, shape: &Shape) {
        match *shape {
            Shape::Circle { radius } => (self.shape, self.radius) = (Self::SHAPE_CIRCLE, radius),
            Shape::Rectangle { size } => {
                (self.shape, self.size) = (Self::SHAPE_RECTANGLE, size.engine())
            }
            Shape::Sector { radius, angle } => {
                (self.shape, self.radius, self.angle) = (Self::SHAPE_SECTOR, radius, angle)
            }
            Shape::Polygon(ref corners) => {
                (self.shape, self.polygon) =
                    (Self::SHAPE_POLYGON, corners.iter().map(|corner| corner.engine()).collect())
            }
        }
    }

    fn reshape(&mut self) {
        // So that there are corners to drag.
        if self.shape == Self::SHAPE_POLYGON
            && self.polygon.is_empty()
            && self.base().is_part_of_edited_scene()
        {
            self.polygon = (0..5u8)
                .map(|corner| {
                    Vector2::from_angle(f32::from(corner) * std::f32::consts::TAU / 5.0)
                        * self.radius
                })
                .collect();
        }
        self.base_mut().notify_property_list_changed();
        self.changed();
    }

    fn is_unused(&self, property: &str) -> bool {
        match property {
            "radius" => !matches!(self.shape, Self::SHAPE_CIRCLE | Self::SHAPE_SECTOR),
            "size" => self.shape != Self::SHAPE_RECTANGLE,
            "angle" => self.shape != Self::SHAPE_SECTOR,
            "polygon" => self.shape != Self::SHAPE_POLYGON,
            _ => false,
        }
    }

    pub fn outline(&self) -> Shape {
        match self.shape {
            Self::SHAPE_RECTANGLE => Shape::Rectangle { size: self.size.core() },
            Self::SHAPE_SECTOR => Shape::Sector { radius: self.radius, angle: self.angle },
            Self::SHAPE_POLYGON => {
                Shape::Polygon(self.polygon.as_slice().iter().map(|corner| corner.core()).collect())
            }
            _ => Shape::Circle { radius: self.radius },
        }
    }
}
