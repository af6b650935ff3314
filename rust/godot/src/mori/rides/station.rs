use glam::{Vec3, vec3};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::mesh::{Mesh, Ring};

use crate::support::idle::Topic;
use crate::support::properties::accessors;
use crate::support::scene;

/// How far from the rope a station's post stands, in metres.
const ASIDE: f32 = 0.9;

/// A point that a MoriRailway's rope runs through, with a post, a lamp and a button for each direction.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriStation {
    /// How far its post reaches down from the rope. At 0 it only shapes the rope, and cannot be boarded.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.6)]
    pub post_height: f32,
    base: Base<Node3D>,
}

accessors! {
    MoriStation,
    set {
        set_post_height(post_height: f32) in 0.0..=100.0 => changed;
    }
}

#[godot_api]
impl INode3D for MoriStation {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::PARENTED => self.base_mut().set_notify_local_transform(true),
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => Topic::Stations.note_change(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_placed =
            self.base().get_parent().is_some_and(|parent| parent.is_class("MoriRailway"));
        scene::warnings([(!is_placed, "Make this node a child of a MoriRailway.")])
    }
}

impl MoriStation {
    fn changed(&self) {
        Topic::Stations.note_change();
    }
}

/// A station's fittings, in the railway's space.
pub struct Post {
    pub rope: Vec3,
    /// Level, along the rope.
    pub ahead: Vec3,
    pub height: f32,
}

impl Post {
    fn at(&self, aside: f32, rise: f32) -> Vec3 {
        self.rope + self.ahead.cross(Vec3::Y) * aside + Vec3::Y * rise
    }

    pub fn build(&self, wood: &mut Mesh, lamps: &mut Mesh) {
        wood.add_beam(self.at(ASIDE, -self.height), self.at(ASIDE, 0.5), 0.16, 0.16);
        wood.add_beam(self.at(ASIDE + 0.2, 0.3), self.at(-0.2, 0.3), 0.1, 0.1);
        wood.add_beam(self.at(ASIDE, -0.3), self.at(0.35, 0.3), 0.07, 0.07);
        wood.add_beam(self.at(0.0, 0.3), self.rope, 0.04, 0.04);
        lamps.append(&super::ball(self.at(ASIDE, 0.66), 0.18));
    }

    /// The place of the button for one way, 1 or -1, and its arrow about that place.
    pub fn button(&self, way: f32) -> (Vec3, Mesh) {
        let (along, mut arrow) = (self.ahead * way, Mesh::default());
        let profile = [(-0.12, 0.0), (-0.119, 0.03), (0.0, 0.03), (0.001, 0.08), (0.14, 0.0)];
        arrow.add_tube(
            &profile.map(|(distance, radius)| Ring {
                distance,
                ..Ring::new(along * distance, along, radius)
            }),
            8,
            1.0,
        );
        (self.at(ASIDE, (1.25 - self.height).min(-0.3)) + along * vec3(0.22, 0.0, 0.22), arrow)
    }
}
