//! What each of the toolbar's buttons needs, and does.

use godot::classes::resource_loader::CacheMode;
use godot::classes::{EditorInterface, ResourceLoader};
use godot::global::{Error, randi};
use godot::prelude::*;

use crate::mori::markers::{MoriCrown, MoriFloor, MoriJoint};
use crate::mori::{MoriGenerator, planting, snapshot};
use crate::support::scene;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Grow,
    Starter,
    Join,
    House,
    Stairs,
    Ramp,
    Spiral,
    ToGround,
    Floor,
    Bridge,
    Ladder,
    Tree,
    Crown,
    GrowTrunks,
    JointsUnderFloors,
    Merge,
    Orient,
    CrownToJoints,
    Bake,
    BakeStandard,
    SaveLayout,
    LoadLayout,
}

/// What is selected in the editor, and the generator that it belongs to.
pub struct Selection {
    pub generator: Gd<MoriGenerator>,
    nodes: Vec<Gd<Node>>,
}

impl Selection {
    pub fn current() -> Option<Self> {
        let nodes: Vec<Gd<Node>> = EditorInterface::singleton()
            .get_selection()?
            .get_selected_nodes()
            .iter_shared()
            .collect();
        let generator_of = |node: &Gd<Node>| {
            node.clone().try_cast().ok().or_else(|| scene::ancestor_of_type(node))
        };
        Some(Self { generator: nodes.iter().find_map(generator_of)?, nodes })
    }

    fn all<T: Inherits<Node>>(&self) -> Vec<Gd<T>> {
        self.nodes.iter().filter_map(|node| node.clone().try_cast().ok()).collect()
    }
}

impl Tool {
    /// Its label, and its tooltip.
    pub fn text(self) -> (&'static str, &'static str) {
        match self {
            Self::Grow => (
                "Grow Village",
                "Lay out a whole village of 100 by 100 m. Undo and press again for another.",
            ),
            Self::Join => ("Join", "Join two selected floors by whatever suits their heights."),
            Self::House => ("House", "Put a house on each selected floor."),
            Self::Stairs => ("Stairs", "Join two selected floors by stairs."),
            Self::Ramp => ("Ramp", "Join two selected floors by a ramp."),
            Self::Spiral => ("Spiral", "Join two selected floors by a spiral stair."),
            Self::ToGround => (
                "Way to the Ground",
                "Add stairs or a spiral from the selected floor down to the ground.",
            ),
            Self::Starter => ("Starter Village", "Add a small village to begin with."),
            Self::Floor => ("Floor", "Add a floor."),
            Self::Bridge => ("Bridge", "Join two selected floors by a rope bridge."),
            Self::Ladder => ("Ladder", "Join two selected floors by a ladder."),
            Self::Tree => ("Tree", "Grow a whole tree through each selected floor."),
            Self::Crown => ("Crown", "Put a crown on each selected joint."),
            Self::GrowTrunks => (
                "Grow Trunks",
                "Put joints under the floors, merge them, and bring them down to the ground.",
            ),
            Self::JointsUnderFloors => {
                ("Joints Under Floors", "Put a joint under every floor that has no limb.")
            }
            Self::Merge => ("Merge", "Join the trees of two selected joints by a fork below them."),
            Self::Orient => ("Orient Joints", "Turn every joint along its limb."),
            Self::CrownToJoints => {
                ("Crown to Joints", "Turn each selected crown into joints that can be edited.")
            }
            Self::Bake => (
                "Bake...",
                "Save the village as a scene that needs no extension, and show that instead.",
            ),
            Self::BakeStandard => {
                ("Bake with Standard Materials...", "Bake a scene that can be exported to glTF.")
            }
            Self::SaveLayout => ("Save Layout...", "Write the markers as JSON."),
            Self::LoadLayout => ("Load Layout...", "Add the markers of a JSON layout."),
        }
    }

