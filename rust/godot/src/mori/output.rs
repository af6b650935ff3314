//! A village's chunks as nodes.

use std::time::{Duration, Instant};

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{
    Area3D, ArrayMesh, BoxShape3D, CollisionShape3D, Material, MeshInstance3D, OmniLight3D,
    Shape3D, StaticBody3D,
};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::mori::{LANTERN, Part, Village};

use super::worker::Prepared;
use crate::grab;
use crate::support::convert::ToEngine;
use crate::support::names::Names;
use crate::support::{meshes, scene};

/// What turns a chunk into nodes.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub materials: [Gd<Material>; Part::ALL.len()],
    pub has_collision: bool,
    pub collision_layer: u32,
    pub lamp_scene: Option<Gd<PackedScene>>,
    pub has_lamp_lights: bool,
}

#[derive(Default)]
pub struct Output {
    style: Option<Style>,
    /// By name, each with its key.
    chunks: FxHashMap<String, (u64, Gd<Node3D>)>,
    waiting: Vec<Prepared>,
    wanted: FxHashSet<u64>,
}

impl Output {
    /// The keys of the chunks that need not be built again in this style.
    pub fn shown(&mut self, style: Style) -> FxHashSet<u64> {
        self.waiting.clear();
        if self.style.replace(style.clone()) != Some(style) {
            self.chunks.values_mut().for_each(|(key, _)| *key = 0);
        }
        self.chunks
            .values()
            .filter(|(_, node)| node.is_instance_valid())
            .map(|(key, _)| *key)
            .collect()
    }

    pub fn accept(&mut self, village: &Village, prepared: Vec<Prepared>) {
        (self.wanted, self.waiting) =
            (village.chunks.iter().map(|chunk| chunk.key).collect(), prepared);
    }

    pub fn is_busy(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Shows waiting chunks until `budget` is spent. The outdated ones go once all are shown.
    pub fn show(&mut self, generator: &mut Node, budget: Duration) {
        let started = Instant::now();
        while let Some(style) = &self.style
            && started.elapsed() <= budget
            && let Some(prepared) = self.waiting.pop()
        {
            let node = chunk_node(&prepared, style);
            self.chunks
                .insert(prepared.name, (prepared.key, node.clone()))
                .into_iter()
                .for_each(|(_, old)| discard(old));
            scene::add_internal(generator, &node);
        }
        if self.waiting.is_empty() {
            self.chunks
                .extract_if(|_, (key, _)| !self.wanted.contains(key))
                .for_each(|(_, (_, node))| discard(node));
        }
    }
}

fn discard(mut node: Gd<Node3D>) {
    if node.is_instance_valid() {
        node.get_parent().into_iter().for_each(|mut parent| parent.remove_child(&node));
        node.queue_free();
    }
}

fn add_shape(parent: &mut Node, shape: Gd<Shape3D>) {
    let mut collision = CollisionShape3D::new_alloc();
    collision.set_shape(&shape);
    collision.set_name("Shape");
    parent.add_child(&collision);
}

pub fn chunk_node(prepared: &Prepared, style: &Style) -> Gd<Node3D> {
    let (piece, mut chunk) = (&prepared.piece, Node3D::new_alloc());
    chunk.set_name(&prepared.name);
    let mut names = Names::default();
    let mut add_named = |name: &str, mut child: Gd<Node>| {
        child.set_name(name);
        names.add_child(&chunk, &child);
    };
    for part in Part::ALL.into_iter().filter(|&part| !piece.mesh(part).is_empty()) {
        let (mut mesh, mut instance) = (ArrayMesh::new_gd(), MeshInstance3D::new_alloc());
        let (tangents, material) =
            (&prepared.tangents[part as usize], &style.materials[part as usize]);
        meshes::add_surface_with(&mut mesh, piece.mesh(part), tangents, Some(material));
        instance.set_mesh(&mesh);
        // Ropes are too thin for a shadow map, and a lamp's light is inside its paper.
        if matches!(part, Part::Rope | Part::Lamp) {
            instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        }
        add_named(&format!("{part:?}"), instance.upcast());
    }
    if style.has_collision && !piece.collision.is_empty() {
        let mut body = StaticBody3D::new_alloc();
        body.set_collision_layer(style.collision_layer);
        add_shape(&mut body, meshes::collision_shape(&piece.collision).upcast());
        add_named("Body", body.upcast());
    }
    for place in piece.ladders.iter().filter(|_| style.has_collision).map(|place| place.engine()) {
        let (mut area, mut shape) = (Area3D::new_alloc(), BoxShape3D::new_gd());
        shape.set_size(place.basis.get_scale().abs());
        area.set_transform(place.orthonormalized());
        area.set_monitoring(false);
        area.add_to_group_ex(grab::CLIMBABLE).persistent(true).done();
        add_shape(&mut area, shape.upcast());
        add_named("Ladder", area.upcast());
    }
    for place in piece.lamps.iter().map(|place| place.engine()) {
        if let Some(scene) = &style.lamp_scene {
            let Some(lamp) = scene.instantiate() else { continue };
            lamp.clone()
                .try_cast::<Node3D>()
                .into_iter()
                .for_each(|mut lamp| lamp.set_transform(place));
            add_named("StreetLamp", lamp);
        } else if style.has_lamp_lights {
            let mut light = OmniLight3D::new_alloc();
            light.set_position(place * LANTERN.engine());
            light.set_color(Color::from_rgb(1.0, 0.68, 0.38));
            light.set_param(godot::classes::light_3d::Param::RANGE, 8.0);
            light.set_param(godot::classes::light_3d::Param::ENERGY, 2.0);
            light.set_enable_distance_fade(true);
            add_named("LampLight", light.upcast());
        }
    }
    chunk
}
