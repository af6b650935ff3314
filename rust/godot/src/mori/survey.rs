//! Reads the markers below a generator into a layout.

use glam::Affine3A;
use godot::prelude::*;
use shikake_core::mori::{Bridge, Crown, Floor, Joint, Layout, Marker};

use super::generator::MoriGenerator;
use super::markers::{MoriBridge, MoriCrown, MoriFloor, MoriJoint};
use crate::support::convert::{self, ToCore};
use crate::support::scene;

/// A layout, and the node behind each of its markers.
#[derive(Default)]
pub struct Survey {
    pub layout: Layout,
    floors: Vec<Gd<MoriFloor>>,
    bridges: Vec<Gd<MoriBridge>>,
    joints: Vec<Gd<MoriJoint>>,
    crowns: Vec<Gd<MoriCrown>>,
}

impl Survey {
    /// Adds the markers to `settings`. It needs no scene tree.
    pub fn of(generator: &Node, settings: Layout) -> Self {
        let mut survey = Self { layout: settings, ..Self::default() };
        let mut waiting: Vec<_> = children(generator, Affine3A::IDENTITY, None).collect();
        while let Some((node, outer, joint)) = waiting.pop() {
            // A generator within a generator has its own markers.
            if !scene::is::<MoriGenerator>(&node) {
                let own = node.clone().try_cast::<Node3D>().map(|node| node.get_transform().core());
                let transform = outer * own.unwrap_or_default();
                let joint = survey.add(node.clone(), transform, joint);
                waiting.extend(children(&node, transform, joint));
            }
        }
        for bridge in &survey.bridges {
            let bridge = bridge.bind();
            let index = |floor: Option<Gd<MoriFloor>>| {
                survey.floors.iter().position(|known| Some(known) == floor.as_ref())
            };
            let floors = [bridge.get_from_floor(), bridge.get_to_floor()].map(index);
            survey.layout.bridges.push(Bridge { floors, sag: bridge.sag, width: bridge.width });
        }
        survey
    }

    /// Returns the joint that the node's children belong to.
    fn add(&mut self, node: Gd<Node>, transform: Affine3A, parent: Option<usize>) -> Option<usize> {
        let position = transform.translation.into();
        match_class! { node,
            floor @ MoriFloor => {
                self.layout.floors.push(Floor { transform, shape: floor.bind().outline() });
                self.floors.push(floor);
            },
            bridge @ MoriBridge => self.bridges.push(bridge),
            crown @ MoriCrown => {
                let (radii, rotation) = (crown.bind().size.core() / 2.0, convert::rotation_of(&transform));
                let transform = Affine3A::from_scale_rotation_translation(radii, rotation, position);
                self.layout.crowns.push(Crown { joint: parent, transform });
                self.crowns.push(crown);
            },
            joint @ MoriJoint => {
                let radius = transform.matrix3.determinant().abs().cbrt();
                self.layout.joints.push(Joint { parent, position, radius });
                self.joints.push(joint);
                return Some(self.joints.len() - 1);
            },
        }
        parent
    }

    pub fn node(&self, marker: Marker) -> Gd<Node> {
        match marker {
            Marker::Floor(index) => self.floors[index].clone().upcast(),
            Marker::Bridge(index) => self.bridges[index].clone().upcast(),
            Marker::Joint(index) => self.joints[index].clone().upcast(),
            Marker::Crown(index) => self.crowns[index].clone().upcast(),
        }
    }
}

/// Last first, so that a stack takes them in order.
fn children(
    node: &Node,
    transform: Affine3A,
    joint: Option<usize>,
) -> impl Iterator<Item = (Gd<Node>, Affine3A, Option<usize>)> {
    (0..node.get_child_count())
        .rev()
        .filter_map(move |index| Some((node.get_child(index)?, transform, joint)))
}
