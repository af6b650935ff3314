//! Finds the terrain below a village by its collision, and remembers it.

use glam::Vec3;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::convert::ToEngine;
use crate::support::physics;

/// The metadata by which a village's bodies are told from the terrain.
pub const BODY_MARK: &str = "_mori_body";
/// Where nothing says how high to begin, the ground is looked for from this height.
pub const SKY: f32 = 300.0;
const DEEPEST: f32 = 1_000.0;
/// A ray goes on through this many things that are not ground.
const MOST_PASSED: usize = 16;
const MOST_REMEMBERED: usize = 1 << 20;

#[derive(Default)]
pub struct Ground {
    known: FxHashMap<[u32; 3], Option<f32>>,
    /// Whether a height was wanted at a time when physics could not be asked.
    pub has_gaps: bool,
}

impl Ground {
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// Gives the height of the ground below a point, both in `village`'s space.
    pub fn probe<'a>(
        &'a mut self,
        village: &Gd<Node3D>,
        mask: u32,
    ) -> impl FnMut(Vec3) -> Option<f32> + use<'a> {
        if self.known.len() > MOST_REMEMBERED {
            self.forget();
        }
        let (village, is_in_tree) = (village.clone(), village.is_inside_tree());
        let mut space = std::cell::LazyCell::new(move || {
            let space = (is_in_tree && physics::can_be_asked())
                .then(|| physics::space_of(&village))
                .flatten()?;
            Some((Rays::new(space, mask), village.get_global_transform()))
        });
        move |from| {
            let key = from.to_array().map(f32::to_bits);
            if let Some(&height) = self.known.get(&key) {
                return height;
            }
            let Some((rays, place)) = &mut *space else {
                self.has_gaps = true;
                return None;
            };
            let [from, to] = [from, from - Vec3::Y * DEEPEST].map(|end| *place * end.engine());
            let height = rays.cast(from, to).map(|hit| (place.affine_inverse() * hit).y);
            self.known.insert(key, height);
            height
        }
    }
}

/// Each ray leaves out what an earlier one has found not to be ground.
struct Rays {
    space: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
    passed: Array<Rid>,
}

impl Rays {
    fn new(space: Gd<PhysicsDirectSpaceState3D>, mask: u32) -> Self {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        Self { space, query, passed: Array::new() }
    }

    fn cast(&mut self, from: Vector3, to: Vector3) -> Option<Vector3> {
        self.query.set_from(from);
        self.query.set_to(to);
        for passed_now in 0..MOST_PASSED {
            let hit = self.space.intersect_ray(&self.query);
            let position = hit.get("position")?.to();
            if !hit.at("collider").try_to().is_ok_and(is_passed) {
                return Some(position);
            }
            // The whole list is copied each time.
            if passed_now == 0 && self.passed.len() >= 4 * MOST_PASSED {
                self.passed.clear();
            }
            self.passed.push(hit.at("rid").to::<Rid>());
            self.query.set_exclude(&self.passed);
        }
        None
    }
}

fn is_passed(body: Gd<Object>) -> bool {
    let moving = ["RigidBody3D", "CharacterBody3D", "AnimatableBody3D", "PhysicalBone3D"];
    body.has_meta(BODY_MARK) || moving.into_iter().any(|class| body.is_class(class))
}
