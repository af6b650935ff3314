//! Builds a belt again when its curve or its settings have changed.

use std::rc::Rc;

use godot::prelude::*;
use shikake_core::conveyor::belt::{Belt, Style};
use shikake_core::conveyor::track::Track;

use super::{BAD_PATH, ConveyorBody};
use crate::conveyor::lookout::Lookout;
use crate::conveyor::parts::{Parts, Wanted};
use crate::conveyor::route::Route;
use crate::support::convert::ToCore;
use crate::support::scene;

impl ConveyorBody {
    fn find_route(&self) -> Option<Route> {
        match self.get_path_node() {
            Some(path) => {
                Route::of_path(&path, self.base().get_global_transform().core().inverse())
            }
            None => Some(
                self.curve
                    .as_ref()
                    .and_then(|curve| curve.bind().curve())
                    .map_or(Route::Straight, Route::Curve),
            ),
        }
    }

    /// Rebuilds the belt if it is out of date.
    pub(super) fn refresh(&mut self) {
        let route = self.find_route();
        let is_new = route != self.route || (route.is_none() && !self.is_route_bad);
        if !self.is_outdated.take() && !is_new {
            return;
        }
        self.watch_path(route.as_ref());
        let curve = route.as_ref().and_then(Route::curve);
        self.route = route;
        if !std::mem::replace(&mut self.is_route_bad, curve.is_none())
            && curve.is_none()
            && !scene::is_editor()
        {
            scene::warn(&self.to_gd().upcast(), BAD_PATH);
        }
        // With a bad path the belt stays as it was.
        if let Some(curve) = curve {
            self.build(Track::new(&curve, self.width));
        }
        self.base_mut().update_configuration_warnings();
    }

    fn watch_path(&mut self, route: Option<&Route>) {
        let outdate = self.base().callable("_outdate");
        if let Some(Route::Path(old, _)) = &mut self.route {
            old.disconnect("changed", &outdate);
        }
        if let Some(Route::Path(new, _)) = route {
            new.clone().connect("changed", &outdate);
        }
    }

    fn build(&mut self, track: Track) {
        let style =
            Style { rail_height: self.rail_height, ground: self.legs.then_some(self.ground_level) };
        let wanted = Wanted {
            has_mesh: self.build_mesh,
            has_collision: self.build_collision,
            belt_material: self.belt_material.clone(),
            frame_material: self.frame_material.clone(),
        };
        let (parts, body) = (self.parts.take(), self.to_gd());
        let parts = parts.unwrap_or_else(|| {
            // Adding a child runs other nodes' code, which may call back.
            let _reentrant = self.base_mut();
            Parts::new(body.clone().upcast())
        });
        self.parts.insert(parts).rebuild(
            body.upcast(),
            &Belt::new(&track, style),
            track.curve.length(),
            wanted,
        );
        self.riders.reseat(&track, self.base().get_global_transform().core().inverse());
        let lookout = Lookout::new(&track);
        self.built = Some((Rc::new(track), lookout));
        self.redraw_arrows();
    }
}
