//! The lines that the editor draws for Shikake's nodes.

use std::f32::consts::TAU;

use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::{
    EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin, StandardMaterial3D,
};
use godot::prelude::*;
use shikake_core::cloud_sea::hole::Form;

use crate::cloud_sea::{CloudBank, CloudHole};
use crate::conveyor::{
    CARTON, ConveyorBody, ConveyorDiverter, ConveyorGate, ConveyorSensor, ConveyorSink,
    ConveyorSpawner,
};
use crate::mori::MoriBuilding;
use crate::support::convert::ToEngine;
use crate::support::shared;
use crate::turn_space::AngleAxis;

const GREEN: Color = Color::from_rgb(0.3, 1.0, 0.5);
const ORANGE: Color = Color::from_rgb(1.0, 0.55, 0.2);
const YELLOW: Color = Color::from_rgb(1.0, 0.85, 0.2);
const CYAN: Color = Color::from_rgb(0.2, 0.9, 1.0);
/// The box by which a device on a belt can be picked.
const DEVICE: Vector3 = Vector3::splat(0.3);
const DOOR_HEIGHT: f32 = 3.0;
const DOOR_WIDTH: f32 = 4.0;

/// Pairs of points, by colour.
type Drawing = Vec<(Color, PackedVector3Array)>;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct ShikakeGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for ShikakeGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Shikake".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        let classes = [
            "AngleAxis",
            "CloudBank",
            "CloudHole",
            "ConveyorBody",
            "ConveyorDiverter",
            "ConveyorGate",
            "ConveyorSensor",
            "ConveyorSink",
            "ConveyorSpawner",
            "MoriBuilding",
        ];
        node.is_some_and(|node| classes.into_iter().any(|class| node.is_class(class)))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = gizmo.get_node_3d() else { return };
        let drawing = match_class! { node.clone(),
            axis @ AngleAxis => axis_lines(AngleAxis::space(&axis).view().viewer.fraction as f32 + 0.5),
            bank @ CloudBank => vec![(CYAN, dome_lines(bank.bind().size))],
            hole @ CloudHole => vec![(ORANGE, hole_lines(&hole.bind()))],
            belt @ ConveyorBody => vec![(YELLOW, arrows(&belt.bind())), (CYAN, joints(&belt.bind()))],
            sensor @ ConveyorSensor => vec![(GREEN, box_lines(DEVICE + Vector3::BACK * sensor.bind().length))],
            _ @ ConveyorGate => vec![(ORANGE, box_lines(DEVICE))],
            _ @ ConveyorDiverter => vec![(CYAN, box_lines(DEVICE))],
            sink @ ConveyorSink => vec![(ORANGE, box_lines(sink.bind().size()))],
            building @ MoriBuilding => vec![(YELLOW, box_lines(building.bind().size))],
            _ @ ConveyorSpawner => vec![(GREEN, box_lines(CARTON))],
            _ => Vec::new(),
        };
        for (color, lines) in drawing {
            // An axis is inside its pillar, and the others are inside the cloud.
            let is_on_top =
                ["AngleAxis", "CloudBank", "CloudHole"].iter().any(|it| node.is_class(*it));
            add_lines(&mut gizmo, &lines, color, is_on_top);
        }
    }
}

/// Lines that can be clicked.
pub fn add_lines(
    gizmo: &mut EditorNode3DGizmo,
    lines: &PackedVector3Array,
    color: Color,
    is_on_top: bool,
) {
    if lines.is_empty() {
        return;
    }
    let material = shared::resource(&format!("gizmo {color} {is_on_top}"), || {
        let mut material = StandardMaterial3D::new_gd();
        material.set_albedo(color);
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, is_on_top);
        material.set_flag(Flags::DISABLE_FOG, true);
        material.set_render_priority(100);
        material
    });
    gizmo.add_lines(lines, &material);
    gizmo.add_collision_segments(lines);
}

