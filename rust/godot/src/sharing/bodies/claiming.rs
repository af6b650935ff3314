//! Finds what this peer's player has grabbed or hit, and claims it.

use godot::classes::KinematicCollision3D;
use godot::prelude::*;
use shikake_core::sharing::{Cause, Replica};

use super::{Bodies, Body, Role};
use crate::sharing::rig::Rig;
use crate::support::authority;

/// For this many seconds after a player has touched a body, what it hits becomes theirs too.
pub const MOMENTUM: f64 = 4.0;
/// A moving body that has changed hands is not claimed by a hit for this many seconds. Two that roll
/// side by side would otherwise be swapped for ever.
const COOLDOWN: f64 = 1.0;
/// What is this near counts as touched, in metres.
const MARGIN: f32 = 0.01;
/// A player does not take what they stand on. This is the Y of the flattest normal that is a side.
const SIDE: f32 = 0.7;

/// A body that this player has touched, or has hit with another.
struct Hit {
    id: InstanceId,
    /// When the player set it going.
    touched_at: f64,
    /// Whether it was another body that hit it.
    is_knock: bool,
}

impl Bodies {
    /// Asks for each body that this player has grabbed or hit.
    pub fn claim(&mut self, replica: &mut Replica, rig: Option<&Rig>, step: f32) {
        self.forget_unusable(replica, ..);
        let now = replica.now();
        let mut hits: Vec<_> = authority::take_hits(|id| self.keys.contains_key(&id));
        hits.extend(rig.map(pushed_by).unwrap_or_default());
        let mut hits: Vec<_> =
            hits.into_iter().map(|id| Hit { id, touched_at: now, is_knock: false }).collect();
        for (&key, body) in self.all.iter_mut().filter(|(_, body)| body.is_usable()) {
            let was_held = body.holder.take().is_some();
            body.holder = body.find_holder();
            if body.holder.is_some() {
                body.touched_at = now;
                if !was_held {
                    replica.claim(key, Cause::Grab);
                }
                if !replica.leads(key) {
                    body.let_go();
                }
            }
            if now - body.touched_at < MOMENTUM
                && matches!(&body.role, Role::Leads(it) if !it.is_resting())
                && body.is_usable()
            {
                for id in body.in_its_way(step) {
                    hits.push(Hit { id, touched_at: body.touched_at, is_knock: true });
                }
            }
        }
        for Hit { id, touched_at, is_knock } in hits {
            let Some((key, body)) =
                self.keys.get(&id).and_then(|key| Some((*key, self.all.get_mut(key)?)))
            else {
                continue;
            };
            let is_moving = matches!(&body.role, Role::Follows(it) if !it.is_resting());
            let is_new = body.leader.is_some_and(|(_, since)| now - since < COOLDOWN);
            if !(is_knock && is_moving && is_new) {
                replica.claim(key, Cause::Hit);
            }
            if replica.leads(key) {
                body.touched_at = body.touched_at.max(touched_at);
            }
        }
    }
}

impl Body {
    /// Another player has got it.
    fn let_go(&mut self) {
        match self.holder.take() {
            _ if self.is_pickable => _ = self.node.call("drop", &[]),
            Some(mut hand) if hand.has_method("release") => _ = hand.call("release", &[]),
            _ => {}
        }
    }

    /// What it touches, or is about to.
    fn in_its_way(&mut self, step: f32) -> Vec<InstanceId> {
        let (hit, from) = (KinematicCollision3D::new_gd(), self.node.get_global_transform());
        let way = self.node.get_linear_velocity() * step * 1.5;
        let test = self.node.test_move_ex(from, way).collision(&hit).safe_margin(MARGIN);
        let count = if test.recovery_as_collision(true).max_collisions(16).done() {
            hit.get_collision_count()
        } else {
            0
        };
        (0..count).filter_map(|index| collider(&hit, index)).collect()
    }
}

fn collider(hit: &KinematicCollision3D, index: i32) -> Option<InstanceId> {
    InstanceId::try_from_i64(hit.get_collider_id_ex().collision_index(index).done() as i64)
}

/// What the player has walked into.
fn pushed_by(rig: &Rig) -> Vec<InstanceId> {
    let Some(body) = rig.body.clone() else { return Vec::new() };
    let hits =
        (0..body.get_slide_collision_count()).filter_map(|index| body.get_slide_collision(index));
    hits.filter(|hit| hit.get_normal().y < SIDE).filter_map(|hit| collider(&hit, 0)).collect()
}
