//! Finds what a hand could take hold of: the nearest thing, or the one that it points at.

use godot::classes::{
    ConvexPolygonShape3D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D, SphereShape3D,
};
use godot::prelude::*;

use super::{Seeker, Target, ThrowGrabbable, handles_near};
use crate::support::{physics, sight};

/// The search's sphere shrinks this many times, to tell whose surface is nearest.
const SHELLS: i32 = 6;
/// A hand points at what is within this many radians of its aim.
const CONE: f32 = 0.17;
/// Jolt cannot make a smaller one.
const SHORTEST_CONE: f32 = 0.1;
/// The cone holds much of a level's scenery too.
const MOST_IN_CONE: i32 = 256;

/// The shapes that are searched with, which are kept so as not to make them in every tick.
pub struct Reach {
    sphere: Gd<SphereShape3D>,
    /// With its length.
    cone: Option<(Gd<ConvexPolygonShape3D>, f32)>,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Default for Reach {
    fn default() -> Self {
        let (sphere, query) = (SphereShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
        Self { sphere, cone: None, query }
    }
}

impl Reach {
    /// What is nearest to `at`, in the world of `hand`.
    pub fn nearest(
        &mut self,
        hand: &Node3D,
        at: Vector3,
        reach: f32,
        seeker: &Seeker,
    ) -> Option<Target> {
        let mut space = physics::space_of(hand)?;
        self.query.set_shape(&self.sphere);
        self.query.set_transform(Transform3D::new(Basis::IDENTITY, at));
        self.query.set_collision_mask(seeker.mask);
        self.query.set_collide_with_areas(true);

        let gap = |node: &Node3D| node.get_global_position().distance_to(at);
        let mut best: Option<(f32, Target)> = None;
        for radius in (1..=SHELLS).rev().map(|shell| reach * shell as f32 / SHELLS as f32) {
            self.sphere.set_radius(radius);
            let hits = space.intersect_shape(&self.query);
            let nodes = physics::colliders(&hits);
            let targets =
                nodes.filter_map(|node: Gd<Node3D>| Some((gap(&node), seeker.target(node)?)));
            // A ladder's area is large, and must not hide what stands in it.
            let targets = targets.filter(|(_, target)| radius == reach || !target.is_ladder());
            let Some((_, target)) = targets.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            best = Some((radius, target));
        }
        for handle in handles_near(hand, reach + gap(hand)) {
            let distance = gap(&handle) - handle.bind().radius;
            let is_nearer = distance <= best.as_ref().map_or(reach, |best| best.0);
            if is_nearer && handle.bind().suits(seeker.side) && handle.is_visible_in_tree() {
                best = Some((distance, Target::Handle(handle)));
            }
        }
        best.map(|(_, target)| target)
    }

    /// The free body in plain sight that the -Z of `aim` points at most nearly, and the place on it
    /// that faces the hand, in its own space. `own` is the player's body.
    pub fn pointed_at(
        &mut self,
        hand: &Node3D,
        aim: Transform3D,
        range: f32,
        seeker: &Seeker,
        own: Option<Rid>,
    ) -> Option<(Target, Vector3)> {
        let cone = self.cone.take().filter(|(_, length)| *length == range);
        let (cone, _) = self.cone.insert(cone.unwrap_or_else(|| (cone_of(range), range)));
        self.query.set_shape(&*cone);
        self.query.set_transform(aim);
        self.query.set_collision_mask(seeker.mask);
        self.query.set_collide_with_areas(false);
        let mut space = physics::space_of(hand)?;
        let hits = space.intersect_shape_ex(&self.query).max_results(MOST_IN_CONE).done();

        let ahead = -aim.basis.col_c();
        let mut bodies: Vec<_> = physics::colliders(&hits)
            .filter_map(|node| match seeker.target(node)? {
                Target::Body(body) if ThrowGrabbable::comes_from_afar(&body) => Some(body),
                _ => None,
            })
            .map(|body| (ahead.angle_to(body.get_global_position() - aim.origin), body))
            .collect();
        bodies.sort_by(|a, b| a.0.total_cmp(&b.0));
        bodies.into_iter().find_map(|(_, body)| {
            let seen_at = |end: Vector3| {
                let mut ray = PhysicsRayQueryParameters3D::create(aim.origin, end)?;
                ray.set_collision_mask(seeker.mask);
                ray.set_exclude(&own.into_iter().collect::<Array<Rid>>());
                let hit = sight::intersect_ray(hand, &ray);
                physics::field(&hit, "position")
                    .filter(|_| physics::field(&hit, "rid") == Some(body.get_rid()))
            };
            // Its middle may be hollow or hidden, while the hand points straight at another part.
            let place = seen_at(body.get_global_position())
                .or_else(|| seen_at(aim.origin + ahead * range))?;
            Some((Target::Body(body.clone()), body.to_local(place)))
        })
    }
}

fn cone_of(length: f32) -> Gd<ConvexPolygonShape3D> {
    let edge = Vector3::new(CONE.tan(), 0.0, -1.0) * length.max(SHORTEST_CONE);
    let angles = (0..8u8).map(|corner| f32::from(corner) / 8.0 * std::f32::consts::TAU);
    let rim = angles.map(|angle| edge.rotated(Vector3::BACK, angle));
    let mut cone = ConvexPolygonShape3D::new_gd();
    cone.set_points(&rim.chain([Vector3::ZERO]).collect());
    cone
}
