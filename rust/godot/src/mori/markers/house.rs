use glam::Affine3A;
use godot::prelude::*;
use shikake_core::mori::{House, Roof, Shape, Tint};

use super::is_marker;
use super::shape::has_shape;
use crate::mori::MoriBuilding;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::properties::accessors;
use crate::support::scene;

/// A hut on the floor that it is put on. Houses that touch become one, and a trunk may go through its roof.
///
/// Its door is on the side that people come from. A MoriSignBoard names it while the player is inside.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriHouse {
    /// The outline of its walls. Round ones are made of straight lengths.
    #[export(enum = (Circle = 0, Rectangle = 1, Sector = 2, Polygon = 3))]
    #[var(set)]
    #[init(val = 1)]
    shape: i64,
    /// The radius of a circle or a sector.
    #[export(range = (1.0, 15.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.2)]
    radius: f32,
    /// The extent of a rectangle along X and Z.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(4.0, 3.2))]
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
    /// Houses that touch take the greatest.
    #[export(range = (2.3, 10.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.6)]
    wall_height: f32,
    /// Whether it has windows. They glow from outside, and are clear from inside.
    #[export]
    #[var(set)]
    #[init(val = true)]
    windows: bool,

    /// The roof's form.
    #[export_group(name = "Roof")]
    #[export(enum = (Gable = 0, Hip = 1, Dome = 2, Swept = 3))]
    #[var(set)]
    roof: i64,
    /// How steep it is. In radians, like a rotation.
    #[export(range = (6.0, 71.0, 0.1, radians_as_degrees))]
    #[var(set)]
    #[init(val = 0.7)]
    roof_pitch: f32,
    /// Its colour in the default material. A material of your own gets 1, 0.5 or 0 as vertex colour.
    #[export(enum = (Russet = 0, Straw = 1, Slate = 2))]
    #[var(set)]
    roof_tint: i64,
    /// How far it reaches beyond the walls.
    #[export(range = (0.1, 2.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.55)]
    eaves: f32,

    /// Whether `door` is used. A way that has no other path into the house still gets a door of its own.
    #[export_group(name = "Door")]
    #[export]
    #[var(set)]
    use_door: bool,
    /// In local X and Z. The door is in the nearest wall that has room for it.
    #[export]
    #[var(set)]
    door: Vector2,

    /// Its name on a MoriSignBoard, as plain text. When empty, it is this node's.
    #[export_group(name = "Sign Board")]
    #[export]
    #[var(set)]
    title: GString,
    /// Who built it, as plain text.
    #[export]
    #[var(set)]
    builder: GString,

    building: Option<Gd<MoriBuilding>>,
    base: Base<Node3D>,
}

accessors! {
    MoriHouse,
    set {
        set_shape(shape: i64) in 0.0..=3.0 => reshape;
        set_radius(radius: f32) in 0.0..=1000.0 => changed;
        set_size(size: Vector2) in 0.0..=2000.0 => changed;
        set_angle(angle: f32) in 0.0..=std::f64::consts::TAU => changed;
        set_polygon(polygon: PackedVector2Array) => changed;
        set_wall_height(wall_height: f32) in 2.3..=10.0 => changed;
        set_windows(windows: bool) => changed;
        set_roof(roof: i64) in 0.0..=3.0 => changed;
        set_roof_pitch(roof_pitch: f32) in 0.1..=1.25 => changed;
        set_roof_tint(roof_tint: i64) in 0.0..=2.0 => changed;
        set_eaves(eaves: f32) in 0.1..=2.0 => changed;
        set_use_door(use_door: bool) => changed;
        set_door(door: Vector2) in -10_000.0..=10_000.0 => changed;
        set_title(title: GString) => changed;
        set_builder(builder: GString) => changed;
    }
    with {
        /// A round house of `radius`.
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
        /// Two slopes, with a ridge along the longer side.
        #[constant]
        const ROOF_GABLE: i64 = 0;
        /// A slope from every wall, which on a round house is a cone.
        #[constant]
        const ROOF_HIP: i64 = 1;
        /// Steep at the walls, and round at the top.
        #[constant]
        const ROOF_DOME: i64 = 2;
        /// Flat at the eaves, and steep at the top.
        #[constant]
        const ROOF_SWEPT: i64 = 3;
        /// Red-brown shingles.
        #[constant]
        const TINT_RUSSET: i64 = 0;
        /// Yellow-brown shingles.
        #[constant]
        const TINT_STRAW: i64 = 1;
        /// Blue-grey shingles.
        #[constant]
        const TINT_SLATE: i64 = 2;

        /// What a MoriSignBoard knows it by, while it is in a running game's tree.
        #[func]
        fn get_building(&self) -> Option<Gd<MoriBuilding>> {
            self.building.clone().filter(Gd::is_instance_valid)
        }
    }
}

is_marker!(MoriHouse, may_be_anchored: false, hides: is_unused, follows: fit_building);
has_shape!(MoriHouse);

impl MoriHouse {
    pub fn describe(&self, transform: Affine3A) -> House {
        House {
            name: self.base().get_name().to_string(),
            transform,
            shape: self.outline(),
            wall_height: self.wall_height,
            windows: self.windows,
            roof: Roof::ALL[self.roof as usize],
            roof_pitch: self.roof_pitch,
            roof_tint: Tint::ALL[self.roof_tint as usize],
            eaves: self.eaves,
            door: self.use_door.then(|| self.door.core()),
        }
    }

    pub fn adopt(&mut self, house: &House) {
        self.set_outline(&house.shape);
        House {
            wall_height: self.wall_height,
            windows: self.windows,
            roof_pitch: self.roof_pitch,
            eaves: self.eaves,
            ..
        } = *house;
        (self.roof, self.roof_tint) = (house.roof as i64, house.roof_tint as i64);
        self.use_door = house.door.is_some();
        self.door = house.door.map_or(self.door, ToEngine::engine);
    }

    fn fit_building(&mut self) {
        if scene::is_editor() || !self.base().is_inside_tree() {
            return;
        }
        let mut building = self.get_building().unwrap_or_else(|| {
            let building = MoriBuilding::new_alloc();
            scene::add_internal(&mut self.base_mut(), &building);
            building
        });
        let name = GString::from(&self.base().get_name());
        let title = if self.title.is_empty() { name } else { self.title.clone() };
        let middle = building.bind_mut().fit(
            &self.describe(Affine3A::IDENTITY),
            title,
            self.builder.clone(),
        );
        building.set_position(middle);
        self.building = Some(building);
    }
}
