//! A body that a belt has found near it.

use glam::Vec3A;
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, PhysicalBone3D, PhysicsServer3D, RigidBody3D,
};
use godot::prelude::*;
use shikake_core::conveyor::drive::Seat;
use shikake_core::conveyor::line::{Id, Order};

use super::character;
use super::conveyor::Conveyor;
use super::placement::{Belts, Placement};
use super::rigid::{Rigid, Touch};
use crate::support::convert::ToCore;
use crate::support::signals;

/// A body that hops for less than this many seconds has not left.
const LONGEST_HOP: f32 = 0.2;
/// A body that is further than this from the belt's edge is forgotten, in metres.
const FAR: f32 = 6.0;

/// How a body is carried: by a change of its velocity, or by being moved.
#[expect(clippy::large_enum_variant, reason = "nearly all riders are rigid")]
pub enum Kind {
    Rigid(Rigid),
    Character(Gd<CharacterBody3D>),
    /// It is not carried, but may come up against cargo.
    Other,
}

/// It may be on a belt, in the air above one, or only beside one.
pub struct Rider {
    pub kind: Kind,
    pub node: Gd<Node3D>,
    pub rid: Rid,
    /// The belt that found it, or that it last rode.
    pub near: Id,
    pub placement: Option<Placement>,
    /// The belt whose `cargo_entered` it was last in.
    announced: Option<Id>,
    airborne: f32,
    /// Half of its length along the belt.
    pub reach: f32,
    /// Whether it is going with the belt, and nothing steers it or holds it back.
    pub is_calm: bool,
    pub is_gone: bool,
}

impl Rider {
    pub fn new(node: Gd<Node3D>, near: Id) -> Option<Self> {
        let (rid, kind) = match_class! { node.clone(),
            rigid @ RigidBody3D => (rigid.get_rid(), Kind::Rigid(Rigid::new(rigid))),
            character @ CharacterBody3D => (character.get_rid(), Kind::Character(character)),
            other @ AnimatableBody3D => (other.get_rid(), Kind::Other),
            other @ PhysicalBone3D => (other.get_rid(), Kind::Other),
            _ => return None,
        };
        let (placement, announced, is_calm, is_gone) = Default::default();
        Some(Self {
            kind,
            node,
            rid,
            near,
            placement,
            announced,
            airborne: 0.0,
            reach: 0.3,
            is_calm,
            is_gone,
        })
    }

    pub fn belt(&self) -> Option<Id> {
        self.placement.as_ref().map(|placement| placement.belt)
    }

    pub fn rigid(&self) -> Option<&Rigid> {
        if let Kind::Rigid(rigid) = &self.kind { Some(rigid) } else { None }
    }

    pub fn rigid_mut(&mut self) -> Option<&mut Rigid> {
        if let Kind::Rigid(rigid) = &mut self.kind { Some(rigid) } else { None }
    }

    pub fn is_in_tree(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    pub fn position(&self) -> Vec3A {
        let pose = self.node.get_global_transform().core();
        self.rigid().map_or(pose.translation, |rigid| rigid.center_in(pose))
    }

    pub fn request_wake(&mut self) {
        if let Some(rigid) = self.rigid_mut() {
            rigid.is_to_be_woken = true;
        }
    }

    pub fn stop_time(&mut self) {
        if self.node.is_instance_valid()
            && let Some(rigid) = self.rigid_mut()
        {
            rigid.stop_time();
        }
    }

    /// Finds its seat again, on a track that has changed.
    pub fn reseat(&mut self, conveyor: &Conveyor) {
        if let Some(old) = self.placement.as_ref().filter(|_| self.is_in_tree()) {
            let point = conveyor.belt_pose.point(self.position());
            let mut placement = Placement::new(old.belt, Seat::new(&conveyor.track, point, point));
            placement.order = Order { turn: None, ..old.order.clone() };
            self.placement = Some(placement);
        }
    }

    /// Brings its placement up to date.
    pub fn locate(
        &mut self,
        server: &mut PhysicsServer3D,
        belts: Belts,
        is_due: bool,
        step: f32,
    ) -> Touch {
        let is_valid = self.node.is_instance_valid();
        let state =
            self.rigid().filter(|_| is_valid).and_then(|_| server.body_get_direct_state(self.rid));
        // A body that leaves the tree loses its state, which spares most ticks two more calls.
        let is_awake = match state.is_some() && self.is_calm && !is_due {
            true => Some(true),
            false => (is_valid && self.node.is_inside_tree()).then(|| self.node.can_process()),
        };
        let is_here = is_awake == Some(true);
        if is_awake == Some(false)
            && belts.conveyors.get(&self.near).is_some_and(|it| !it.is_working)
        {
            // It is paused along with its belt.
            return Touch::Off;
        }
        let touch = match &mut self.kind {
            Kind::Rigid(rigid) if is_here => state.map_or(Touch::Off, |state| {
                rigid.locate(state, &mut self.placement, belts, is_due)
            }),
            Kind::Character(body) if is_here => character::locate(body, &mut self.placement, belts),
            _ => Touch::Off,
        };
        self.airborne = if let Touch::Off = touch { self.airborne + step } else { 0.0 };
        self.is_calm = matches!(touch, Touch::Asleep);
        self.placement.take_if(|_| self.airborne > LONGEST_HOP || !is_here);
        self.near = self.belt().unwrap_or(self.near);
        self.is_gone = !is_here || (is_due && self.placement.is_none() && self.is_far(belts));
        self.announce();
        touch
    }

    fn is_far(&self, belts: Belts) -> bool {
        belts.conveyors.get(&self.near).is_none_or(|conveyor| {
            let (point, curve) =
                (conveyor.belt_pose.point(self.position()).into(), &conveyor.track.curve);
            let distance = curve.sample(curve.closest_offset(point)).position.distance(point);
            distance > conveyor.track.width / 2.0 + FAR
        })
    }

    /// A freed body is just forgotten.
    fn announce(&mut self) {
        let now = self.placement.as_ref().map(|placement| placement.whereabouts().0);
        let before = std::mem::replace(&mut self.announced, now);
        if now != before && self.node.is_instance_valid() {
            for (belt, signal) in [(before, "cargo_exited"), (now, "cargo_entered")] {
                let belt = belt.map(InstanceId::from_i64).into_iter();
                for belt in belt {
                    signals::send_with(belt, signal, &self.node);
                }
            }
        }
    }
}
