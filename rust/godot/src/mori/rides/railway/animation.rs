//! The route as an animation.

use godot::classes::Animation;
use godot::classes::animation::{LoopMode, TrackType};
use godot::prelude::*;

use super::MoriRailway;

#[godot_api(secondary)]
impl MoriRailway {
    /// Bézier tracks that move `target` along the rope at `speed`, in this node's space: from a station
    /// to the end of the line, or once round a loop. Save it with ResourceSaver. Null if there is no rope.
    #[func]
    fn make_animation(
        &mut self,
        target: NodePath,
        #[opt(default = 0)] from_station: i64,
    ) -> Option<Gd<Animation>> {
        let (start, speed) = (self.distance_of(from_station), self.speed);
        let route = self.route()?;
        let end = route.length() + if route.is_loop { start } else { 0.0 };
        let twice = route.knots(2).chain(route.knots(2).skip(1).map(|knot| knot + route.length()));
        let knots: Vec<f32> = twice.filter(|knot| (start..=end).contains(knot)).collect();
        let mut animation = Animation::new_gd();
        animation.set_length((end - start) / speed);
        animation.set_loop_mode(if route.is_loop { LoopMode::LINEAR } else { LoopMode::NONE });
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let track = animation.add_track(TrackType::BEZIER);
            animation.track_set_path(track, &format!("{target}:position:{name}"));
            for (index, &knot) in knots.iter().enumerate() {
                let (position, ahead) = route.sample(knot);
                let handle = |other: usize| {
                    Vector2::new(1.0 / speed, ahead[axis]) * (knots[other] - knot) / 3.0
                };
                let key = animation.bezier_track_insert_key_ex(
                    track,
                    f64::from((knot - start) / speed),
                    position[axis],
                );
                key.in_handle(handle(index.max(1) - 1))
                    .out_handle(handle((index + 1).min(knots.len() - 1)))
                    .done();
            }
        }
        Some(animation)
    }
}
