//! Makes the markers below a node amount to a layout, and leaves alone those that already do.
//!
//! So a layout that was written or edited by hand wins over the nodes that were saved with it.

use std::collections::VecDeque;

use glam::{Affine3A, Vec3};
use godot::obj::NewAlloc;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::mori::file::is_alike;
use shikake_core::mori::{Crown, Design, Joint, Layout};

use crate::mori::markers::{MoriBridge, MoriCrown, MoriFloor, MoriHouse, MoriJoint};
use crate::mori::survey::{Survey, place_in};
use crate::mori::{planting, snapshot};
use crate::support::convert::{self, ToCore, ToEngine};
use crate::support::names::Names;

/// The state of one pass over the markers.
struct Work {
    holder: Gd<Node>,
    names: Names,
    /// Where each node is to be, in the holder's space.
    places: FxHashMap<InstanceId, Affine3A>,
    unwanted: Vec<Gd<Node>>,
}

/// Returns the node of each of its joints.
pub fn to_design(holder: &Gd<Node>, design: &Design) -> Vec<Gd<MoriJoint>> {
    // The usual case is a file that nobody has edited, whose nodes are right already.
    let (survey, layout) =
        (Survey::of(holder, design.layout.settings, design.look), &design.layout);
    let found = &survey.design;
    if is_alike(&found.layout, layout)
        && found.stairs == design.stairs
        && is_alike(&found.houses, &design.houses)
    {
        return survey.joints;
    }
    let place = |node: Gd<Node>| (node.instance_id(), place_in(holder, &node));
    let places = snapshot::descendants(holder).into_iter().map(place).collect();
    let mut work =
        Work { holder: holder.clone(), names: Names::default(), places, unwanted: Vec::new() };
    let floors = work.floors(&survey, layout);
    work.bridges(&survey, layout, &floors);
    work.stairs(&survey, design, &floors);
    work.houses(&survey, design);
    let joints = work.joints(&survey, layout);
    work.crowns(&survey, layout, &joints);
    work.finish();
    joints
}

