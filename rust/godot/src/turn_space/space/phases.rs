//! What is done in each physics tick and in each frame.

use godot::classes::{DirectionalLight3D, Light3D};
use godot::prelude::*;
use shikake_core::turn_space::world::{Announcement, Event, Kind, Phase};

use super::Space;
use crate::support::convert::ToEngine;
use crate::support::{scene, signals};
use crate::turn_space::apply::Looks;
use crate::turn_space::apply::drawing::SharedUniforms;
use crate::turn_space::survey::{Change, marks};

impl Space {
    /// Runs before the scripts of a tick, for the characters that they move.
    pub fn begin_tick(&self) {
        self.give_back_tick();
        if self.sort_bodies() {
            self.physics.borrow_mut().begin_casts(self.world.borrow().view());
            self.fade_sounds();
            self.is_in_tick.set(true);
        }
        self.watch_agents();
        self.announce();
    }

    /// Runs after them, for the rigid bodies that the engine then moves.
    pub fn end_tick(&self) {
        self.give_back_tick();
        if self.sort_bodies() {
            self.physics.borrow_mut().end_casts(self.world.borrow().view());
        }
        self.announce();
    }

    /// Sorts out who meets whom. Returns false if there is no one.
    pub(super) fn sort_bodies(&self) -> bool {
        let is_idle = || self.physics.try_borrow().is_ok_and(|physics| physics.is_idle());
        // With no bodies there is nothing to do before the frame, unless some have just come.
        if is_idle() && !(self.inbox.has_changes() && self.step(Phase::Query) && !is_idle()) {
            return false;
        }
        if !self.step(Phase::Tick) {
            return false;
        }
        let view = self.world.borrow().view();
        self.physics.borrow_mut().sort(view);
        true
    }

    fn fade_sounds(&self) {
        let Ok(mut looks) = self.looks.try_borrow_mut() else { return };
        self.catch_up_looks(&mut looks);
        let (world, physics) = (self.world.borrow(), self.physics.borrow());
        let ears = world.settings().eye.or(world.settings().viewer).unwrap_or_default().engine();
        for (key, sound) in looks.sounds() {
            if let (Some(look), Some(_)) = (world.look(key), self.directory.borrow().node(key)) {
                sound.begin_tick(look.strength, ears, physics.area_mask_of(key));
            }
        }
    }

    /// Gives back what was borrowed for a tick. While the game is paused, the tick has no end.
    fn give_back_tick(&self) {
        if let (Ok(mut looks), Ok(mut physics)) =
            (self.looks.try_borrow_mut(), self.physics.try_borrow_mut())
            && self.is_in_tick.take()
        {
            physics.give_back_masks();
            for (_, sound) in looks.sounds() {
                sound.end_tick();
            }
        }
    }

    /// Gives back all that it can, so that a copy of a room holds nothing of ours.
    pub fn prepare_for_copy(&self) {
        if let Ok(mut looks) = self.looks.try_borrow_mut() {
            for key in looks.give_back() {
                self.inbox.send(Event::Reshow(key));
            }
        }
        if let Ok(mut navigation) = self.navigation.try_borrow_mut() {
            for agent in navigation.agents.values_mut() {
                agent.give_back();
            }
        }
    }

    /// The frame's work is best done just before drawing, when nothing will move any more. But a
    /// headless or a minimised game does not draw.
    pub fn process(&self) {
        if !self.was_drawn.take() {
            self.end_frame(false);
        }
    }

    pub fn prepare_to_draw(&self) {
        self.was_drawn.set(true);
        self.end_frame(true);
    }

    fn end_frame(&self, draws: bool) {
        self.give_back_tick();
        if let Ok(mut looks) = self.looks.try_borrow_mut() {
            if self.inbox.has_changes() {
                self.step(Phase::Query);
            }
            self.catch_up_looks(&mut looks);
            if draws {
                self.find_environments(&mut looks);
            }
            self.poll_items(&mut looks);
            self.hand_over();
            self.step(Phase::Frame);
            self.catch_up_looks(&mut looks);
            self.show(&mut looks);
            if draws {
                self.tell_renderer(&mut looks);
            }
        }
        self.announce();
    }

