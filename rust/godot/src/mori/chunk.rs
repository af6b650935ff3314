//! One chunk of a village as nodes.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::light_3d::Param;
use godot::classes::mesh::PrimitiveType;
use godot::classes::{
    Area3D, ArrayMesh, BoxShape3D, CollisionShape3D, Material, MeshInstance3D, OmniLight3D,
    Shape3D, StaticBody3D,
};
use godot::prelude::*;
use shikake_core::mori::{LANTERN, Layer, Prop, Surface};

use super::ground::BODY_MARK;
use super::navigation;
use super::woods::{self, TreeLook};
use super::worker::Prepared;
use crate::grab;
use crate::support::convert::ToEngine;
use crate::support::meshes;
use crate::support::names::Names;

/// What turns a chunk into nodes.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub materials: [Gd<Material>; Surface::COUNT],
    /// For each of the design's species.
    pub tree_looks: Vec<TreeLook>,
    pub has_collision: bool,
    pub collision_layer: u32,
    pub lamp_scene: Option<Gd<PackedScene>>,
    pub has_lamp_lights: bool,
    pub prop_scenes: [Option<Gd<PackedScene>>; Prop::ALL.len()],
    pub navigation_layers: u32,
}

fn add_shape(parent: &mut Node, shape: Gd<Shape3D>) {
    let mut collision = CollisionShape3D::new_alloc();
    collision.set_shape(&shape);
    collision.set_name("Shape");
    parent.add_child(&collision);
}

/// `shapes` are its collision.
pub fn node(prepared: &Prepared, style: &Style, shapes: Vec<Gd<Shape3D>>) -> Gd<Node3D> {
    let piece = &prepared.piece;
    let region = (prepared.layer == Layer::Navigation)
        .then(|| navigation::region(piece, style.navigation_layers));
    let mut chunk = region.flatten().unwrap_or_else(Node3D::new_alloc);
    chunk.set_name(&prepared.name);
    let mut names = Names::default();
    let mut add_named = |name: &str, mut child: Gd<Node>| {
        child.set_name(name);
        names.add_child(&chunk, &child);
    };
    for part in Surface::ALL.into_iter().filter(|&part| !piece.mesh(part).is_empty()) {
        let (mut mesh, mut instance) = (ArrayMesh::new_gd(), MeshInstance3D::new_alloc());
        let (tangents, material) =
            (&prepared.tangents[part as usize], &style.materials[part as usize]);
        let arrays = meshes::arrays(piece.mesh(part), tangents, piece.sways(part));
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        mesh.surface_set_material(0, material);
        instance.set_mesh(&mesh);
        // Ropes are too thin for a shadow map, a lamp's light is inside its paper, and rooms are inside
        // walls. Pots and banners are not worth the draw calls.
        let is_plant = part == Surface::Leaves && prepared.layer == Layer::Houses;
        if is_plant
            || matches!(part, Surface::Rope | Surface::Lamp | Surface::Interior | Surface::Paint)
        {
            instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        }
        add_named(&format!("{part:?}"), instance.upcast());
    }
    for tree in &piece.trees {
        for (name, level) in woods::nodes::instances(tree, &style.tree_looks[tree.species]) {
            add_named(name, level.upcast());
        }
    }
    if !shapes.is_empty() {
        let mut body = StaticBody3D::new_alloc();
        // So that no village takes it for the terrain.
        body.set_meta(BODY_MARK, &true.to_variant());
        body.set_collision_layer(style.collision_layer);
        for shape in shapes {
            add_shape(&mut body, shape);
        }
        add_named("Body", body.upcast());
    }
    for place in piece.ladders.iter().filter(|_| style.has_collision).map(|place| place.engine()) {
        let (mut area, mut shape) = (Area3D::new_alloc(), BoxShape3D::new_gd());
        shape.set_size(place.basis.get_scale().abs());
        area.set_transform(place.orthonormalized());
        area.set_monitoring(false);
        // It is persistent so that a bake keeps it.
        area.add_to_group_ex(grab::CLIMBABLE).persistent(true).done();
        add_shape(&mut area, shape.upcast());
        add_named("Ladder", area.upcast());
    }
    let lamps = piece.lamps.iter().map(|place| ("StreetLamp".to_owned(), &style.lamp_scene, place));
    let props = piece
        .props
        .iter()
        .map(|(prop, place)| (format!("{prop:?}"), &style.prop_scenes[*prop as usize], place));
    for (name, scene, place) in lamps.chain(props) {
        let Some(node) = scene.as_ref().and_then(|scene| scene.instantiate()) else { continue };
        let spatial = node.clone().try_cast::<Node3D>();
        // A model is often turned or scaled at its root.
        if let Ok(mut node) = spatial {
            let own =
                if name == "StreetLamp" { Transform3D::IDENTITY } else { node.get_transform() };
            node.set_transform(place.engine() * own)
        }
        add_named(&name, node);
    }
    // A lamp of the user's brings its own light.
    let lamps = piece.lamps.iter().filter(|_| style.lamp_scene.is_none());
    let lights = lamps
        .map(|place| (place.transform_point3(LANTERN), 8.0))
        .chain(piece.lights.iter().map(|&at| (at, 3.5)));
    for (position, range) in lights.filter(|_| style.has_lamp_lights) {
        let mut light = OmniLight3D::new_alloc();
        light.set_position(position.engine());
        light.set_color(Color::from_rgb(1.0, 0.68, 0.38));
        light.set_param(Param::RANGE, range);
        light.set_param(Param::ENERGY, range / 4.0);
        light.set_enable_distance_fade(true);
        add_named("LampLight", light.upcast());
    }
    chunk
}
