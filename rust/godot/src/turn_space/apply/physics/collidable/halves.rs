//! Splits a static body that surrounds the axis, so that each half can be on a turn of its own.

use glam::{Affine3A, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::prelude::*;
use shikake_core::turn_space::sectors::Sector;
use shikake_core::turn_space::world::contacts::Role;
use shikake_core::turn_space::{Extent, Turns};

use super::{Collidable, Motion, Source};
use crate::support::convert::ToEngine;
use crate::turn_space::measure::shapes::Placed;

/// One body or area in the physics server.
pub struct Part {
    pub rid: Rid,
    /// `None` for the node's own.
    pub proxy: Option<Proxy>,
}

/// A static body that answers to its node's name.
pub struct Proxy {
    rid: Rid,
    _shapes: Vec<Placed>,
}

impl Drop for Proxy {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}

impl Collidable {
    /// Makes its parts fit where it has been placed. Returns whether they are new.
    pub fn fit_parts(&mut self, world_to_axis: &Affine3A) -> bool {
        let Some(placement) = self.placement else { return false };
        let to_axis = *world_to_axis * placement.transform;
        let is_static = self.role == Role::Fixed && !matches!(self.motion, Motion::Animated);
        // A GridMap is always halved, since its own bodies cannot be reached.
        let halving = placement.turns.filter(|_| {
            matches!(self.source, Source::Grid(_))
                || (is_static && Extent::of(self.bounds, &to_axis) == Extent::Surrounding)
        });
        let is_current = match (self.halved_at, halving) {
            (Some((then, angle)), Some(anchor)) => {
                then.abs_diff_eq(to_axis, 1e-3) && angle == anchor.fraction
            }
            (then, now) => then.is_none() && now.is_none(),
        };
        let is_new = std::mem::take(&mut self.needs_new_parts) || !is_current;
        if is_new {
            self.build(halving, to_axis);
        }
        self.match_proxies();
        is_new
    }

    /// The parts are the whole body, and then each half if it is halved.
    fn build(&mut self, halving: Option<Turns>, to_axis: Affine3A) {
        self.halved_at = halving.map(|anchor| (to_axis, anchor.fraction));
        let is_grid = matches!(self.source, Source::Grid(_));
        self.parts = self.own_rid().map(|rid| Part { rid, proxy: None }).into_iter().collect();
        let Some(anchor) = halving.filter(|_| is_grid || !self.parts.is_empty()) else { return };

        let shapes = self.shapes();
        // A proxy stands in for the whole.
        if is_grid {
            self.parts.push(self.proxy(shapes.clone()));
        }
        for sector in [Sector::First, Sector::Second] {
            // Above 0 on this half of the plane through the axis.
            let height =
                |point: Vec3| to_axis.transform_point3(point).dot(sector.direction(anchor));
            // A cell is anchored singly, so it belongs to one half entirely.
            let is_here = |placed: &&Placed| {
                let extent = placed
                    .bounds()
                    .map_or(Extent::Surrounding, |bounds| Extent::of(bounds, &to_axis));
                extent == Extent::Surrounding
                    || (extent.start(0).fraction < 0.5) == (sector == Sector::First)
            };
            let half = if is_grid {
                shapes.iter().filter(is_here).cloned().collect()
            } else {
                shapes.iter().map(|placed| placed.clip(height)).collect()
            };
            self.parts.push(self.proxy(half));
        }
    }

    fn proxy(&self, shapes: Vec<Placed>) -> Part {
        let mut server = PhysicsServer3D::singleton();
        let rid = server.body_create();
        server.body_set_mode(rid, BodyMode::STATIC);
        // So that a ray or a contact reports the user's node.
        server.body_attach_object_instance_id(rid, self.node.instance_id().to_i64() as u64);
        for placed in &shapes {
            server
                .body_add_shape_ex(rid, placed.shape.get_rid())
                .transform(placed.transform.engine())
                .disabled(placed.is_disabled)
                .done();
        }
        Part { rid, proxy: Some(Proxy { rid, _shapes: shapes }) }
    }

    /// Gives the proxies the place and the surface of the node's own body.
    pub(super) fn match_proxies(&self) {
        let mut server = PhysicsServer3D::singleton();
        let Some(placement) = self.placement else { return };
        for rid in self.parts.iter().filter_map(|part| Some(part.proxy.as_ref()?.rid)) {
            let transform = placement.transform.engine().to_variant();
            if server.body_get_state(rid, BodyState::TRANSFORM) != transform {
                server.body_set_state(rid, BodyState::TRANSFORM, &transform);
            }
            let Some(own) = self.own_rid() else {
                if let Some(world) = self.node.get_world_3d() {
                    server.body_set_space(rid, world.get_space());
                }
                continue;
            };
            let space = server.body_get_space(own);
            server.body_set_space(rid, space);
            for parameter in [BodyParameter::FRICTION, BodyParameter::BOUNCE] {
                let value = server.body_get_param(own, parameter);
                server.body_set_param(rid, parameter, &value);
            }
            for state in [BodyState::LINEAR_VELOCITY, BodyState::ANGULAR_VELOCITY] {
                let value = server.body_get_state(own, state);
                if server.body_get_state(rid, state) != value {
                    server.body_set_state(rid, state, &value);
                }
            }
        }
    }
}
