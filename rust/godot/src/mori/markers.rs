//! The nodes that a village is laid out with. They hold settings, and the generator reads them.

use godot::prelude::*;
use shikake_core::mori::Shape;

use super::generator::MoriGenerator;
use crate::support::convert::ToCore;
use crate::support::properties::accessors;
use crate::support::scene;

fn warnings_for(marker: &Gd<Node3D>) -> PackedStringArray {
    match scene::ancestor_of_type::<MoriGenerator>(marker) {
        Some(generator) => generator.bind().faults_of(marker.instance_id()),
        None => scene::warnings([(true, "Put this marker below a MoriGenerator.")]),
    }
}

macro_rules! warns_of_faults {
    ($($class:ident),*) => {$(
        #[godot_api]
        impl INode3D for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                warnings_for(&self.base())
            }
        }
    )*};
}

warns_of_faults!(MoriFloor, MoriBridge, MoriJoint, MoriCrown);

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
    polygon: PackedVector2Array,
    base: Base<Node3D>,
}

accessors! {
    MoriFloor,
    set {
        set_shape(shape: i64) in 0.0..=3.0;
        set_radius(radius: f32) in 0.0..=1000.0;
        set_size(size: Vector2) in 0.0..=2000.0;
        set_angle(angle: f32) in 0.0..=std::f64::consts::TAU;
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

impl MoriFloor {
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

/// A rope bridge between the nearest points of two floors.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriBridge {
    /// The floor at one end.
    #[export]
    #[var(get)]
    from_floor: Option<Gd<MoriFloor>>,
    /// The floor at the other end.
    #[export]
    #[var(get)]
    to_floor: Option<Gd<MoriFloor>>,
    /// How far the middle hangs, as a share of the span.
    #[export(range = (0.0, 0.25, 0.001))]
    #[var(set)]
    #[init(val = 0.05)]
    pub sag: f32,
    /// The distance between the handrails.
    #[export(range = (0.5, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    pub width: f32,
    base: Base<Node3D>,
}

accessors! {
    MoriBridge,
    set {
        set_sag(sag: f32) in 0.0..=1.0;
        set_width(width: f32) in 0.1..=100.0;
    }
    get {
        get_from_floor(from_floor: MoriFloor);
        get_to_floor(to_floor: MoriFloor);
    }
}

/// A joint of a tree. Its scale, relative to the generator, is its radius in metres, and the
/// joints among its children are its branches.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriJoint {
    base: Base<Node3D>,
}

/// An ellipsoid that leafy branches grow into, from the MoriJoint that is its parent.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriCrown {
    /// The crown's width, height and depth in metres, whatever the scale of its joint.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(14.0, 8.0, 14.0))]
    pub size: Vector3,
    base: Base<Node3D>,
}

accessors! {
    MoriCrown,
    set {
        set_size(size: Vector3) in 0.5..=500.0;
    }
}