    fn find_environments(&self, looks: &mut Looks) {
        let Ok(survey) = self.survey.try_borrow() else { return };
        let (mut environments, period) =
            (self.environments.borrow_mut(), self.world.borrow().view().period);
        // The renderer has one environment, so with several axes the viewer's decides.
        let could_have = environments.gather(survey.rooms(), period);
        let has_any = could_have && self.has_viewer();
        if !has_any {
            environments.stop();
        }
        self.has_environments.set(has_any);
        looks.set_has_air(has_any);
        if let Some(world) =
            self.axis().and_then(|axis| axis.get_world_3d()).filter(|_| !scene::is_editor())
        {
            for has_air in [has_any, could_have] {
                looks.precompile(&world, has_air);
            }
            if could_have {
                environments.precompile(&world);
            }
        }
    }

    fn tell_renderer(&self, looks: &mut Looks) -> Option<()> {
        let (settings, view) = (*self.world.borrow().settings(), self.world.borrow().drawn_view());
        let (mut environments, mut air) = (self.environments.borrow_mut(), None);
        if settings.has_environments {
            let axis = self.axis()?;
            air = Some(environments.update(axis.get_world_3d()?, scene::camera_of(&axis), &view));
        }
        let shared_uniforms = SharedUniforms::new(&settings, &view, air);
        environments.tell_backdrop(&shared_uniforms);
        looks.prepare_to_draw(shared_uniforms, &view);
        Some(())
    }

    /// Takes on the nodes that have come, and lets go of those that have gone.
    fn catch_up_looks(&self, looks: &mut Looks) {
        let changes = std::mem::take(&mut self.backlog.borrow_mut().changes);
        for change in changes {
            // A role undoes its work as it is dropped, which has to come before the next one starts.
            let (Change::Entered { key, .. } | Change::Left(key)) = change;
            looks.release(key);
            if let Change::Entered { node, kind, .. } = change {
                self.polling.borrow_mut().join(key);
                if kind != Kind::Unseen && node.is_instance_valid() && node.is_inside_tree() {
                    looks.admit(key, &node);
                }
            }
        }
        let noticed = std::mem::take(&mut self.backlog.borrow_mut().noticed);
        for node in noticed.into_iter().filter(Gd::is_instance_valid) {
            let key = self.directory.borrow().key_of(node.instance_id());
            let group = marks::room_above(&node);
            match_class! { node.clone(),
                _ @ DirectionalLight3D => self.environments.borrow_mut().notice(&node, group),
                lamp @ Light3D => looks.add_lamp(lamp, key),
                _ => self.environments.borrow_mut().notice(&node, group),
            }
        }
    }

    fn show(&self, looks: &mut Looks) {
        let mut shown = std::mem::take(&mut self.backlog.borrow_mut().shown);
        shown.extend(looks.uncut().filter_map(|key| Some((key, self.world.borrow().look(key)?))));
        for (key, look) in shown {
            looks.show(key, look);
        }
    }

    /// Sends the trackers' signals.
    fn announce(&self) {
        let next = || self.backlog.borrow_mut().announced.pop_front();
        while let Some((key, announcement)) = next() {
            let (signal, value) = match announcement {
                Announcement::Turn(turn) => ("turn_changed", turn.to_variant()),
                Announcement::Presence(is_present) => ("presence_changed", is_present.to_variant()),
            };
            let target = self.directory.borrow().id_of(key);
            let trackers = match (target, self.survey.try_borrow()) {
                (Some(target), Ok(survey)) => survey.trackers_of(target).to_vec(),
                _ => continue,
            };
            for id in trackers {
                signals::send_with(id, signal, &value);
            }
        }
    }
}