    /// For a tool that asks for a file first.
    pub fn file_filter(self) -> Option<&'static str> {
        match self {
            Self::Bake | Self::BakeStandard => Some("*.scn, *.tscn;Scene"),
            Self::SaveLayout | Self::LoadLayout => Some("*.json;Mori layout"),
            _ => None,
        }
    }

    /// Whether its button is enabled.
    pub fn applies_to(self, selection: &Selection) -> bool {
        let (floors, joints) =
            (selection.all::<MoriFloor>().len(), selection.all::<MoriJoint>().len());
        match self {
            Self::Grow | Self::Starter => selection.generator.get_child_count() == 0,
            Self::Join | Self::Bridge | Self::Ladder | Self::Stairs | Self::Ramp | Self::Spiral => {
                floors == 2
            }
            Self::ToGround => floors == 1,
            Self::Tree | Self::House => floors > 0,
            Self::Crown => joints > 0,
            Self::Merge => joints == 2,
            Self::CrownToJoints => !selection.all::<MoriCrown>().is_empty(),
            _ => true,
        }
    }

    /// Does it as one step of the undo history, and selects what it made.
    pub fn apply(self, selection: &Selection, path: GString) -> Option<()> {
        let root = selection.generator.clone().upcast::<Node>();
        let (before, old_nodes) = (snapshot::take(&root), snapshot::descendants(&root));
        let made = self.run(selection, path);
        let (after, editor) = (snapshot::take(&root), EditorInterface::singleton());
        if after != before {
            let mut history = editor.get_editor_undo_redo()?;
            history
                .create_action_ex(self.text().0.trim_end_matches('.'))
                .custom_context(&root)
                .done();
            history.add_do_method(&root, "_restore", &[after.to_variant()]);
            history.add_undo_method(&root, "_restore", &[before.to_variant()]);
            // The history has to own the nodes that either step takes out of the tree, and frees
            // them with that step.
            let old: rustc_hash::FxHashSet<InstanceId> =
                old_nodes.iter().map(Gd::instance_id).collect();
            for node in snapshot::descendants(&root)
                .iter()
                .filter(|node| !old.contains(&node.instance_id()))
            {
                history.add_do_reference(node);
            }
            for node in old_nodes.iter().filter(|node| node.get_parent().is_none()) {
                history.add_undo_reference(node);
            }
            // The tool has already run.
            history.commit_action_ex().execute(false).done();
        }
        let (mut selected, made) = (editor.get_selection()?, made?);
        selected.clear();
        selected.add_node(&made);
        Some(())
    }

    /// Returns the node to select, if there is one.
    fn run(self, selection: &Selection, path: GString) -> Option<Gd<Node>> {
        let (floors, joints) = (selection.all::<MoriFloor>(), selection.all::<MoriJoint>());
        let mut node = selection.generator.clone();
        let is_bare = node.get_child_count() == 0;
        let mut generator = node.bind_mut();
        // Props and the like are off by default, so that older scenes stay as they were. A new
        // village gets them.
        if is_bare && matches!(self, Self::Starter | Self::Floor) {
            generator.adopt_all_features();
        }
        match self {
            Self::Grow => _ = generator.grow_village(Vector2::splat(100.0), randi()),
            Self::Starter => generator.add_starter_village(),
            Self::Floor => return Some(generator.add_floor(floors.first().cloned()).upcast()),
            Self::Join => {
                let [from, to] = floors.try_into().ok()?;
                return generator.join_floors(from, to).map(Gd::upcast);
            }
            Self::Bridge | Self::Ladder | Self::Stairs | Self::Ramp | Self::Spiral => {
                let [from, to] = floors.try_into().ok()?;
                // In the order of `MoriBridge`'s kinds.
                let kinds = [Self::Bridge, Self::Ladder, Self::Stairs, Self::Ramp, Self::Spiral];
                let kind = kinds.iter().position(|&kind| kind == self)?;
                return Some(generator.connect_floors(from, to, kind as i64).upcast());
            }
            Self::ToGround => {
                return generator.join_to_ground(floors.first()?.clone()).map(Gd::upcast);
            }
            Self::House => {
                let houses: Vec<_> =
                    floors.into_iter().filter_map(|it| generator.add_house(it)).collect();
                return houses.last().cloned().map(Gd::upcast);
            }
            Self::Tree => {
                for floor in floors {
                    generator.add_tree(floor);
                }
            }
            Self::Crown => {
                let crowns: Vec<_> = joints.into_iter().map(|it| generator.add_crown(it)).collect();
                return crowns.last().cloned().map(Gd::upcast);
            }
            Self::GrowTrunks => generator.grow_trunks(),
            Self::JointsUnderFloors => _ = generator.add_joints_under_floors(),
            Self::Merge => {
                let [first, second] = joints.try_into().ok()?;
                return generator.merge_joints(first, second).map(Gd::upcast);
            }
            Self::Orient => generator.orient_joints(),
            Self::CrownToJoints => {
                for crown in selection.all() {
                    generator.convert_crown(crown);
                }
            }
            Self::SaveLayout => _ = generator.save_layout(path),
            Self::LoadLayout => _ = generator.load_layout(path),
            Self::Bake | Self::BakeStandard => {
                let outcome = generator.bake_to_file(path.clone(), self == Self::BakeStandard);
                drop(generator);
                return (outcome == Error::OK).then(|| show_baked(node.upcast(), &path))?;
            }
        }
        None
    }
}

/// Puts the baked scene in place of the preview.
fn show_baked(mut generator: Gd<Node>, path: &GString) -> Option<Gd<Node>> {
    EditorInterface::singleton().get_resource_filesystem()?.update_file(path);
    let scene = ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::REPLACE).done()?;
    let scene = scene.try_cast::<PackedScene>().ok()?;
    let baked = scene
        .instantiate_ex()
        .edit_state(godot::classes::packed_scene::GenEditState::INSTANCE)
        .done()?;
    // An earlier bake to the same file is out of date. Undo brings its node back.
    for old in generator.get_children().iter_shared().filter(|child| {
        child.get_scene_file_path() == *path
            && child
                .get_children()
                .iter_shared()
                .all(|part| part.get_owner().as_ref() == Some(child))
    }) {
        generator.remove_child(&old);
    }
    planting::put(
        &generator,
        &generator,
        &baked.clone().cast::<Node3D>(),
        glam::Affine3A::IDENTITY,
    );
    generator.set("enabled", &false.to_variant());
    Some(baked)
}
