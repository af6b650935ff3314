//! The arc with which a player picks a place to go.

use godot::classes::base_material_3d::ShadingMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    CharacterBody3D, MultiMesh, MultiMeshInstance3D, PhysicsRayQueryParameters3D, SphereMesh,
    StandardMaterial3D,
};
use godot::prelude::*;

use crate::support::{physics, scene};

const DOTS: i32 = 40;
const SECONDS_PER_DOT: f32 = 0.04;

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
        let (mut space, mut many) = (physics::space_of(player)?, self.dots.get_multimesh()?);
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_exclude(&array![player.get_rid()]);
        ray.set_collision_mask(player.get_collision_mask());
        let velocity = direction * (range * 9.8).sqrt();
        let at = |dot: i32| {
            let time = dot as f32 * SECONDS_PER_DOT;
            from + velocity * time + Vector3::DOWN * 4.9 * time * time
        };
        self.landing = None;
        for dot in 0..DOTS {
            ray.set_from(at(dot));
            ray.set_to(at(dot + 1));
            let hit = space.intersect_ray(&ray);
            let field = |name: &str| physics::field::<Vector3>(&hit, name);
            let (place, size) = field("position")
                .map_or((at(dot + 1), Vector3::splat(0.03)), |place| {
                    (place, Vector3::new(0.5, 0.04, 0.5))
                });
            many.set_instance_transform(dot, Transform3D::new(Basis::from_scale(size), place));
            many.set_visible_instance_count(dot + 1);
            if let Some(normal) = field("normal") {
                let is_level = normal.y >= player.get_floor_max_angle().cos();
                // Lifted enough for a capsule to clear a slope.
                let pose = Transform3D::new(
                    player.get_global_basis(),
                    place + Vector3::UP * (0.02 + 0.4 * (1.0 - normal.y)),
                );
                let is_tight =
                    player.test_move_ex(pose, Vector3::ZERO).recovery_as_collision(true).done();
                self.landing = (is_level && !is_tight).then_some(pose.origin);
                break;
            }
        }
        let [fine, barred] = [Color::from_rgb(0.4, 0.9, 1.0), Color::from_rgb(1.0, 0.35, 0.3)];
        self.material.set_albedo(if self.landing.is_some() { fine } else { barred });
        self.dots.set_visible(true);
        Some(())
    }

    pub fn finish(&mut self) -> Option<Vector3> {
        self.dots.set_visible(false);
        self.landing.take()
    }
}
