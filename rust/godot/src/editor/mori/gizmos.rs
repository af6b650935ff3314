//! Draws the markers, lets them be clicked, and passes on drags of their handles.

use std::f32::consts::TAU;

use godot::classes::{
    Camera3D, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin,
    IEditorNode3DGizmoPlugin, TriangleMesh,
};
use godot::prelude::*;
use shikake_core::mori::outline::Outline;

use super::handles;
use crate::editor::gizmos::add_lines;
use crate::mori::markers::{MoriBridge, MoriCrown, MoriFloor, MoriHouse, MoriJoint};
use crate::support::scene;

const FLOOR: Color = Color::from_rgb(1.0, 0.8, 0.35);
const BRIDGE: Color = Color::from_rgb(0.45, 0.8, 1.0);
const HOUSE: Color = Color::from_rgb(1.0, 0.55, 0.75);
const CROWN: Color = Color::from_rgb(0.55, 0.95, 0.45);
/// A joint that stands alone, the root of a tree, and a joint that has been merged into one.
const LONE: Color = Color::from_rgb(1.0, 0.3, 0.25);
const ROOT: Color = Color::from_rgb(1.0, 0.6, 0.1);
const MERGED: Color = Color::from_rgb(0.3, 0.9, 0.7);

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct MoriGizmos {
    has_material: bool,
    /// The dragged node's properties at the start of the drag.
    before: VarDictionary,
    base: Base<EditorNode3DGizmoPlugin>,
}

/// A line through the points, as the pairs of ends that a gizmo draws.
fn segments(points: &[Vector3], is_closed: bool) -> Vec<Vector3> {
    let ends = points
        .iter()
        .zip(points.iter().cycle().skip(1))
        .take(points.len().saturating_sub(usize::from(!is_closed)));
    ends.flat_map(|(from, to)| [*from, *to]).collect()
}

fn ellipse(u: Vector3, v: Vector3) -> Vec<Vector3> {
    let angles = (0..32u8).map(|step| f32::from(step) / 32.0 * TAU);
    segments(&angles.map(|angle| u * angle.cos() + v * angle.sin()).collect::<Vec<_>>(), true)
}

/// Lets a click anywhere inside the outline select the marker.
fn add_clickable(gizmo: &mut EditorNode3DGizmo, outline: Outline, height: f32) {
    let (corners, indices) = outline.triangulate();
    let faces: PackedVector3Array = indices
        .iter()
        .map(|&index| corners[index as usize])
        .map(|at| Vector3::new(at.x, height, at.y))
        .collect();
    let mut triangles = TriangleMesh::new_gd();
    if !faces.is_empty() && triangles.create_from_faces(&faces) {
        gizmo.add_collision_triangles(&triangles);
    }
}

