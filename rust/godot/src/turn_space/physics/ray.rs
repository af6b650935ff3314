//! Rays that hit only what the viewer sees.

use glam::Affine3A;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use shikake_core::turn_space::{View, sectors};

use super::Bodies;
use crate::support::convert::ToCore;
use crate::support::physics::field;

impl Bodies {
    /// As `PhysicsDirectSpaceState3D.intersect_ray`. The query is left as it is.
    pub fn intersect_ray(
        &self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        query: &Gd<PhysicsRayQueryParameters3D>,
        world_to_axis: &Affine3A,
        view: &View,
        absent: u32,
    ) -> VarDictionary {
        let mut probe = PhysicsRayQueryParameters3D::new_gd();
        for property in
            ["collide_with_areas", "collide_with_bodies", "hit_back_faces", "hit_from_inside"]
        {
            probe.set(property, &query.get(property));
        }
        let mask = query.get_collision_mask();
        probe.set_collision_mask(mask | absent);

        // Between the seam and the doorway, a body is either there all the way or not at all.
        let (from, to) = (query.get_from(), query.get_to());
        let local = |point: Vector3| world_to_axis.transform_point3(point.core());
        for stretch in
            sectors::ray_breaks(local(from), local(to), [0.0, view.viewer.fraction]).windows(2)
        {
            probe.set_from(from.lerp(to, stretch[0]));
            probe.set_to(from.lerp(to, stretch[1]));
            let middle = local(from.lerp(to, (stretch[0] + stretch[1]) / 2.0));
            let mut excluded = query.get_exclude();
            loop {
                probe.set_exclude(&excluded);
                let hit = space.intersect_ray(&probe);
                let Some(rid) = field::<Rid>(&hit, "rid") else {
                    break;
                };
                let id = field(&hit, "collider_id").and_then(InstanceId::try_from_i64);
                let is_seen = id.and_then(|id| self.bodies.get(&id)).is_none_or(|body| {
                    let is_half =
                        body.colliders.iter().any(|part| part.rid == rid && part.sector.is_half());
                    let point = field(&hit, "position").map_or(middle, local);
                    let is_shown = body
                        .anchor
                        .is_none_or(|anchor| view.shows(anchor, point.lerp(middle, 1e-4)));
                    !is_half && is_shown && body.layer & mask != 0
                });
                if is_seen {
                    return hit;
                }
                excluded.push(rid);
            }
            probe.set_hit_from_inside(false);
        }
        VarDictionary::new()
    }
}
