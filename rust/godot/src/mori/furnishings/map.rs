use godot::classes::base_material_3d::ShadingMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CylinderMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use crate::mori::MoriGenerator;
use crate::support::idle::Until;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;

/// It is drawn from up to this many times its size away.
const SIGHT: f32 = 14.0;

/// A miniature of a village's decks, ways, houses and trunks, with a pin for each player.
///
/// It stands on this node, and shares the village's meshes. Crowns are left out, since they would hide the rest.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriMap {
    /// When unset, it is the generator above this node.
    #[export]
    #[var(get, set)]
    village: Option<Gd<MoriGenerator>>,
    /// The miniature's longest side.
    #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.4)]
    size: f32,
    /// The Node3Ds in this group get a blue pin. The camera has a red one.
    #[export]
    #[init(val = "players".into())]
    player_group: StringName,

    /// In the village's own space.
    miniature: Option<Gd<Node3D>>,
    is_current: bool,
    pins: Vec<Gd<MeshInstance3D>>,
    base: Base<Node3D>,
}

accessors! {
    MoriMap,
    set {
        set_village(village: Option<Gd<MoriGenerator>>) => _outdate;
        set_size(size: f32) in 0.01..=1000.0 => _outdate;
    }
    get {
        get_village(village: MoriGenerator);
    }
}

#[godot_api]
impl INode3D for MoriMap {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        scene::warnings([(
            self.source().is_none(),
            "Set village, or put this node below a MoriGenerator.",
        )])
    }
}

impl Lifecycle for MoriMap {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        self._outdate();
    }

    fn on_frame(&mut self, _delta: f64) {
        if !std::mem::replace(&mut self.is_current, true) {
            self.rebuild();
        }
        // The first pin is that of the camera, at about its feet.
        let eye = scene::camera_of(&self.base())
            .map(|eye| eye.get_global_position() + Vector3::DOWN * 1.6);
        let others = scene::in_same_world::<Node3D>(&self.base(), &self.player_group.to_string());
        let places: Vec<Option<Vector3>> = [eye]
            .into_iter()
            .chain(others.iter().map(|other| Some(other.get_global_position())))
            .collect();
        while self.pins.len() < places.len() {
            let pin = new_pin(if self.pins.is_empty() {
                Color::from_rgb(1.0, 0.2, 0.15)
            } else {
                Color::from_rgb(0.2, 0.55, 1.0)
            });
            scene::add_internal(&mut self.base_mut(), &pin);
            self.pins.push(pin);
        }
        let beyond_sight = eye.map_or(0.0, |eye| {
            eye.distance_to(self.base().get_global_position()) - self.size * (SIGHT + 1.0) - 2.0
        });
        // Nothing of it can be seen until the camera has come that much nearer.
        if beyond_sight > 0.0 {
            self.rest(&[Until::CameraMoves(beyond_sight)]);
        }
        for (index, mut pin) in self.pins.clone().into_iter().enumerate() {
            let place = places
                .get(index)
                .copied()
                .flatten()
                .map(|place| self.to_map(place) + Vector3::UP * 0.03);
            // Spare pins are hidden, and so are those of players who are off the map.
            let place = place.filter(|place| place.length() < self.size && self.source().is_some());
            pin.set_visible(place.is_some());
            pin.set_visibility_range_end(self.size * SIGHT);
            if let Some(place) = place.filter(|&place| place != pin.get_position()) {
                pin.set_position(place);
            }
        }
    }
}

#[godot_api(secondary)]
impl MoriMap {
    /// Where a place in the world is on the map, in this node's space.
    #[func]
    fn to_map(&self, world_position: Vector3) -> Vector3 {
        let both = self.source().zip(self.miniature.as_ref());
        both.map_or(Vector3::ZERO, |(village, miniature)| {
            miniature.get_transform() * village.to_local(world_position)
        })
    }

    #[func]
    fn _outdate(&mut self) {
        self.is_current = false;
        self.wake();
    }
}

impl MoriMap {
    fn source(&self) -> Option<Gd<MoriGenerator>> {
        self.get_village()
            .filter(|village| village.is_inside_tree())
            .or_else(|| scene::ancestor_of_type(&self.base()))
    }

    fn rebuild(&mut self) -> Option<()> {
        if let Some(mut old) = self.miniature.take() {
            old.queue_free();
        }
        self.base_mut().update_configuration_warnings();
        let (mut village, outdate) = (self.source()?, self.base().callable("_outdate"));
        if !village.is_connected("generated", &outdate) {
            village.connect("generated", &outdate);
        }
        // A baked village has the same chunks, one level further down.
        let chunks =
            ["Chunk_*", "Houses_*"].map(|name| village.find_children_ex(name).owned(false).done());
        let parts = chunks.iter().flat_map(Array::iter_shared).flat_map(|chunk| {
            ["Deck", "Trim", "Bark", "Wall", "Roof"]
                .map(|part| chunk.try_get_node_as::<MeshInstance3D>(part))
        });
        let meshes: Vec<_> = parts.filter_map(|part| part?.get_mesh()).collect();
        let bounds = meshes.iter().map(|mesh| mesh.get_aabb()).reduce(Aabb::merge)?;
        let (mut miniature, scale) =
            (Node3D::new_alloc(), self.size / bounds.longest_axis_size().max(0.1));
        // The middle of its underside goes on this node.
        miniature.set_transform(Transform3D::new(
            Basis::IDENTITY * scale,
            -Vector3 { y: bounds.position.y, ..bounds.center() } * scale,
        ));
        for mesh in meshes {
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_mesh(&mesh);
            instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            instance.set_visibility_range_end(self.size * SIGHT);
            miniature.add_child(&instance);
        }
        scene::add_internal(&mut self.base_mut(), &miniature);
        self.miniature = Some(miniature);
        Some(())
    }
}

fn new_pin(color: Color) -> Gd<MeshInstance3D> {
    let (mut pin, mut cone, mut material) =
        (MeshInstance3D::new_alloc(), CylinderMesh::new_gd(), StandardMaterial3D::new_gd());
    material.set_albedo(color);
    material.set_shading_mode(ShadingMode::UNSHADED);
    cone.set_top_radius(0.02);
    cone.set_bottom_radius(0.0);
    cone.set_height(0.06);
    cone.set_radial_segments(8);
    cone.set_material(&material);
    pin.set_name("Pin");
    pin.set_mesh(&cone);
    pin.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    pin
}
