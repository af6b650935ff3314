//! Carries a player along the rope.

use glam::Vec3;
use godot::classes::{CharacterBody3D, MeshInstance3D, QuadMesh, ShaderMaterial};
use godot::prelude::*;
use shikake_core::mesh::{Mesh, Ring};

use super::MoriRailway;
use crate::grab::ThrowGrabbable;
use crate::mori::rides;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::{meshes, scene, shaders, signals};

/// How far below the rope the ball hangs, in metres.
const HANG: f32 = 1.05;
pub const VIGNETTE: &str = "mori_vignette.gdshader";

const GLOW: Color = Color::from_rgb(1.0, 0.45, 0.2);

/// What a rider holds, and what darkens the edge of their view meanwhile.
#[derive(Clone)]
pub struct Ball {
    pub handle: Gd<ThrowGrabbable>,
    vignette: Gd<MeshInstance3D>,
    shade: Gd<ShaderMaterial>,
}

fn ball_on_cord() -> Mesh {
    let mut mesh = rides::ball(Vec3::ZERO, 0.09);
    mesh.add_tube(&Ring::along(&[Vec3::ZERO, Vec3::Y * HANG], 0.008), 4, 1.0);
    mesh
}

impl MoriRailway {
    pub fn ball(&self) -> Option<Gd<ThrowGrabbable>> {
        self.ball.as_ref().map(|ball| ball.handle.clone())
    }

    /// Its ball, for another player.
    pub fn likeness() -> Gd<Node3D> {
        let mut holder = Node3D::new_alloc();
        meshes::add_instance(&mut holder, "Ball", &ball_on_cord(), &rides::glowing(GLOW));
        holder
    }

    /// Where the ball hangs when a hand at this local place holds it.
    pub fn ball_near(&self, hand: Vector3) -> Option<Vector3> {
        let (rope, wanted) = (self.rope(), hand.core() + Vec3::Y * HANG);
        let nearest = rope.windows(2).map(|ends| {
            let along = ends[1] - ends[0];
            ends[0]
                + along
                    * ((wanted - ends[0]).dot(along) / along.length_squared().max(1e-9))
                        .clamp(0.0, 1.0)
        });
        let point = nearest.min_by(|a, b| a.distance(wanted).total_cmp(&b.distance(wanted)))?;
        Some((point - Vec3::Y * HANG).engine())
    }

    /// Moves the ball and its rider on by `step` seconds.
    pub(super) fn carry(&mut self, step: f32) -> Option<()> {
        self.ride?;
        let Ball { handle: mut ball, mut vignette, mut shade } =
            self.ball.clone().unwrap_or_else(|| self.add_ball());
        let (to_world, mut rider) = (self.base().get_global_transform(), ball.bind().get_rider());
        let (mut is_running, mut velocity) = (false, Vector3::ZERO);
        if let (Some(ride), Ok(route)) = (&mut self.ride, &self.route) {
            let before = route.sample(ride.distance).0;
            // A ball that has been called waits until it is taken.
            is_running =
                rider.is_none() || ride.advance(route, self.speed, ball.bind().get_trigger(), step);
            let (position, ahead) = route.sample(ride.distance);
            ball.set_position((position - Vec3::Y * HANG).engine());
            // By the step, and not to a place, so that the player can still move about their room.
            if let Some(rider) = &mut rider {
                rider.global_translate(to_world.basis * (position - before).engine())
            }
            velocity = to_world.basis * ahead.engine() * ride.speed * ride.way;
        }
        let last_rider = self.rider.take();
        // Letting go ends the ride.
        is_running &= rider.is_some() || last_rider.is_none();
        ball.set_visible(is_running);
        ball.bind_mut().enabled = is_running;
        let is_in_headset =
            self.base().get_viewport().is_some_and(|viewport| viewport.is_using_xr());
        vignette.set_visible(is_in_headset && is_running && velocity != Vector3::ZERO);
        shade.set_shader_parameter(
            "strength",
            &(self.comfort_vignette * (velocity.length() / self.speed).min(1.0)).to_variant(),
        );
        if is_running {
            self.rider = rider.as_ref().map(Gd::instance_id);
            if let Some(rider) = rider.filter(|_| last_rider.is_none()) {
                signals::send_with(self.base().instance_id(), "ride_started", &rider)
            }
        } else {
            self.ride = None;
            if let Some(mut body) = scene::in_tree::<CharacterBody3D>(last_rider?) {
                body.set_velocity(velocity);
            }
            signals::send(self.base().instance_id(), "ride_ended");
        }
        Some(())
    }

    fn add_ball(&mut self) -> Ball {
        let mut ball = rides::add_handle(&mut self.base_mut(), "Ball", &ball_on_cord(), GLOW, true);
        let (mut vignette, mut shade) = (MeshInstance3D::new_alloc(), shaders::material(VIGNETTE));
        shade.set_render_priority(120);
        vignette.set_name("Vignette");
        vignette.set_mesh(&QuadMesh::new_gd());
        vignette.set_material_override(&shade);
        scene::add_internal(&mut self.base_mut(), &vignette);
        // Its shader covers the screen, wherever along the rope the rider is.
        vignette.set_extra_cull_margin(16_000.0);
        Self::STEP.resume_on(&self.to_gd().upcast(), &mut ball, "grabbed");
        ball.set("radius", &0.12.to_variant());
        self.ball.insert(Ball { handle: ball, vignette, shade }).clone()
    }
}
