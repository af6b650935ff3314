//! A belt's part in each physics tick, and its sound.

use glam::Vec3A;
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyParameter;
use godot::prelude::*;
use shikake_core::conveyor::line::Run;

use super::ConveyorBody;
use crate::conveyor::belt_system::{self, Motor};
use crate::conveyor::hum::{Hum, Sound};
use crate::support::convert::{ToEngine, wide};
use crate::support::{physics, scene};

/// How fast the belt changes speed, in m/s². Less than friction allows, so that cargo keeps up.
pub const MOTOR_ACCELERATION: f32 = 4.0;

impl ConveyorBody {
    pub(super) fn wanted_speed(&self) -> f32 {
        let is_running =
            self.running && !belt_system::with(|belt_system| belt_system.is_halted(self.id()));
        if is_running { self.speed } else { 0.0 }
    }

    pub(super) fn tick(&mut self, step: f32) {
        if self.motion.settle(self.base().get_rid(), step) {
            self.report_site();
        }
        self.refresh();
        let most = MOTOR_ACCELERATION * step;
        self.current_speed =
            self.wanted_speed().clamp(self.current_speed - most, self.current_speed + most);
        self.set_friction();
        self.report_motor();
        let (id, viewers, space) = (self.id(), self.viewers(), physics::space_of(&self.base()));
        belt_system::with(|belt_system| {
            belt_system.set_viewers(id, self.simulation_distance, &viewers);
            if let Some(mut space) = space {
                belt_system.search(id, &mut space);
            }
            belt_system.tick(step);
        });
    }

    pub(super) fn report_motor(&self) {
        let is_turning = self.current_speed != 0.0 && !scene::is_editor();
        let motor = Motor {
            speed: self.current_speed,
            is_reversed: if is_turning { self.current_speed < 0.0 } else { self.speed < 0.0 },
            grip: self.grip,
            push: self.is_pushing().then_some(self.acceleration),
        };
        belt_system::with(|belt_system| belt_system.set_motor(self.id(), motor));
    }

    /// Cargo cannot be held or steered against the friction that the push drive leaves it with.
    fn is_pushing(&self) -> bool {
        self.drive == Self::DRIVE_PUSH
            && !belt_system::with(|belt_system| {
                belt_system.line.run(self.id()).is_some_and(Run::is_paced)
            })
    }

    /// The engine takes the surface to stand still, so its friction would fight a moving grip.
    fn set_friction(&self) {
        let material = self.base().get_physics_material_override();
        let own = material.map_or(1.0, |material| material.get_friction());
        let is_gripping = !self.is_pushing() && self.current_speed != 0.0;
        PhysicsServer3D::singleton().body_set_param(
            self.base().get_rid(),
            BodyParameter::FRICTION,
            &if is_gripping { 0.0 } else { own }.to_variant(),
        );
    }

    /// Where the players and the camera are.
    fn viewers(&self) -> Vec<Vec3A> {
        if self.simulation_distance == 0.0 {
            return Vec::new();
        }
        let mut nodes =
            scene::in_same_world::<Node3D>(&self.base(), &self.player_group.to_string());
        nodes.extend(scene::camera_of(&self.base()).map(Gd::upcast));
        nodes.iter().map(|node| wide(node.get_global_position())).collect()
    }

    /// The sound comes from the point of the belt that is nearest to the listener.
    pub(super) fn hum(&mut self) -> Option<()> {
        let (track, _) = self.course()?;
        let ear = Hum::listener(&self.base()).filter(|_| self.hum_volume > 0.0);
        let nearest = ear.map(|ear| {
            let ear = wide(self.base().to_local(ear));
            let source = track.at(track.curve.closest_offset(ear.into())).position;
            (source.engine(), source.distance(ear))
        });
        let sound = Sound {
            nearest,
            speed: self.current_speed,
            volume: self.hum_volume,
            bus: &self.hum_bus,
            stream: self.hum_stream.as_ref(),
        };
        if self.hum.is_none() && sound.is_audible() {
            let hum = Hum::new(&mut self.base_mut());
            self.hum = Some(hum);
            return self.hum();
        }
        self.hum.as_mut().map(|hum| hum.play(&sound))
    }
}
