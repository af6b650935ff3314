//! Splits a static body that surrounds the axis, so that each half can be on a turn of its own.

use glam::{Affine3A, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::prelude::*;
use shikake_core::turn_space::sectors::Sector;
use shikake_core::turn_space::{Extent, Turns};

use super::{Body, Collider, Proxy, Source};
use crate::support::convert::ToEngine;
use crate::turn_space::physics::shapes::Placed;

impl Body {
    pub(super) fn build(&mut self, halving: Option<Turns>, to_axis: Affine3A) {
        self.halved_at = halving.map(|anchor| (to_axis, anchor.fraction));
        let sector = if halving.is_some() { Sector::Whole } else { Sector::Only };
        let own = self.own_rid().map(|rid| Collider { rid, sector, proxy: None });
        let is_grid = matches!(self.source, Source::Grid(_));
        self.colliders = own.into_iter().collect();
        let Some(anchor) = halving.filter(|_| is_grid || !self.colliders.is_empty()) else {
            return;
        };

        let shapes = self.shapes();
        for sector in [Sector::First, Sector::Second] {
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
            self.colliders.push(self.proxy(sector, half));
        }
        if is_grid {
            self.colliders.push(self.proxy(Sector::Whole, shapes));
        }
        self.match_proxies();
    }

    fn proxy(&self, sector: Sector, shapes: Vec<Placed>) -> Collider {
        let mut server = PhysicsServer3D::singleton();
        let rid = server.body_create();
        server.body_set_mode(rid, BodyMode::STATIC);
        server.body_attach_object_instance_id(rid, self.node.instance_id().to_i64() as u64);
        for placed in &shapes {
            server
                .body_add_shape_ex(rid, placed.shape.get_rid())
                .transform(placed.transform.engine())
                .disabled(placed.is_disabled)
                .done();
        }
        Collider { rid, sector, proxy: Some(Proxy { rid, _shapes: shapes }) }
    }

    /// Gives the proxies the place and the surface of the node's own body.
    pub(super) fn match_proxies(&self) {
        let mut server = PhysicsServer3D::singleton();
        for rid in self.colliders.iter().filter_map(|collider| Some(collider.proxy.as_ref()?.rid)) {
            let transform = self.transform.engine().to_variant();
            if server.body_get_state(rid, BodyState::TRANSFORM) != transform {
                server.body_set_state(rid, BodyState::TRANSFORM, &transform);
            }
            let Some(own) = self.own_rid() else {
                self.node
                    .get_world_3d()
                    .inspect(|world| server.body_set_space(rid, world.get_space()));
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