/// All that a drag of its handles can change.
fn values_of(node: &Gd<Node3D>) -> VarDictionary {
    handles::properties(node).iter().map(|&name| (name.to_variant(), node.get(name))).collect()
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for MoriGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Mori".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        let classes = ["MoriFloor", "MoriBridge", "MoriHouse", "MoriJoint", "MoriCrown"];
        node.is_some_and(|node| classes.into_iter().any(|class| node.is_class(class)))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = gizmo.get_node_3d().filter(|node| node.is_inside_tree()) else { return };
        let is_selected = EditorInterface::singleton()
            .get_selection()
            .is_some_and(|all| all.get_selected_nodes().contains(&node.clone().upcast::<Node>()));
        let (color, lines) = match_class! { node.clone(),
            floor @ MoriFloor => {
                let corners = floor.bind().outline().corners();
                if corners.iter().all(|corner| corner.length() < 1e4) {
                    add_clickable(&mut gizmo, Outline::of_polygon(corners.iter().copied()), 0.1);
                }
                (FLOOR, segments(&corners.iter().map(|at| Vector3::new(at.x, 0.1, at.y)).collect::<Vec<_>>(), true))
            },
            house @ MoriHouse => {
                let house = house.bind().describe(glam::Affine3A::IDENTITY);
                let corners = house.shape.wall_corners();
                if corners.iter().all(|corner| corner.length() < 1e4) {
                    add_clickable(&mut gizmo, Outline::of_polygon(corners.iter().copied()), house.wall_height);
                }
                let [low, high] = [0.15, house.wall_height].map(|height| Vec::from_iter(corners.iter().map(|at| Vector3::new(at.x, height, at.y))));
                let posts = low.iter().zip(&high).flat_map(|(low, high)| [*low, *high]).collect();
                (HOUSE, [segments(&low, true), segments(&high, true), posts].concat())
            },
            bridge @ MoriBridge => (BRIDGE, segments(&handles::bridge_line(&bridge), false)),
            crown @ MoriCrown => {
                let [x, y, z] = Basis::from_scale(crown.bind().size / 2.0 * handles::crown_scale(&crown)).to_cols();
                (CROWN, if is_selected { [ellipse(x, z), ellipse(x, y), ellipse(z, y)].concat() } else { ellipse(x, z) })
            },
            joint @ MoriJoint => {
                let mut lines = ellipse(Vector3::RIGHT, Vector3::BACK);
                add_clickable(&mut gizmo, Outline::of_polygon(lines.iter().step_by(4).map(|at| glam::vec2(at.x, at.z))), 0.0);
                let branches = joint.get_children().iter_shared().filter_map(|child| child.try_cast::<MoriJoint>().ok()).collect::<Vec<_>>();
                let parent = scene::ancestor_of_type::<MoriJoint>(&joint);
                lines.extend([Vector3::ZERO, Vector3::UP]);
                lines.extend(parent.iter().flat_map(|parent| [Vector3::ZERO, joint.to_local(parent.get_global_position())]));
                (if parent.is_some() { MERGED } else if branches.is_empty() { LONE } else { ROOT }, lines)
            },
            _ => return,
        };
        // Joints are inside their limbs.
        let is_on_top = is_selected || node.is_class("MoriJoint");
        add_lines(
            &mut gizmo,
            &lines.into(),
            if is_selected { color } else { color.with_alpha(0.55) },
            is_on_top,
        );

        let (ids, places): (Vec<i32>, Vec<Vector3>) = handles::list(node).into_iter().unzip();

        if !std::mem::replace(&mut self.has_material, true) {
            self.base_mut().create_handle_material("handles");
        }
        if let Some(material) = self.base_mut().get_material("handles").filter(|_| !ids.is_empty())
        {
            gizmo.add_handles(&places.into(), &material, &ids.into());
        }
    }

    fn get_handle_name(
        &self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        _id: i32,
        _secondary: bool,
    ) -> GString {
        "Marker".into()
    }

    /// A drag may change several properties, so `before` keeps them instead.
    fn get_handle_value(
        &self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        _id: i32,
        _secondary: bool,
    ) -> Variant {
        "".to_variant()
    }

    fn begin_handle_action(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _id: i32,
        _secondary: bool,
    ) {
        self.before = gizmo
            .and_then(|gizmo| gizmo.get_node_3d())
            .map(|node| values_of(&node))
            .unwrap_or_default();
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _secondary: bool,
        camera: Option<Gd<Camera3D>>,
        pixel: Vector2,
    ) {
        if let (Some(node), Some(camera)) = (gizmo.and_then(|gizmo| gizmo.get_node_3d()), camera) {
            handles::drag(node, id, &self.before, &camera, pixel);
        }
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _id: i32,
        _secondary: bool,
        _restore: Variant,
        cancel: bool,
    ) {
        let Some(mut node) = gizmo.and_then(|gizmo| gizmo.get_node_3d()) else { return };
        let before = self.before.iter_shared().map(|(name, value)| (name.to_string(), value));
        match EditorInterface::singleton().get_editor_undo_redo().filter(|_| !cancel) {
            None => {
                for (name, value) in before {
                    node.set(&name, &value);
                }
            }
            Some(mut history) => {
                history
                    .create_action_ex(&format!("Resize {}", node.get_name()))
                    .custom_context(&node)
                    .done();
                for (name, value) in before {
                    history.add_do_property(&node, &name, &node.get(&name));
                    history.add_undo_property(&node, &name, &value);
                }
                // The drag has already set the values.
                history.commit_action_ex().execute(false).done();
            }
        }
    }
}