impl Work {
    /// For each name, a node that has it and that node's index, or else a new node. Nodes that are left
    /// over become unwanted. Several may have the same name, and are then taken in order.
    fn pair<'a, T: Inherits<Node> + NewAlloc>(
        &mut self,
        nodes: &[Gd<T>],
        names: impl Iterator<Item = &'a String>,
        otherwise: &str,
    ) -> Vec<(Gd<T>, Option<usize>)> {
        let mut free: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for (index, node) in nodes.iter().enumerate() {
            free.entry(node.upcast_ref().get_name().to_string()).or_default().push_back(index);
        }
        let take = |name: &String| match free.get_mut(name).and_then(VecDeque::pop_front) {
            Some(index) => (nodes[index].clone(), Some(index)),
            None => (planting::named(name, otherwise), None),
        };
        let pairs = names.map(take).collect();
        self.unwanted.extend(free.into_values().flatten().map(|at| nodes[at].clone().upcast()));
        pairs
    }

    /// Moves a node below a joint, or else to the top.
    fn attach<T: Inherits<Node>>(&mut self, node: &Gd<T>, joint: Option<&Gd<MoriJoint>>) {
        let node = node.clone().upcast::<Node>();
        if let Some(mut parent) = node.get_parent() {
            parent.remove_child(&node);
        }
        let parent = joint.map_or(self.holder.clone(), |joint| joint.clone().upcast());
        self.names.add_child(&parent, &node);
    }

    fn floors(&mut self, survey: &Survey, layout: &Layout) -> Vec<Gd<MoriFloor>> {
        let pairs = self.pair(&survey.floors, layout.floors.iter().map(|it| &it.name), "Floor");
        for ((mut node, was), floor) in pairs.iter().cloned().zip(&layout.floors) {
            node.bind_mut().set_outline(&floor.shape);
            node.bind_mut().railing = floor.railing;
            self.places.insert(node.instance_id(), floor.transform);
            if was.is_none() {
                self.attach(&node, None);
            }
        }
        pairs.into_iter().map(|(node, _)| node).collect()
    }

    fn bridges(&mut self, survey: &Survey, layout: &Layout, floors: &[Gd<MoriFloor>]) {
        let names = layout.bridges.iter().map(|bridge| &bridge.name);
        let pairs = self.pair::<MoriBridge>(&survey.bridges, names, "Bridge");
        for ((mut node, was), bridge) in pairs.into_iter().zip(&layout.bridges) {
            node.bind_mut().adopt(bridge);
            self.tie(node, was, bridge.floors, floors);
        }
    }

    fn stairs(&mut self, survey: &Survey, design: &Design, floors: &[Gd<MoriFloor>]) {
        let pairs = self.pair::<MoriBridge>(
            &survey.stairs,
            design.stairs.iter().map(|it| &it.name),
            "Stairs",
        );
        for ((mut node, was), stair) in pairs.into_iter().zip(&design.stairs) {
            node.bind_mut().adopt_stair(stair);
            self.tie(node, was, stair.floors, floors);
        }
    }

    /// Gives a way its floors. A new one goes between them.
    fn tie(
        &mut self,
        mut way: Gd<MoriBridge>,
        was: Option<usize>,
        ends: [Option<usize>; 2],
        floors: &[Gd<MoriFloor>],
    ) {
        let ends = ends.map(|floor| floor.map(|floor| floors[floor].clone()));
        if was.is_none() {
            let places =
                ends.iter().flatten().map(|floor| self.places[&floor.instance_id()].translation);
            let middle = places.reduce(|from, to| from.midpoint(to)).unwrap_or_default();
            self.places.insert(way.instance_id(), Affine3A::from_translation(middle.into()));
            self.attach(&way, None);
        }
        let mut way = way.bind_mut();
        [way.from_floor, way.to_floor] = ends;
    }

    fn houses(&mut self, survey: &Survey, design: &Design) {
        let pairs = self.pair::<MoriHouse>(
            &survey.houses,
            design.houses.iter().map(|it| &it.name),
            "House",
        );
        for ((mut node, was), house) in pairs.into_iter().zip(&design.houses) {
            node.bind_mut().adopt(house);
            self.places.insert(node.instance_id(), house.transform);
            if was.is_none() {
                self.attach(&node, None);
            }
        }
    }

    fn joints(&mut self, survey: &Survey, layout: &Layout) -> Vec<Gd<MoriJoint>> {
        let pairs = self.pair(&survey.joints, layout.joints.iter().map(|it| &it.name), "Joint");
        for ((mut node, was), joint) in pairs.iter().cloned().zip(&layout.joints) {
            let was = was.map(|index| &survey.design.layout.joints[index]);
            if was
                .is_none_or(|was| !is_alike(&Joint { parent: joint.parent, ..was.clone() }, joint))
            {
                node.bind_mut().adopt(joint);
                self.places.insert(node.instance_id(), planting::place_of(joint));
            }
            let parent = joint.parent.map(|parent| &pairs[parent].0);
            if was.is_none_or(|was| was.parent.map(|at| &survey.joints[at]) != parent) {
                self.attach(&node, parent);
                node.set_display_folded(parent.is_none());
            }
        }
        pairs.into_iter().map(|(node, _)| node).collect()
    }

    fn crowns(&mut self, survey: &Survey, layout: &Layout, joints: &[Gd<MoriJoint>]) {
        let names = layout.crowns.iter().map(|crown| &crown.name);
        let pairs = self.pair::<MoriCrown>(&survey.crowns, names, "Crown");
        for ((mut node, was), crown) in pairs.into_iter().zip(&layout.crowns) {
            let was = was.map(|index| &survey.design.layout.crowns[index]);
            if was.is_none_or(|was| !is_alike(&Crown { joint: crown.joint, ..was.clone() }, crown))
            {
                node.bind_mut().adopt(crown);
                let turn = Some(convert::rotation_of(&crown.transform)).filter(|it| it.is_finite());
                let origin = Vec3::from(crown.transform.translation);
                let place = Affine3A::from_rotation_translation(turn.unwrap_or_default(), origin);
                self.places.insert(node.instance_id(), place);
            }
            let joint = crown.joint.map(|joint| &joints[joint]);
            if was.is_none_or(|was| was.joint.map(|at| &survey.joints[at]) != joint) {
                self.attach(&node, joint);
            }
        }
    }

    /// Removes the unwanted markers but keeps their children, which may be the user's own. Nodes
    /// are moved last, and parents first, since a node's transform depends on its parent's.
    fn finish(mut self) {
        for mut node in self.unwanted {
            let Some(parent) = node.get_parent() else { continue };
            for child in node.get_children().iter_shared() {
                node.remove_child(&child);
                self.names.add_child(&parent, &child);
            }
            node.free();
        }
        let mut waiting = vec![(self.holder, Affine3A::IDENTITY)];
        while let Some((parent, above)) = waiting.pop() {
            for child in parent.get_children().iter_shared() {
                let mut place = above;
                if let Ok(mut node) = child.clone().try_cast::<Node3D>() {
                    let now = above * node.get_transform().core();
                    place = self.places.get(&node.instance_id()).copied().unwrap_or(now);
                    if !is_alike(&now, &place) {
                        node.set_transform((above.inverse() * place).engine());
                    }
                }
                waiting.push((child, place));
            }
        }
    }
}
