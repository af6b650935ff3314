//! The rope, the posts and the arrows.

use crate::support::idle::Topic;
use crate::support::lifecycle::Lifecycle;
use glam::{Affine3A, Vec3};
use godot::prelude::*;
use shikake_core::mesh::{Mesh, Ring};
use shikake_core::mori::Part;
use shikake_core::mori::Transport;
use shikake_core::mori::rides::Route;

use super::{MoriRailway, points_along};
use crate::grab::ThrowGrabbable;
use crate::mori::rides::station::{MoriStation, Post};
use crate::mori::{materials, rides};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::{meshes, scene, signals};

/// What a `MoriStation` says.
#[derive(Clone, Copy, PartialEq)]
pub struct Stop {
    /// Where the rope passes, in the railway's space.
    rope: Vec3,
    /// At 0 it only bends the rope, and has no post or arrows.
    post_height: f32,
}

/// What a player grabs to call the ball.
#[derive(Clone)]
pub struct Arrow {
    pub handle: Gd<ThrowGrabbable>,
    pub station: i64,
    pub is_backwards: bool,
}

impl MoriRailway {
    /// Builds it again if its stations have changed.
    pub(super) fn refresh(&mut self) {
        // The count is of all railways' stations, so a change in it only says that it is worth looking.
        let now = (self.is_loop, Topic::Stations.count());
        if std::mem::replace(&mut self.seen, now) == now {
            return;
        }
        let stops = self.stops();
        let plan = Some((self.is_loop, stops.clone()));
        if plan == self.plan {
            return;
        }
        self.plan = plan;

        let places: Vec<Vec3> = stops.iter().map(|stop| stop.rope).collect();
        let route = Route::new(&places, self.is_loop);
        // The editor has its own warning, and a script may be about to add the first stations.
        if let Err(cause) = &route
            && self.route.as_ref().err() != Some(cause)
            && !scene::is_editor()
            && !stops.is_empty()
        {
            scene::warn(&self.to_gd().upcast(), cause);
        }
        let mut fittings = Node3D::new_alloc();
        let mut arrows = match &route {
            Ok(route) => build(&mut fittings, route, &stops),
            Err(_) => Vec::new(),
        };
        for arrow in &mut arrows {
            Self::STEP.resume_on(&self.to_gd().upcast(), &mut arrow.handle, "grabbed");
        }
        (self.route, self.arrows) = (route, arrows);
        if let Some(mut old) = self.fittings.replace(fittings.clone()) {
            old.queue_free();
        }
        scene::add_internal(&mut self.base_mut(), &fittings);
        self.base_mut().update_configuration_warnings();
        Topic::Village.note_change();
        signals::send(self.base().instance_id(), "rebuilt");
    }

    /// Where it can be boarded, for navigation. `place` leads to the space that is wanted.
    pub fn transport(&self, place: Affine3A) -> Transport {
        let posts = self.stops().into_iter().filter(|stop| stop.post_height > 0.0);
        let feet = posts.map(|stop| stop.rope - Vec3::Y * stop.post_height);
        Transport::Railway(feet.map(|foot| place.transform_point3(foot)).collect())
    }

    fn stops(&self) -> Vec<Stop> {
        let children = self.base().get_children();
        let stations =
            children.iter_shared().filter_map(|child| child.try_cast::<MoriStation>().ok());
        let read = |station: Gd<MoriStation>| Stop {
            // `min` makes a NaN finite. That would otherwise never equal the last plan's.
            rope: station.get_position().core().min(Vec3::MAX),
            post_height: station.bind().post_height,
        };
        stations.map(read).collect()
    }
}

/// Adds the rope, the posts and the arrows below `fittings`.
fn build(fittings: &mut Node, route: &Route, stops: &[Stop]) -> Vec<Arrow> {
    let mut rope = Mesh::default();
    rope.add_tube(&Ring::along(&points_along(route), 0.03), 5, 1.0);

    let (mut wood, mut lamps) = (Mesh::default(), Mesh::default());
    let mut arrows = Vec::new();
    for (index, stop) in stops.iter().enumerate().filter(|(_, stop)| stop.post_height > 0.0) {
        let (_, ahead) = route.sample(route.station_distance(index));
        let ahead = ahead.with_y(0.0).normalize_or(Vec3::X);
        let post = Post { rope: stop.rope, height: stop.post_height, ahead };
        post.build(&mut wood, &mut lamps);
        for is_backwards in [false, true] {
            let is_end_of_line = if is_backwards { index == 0 } else { index + 1 == stops.len() };
            if is_end_of_line && !route.is_loop {
                continue;
            }
            let (way, name) = if is_backwards { (-1.0, "Back") } else { (1.0, "Forward") };
            let (place, mesh) = post.button(way);
            let color = Color::from_rgb(0.3, 0.8, 0.7);
            let mut handle =
                rides::add_handle(fittings, &format!("{name}{index}"), &mesh, color, false);
            handle.set_position(place.engine());
            arrows.push(Arrow { handle, station: index as i64, is_backwards });
        }
    }
    for (part, mesh) in [(Part::Rope, rope), (Part::Trim, wood), (Part::Lamp, lamps)] {
        meshes::add_instance(
            fittings,
            &format!("{part:?}"),
            &mesh,
            &materials::default_for(part).upcast(),
        );
    }
    arrows
}
