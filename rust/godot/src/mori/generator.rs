use godot::classes::notify::Node3DNotification;
use godot::classes::{ArrayMesh, CollisionShape3D, Material, MeshInstance3D, StaticBody3D};
use godot::prelude::*;
use shikake_core::mori::{Layout, Part, Village};

use super::materials;
use super::survey::Survey;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{meshes, scene};

/// Grows a treetop village from the MoriFloor, MoriBridge, MoriJoint and MoriCrown nodes below it.
///
/// The village is not saved in the scene: it is generated, with its collision, when the scene loads.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriGenerator {
    /// Calls `generate`.
    #[export_tool_button(fn = Self::press_generate, name = "Generate", icon = "Bake")]
    generate_button: PhantomVar<Callable>,
    /// The same markers and the same seed grow the same village.
    #[export]
    seed: i64,

    /// The scale of a floor's rim, beam and boards.
    #[export_group(name = "Floors")]
    #[export(range = (0.02, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.3)]
    floor_thickness: f32,
    /// Floors that touch are united if their heights differ by no more than this.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.5)]
    merge_height: f32,

    /// For the tops of floors. UVs are in metres, here and on all wood.
    #[export_group(name = "Materials")]
    #[export]
    deck_material: Option<Gd<Material>>,
    /// For rims, beams, planks and posts.
    #[export]
    trim_material: Option<Gd<Material>>,
    /// For the undersides of floors.
    #[export]
    underside_material: Option<Gd<Material>>,
    /// For the ropes of bridges.
    #[export]
    rope_material: Option<Gd<Material>>,
    /// For trunks and branches.
    #[export]
    bark_material: Option<Gd<Material>>,
    /// For sprays of leaves: square cards with UVs from 0 to 1.
    #[export]
    leaf_material: Option<Gd<Material>>,

    output: Option<Gd<Node3D>>,
    faults: Vec<(InstanceId, &'static str)>,
    base: Base<Node3D>,
}

accessors! {
    MoriGenerator,
    set {
        set_floor_thickness(floor_thickness: f32) in 0.02..=10.0;
        set_merge_height(merge_height: f32) in 0.0..=100.0;
    }
}

#[godot_api]
impl INode3D for MoriGenerator {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_bare = self.base().get_child_count() == 0;
        scene::warnings([(
            is_bare,
            "Add MoriFloor, MoriBridge and MoriJoint nodes below this one, then press Generate.",
        )])
    }
}

impl Lifecycle for MoriGenerator {
    fn on_ready(&mut self) {
        self.generate();
    }
}

#[godot_api(secondary)]
impl MoriGenerator {
    /// Builds the village afresh, and finishes before it returns. A faulty marker is named in a
    /// warning, and the rest is still built. Returns false, and keeps the last village, only if
    /// there are too many markers.
    #[func]
    fn generate(&mut self) -> bool {
        let settings = Layout {
            seed: self.seed as u64,
            floor_thickness: self.floor_thickness,
            merge_height: self.merge_height,
            ..Layout::default()
        };
        let survey = Survey::of(&self.base(), settings);
        let village = match Village::grow(&survey.layout) {
            Ok(village) => village,
            Err(error) => {
                scene::error(&self.to_gd().upcast(), error);
                return false;
            }
        };
        self.report(&survey, &village);

        let output = self.build_nodes(&village);
        let outdated = self.output.replace(output.clone()).filter(Gd::is_instance_valid);
        let mut base = self.base_mut();
        if let Some(mut outdated) = outdated {
            base.remove_child(&outdated);
            outdated.queue_free();
        }
        scene::add_internal(&mut base, &output);
        true
    }
}

impl MoriGenerator {
    pub fn faults_of(&self, marker: InstanceId) -> PackedStringArray {
        let own = self.faults.iter().filter(|(id, _)| *id == marker);
        own.map(|(_, cause)| GString::from(&format!("This marker was left out: {cause}.")))
            .collect()
    }

    fn press_generate(&mut self) {
        self.generate();
    }

    fn report(&mut self, survey: &Survey, village: &Village) {
        let mut concerned = std::mem::take(&mut self.faults);
        for fault in &village.faults {
            let node = survey.node(fault.marker);
            scene::warn(&node, format!("left out, because {}", fault.cause));
            self.faults.push((node.instance_id(), fault.cause));
        }
        concerned.extend(&self.faults);
        // The editor asks each marker for its warnings, and each asks this node.
        let _reentrant = self.base_mut();
        for mut node in
            concerned.into_iter().filter_map(|(id, _)| Gd::<Node>::try_from_instance_id(id).ok())
        {
            node.update_configuration_warnings();
        }
    }

    fn build_nodes(&self, village: &Village) -> Gd<Node3D> {
        let mut output = StaticBody3D::new_alloc();
        output.set_name("Village");
        for part in Part::ALL.into_iter().filter(|&part| !village.mesh(part).is_empty()) {
            let mut mesh = ArrayMesh::new_gd();
            meshes::add_surface(&mut mesh, village.mesh(part), Some(&self.material(part)));
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_name(&format!("{part:?}"));
            instance.set_mesh(&mesh);
            output.add_child(&instance);
        }
        if !village.collision.is_empty() {
            let mut collision = CollisionShape3D::new_alloc();
            collision.set_shape(&meshes::collision_shape(&village.collision));
            output.add_child(&collision);
        }
        output.upcast()
    }

    fn material(&self, part: Part) -> Gd<Material> {
        let chosen = match part {
            Part::Deck => &self.deck_material,
            Part::Trim => &self.trim_material,
            Part::Underside => &self.underside_material,
            Part::Rope => &self.rope_material,
            Part::Bark => &self.bark_material,
            Part::Leaves => &self.leaf_material,
        };
        chosen.clone().unwrap_or_else(|| materials::default_for(part))
    }
}
