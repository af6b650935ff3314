//! The arc with which a player picks a place to go.

use godot::classes::base_material_3d::ShadingMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    CharacterBody3D, MultiMesh, MultiMeshInstance3D, PhysicsRayQueryParameters3D,
    PhysicsShapeQueryParameters3D, SphereMesh, StandardMaterial3D,
};
use godot::prelude::*;

use crate::support::sight::{self, Flight};
use crate::support::{physics, scene};

const DOTS: i32 = 40;

pub struct Arc {
    dots: Gd<MultiMeshInstance3D>,
    material: Gd<StandardMaterial3D>,
    /// Where the player would stand.
    landing: Option<Vector3>,
}

impl Arc {
    pub fn new(player: &mut Node) -> Self {
        let (mut ball, mut material) = (SphereMesh::new_gd(), StandardMaterial3D::new_gd());
        material.set_shading_mode(ShadingMode::UNSHADED);
        ball.set_radial_segments(12);
        ball.set_rings(4);
        ball.set_material(&material);
        let mut many = MultiMesh::new_gd();
        many.set_transform_format(TransformFormat::TRANSFORM_3D);
        many.set_instance_count(DOTS);
        many.set_mesh(&ball);
        let mut dots = MultiMeshInstance3D::new_alloc();
        dots.set_multimesh(&many);
        dots.set_as_top_level(true);
        dots.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        dots.set_visible(false);
        scene::add_internal(player, &dots);
        Self { dots, material, landing: None }
    }

    pub fn is_shown(&self) -> bool {
        self.dots.is_visible()
    }

    /// Throws a dotted line from `from`, which carries about `range` metres at best.
    pub fn aim(
        &mut self,
        player: &mut CharacterBody3D,
        from: Vector3,
        direction: Vector3,
        range: f32,
    ) -> Option<()> {
        let mut many = self.dots.get_multimesh()?;
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_from(from);
        ray.set_exclude(&array![player.get_rid()]);
        ray.set_collision_mask(player.get_collision_mask());
        // A throw at 45° carries v² / g.
        let velocity = direction * (range * sight::GRAVITY).sqrt();
        let Flight { points, hit } = sight::throw(player, &ray, velocity, DOTS as usize);
        for (dot, &point) in (0..).zip(&points) {
            // The last dot is flattened into a disc where the arc lands.
            let is_marker = !hit.is_empty() && dot + 1 == points.len() as i32;
            let size = if is_marker { Vector3::new(0.5, 0.04, 0.5) } else { Vector3::splat(0.03) };
            many.set_instance_transform(dot, Transform3D::new(Basis::from_scale(size), point));
        }
        many.set_visible_instance_count(points.len() as i32);
        self.landing = landing(&mut self.dots.get_parent()?.cast(), &hit);
        let [fine, barred] = [Color::from_rgb(0.4, 0.9, 1.0), Color::from_rgb(1.0, 0.35, 0.3)];
        self.material.set_albedo(if self.landing.is_some() { fine } else { barred });
        self.dots.set_visible(true);
        Some(())
    }

    /// Hides the arc, and returns where it landed if the player can stand there.
    pub fn finish(&mut self) -> Option<Vector3> {
        self.dots.set_visible(false);
        self.landing.take()
    }
}

/// Where the player would stand at the end of an arc, if that is level and has room for them.
fn landing(player: &mut Gd<CharacterBody3D>, hit: &VarDictionary) -> Option<Vector3> {
    let (place, normal): (Vector3, Vector3) =
        (physics::field(hit, "position")?, physics::field(hit, "normal")?);
    // Lifted enough for a capsule to clear a slope.
    let feet = place + Vector3::UP * (0.02 + 0.4 * (1.0 - normal.y));
    let is_level = normal.y >= player.get_floor_max_angle().cos();
    (is_level && fits(player, Transform3D::new(player.get_global_basis(), feet))).then_some(feet)
}

/// A test move would not do: it meets the walls of the room that the player is in now.
fn fits(player: &mut Gd<CharacterBody3D>, pose: Transform3D) -> bool {
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_collision_mask(player.get_collision_mask());
    query.set_exclude(&array![player.get_rid()]);
    let (exceptions, own) = (player.get_collision_exceptions(), player.instance_id());
    for &owner in player.get_shape_owners().as_slice() {
        let owner = owner as u32;
        for index in 0..player.shape_owner_get_shape_count(owner) {
            query.set_shape(player.shape_owner_get_shape(owner, index).as_ref());
            query.set_transform(pose * player.shape_owner_get_transform(owner));
            let hits = sight::intersect_shape(player, &query);
            // Turn space's own exceptions are for where the player is now, and so do not count.
            let is_obstacle = |body: Gd<Node3D>| {
                let is_excepted =
                    exceptions.iter_shared().any(|it| it.instance_id() == body.instance_id());
                !is_excepted || sight::is_kept_apart(own, body.instance_id())
            };
            if !player.is_shape_owner_disabled(owner) && physics::colliders(&hits).any(is_obstacle)
            {
                return false;
            }
        }
    }
    true
}
