//! Physics queries that hit only what the player sees. Turn space answers them if there is any,
//! since some of its bodies are solid only in another room.

use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;

use super::globals;
use super::physics;

/// Of a thrown arc.
pub const GRAVITY: f32 = 9.8;
const SECONDS_PER_POINT: f32 = 0.04;

/// What turn space implements. Being a trait, it spares the other systems from importing turn space.
pub trait Sight {
    fn intersect_ray(
        &self,
        from: &Node3D,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        query: &Gd<PhysicsRayQueryParameters3D>,
    ) -> VarDictionary;

    fn intersect_shape(
        &self,
        from: &Node3D,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        query: &Gd<PhysicsShapeQueryParameters3D>,
    ) -> Array<VarDictionary>;

    /// Whether a mover has a collision exception with a body only because of their turns.
    fn is_kept_apart(&self, mover: InstanceId, other: InstanceId) -> bool;

    /// Sorts out at once what collides with what. It emits no signal.
    fn note_teleport(&self, from: &Node3D);
}

/// Who answers queries, once there has been an axis.
#[derive(Default)]
struct Answerer(Option<&'static dyn Sight>);

fn answerer() -> Option<&'static dyn Sight> {
    globals::read(|Answerer(sight)| *sight)
}

pub fn answer_with(sight: &'static dyn Sight) {
    globals::with(|Answerer(answerer)| *answerer = Some(sight));
}

/// `from` is any node in the world that is asked about.
pub fn intersect_ray(from: &Node3D, query: &Gd<PhysicsRayQueryParameters3D>) -> VarDictionary {
    match (physics::space_of(from), answerer()) {
        (Some(mut space), Some(sight)) => sight.intersect_ray(from, &mut space, query),
        (Some(mut space), None) => space.intersect_ray(query),
        (None, _) => VarDictionary::new(),
    }
}

/// What a shape would overlap if the player went there.
pub fn intersect_shape(
    from: &Node3D,
    query: &Gd<PhysicsShapeQueryParameters3D>,
) -> Array<VarDictionary> {
    match (physics::space_of(from), answerer()) {
        (Some(mut space), Some(sight)) => sight.intersect_shape(from, &mut space, query),
        (Some(mut space), None) => space.intersect_shape(query),
        (None, _) => Array::new(),
    }
}

/// Whether a mover's collision exception with a body is turn space's, and may end as it moves.
pub fn is_kept_apart(mover: InstanceId, other: InstanceId) -> bool {
    answerer().is_some_and(|sight| sight.is_kept_apart(mover, other))
}

/// For a body that has jumped to another place, and is about to move on from there in this tick.
pub fn note_teleport(body: &Node3D) {
    if let Some(sight) = answerer() {
        sight.note_teleport(body);
    }
}

/// The flight of something thrown, up to what it hits.
pub struct Flight {
    /// From the first step to the hit.
    pub points: Vec<Vector3>,
    /// Empty if it hits nothing.
    pub hit: VarDictionary,
}

/// Follows a throw from the `from` of `query`, for at most `steps` of 0.04 seconds.
pub fn throw(
    from: &Node3D,
    query: &Gd<PhysicsRayQueryParameters3D>,
    velocity: Vector3,
    steps: usize,
) -> Flight {
    let (mut ray, start, end) = (query.clone(), query.get_from(), query.get_to());
    let at = |step: usize| {
        let time = step as f32 * SECONDS_PER_POINT;
        start + velocity * time + Vector3::DOWN * GRAVITY / 2.0 * time * time
    };
    let mut flight = Flight { points: Vec::new(), hit: VarDictionary::new() };
    while flight.points.len() < steps && flight.hit.is_empty() {
        ray.set_from(at(flight.points.len()));
        ray.set_to(at(flight.points.len() + 1));
        flight.hit = intersect_ray(from, &ray);
        flight.points.push(physics::field(&flight.hit, "position").unwrap_or(ray.get_to()));
    }
    ray.set_from(start);
    ray.set_to(end);
    flight
}
