//! Queries that hit only what the viewer sees, round every axis at once.

use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;
use shikake_core::turn_space::sectors::{self, Sector};
use shikake_core::turn_space::world::contacts::Collider;
use shikake_core::turn_space::{Extent, View};

use super::Physics;
use crate::support::convert::ToCore;
use crate::support::physics::field;

/// A shape query has to look at all that it overlaps, of which most may be on other turns.
const MAX_OVERLAPS: i32 = 1024;

/// One axis's bodies, and the view from which they are judged.
pub struct AxisView<'a> {
    pub physics: &'a Physics,
    pub view: View,
}

impl AxisView<'_> {
    fn local(&self, point: Vector3) -> glam::Vec3 {
        self.physics.conditions.world_to_axis.transform_point3(point.core())
    }

    fn identify(&self, hit: &VarDictionary) -> Option<(&Collider, Sector)> {
        let id = field(hit, "collider_id").and_then(InstanceId::try_from_i64)?;
        let (collider, part) = self.physics.identify(id, field(hit, "rid")?)?;
        Some((collider, collider.parts()[part]))
    }
}

fn with_absent(mask: u32, axis_views: &[AxisView]) -> u32 {
    axis_views.iter().fold(mask, |mask, it| mask | it.physics.conditions.reserved.absent)
}

/// As `PhysicsDirectSpaceState3D.intersect_ray`. The query is left as it is.
pub fn intersect_ray(
    space: &mut Gd<PhysicsDirectSpaceState3D>,
    query: &Gd<PhysicsRayQueryParameters3D>,
    axis_views: &[AxisView],
) -> VarDictionary {
    let mut probe = PhysicsRayQueryParameters3D::new_gd();
    probe.set_collide_with_areas(query.is_collide_with_areas_enabled());
    probe.set_collide_with_bodies(query.is_collide_with_bodies_enabled());
    probe.set_hit_back_faces(query.is_hit_back_faces_enabled());
    probe.set_hit_from_inside(query.is_hit_from_inside_enabled());
    let (mask, from, to) = (query.get_collision_mask(), query.get_from(), query.get_to());
    probe.set_collision_mask(with_absent(mask, axis_views));

    // Between the seam and the doorway, a body is either there all the way or not at all.
    let mut breaks = vec![0.0, 1.0];
    for axis_view in axis_views {
        let angles = [0.0, axis_view.view.viewer.fraction];
        breaks.extend(sectors::ray_breaks(axis_view.local(from), axis_view.local(to), angles));
    }
    breaks.sort_by(f32::total_cmp);
    breaks.dedup();
    for stretch in breaks.windows(2) {
        probe.set_from(from.lerp(to, stretch[0]));
        probe.set_to(from.lerp(to, stretch[1]));
        let middle = from.lerp(to, (stretch[0] + stretch[1]) / 2.0);
        let mut excluded = query.get_exclude();
        loop {
            probe.set_exclude(&excluded);
            let hit = space.intersect_ray(&probe);
            let Some(rid) = field::<Rid>(&hit, "rid") else { break };
            let point = field(&hit, "position").unwrap_or(middle);
            let is_seen = axis_views.iter().all(|axis_view| {
                axis_view.identify(&hit).is_none_or(|(collider, sector)| {
                    let point = axis_view.local(point).lerp(axis_view.local(middle), 1e-4);
                    let is_shown = |turns| axis_view.view.shows(turns, point);
                    let is_there = collider.follows_viewer || collider.turns.is_none_or(is_shown);
                    is_there && !sector.is_half() && collider.layer & mask != 0
                })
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

/// As `PhysicsDirectSpaceState3D.intersect_shape`, for a shape that has gone from the viewer to
/// its place by the shorter way.
pub fn intersect_shape(
    space: &mut Gd<PhysicsDirectSpaceState3D>,
    query: &Gd<PhysicsShapeQueryParameters3D>,
    axis_views: &[AxisView],
) -> Array<VarDictionary> {
    let (mask, transform) = (query.get_collision_mask(), query.get_transform().core());
    query.clone().set_collision_mask(with_absent(mask, axis_views));
    let hits = space.intersect_shape_ex(query).max_results(MAX_OVERLAPS).done();
    query.clone().set_collision_mask(mask);

    let is_there = |hit: &VarDictionary| {
        axis_views.iter().all(|axis_view| {
            let to_axis = axis_view.physics.conditions.world_to_axis * transform;
            let turns = Extent::of_point(to_axis.translation.into()).follow(axis_view.view.viewer);
            axis_view.identify(hit).is_none_or(|(collider, sector)| {
                collider.is_there(sector, turns, axis_view.view.period)
                    && collider.layer & mask != 0
            })
        })
    };
    hits.iter_shared().filter(is_there).collect()
}
