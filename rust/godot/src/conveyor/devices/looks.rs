//! The devices' meshes, and how they move.

use glam::Affine3A;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{ArrayMesh, Material, MeshInstance3D, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;
use shikake_core::conveyor::props::{self, BLADE_HEIGHT, Portal};

use super::fixture::Look;
use super::mount::{Footing, Seek};
use crate::conveyor::materials;
use crate::support::convert::ToEngine;
use crate::support::{meshes, scene};

const YELLOW: Color = Color::from_rgb(0.95, 0.72, 0.08);
const ORANGE: Color = Color::from_rgb(0.95, 0.38, 0.06);
const DARK: Color = Color::from_rgb(0.1, 0.1, 0.11);
const RED: Color = Color::from_rgb(1.0, 0.12, 0.08);
const GREEN: Color = Color::from_rgb(0.15, 0.95, 0.3);
/// A part goes from one of its places to the other in this many seconds.
const STROKE: f32 = 0.15;

/// How far a part has gone, from 0 to 1.
#[derive(Default)]
struct Stroke {
    share: Option<f32>,
    is_moving: bool,
}

impl Stroke {
    /// `None` if it is already there.
    fn advance(&mut self, is_out: bool, step: f32) -> Option<f32> {
        let (goal, most) = (f32::from(is_out), step / STROKE);
        let now = self.share.map_or(goal, |before| goal.clamp(before - most, before + most));
        self.is_moving = now != goal;
        (self.share.replace(now) != Some(now)).then_some(now)
    }
}

struct Lamp {
    bulb: Gd<MeshInstance3D>,
    /// For go, and for stop.
    colors: [Gd<Material>; 2],
}

impl Lamp {
    fn on_portal(root: &mut Node3D, portal: &Portal) -> Self {
        meshes::add_instance(root, "Housings", &portal.housings, &materials::paint(YELLOW));
        meshes::add_instance(root, "Trim", &portal.trim, &materials::paint(DARK));
        let colors = [GREEN, RED].map(materials::glow);
        Self { bulb: meshes::add_instance(root, "Lamp", &portal.lamp, &colors[0]), colors }
    }

    fn show(&mut self, is_red: bool) {
        self.bulb.set_surface_override_material(0, &self.colors[usize::from(is_red)]);
    }
}

pub struct SensorLook {
    lamp: Lamp,
    flag: Gd<MeshInstance3D>,
    stroke: Stroke,
}

impl Look for SensorLook {
    const SEEK: Seek = Seek::AnyPlace;

    fn is_moving(&self) -> bool {
        self.stroke.is_moving
    }

    fn build(root: &mut Node3D, footing: &Footing) -> Self {
        let (portal, beam, flag) = props::sensor(footing.track.half_frame());
        let mut beam = meshes::add_instance(root, "Beam", &beam, &materials::glow(RED));
        beam.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        let mut flag = meshes::add_instance(root, "Flag", &flag, &materials::paint(ORANGE));
        flag.set_position(portal.pivot.engine());
        Self { lamp: Lamp::on_portal(root, &portal), flag, stroke: Stroke::default() }
    }
}

impl SensorLook {
    pub fn show(&mut self, is_occupied: bool, step: f32) {
        if let Some(share) = self.stroke.advance(is_occupied, step) {
            self.flag.set_rotation(Vector3::BACK * (0.3 + share * 1.7));
            self.lamp.show(is_occupied);
        }
    }
}

pub struct GateLook {
    lamp: Lamp,
    blade: Gd<Node3D>,
    stroke: Stroke,
}

impl Look for GateLook {
    const SEEK: Seek = Seek::AnyPlace;

    fn is_moving(&self) -> bool {
        self.stroke.is_moving
    }

    fn build(root: &mut Node3D, footing: &Footing) -> Self {
        let ((portal, stripes), mut blade) = (props::gate(&footing.track), Node3D::new_alloc());
        blade.set_name("Blade");
        for (mesh, color) in stripes.iter().zip([YELLOW, DARK]) {
            meshes::add_instance(&mut blade, "Stripes", mesh, &materials::paint(color));
        }
        scene::add_internal(root, &blade);
        Self { lamp: Lamp::on_portal(root, &portal), blade, stroke: Stroke::default() }
    }
}

impl GateLook {
    pub fn show(&mut self, is_open: bool, step: f32) {
        if let Some(share) = self.stroke.advance(is_open, step) {
            self.blade.set_position(Vector3::DOWN * share * BLADE_HEIGHT);
            self.lamp.show(!is_open);
        }
    }
}

pub struct DiverterLook {
    instances: Gd<MultiMesh>,
    pods: Vec<Affine3A>,
    /// How far the branch turns to the left, in radians.
    angle: f32,
    stroke: Stroke,
}

impl Look for DiverterLook {
    const SEEK: Seek = Seek::Split;
    const HOMELESS: &str =
        "It has no branch. Start another belt on its belt, and put it near that junction";

    fn is_moving(&self) -> bool {
        self.stroke.is_moving
    }

    fn build(root: &mut Node3D, footing: &Footing) -> Self {
        let parts = props::diverter(&footing.track, footing.offset);
        meshes::add_instance(root, "Plate", &parts.plate, &materials::steel());
        let (mut pod, mut instances) = (ArrayMesh::new_gd(), MultiMesh::new_gd());
        meshes::add_surface(&mut pod, &parts.disc, Some(&materials::paint(DARK)));
        meshes::add_surface(&mut pod, &parts.wheels, Some(&materials::paint(ORANGE)));
        instances.set_transform_format(TransformFormat::TRANSFORM_3D);
        instances.set_mesh(&pod);
        instances.set_instance_count(parts.pods.len() as i32);
        let mut bed = MultiMeshInstance3D::new_alloc();
        bed.set_name("Wheels");
        bed.set_multimesh(&instances);
        scene::add_internal(root, &bed);
        let turn = footing.split.as_ref().and_then(|outlet| outlet.turn.as_ref());
        let angle = turn.map_or(0.0, |turn| {
            let [from, to] = [0.0, turn.curve.length()].map(|offset| turn.at(offset));
            from.forward.cross(to.forward).dot(from.up).atan2(from.forward.dot(to.forward))
        });
        Self {
            instances,
            pods: parts.pods,
            angle: angle.clamp(-0.8, 0.8),
            stroke: Stroke::default(),
        }
    }
}

impl DiverterLook {
    pub fn show(&mut self, is_diverting: bool, step: f32) {
        if let Some(share) = self.stroke.advance(is_diverting, step) {
            let swivel = Affine3A::from_rotation_y(self.angle * share);
            for (index, pod) in (0..).zip(&self.pods) {
                self.instances.set_instance_transform(index, (*pod * swivel).engine());
            }
        }
    }
}
