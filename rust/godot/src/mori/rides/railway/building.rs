//! The rope, the posts and the buttons.

use crate::support::idle::Topic;
use crate::support::lifecycle::Lifecycle;
use glam::{Affine3A, Vec3};
use godot::prelude::*;
use shikake_core::mesh::{Mesh, Ring};
use shikake_core::mori::Part;
use shikake_core::mori::Transport;
use shikake_core::mori::rides::Route;

use super::MoriRailway;
use crate::grab::ThrowGrabbable;
use crate::mori::rides::station::{MoriStation, Post};
use crate::mori::{materials, rides};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::{meshes, scene, signals};

impl MoriRailway {
    pub(super) fn refresh(&mut self) {
        let now = (self.is_loop, Topic::Stations.count());
        if std::mem::replace(&mut self.seen, now) == now {
            return;
        }
        let stations = self.stations();
        let plan = Some((self.is_loop, stations.clone()));
        if std::mem::replace(&mut self.plan, plan.clone()) == plan {
            return;
        }
        let route =
            Route::new(&stations.iter().map(|(place, _)| *place).collect::<Vec<_>>(), self.is_loop);
        if let Some(cause) = route.as_ref().err().filter(|&cause| {
            self.route.as_ref().err() != Some(cause) && !scene::is_editor() && !stations.is_empty()
        }) {
            scene::warn(&self.to_gd().upcast(), cause);
        }
        let (mut fittings, mut buttons) = (Node3D::new_alloc(), Vec::new());
        if let Ok(route) = &route {
            buttons = build(&mut fittings, route, &stations);
        }
        for (button, ..) in &mut buttons {
            Self::STEP.resume_on(&self.to_gd().upcast(), button, "grabbed");
        }
        (self.route, self.buttons) = (route, buttons);
        if let Some(mut old) = self.fittings.replace(fittings.clone()) {
            old.queue_free();
        }
        scene::add_internal(&mut self.base_mut(), &fittings);
        self.base_mut().update_configuration_warnings();
        Topic::Village.note_change();
        signals::send(self.base().instance_id(), "rebuilt");
    }

    pub fn transport(&self, place: Affine3A) -> Transport {
        let posts = self.stations().into_iter().filter(|(_, height)| *height > 0.0);
        Transport::Railway(
            posts.map(|(rope, height)| place.transform_point3(rope - Vec3::Y * height)).collect(),
        )
    }

    /// Each one's place and the height of its post.
    fn stations(&self) -> Vec<(Vec3, f32)> {
        let children = self.base().get_children();
        let stations =
            children.iter_shared().filter_map(|child| child.try_cast::<MoriStation>().ok());
        stations
            .map(|it| (it.get_position().core().min(Vec3::MAX), it.bind().post_height))
            .collect()
    }
}

/// Returns the buttons.
fn build(
    fittings: &mut Node,
    route: &Route,
    stations: &[(Vec3, f32)],
) -> Vec<(Gd<ThrowGrabbable>, i64, f32)> {
    let (mut rope, mut wood, mut lamps, mut buttons) =
        (Mesh::default(), Mesh::default(), Mesh::default(), Vec::new());
    rope.add_tube(
        &Ring::along(&route.knots(1).map(|knot| route.sample(knot).0).collect::<Vec<_>>(), 0.03),
        5,
        1.0,
    );
    for (index, &(rope, height)) in
        stations.iter().enumerate().filter(|(_, (_, height))| *height > 0.0)
    {
        let post = Post {
            rope,
            height,
            ahead: route.sample(route.station_distance(index)).1.with_y(0.0).normalize_or(Vec3::X),
        };
        post.build(&mut wood, &mut lamps);
        for (way, name, is_open) in
            [(1.0, "Forward", index + 1 < stations.len()), (-1.0, "Back", index > 0)]
        {
            if is_open || route.is_loop {
                let (place, arrow) = post.button(way);
                let mut button = rides::add_handle(
                    fittings,
                    &format!("{name}{index}"),
                    &arrow,
                    Color::from_rgb(0.3, 0.8, 0.7),
                    false,
                );
                button.set_position(place.engine());
                buttons.push((button, index as i64, way));
            }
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
    buttons
}