/// The axis with an arrow the way that turns count up, the doorway, and the seam.
fn axis_lines(seam: f32) -> Drawing {
    let at = |turns: f32, radius: f32, height: f32| {
        Vector3::new((turns * TAU).cos() * radius, height, -(turns * TAU).sin() * radius)
    };
    let arc = (0..24u8)
        .flat_map(|step| [step, step + 1])
        .map(|step| at(f32::from(step) / 32.0, 1.0, 0.0));
    let head =
        [0.85, 1.15].into_iter().flat_map(|radius| [at(0.75, 1.0, 0.0), at(0.71, radius, 0.0)]);
    let axis =
        [Vector3::ZERO, Vector3::UP * (DOOR_HEIGHT + 1.0)].into_iter().chain(arc).chain(head);
    let door = |turns: f32| {
        let corners =
            [(0.0, 0.0), (DOOR_WIDTH, 0.0), (DOOR_WIDTH, DOOR_HEIGHT), (0.0, DOOR_HEIGHT)];
        corners.windows(2).flatten().map(|&(radius, height)| at(turns, radius, height)).collect()
    };
    // The camera always has the seam edge on, so it is drawn as a narrow wedge.
    vec![
        (Color::WHITE, axis.collect()),
        (GREEN, door(0.0)),
        (ORANGE, door(seam - 0.015)),
        (ORANGE, door(seam + 0.015)),
    ]
}

/// The way that it runs, about once for each of its widths.
fn arrows(belt: &ConveyorBody) -> PackedVector3Array {
    let Some((track, is_reversed)) = belt.course() else { return PackedVector3Array::new() };
    let count = (track.curve.length() / f64::from(track.width)).clamp(1.0, 2000.0).round();
    let arrow = |index: u32| {
        let station = track.at((f64::from(index) + 0.5) / count * track.curve.length());
        let (ahead, aside) = (
            station.forward * track.width * if is_reversed { -0.25 } else { 0.25 },
            station.right() * track.width * 0.22,
        );
        let center = station.position + station.up * 0.04;
        [ahead, aside, ahead, -aside, ahead, -ahead]
            .map(|offset| glam::Vec3::from(center + offset).engine())
    };
    (0..count as u32).flat_map(arrow).collect()
}

/// The ways by which cargo leaves a belt for others, each as an arrow.
fn joints(belt: &ConveyorBody) -> PackedVector3Array {
    let arrow = |way: Vec<Vector3>| {
        let [.., before, tip] = way[..] else { return Vec::new() };
        let back = (before - tip).normalized_or_zero() * 0.2;
        let barbs = [-0.6, 0.6]
            .into_iter()
            .flat_map(|side| [tip, tip + back + back.cross(Vector3::UP) * side]);
        way.windows(2)
            .flatten()
            .copied()
            .chain(barbs)
            .map(|point| point + Vector3::UP * 0.1)
            .collect()
    };
    belt.ways_out().into_iter().flat_map(arrow).collect()
}

fn box_lines(size: Vector3) -> PackedVector3Array {
    let corner = |bits: u8| {
        (Vector3::from_array([1, 2, 4].map(|bit| f32::from(bits & bit != 0))) - Vector3::splat(0.5))
            * size
    };
    // A corner is three bits, one for each axis. An edge joins two that differ in one bit.
    let edges = (0..8).flat_map(|bits| {
        [1, 2, 4]
            .into_iter()
            .filter(move |bit| bits & bit == 0)
            .flat_map(move |bit| [bits, bits | bit])
    });
    edges.map(corner).collect()
}

/// Part of an ellipse, from one of its half axes towards the other.
fn arc(from: Vector3, towards: Vector3, turns: f32) -> impl Iterator<Item = Vector3> {
    let angles = (0..32u8)
        .flat_map(|step| [step, step + 1])
        .map(move |it| f32::from(it) / 32.0 * turns * TAU);
    angles.map(move |angle| from * angle.cos() + towards * angle.sin())
}

fn dome_lines(size: Vector3) -> PackedVector3Array {
    let [x, y, z] = Basis::from_scale(size * Vector3::new(0.5, 1.0, 0.5)).to_cols();
    arc(x, z, 1.0).chain(arc(x, y, 0.5)).chain(arc(z, y, 0.5)).collect()
}

fn hole_lines(hole: &CloudHole) -> PackedVector3Array {
    let [x, y, z] = Basis::from_scale(hole.size / 2.0).to_cols();
    match hole.form() {
        Form::Box => box_lines(hole.size),
        Form::Sphere => arc(x, z, 1.0).chain(arc(x, y, 1.0)).chain(arc(z, y, 1.0)).collect(),
        Form::Cylinder => {
            let rims = [y, -y].into_iter().flat_map(|end| arc(x, z, 1.0).map(move |it| it + end));
            rims.chain([x, -x, z, -z].into_iter().flat_map(|side| [side + y, side - y])).collect()
        }
    }
}
