//! Works out which turn each NavigationAgent3D is on, and which it is going to.

use godot::prelude::*;
use shikake_core::turn_space::{Extent, Turns};

use super::Space;
use crate::support::convert::ToCore;
use crate::support::scene;
use crate::turn_space::apply::navigation::{Agent, Target};
use crate::turn_space::survey::classes;

impl Space {
    /// Takes on the agents, regions and links that the survey has come across.
    pub(super) fn notice_navigation(&self, noticed: &mut Vec<Gd<Node>>) {
        let Ok(mut navigation) = self.navigation.try_borrow_mut() else { return };
        for node in noticed.extract_if(.., |node| classes::is_navigation(node)) {
            if !node.is_class("NavigationAgent3D") {
                navigation.notice_region(&node);
            } else if !scene::is_editor() {
                let (id, space) = (node.instance_id(), self.downgrade());
                let handler = Callable::from_fn("lead_agent", move |_| {
                    if let Some(space) = space.upgrade() {
                        space.lead(id);
                    }
                });
                navigation.agents.entry(id).or_insert_with(|| Agent::new(node, handler));
            }
        }
    }

    /// Sends an agent to a place on the turn that is nearest to `turns`.
    pub fn set_target(&self, agent: &mut Gd<Node>, position: Vector3, turns: Turns) {
        self.view();
        agent.set("target_position", &position.to_variant());
        let turns = self.extent_at(position).follow(turns);
        if let Ok(mut navigation) = self.navigation.try_borrow_mut()
            && let Some(agent) = navigation.agents.get_mut(&agent.instance_id())
        {
            agent.target = Some(Target { position, turns, is_given: true });
        }
    }

    fn extent_at(&self, position: Vector3) -> Extent {
        Extent::of_point(
            self.world.borrow().settings().world_to_axis.transform_point3(position.core()),
        )
    }

    /// Replaces the path that the engine has just found, unless the agent is on all turns.
    fn lead(&self, id: InstanceId) -> Option<()> {
        let body = scene::in_tree::<Node>(id)?.get_parent()?;
        let key = self.locate(&body)?;
        let (turns, settings) = (self.world.borrow().turns(key)?, *self.world.borrow().settings());
        let mut navigation = self.navigation.try_borrow_mut().ok()?;
        let survey = self.survey.try_borrow().ok()?;
        if !navigation.update_map(&self.axis()?, survey.rooms(), &settings.world_to_axis) {
            return None;
        }

        let has_room = navigation.has_room(turns.whole, settings.period);
        let agent = navigation.agents.get_mut(&id)?;
        let position = agent.target_position();
        let last = agent.target.filter(|target| target.position == position);
        let guess = |turns| Target { position, turns, is_given: false };
        let of_thing = || self.world.borrow().turns_at(position.core(), key).map(guess);
        // With nothing to go by, an agent stays in its room. If that has no mesh of its own,
        // the engine's way is as good as any.
        let in_own_room = || has_room.then(|| guess(self.extent_at(position).start(turns.whole)));
        agent.target =
            last.filter(|it| it.is_given).or_else(of_thing).or(last).or_else(in_own_room);

        navigation.lead(id, turns, settings.period, &settings.world_to_axis);
        navigation.hold_back(id, Some(turns), settings.period, &settings.world_to_axis);
        Some(())
    }

    /// Call it in each tick, before the agents' scripts.
    pub(super) fn watch_agents(&self) {
        let Ok(mut navigation) = self.navigation.try_borrow_mut() else { return };
        navigation.agents.retain(|&id, _| scene::in_tree::<Node>(id).is_some());
        let is_going =
            |(&id, agent): (&InstanceId, &Agent)| agent.target.and(agent.body()).map(|it| (id, it));
        for (id, body) in navigation.agents.iter().filter_map(is_going).collect::<Vec<_>>() {
            let key = self.directory.borrow().keys_from(&body.upcast()).next();
            let world = self.world.borrow();
            let (turns, settings) = (key.and_then(|key| world.turns(key)), *world.settings());
            drop(world);
            navigation.hold_back(id, turns, settings.period, &settings.world_to_axis);
        }
    }
}
