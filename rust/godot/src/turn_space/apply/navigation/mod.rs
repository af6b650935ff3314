//! Leads NavigationAgent3D nodes through the rooms. The engine's map has every room in one place,
//! so the core finds the way, and that is put in place of the engine's.

mod agent;
mod regions;

pub use agent::{Agent, Target};
use glam::{Affine3A, Vec3Swizzles};
use godot::prelude::*;
use regions::{Source, ask, read};
use rustc_hash::FxHashMap;
use shikake_core::turn_space::navigation::{Map, Place};
use shikake_core::turn_space::{Extent, Turns};

use crate::support::convert::{ToCore, ToEngine};
use crate::support::scene;
use crate::turn_space::measure;
use crate::turn_space::survey::marks::{self, RoomMark};

/// What surrounds the axis and is wider than this, in metres, is a floor and no pillar.
const WIDEST_PILLAR: f32 = 4.0;
const LEAST_CLEARANCE: f32 = 0.3;

#[derive(Default)]
pub struct Navigation {
    pub agents: FxHashMap<InstanceId, Agent>,
    /// The world's regions and links, each with the group that it is below.
    nodes: FxHashMap<InstanceId, Option<InstanceId>>,
    /// What the map was made from.
    sources: Vec<Source>,
    map: Map,
    /// How far ways keep from the axis.
    clearance: f32,
}

impl Navigation {
    pub fn notice_region(&mut self, node: &Gd<Node>) {
        self.nodes.insert(node.instance_id(), marks::room_above(node));
    }

    /// Makes the map again if any region or link has changed. Returns false if there are none.
    pub fn update_map(
        &mut self,
        axis: &Gd<Node3D>,
        rooms: &FxHashMap<InstanceId, RoomMark>,
        world_to_axis: &Affine3A,
    ) -> bool {
        self.nodes.retain(|&id, _| scene::in_tree::<Node3D>(id).is_some());
        let source = |(&id, group): (&InstanceId, &Option<InstanceId>)| {
            // The rooms of other axes are taken to be on all turns of this one.
            let turn = group.and_then(|group| rooms.get(&group)).map(|room| room.turn);
            Source::of(scene::in_tree(id)?, turn, world_to_axis)
        };
        let sources: Vec<Source> = self.nodes.iter().filter_map(source).collect();
        if sources != self.sources {
            let agent_radius = sources.iter().map(Source::agent_radius).fold(0.0, f32::max);
            self.clearance =
                (pillar_radius(axis, world_to_axis) + agent_radius).max(LEAST_CLEARANCE);
            self.map = Map::new(sources.iter().map(Source::region).collect(), self.clearance);
            self.sources = sources;
        }
        !self.sources.is_empty()
    }

    pub fn has_room(&self, turn: i64, period: i64) -> bool {
        self.map.has_room(turn, period)
    }

    /// Gives an agent, which is at `turns`, the way to its target.
    pub fn lead(
        &mut self,
        id: InstanceId,
        turns: Turns,
        period: i64,
        world_to_axis: &Affine3A,
    ) -> Option<()> {
        let agent = self.agents.get_mut(&id)?;
        let place = |position: Vector3, near: Turns| {
            let point = world_to_axis.transform_point3(position.core());
            Place { point, turns: Extent::of_point(point).follow(near) }
        };
        let (target, body) = (agent.target?, agent.body()?);
        let (from, to) =
            (place(body.get_global_position(), turns), place(target.position, target.turns));
        let map = ask(&mut agent.node, "get_navigation_map", &[]);
        let layers = read(&agent.node, "navigation_layers");
        let open: Vec<bool> = self.sources.iter().map(|it| it.is_open_to(map, layers)).collect();

        let axis_to_world = world_to_axis.inverse();
        let way = self.map.find_way(from, to, period, |region| open[region]).into_iter();
        let path: Vec<_> = way
            .map(|it| (axis_to_world.transform_point3(it.point).engine(), &self.sources[it.region]))
            .collect();
        agent.set_path(&path)
    }

    /// Keeps an agent from stopping short while its target is on another turn, or behind the pillar.
    pub fn hold_back(
        &mut self,
        id: InstanceId,
        turns: Option<Turns>,
        period: i64,
        world_to_axis: &Affine3A,
    ) {
        let Some(agent) = self.agents.get_mut(&id) else { return };
        match (agent.target, turns, agent.body()) {
            (Some(target), Some(turns), Some(body)) => {
                let position = body.get_global_position();
                let to_axis = world_to_axis.transform_point3(position.core()).xz().length();
                let is_turn_away = !turns.meets(target.turns, period);
                let to_target = is_turn_away.then(|| position.distance_to(target.position));
                agent.hold_back(to_target, to_axis, self.clearance);
            }
            _ => agent.give_back(),
        }
    }
}

/// The radius of whatever stands on the axis and is below it but in no room.
fn pillar_radius(axis: &Gd<Node3D>, world_to_axis: &Affine3A) -> f32 {
    let children = axis.get_children();
    let others = children.iter_shared().filter(|child| marks::of(child.instance_id()).is_none());
    let radii = others.filter_map(|child| {
        let to_axis =
            *world_to_axis * child.clone().try_cast::<Node3D>().ok()?.get_global_transform().core();
        let bounds = measure::with_descendants(&child).0;
        let upright = bounds.transformed(&to_axis);
        let is_pillar = Extent::of(bounds, &to_axis) == Extent::Surrounding
            && upright.half_size.xz().max_element() < WIDEST_PILLAR / 2.0;
        is_pillar.then(|| (upright.center.xz().abs() + upright.half_size.xz()).length())
    });
    radii.fold(0.0, f32::max)
}
