//! A character on a belt. The engine itself takes it along with a moving frame.

use glam::Vec3A;
use godot::classes::{CharacterBody3D, KinematicCollision3D};
use godot::prelude::*;
use shikake_core::conveyor::drive::Seat;
use shikake_core::conveyor::line::Id;

use super::placement::{Belts, Placement};
use super::rigid::Touch;
use crate::support::convert::{ToEngine, wide};

/// Finds out whether it stands on a belt, and where.
pub fn locate(
    body: &mut Gd<CharacterBody3D>,
    placement: &mut Option<Placement>,
    belts: Belts,
) -> Touch {
    let (from, down) = (body.get_global_transform(), body.get_up_direction() * -0.05);
    let (floor, center) = (KinematicCollision3D::new_gd(), wide(from.origin));
    let is_followed = placement.as_mut().is_some_and(|placement| placement.follow(belts, center));
    let is_standing = body.is_on_floor() && body.test_move_ex(from, down).collision(&floor).done();
    let below = is_standing.then(|| floor.get_collider_id() as Id);
    let Some((below, conveyor)) = below.and_then(|below| belts.conveyors.get_key_value(&below))
    else {
        return Touch::Off;
    };
    let [feet, middle] =
        [wide(floor.get_position()), center].map(|it| conveyor.belt_pose.point(it));
    let touched = [(*below, Seat::new(&conveyor.track, feet, middle))];
    *placement = belts.choose(placement.as_ref().filter(|_| is_followed), &touched, center);
    Touch::Standing
}

pub fn carry(body: &mut Gd<CharacterBody3D>, way: Vec3A) {
    if let Some(hit) = body.move_and_collide(way.engine()) {
        body.move_and_collide(hit.get_remainder().slide(hit.get_normal()));
    }
}
