use glam::{Affine3A, Vec3, Vec3A};
use godot::classes::notify::Node3DNotification;
use godot::classes::{BoxShape3D, CharacterBody3D, CollisionShape3D, StaticBody3D};
use godot::prelude::*;

use super::dent::CloudDent;
use super::field::Field;
use super::sea::{self, CloudSea};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;
use crate::support::{physics, scene};

/// The piece of floor that is kept under the feet.
const SLAB: Vector3 = Vector3::new(4.0, 1.0, 4.0);
/// In metres per second: how fast the cloud lifts a character that is too deep in it.
const LIFT: f32 = 4.0;

/// The floors that walkers stand on.
type Floors = Roster<StaticBody3D, CloudWalker>;

/// Lets the CharacterBody3D above it walk on a CloudSea, or wade in it, and leave a furrow.
///
/// It keeps a piece of floor under the character's feet, so `move_and_slide` and `is_on_floor` work as
/// on any ground. The floor follows waves, banks and holes, but not dents.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CloudWalker {
    /// How far the feet sink below the surface. At 0 the character walks on top.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.6)]
    sink: f32,
    /// The radius of the furrow's floor. At 0 there is no furrow.
    #[export(range = (0.0, 2.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.3)]
    furrow_radius: f32,
    /// The physics layer of the floor, which is added to the character's mask. Choose one that nothing
    /// else collides with.
    #[export(flags_3d_physics)]
    #[init(val = 1 << 15)]
    floor_layer: u32,
    /// The sea to walk on. When unset, it is the nearest of those that the feet are over or in.
    #[export]
    #[var(get)]
    sea: Option<Gd<CloudSea>>,

    parts: Option<Parts>,
    base: Base<Node3D>,
}

/// The body stands still and its shape moves, or rigs would take it for a platform that carries them.
struct Parts {
    floor: Gd<StaticBody3D>,
    slab: Gd<CollisionShape3D>,
    furrow: Gd<CloudDent>,
}

accessors! {
    CloudWalker,
    set {
        set_sink(sink: f32) in 0.0..=100.0;
        set_furrow_radius(furrow_radius: f32) in 0.0..=2.0;
    }
    get {
        get_sea(sea: CloudSea);
    }
}

#[godot_api]
impl INode3D for CloudWalker {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        scene::warnings([
            (
                self.character().is_none(),
                "Put this node below the CharacterBody3D that is to walk.",
            ),
            (self.floor_layer == 0, "Choose a floor_layer, or the character falls through."),
        ])
    }
}

impl Lifecycle for CloudWalker {
    const TICKS: bool = true;

    fn on_ready(&mut self) {
        // Before the character moves.
        scene::set_priority(&mut self.base_mut(), -1000);
    }

    fn on_tick(&mut self, delta: f64) {
        let Some(mut character) = self.character().filter(|_| !scene::is_editor()) else { return };
        let mut parts = self.parts.take().unwrap_or_else(|| Parts::new(&mut self.base_mut()));
        parts.keep_to(&mut character, self.floor_layer);
        let feet = feet_of(&character);
        let footing = self.footing(feet);
        parts.slab.set_disabled(footing.is_none());
        let (height, strength) = footing.unwrap_or((feet.y, 0.0));
        let top = Vector3 { y: height.min(feet.y + LIFT * delta as f32), ..feet };
        parts.slab.set_global_position(top + Vector3::DOWN * SLAB.y / 2.0);
        parts.furrow.set_global_position(feet);
        parts.furrow.bind_mut().set_press(self.furrow_radius, strength, self.get_sea());
        self.parts = Some(parts);
    }

    fn on_exit(&mut self) {
        if let Some(parts) = &self.parts {
            Floors::set_member(parts.floor.clone(), false);
        }
    }
}

impl CloudWalker {
    fn character(&self) -> Option<Gd<CharacterBody3D>> {
        scene::ancestor_of_type(&self.base())
    }

    /// The height to stand at, and the strength of a dent that is half as deep as the feet.
    fn footing(&self, feet: Vector3) -> Option<(f32, f32)> {
        let head = feet + Vector3::UP * self.sink;
        sea::candidates(&self.base(), self.get_sea(), feet.y).into_iter().find_map(|sea| {
            let sea = sea.bind();
            let field = sea.field_at(head)?;
            let strength = (self.sink / 2.0 / field.dent_depth.max(0.01)).min(1.0);
            let undented = Field { dent_depth: 0.0, ..field };
            Some((undented.height(head) - self.sink, strength))
        })
    }
}

impl Parts {
    fn new(walker: &mut Node) -> Self {
        let (mut floor, mut slab) = (StaticBody3D::new_alloc(), CollisionShape3D::new_alloc());
        let mut shape = BoxShape3D::new_gd();
        shape.set_size(SLAB);
        slab.set_shape(&shape);
        floor.set_name("CloudFloor");
        floor.set_as_top_level(true);
        floor.set_collision_mask(0);
        floor.add_child(&slab);
        let furrow = CloudDent::new_alloc();
        scene::add_internal(walker, &floor);
        scene::add_internal(walker, &furrow);
        Self { floor, slab, furrow }
    }

    /// Has this character stand on the floor, and pass through those of other walkers.
    fn keep_to(&mut self, character: &mut Gd<CharacterBody3D>, layer: u32) {
        let mask = character.get_collision_mask();
        if mask & layer != layer {
            character.set_collision_mask(mask | layer);
        }
        if self.floor.get_collision_layer() != layer {
            self.floor.set_collision_layer(layer);
        }
        let floors = Floors::all();
        if !floors.contains(&self.floor) {
            for mut other in floors {
                other.add_collision_exception_with(&*character);
                if let Some(theirs) = scene::ancestor_of_type::<CharacterBody3D>(&other) {
                    self.floor.add_collision_exception_with(&theirs);
                }
            }
            Floors::set_member(self.floor.clone(), true);
        }
    }
}

/// The bottom of the lowest shape, in world space.
fn feet_of(character: &CharacterBody3D) -> Vector3 {
    let to_world = character.get_global_transform().core();
    let bottom = |(place, shape): (Affine3A, _)| {
        let (place, (middle, half)) = (to_world * place, physics::bounds(shape));
        place.transform_point3a(middle) - Vec3A::Y * (place.matrix3.abs() * half).y
    };
    let lowest =
        physics::shapes_of(character).into_iter().map(bottom).min_by(|a, b| a.y.total_cmp(&b.y));
    Vec3::from(lowest.unwrap_or(to_world.translation)).engine()
}
