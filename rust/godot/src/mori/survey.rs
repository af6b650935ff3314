//! Reads the markers below a generator into a design.

use glam::Affine3A;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::mori::woods::MAX_SPECIES;
use shikake_core::mori::{Bridge, Design, Floor, Join, Look, Marker, Settings, Stair};

use super::markers::{MoriBridge, MoriCrown, MoriFloor, MoriHouse, MoriJoint, MoriTreeAnchor};
use super::woods::{MoriSpecies, SpeciesSnapshot};
use crate::support::convert::ToCore;

/// A node that has yet to be read.
struct Visit {
    node: Gd<Node>,
    /// In the generator's space.
    place: Affine3A,
    /// The joint that it belongs to.
    joint: Option<usize>,
}

/// A design, and the node behind each of its markers.
#[derive(Default)]
pub struct Survey {
    pub design: Design,
    pub floors: Vec<Gd<MoriFloor>>,
    pub bridges: Vec<Gd<MoriBridge>>,
    pub stairs: Vec<Gd<MoriBridge>>,
    pub houses: Vec<Gd<MoriHouse>>,
    pub joints: Vec<Gd<MoriJoint>>,
    pub crowns: Vec<Gd<MoriCrown>>,
    /// For each of the design's species.
    pub species_snapshots: Vec<SpeciesSnapshot>,
}

/// Where `node` is in `root`'s space. It needs no scene tree.
pub fn place_in(root: &Gd<Node>, node: &Gd<Node>) -> Affine3A {
    let up_to_root = |start: Option<Gd<Node>>| {
        let line =
            std::iter::successors(start, |node| node.get_parent()).take_while(|node| node != root);
        line.fold(Affine3A::IDENTITY, |place, node| own_place(&node) * place)
    };
    let place = up_to_root(Some(node.clone()));
    if root == node || root.is_ancestor_of(node) {
        return place;
    }
    (up_to_root(root.get_parent()) * own_place(root)).inverse() * place
}

fn own_place(node: &Gd<Node>) -> Affine3A {
    node.clone().try_cast::<Node3D>().map_or(Affine3A::IDENTITY, |node| node.get_transform().core())
}

impl Survey {
    pub fn of(generator: &Gd<Node>, settings: Settings, look: Look) -> Self {
        let mut survey = Self::default();
        (survey.design.layout.settings, survey.design.look) = (settings, look);
        let (mut waiting, mut seen) = (Vec::new(), FxHashSet::default());
        push_children(&mut waiting, generator, Affine3A::IDENTITY, None);
        while let Some(Visit { node, place, joint }) = waiting.pop() {
            // A generator within a generator has its own markers, and anchors may form a loop.
            if node.is_class("MoriGenerator") || !seen.insert(node.instance_id()) {
                continue;
            }
            let joint = survey.add(node.clone(), place, joint);
            push_children(&mut waiting, &node, place, joint);
            // An anchor's tree may be anywhere in the scene.
            if let Ok(anchor) = node.try_cast::<MoriTreeAnchor>()
                && let Some(tree) = anchor.bind().get_tree_node()
            {
                let node = tree.upcast();
                waiting.push(Visit { place: place_in(generator, &node), node, joint });
            }
        }

        // Ways come last, since one may name a floor that is further down the tree.
        let numbers: FxHashMap<InstanceId, usize> =
            survey.floors.iter().map(Gd::instance_id).zip(0..).collect();
        for node in std::mem::take(&mut survey.bridges) {
            let way = node.bind();
            let floors = [way.get_from_floor(), way.get_to_floor()];
            let floors = floors.map(|floor| numbers.get(&floor?.instance_id()).copied());
            match way.join() {
                Join::Span(kind) => {
                    survey.design.layout.bridges.push(Bridge { floors, ..way.describe(kind) });
                    survey.bridges.push(node.clone());
                }
                Join::Stair(kind) => {
                    survey.design.stairs.push(Stair { floors, ..way.describe_stair(kind) });
                    survey.stairs.push(node.clone());
                }
            }
        }
        survey
    }

    /// Returns the joint that the node's children belong to.
    fn add(&mut self, node: Gd<Node>, transform: Affine3A, parent: Option<usize>) -> Option<usize> {
        match_class! { node,
            joint @ MoriJoint => {
                self.design.layout.joints.push(joint.bind().describe(transform, parent));
                self.name_species(Some(self.joints.len()), &joint.bind().species);
                self.joints.push(joint);
                return Some(self.joints.len() - 1);
            },
            floor @ MoriFloor => {
                let (shape, railing) = (floor.bind().outline(), floor.bind().railing);
                self.design.layout.floors.push(Floor { name: floor.get_name().to_string(), transform, shape, railing });
                if !floor.bind().props {
                    self.design.scene.bare_floors.push(self.floors.len());
                }
                self.floors.push(floor);
            },
            bridge @ MoriBridge => self.bridges.push(bridge),
            house @ MoriHouse => {
                self.design.houses.push(house.bind().describe(transform));
                self.houses.push(house);
            },
            crown @ MoriCrown => {
                self.name_species(parent, &crown.bind().species);
                if crown.bind().enabled {
                    self.design.layout.crowns.push(crown.bind().describe(transform, parent));
                    self.crowns.push(crown);
                }
            },
        }
        parent
    }

    fn name_species(&mut self, joint: Option<usize>, species: &Option<Gd<MoriSpecies>>) {
        if let Some((joint, species)) = joint.zip(species.as_ref()) {
            let number = self.number_of(species);
            self.design.woods.joints.insert(joint, number);
        }
    }

    /// Its index among the design's species, to which it is added unless one there is just like it.
    pub fn number_of(&mut self, species: &Gd<MoriSpecies>) -> usize {
        let species_snapshot = species.bind().species_snapshot();
        let known = self
            .species_snapshots
            .iter()
            .take(MAX_SPECIES)
            .position(|known| *known == species_snapshot);
        known.unwrap_or_else(|| {
            self.design.woods.species.push(species_snapshot.species.clone());
            self.species_snapshots.push(species_snapshot);
            self.species_snapshots.len() - 1
        })
    }

    /// The node may have been freed since.
    pub fn id_of(&self, marker: Marker) -> InstanceId {
        match marker {
            Marker::Floor(index) => self.floors[index].instance_id_unchecked(),
            Marker::Bridge(index) => self.bridges[index].instance_id_unchecked(),
            Marker::Joint(index) => self.joints[index].instance_id_unchecked(),
            Marker::Crown(index) => self.crowns[index].instance_id_unchecked(),
        }
    }
}

/// Last first, so that a stack takes them in order.
fn push_children(waiting: &mut Vec<Visit>, node: &Node, place: Affine3A, joint: Option<usize>) {
    let children = (0..node.get_child_count()).rev().filter_map(|index| node.get_child(index));
    waiting.extend(children.map(|child| Visit {
        place: place * own_place(&child),
        node: child,
        joint,
    }));
}
