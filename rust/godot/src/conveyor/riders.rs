//! Works out which of the bodies near a belt are on it, and moves those.

use glam::{Affine3A, Vec3A};
use godot::classes::{CharacterBody3D, KinematicCollision3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::conveyor::drive::Seat;
use shikake_core::conveyor::track::Track;

use super::lookout::Lookout;
use super::rigid::Rigid;
use crate::support::convert::{ToCore, ToEngine};

/// A body that hops for less than this many seconds has not left.
const LONGEST_HOP: f32 = 0.2;
/// What seldom changes is looked at once in this many ticks.
const SELDOM: u64 = 32;
/// A body that is further than this from the belt's edge is forgotten, in metres.
const FAR: f32 = 6.0;
const TALLEST_STACK: usize = 32;

#[derive(Clone, Copy)]
pub enum Drive {
    Grip { friction: f32 },
    Push { acceleration: f32 },
}

/// A belt during one physics tick.
pub struct Tick<'a> {
    pub belt: InstanceId,
    pub track: &'a Track,
    pub to_world: Affine3A,
    pub to_belt: Affine3A,
    pub drive: Drive,
    pub speed: f32,
    pub step: f32,
}

impl Tick<'_> {
    pub fn inward(&self, vector: Vector3) -> Vec3A {
        self.to_belt.transform_vector3a(vector.core().into())
    }

    pub fn point(&self, point: Vector3) -> Vec3A {
        self.to_belt.transform_point3a(point.core().into())
    }

    pub fn outward(&self, vector: Vec3A) -> Vector3 {
        glam::Vec3::from(self.to_world.transform_vector3a(vector)).engine()
    }
}

enum Kind {
    Rigid(Box<Rigid>),
    Character(Gd<CharacterBody3D>),
}

struct Rider {
    kind: Kind,
    node: Gd<Node3D>,
    rid: Rid,
    seat: Option<Seat>,
    airborne: f32,
}

#[derive(Default)]
pub struct Riders {
    all: FxHashMap<InstanceId, Rider>,
    ticks: u64,
    was_moving: bool,
}

impl Riders {
    pub fn admit(&mut self, node: Gd<Node3D>) {
        let (rid, kind) = match_class! { node.clone(),
            rigid @ RigidBody3D => (rigid.get_rid(), Kind::Rigid(Box::new(Rigid::new(rigid)))),
            character @ CharacterBody3D => (character.get_rid(), Kind::Character(character)),
            _ => return,
        };
        self.all.entry(node.instance_id()).or_insert(Rider {
            kind,
            node,
            rid,
            seat: None,
            airborne: 0.0,
        });
    }

    /// Finds every rider's seat again, on a track that has changed.
    pub fn reseat(&mut self, track: &Track, to_belt: Affine3A) {
        for rider in self
            .all
            .values_mut()
            .filter(|rider| rider.node.is_instance_valid() && rider.node.is_inside_tree())
        {
            let position =
                to_belt.transform_point3a(rider.node.get_global_position().core().into());
            rider.seat = rider.seat.map(|_| Seat::new(track, position, position));
        }
    }

    pub fn stop_time(&mut self) {
        for rider in self.all.values_mut().filter(|rider| rider.node.is_instance_valid()) {
            if let Kind::Rigid(rigid) = &mut rider.kind {
                rigid.stop_time();
            }
        }
    }

    /// Returns the bodies that came on (true) or went off (false). A freed one is just forgotten.
    pub fn carry(&mut self, lookout: &mut Lookout, tick: &Tick) -> Vec<(InstanceId, bool)> {
        let has_started =
            !std::mem::replace(&mut self.was_moving, tick.speed != 0.0) && tick.speed != 0.0;
        let (mut changes, mut stacked, mut server) =
            (Vec::new(), Vec::new(), PhysicsServer3D::singleton());
        self.ticks += 1;
        self.all.retain(|&id, rider| {
            let (was_on, is_due) = (
                rider.seat.is_some(),
                self.ticks.wrapping_add(id.to_i64() as u64 >> 24).is_multiple_of(SELDOM),
            );
            let is_here = rider.node.is_instance_valid()
                && rider.node.is_inside_tree()
                && rider.node.can_process();
            let is_touching = is_here
                && match &mut rider.kind {
                    Kind::Rigid(rigid) => {
                        let state = server.body_get_direct_state(rider.rid);
                        let is_touching = state.is_some_and(|state| {
                            rigid.ride(state, &mut rider.seat, tick, is_due, has_started)
                        });
                        stacked.extend(rigid.support.filter(|_| !is_touching).map(|_| id));
                        is_touching
                    }
                    Kind::Character(character) => carry_character(character, &mut rider.seat, tick),
                };
            rider.airborne = if is_touching { 0.0 } else { rider.airborne + tick.step };
            rider.seat.take_if(|_| rider.airborne > LONGEST_HOP || !is_here);
            if was_on != rider.seat.is_some() {
                changes.push((id, !was_on));
            }
            let is_far = || {
                let (position, curve) =
                    (tick.point(rider.node.get_global_position()).into(), &tick.track.curve);
                curve.sample(curve.closest_offset(position)).position.distance(position)
                    > tick.track.width / 2.0 + FAR
            };
            let stays = is_here && !(is_due && rider.seat.is_none() && is_far());
            if !stays {
                lookout.forget(rider.rid);
            }
            stays
        });
        for id in stacked {
            self.carry_stacked(id, tick);
        }
        changes
    }

    fn carry_stacked(&mut self, id: InstanceId, tick: &Tick) -> Option<()> {
        let below = std::iter::successors(self.rigid(id), |rigid| self.rigid(rigid.support?));
        let tow = below.take(TALLEST_STACK).find_map(|rigid| rigid.tow)?;
        let upper = self.rigid_mut(id)?;
        upper.ride_on(&tow, tick);
        let (mass, support) = (upper.mass(), upper.support?);
        self.rigid_mut(support).map(|lower| lower.load = lower.load.max(mass))
    }

    fn rigid(&self, id: InstanceId) -> Option<&Rigid> {
        if let Kind::Rigid(rigid) = &self.all.get(&id)?.kind { Some(rigid) } else { None }
    }

    fn rigid_mut(&mut self, id: InstanceId) -> Option<&mut Rigid> {
        if let Kind::Rigid(rigid) = &mut self.all.get_mut(&id)?.kind { Some(rigid) } else { None }
    }
}

/// Returns whether the character stands on the belt.
fn carry_character(body: &mut Gd<CharacterBody3D>, seat: &mut Option<Seat>, tick: &Tick) -> bool {
    let (from, down) = (body.get_global_transform(), body.get_up_direction() * -0.05);
    let floor = KinematicCollision3D::new_gd();
    let is_standing = body.is_on_floor() && body.test_move_ex(from, down).collision(&floor).done();
    if !is_standing || floor.get_collider_id() != tick.belt.to_i64() as u64 {
        return false;
    }
    let feet = tick.point(floor.get_position());
    let velocity =
        seat.insert(Seat::new(tick.track, feet, feet)).surface_velocity(tick.speed, tick.step);
    if let Some(hit) = body.move_and_collide(tick.outward(velocity * tick.step)) {
        body.move_and_collide(hit.get_remainder().slide(hit.get_normal()));
    }
    true
}
