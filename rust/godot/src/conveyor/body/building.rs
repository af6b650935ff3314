//! Builds a belt again when its curve, its settings or the belts that it meets have changed.

use std::sync::Arc;

use godot::prelude::*;
use shikake_core::conveyor::belt::{Belt, Style, Surface};
use shikake_core::conveyor::course::Course;
use shikake_core::conveyor::junction::{self, Fitted, Surroundings};
use shikake_core::conveyor::line::Site;
use shikake_core::curve::Curve;

use super::{BAD_PATH, ConveyorBody};
use crate::conveyor::belt_system::{self, BeltSystem};
use crate::conveyor::materials::Finish;
use crate::conveyor::parts::{Parts, Wanted};
use crate::conveyor::route::Route;
use crate::support::convert::ToCore;
use crate::support::scene;

/// What a belt was last built from.
#[derive(Default)]
pub struct Plan {
    route: Option<Route>,
    pub is_route_bad: bool,
    /// The last good one.
    curve: Option<Arc<Curve>>,
    /// `None` if the belt has yet to be built with that curve and its present settings.
    around: Option<Surroundings>,
    /// That of the belt system's line when `around` was looked at.
    revision: u64,
}

impl ConveyorBody {
    /// Rebuilds the belt if it is out of date.
    pub(super) fn refresh(&mut self) {
        self.follow_route();
        let Some(curve) = self.plan.curve.clone() else { return };
        let (id, plan) = (self.id(), &mut self.plan);
        // Any belt's change gives the line a new revision. Until then there is nothing to look at.
        let found = belt_system::with(|belt_system| {
            let revision = belt_system.line.revision();
            let is_current = std::mem::replace(&mut plan.revision, revision) == revision;
            let is_laid = belt_system.is_laid(id) && plan.around.is_some();
            (!is_current || !is_laid).then_some(is_laid)
        });
        let Some(is_laid) = found else { return };
        let around = belt_system::with(|belt_system| self.surroundings(belt_system));
        let is_built = self.plan.around.as_ref().is_some_and(|old| old.is_like(&around));
        if is_built && is_laid {
            return;
        }
        let mut fitted = junction::fit(&curve, self.width, &around);
        // A belt that has left the tree and come back has its meshes, and only has to be laid
        // again.
        if !is_built {
            self.build(&mut fitted);
        }
        self.plan.around = Some(around);
        belt_system::with(|belt_system| belt_system.lay(self.to_gd().upcast(), fitted));
        self.report_motor();
        self.redraw_arrows();
    }

    /// A path comes before a curve, and with neither the belt is straight. `None` if the path is
    /// unusable.
    pub(super) fn find_route(&self) -> Option<Route> {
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

    /// Takes up a route that is new or has been edited.
    pub(super) fn follow_route(&mut self) {
        let route = self.find_route();
        let is_new = route != self.plan.route || (route.is_none() && !self.plan.is_route_bad);
        if !self.is_outdated.take() && !is_new {
            return;
        }
        self.watch_path(route.as_ref());
        let curve = route.as_ref().and_then(Route::curve);
        self.plan.route = route;
        if !std::mem::replace(&mut self.plan.is_route_bad, curve.is_none())
            && curve.is_none()
            && !scene::is_editor()
        {
            scene::warn(&self.to_gd().upcast(), BAD_PATH);
        }
        // With a bad path the belt stays as it was.
        if let Some(curve) = curve {
            (self.plan.curve, self.plan.around) = (Some(curve.remeasured().into()), None);
            self.report_site();
        }
        self.base_mut().update_configuration_warnings();
    }

    /// Listens to the new path's curve instead of the old one's.
    fn watch_path(&mut self, route: Option<&Route>) {
        let outdate = self.base().callable("_outdate");
        if let Some(Route::Path(old, _)) = &mut self.plan.route {
            old.disconnect("changed", &outdate);
        }
        if let Some(Route::Path(new, _)) = route {
            new.clone().connect("changed", &outdate);
        }
    }

    /// Tells the belt system where this belt is, so that it can find what the belt meets.
    pub(super) fn report_site(&self) -> Option<()> {
        let place = Some(self.motion.place.core()).filter(|place| place.inverse().is_finite());
        let curve = self.plan.curve.clone()?;
        let site = Site {
            course: Course { curve, width: self.width, place: place.unwrap_or_default() },
            world: self.base().get_world_3d()?.get_space().to_u64(),
            joins: self.join_belts && !scene::is_scaled(&self.base()),
            is_moving: self.motion.is_moving,
        };
        belt_system::with(|belt_system| belt_system.put(self.id(), site));
        Some(())
    }

    fn surroundings(&self, belt_system: &mut BeltSystem) -> Surroundings {
        let (id, line) = (self.id(), &mut belt_system.line);
        let mut around = line.surroundings(id);
        let is_moving = |id| line.run(id).is_some_and(|run| run.site().is_moving);
        let is_any_moving = is_moving(id) || line.neighbours(id).any(|(id, _)| is_moving(id));
        around.neighbours = match &self.plan.around {
            _ if !self.legs => Vec::new(),
            // Or its legs would be built anew in every tick.
            Some(old) if is_any_moving => old.neighbours.clone(),
            _ => line.neighbours(id).map(|(_, course)| course.clone()).collect(),
        };
        around
    }

    fn build(&mut self, fitted: &mut Fitted) {
        let style =
            Style { rail_height: self.rail_height, ground: self.legs.then_some(self.ground_level) };
        let finish = match self.surface {
            Self::SURFACE_RUBBER => Finish::Rubber,
            Self::SURFACE_ROLLERS => Finish::Rollers,
            _ => Finish::Slats,
        };
        if finish == Finish::Rollers {
            fitted.shaping.surface = Surface::Rollers;
        }
        let wanted = Wanted {
            has_mesh: self.build_mesh,
            has_collision: self.build_collision,
            belt_material: self.belt_material.clone(),
            frame_material: self.frame_material.clone(),
            finish,
        };
        let (parts, body) = (self.parts.take(), self.to_gd());
        let parts = parts.unwrap_or_else(|| {
            // Adding a child runs other nodes' code, which may call back.
            let _reentrant = self.base_mut();
            Parts::new(body.clone().upcast())
        });
        self.parts.insert(parts).rebuild(
            body.upcast(),
            &Belt::shaped(&fitted.track, style, &fitted.shaping),
            fitted.track.curve.length(),
            wanted,
        );
    }
}
