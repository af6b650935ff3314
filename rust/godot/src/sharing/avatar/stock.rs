//! The avatar that a session has by default: a hooded head, a cape, a scarf and gloves, in a colour for each seat.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use godot::classes::base_material_3d::{BillboardMode, Flags};
use godot::classes::{Label3D, Material, MeshInstance3D, StandardMaterial3D};
use godot::obj::NewAlloc;
use godot::prelude::*;
use shikake_core::mesh::{Mesh, Ring};
use shikake_core::sharing::{Anchor, Figure, Seat};
use shikake_core::throwing::hand::{Joints, Side};

use crate::cloud_sea::CloudDent;
use crate::support::convert::ToEngine;
use crate::support::meshes;
use crate::throwing::Glove;

/// The share of the colour wheel from one seat to the next. It takes long to come near an earlier one.
const HUE_STEP: f64 = 0.382;
/// The heights and radii of the cape, down from the neck.
const CAPE: [(f32, f32); 7] = [
    (0.0, 0.05),
    (-0.03, 0.1),
    (-0.08, 0.17),
    (-0.16, 0.205),
    (-0.3, 0.22),
    (-0.5, 0.25),
    (-0.62, 0.28),
];

pub struct Stock {
    cape: Gd<Node3D>,
    label: Gd<Label3D>,
    /// Each with the node that it is drawn like.
    gloves: [(Glove, Gd<MeshInstance3D>); 2],
}

fn paint(color: Color) -> Gd<Material> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(color);
    material.set_roughness(0.8);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.upcast()
}

fn ellipsoid(center: Vec3, radii: Vec3) -> Mesh {
    let parallel = |step: u8| {
        let (radius, depth) = (PI * f32::from(step) / 18.0).sin_cos();
        Ring::new(Vec3::Z * -depth, Vec3::Z, radius.max(1e-3))
    };
    let mut mesh = Mesh::default();
    mesh.add_tube(&(0..=18).map(parallel).collect::<Vec<_>>(), 24, 1.0);
    mesh.normals = mesh.positions.iter().map(|at| (at / radii).normalize()).collect();
    for at in &mut mesh.positions {
        *at = center + *at * radii;
    }
    mesh
}

/// A roll of cloth along an ellipse.
fn roll(center: Vec3, [across, up]: [Vec3; 2], radius: f32) -> Mesh {
    let point = |step: u8| {
        let (sin, cos) = (TAU * f32::from(step) / 24.0).sin_cos();
        center + across * sin - up * cos
    };
    let mut mesh = Mesh::default();
    mesh.add_tube(&Ring::along(&(0..=25).map(point).collect::<Vec<_>>(), radius), 8, 1.0);
    mesh
}

/// Its folds deepen towards the hem, and are shaded so that they show in flat light too.
fn cape() -> Mesh {
    let ring = |(y, radius): (f32, f32)| Ring {
        distance: -y,
        ..Ring::new(Vec3::Y * y, Vec3::NEG_Y, radius)
    };
    let (mut mesh, rings) = (Mesh::default(), CAPE.map(ring));
    mesh.add_tube(&rings, 54, 1.0);
    mesh.add_cap(&rings[CAPE.len() - 1], 54, 1.0, 0.05);
    for at in &mut mesh.positions {
        let (wave, depth) = ((9.0 * at.z.atan2(at.x)).cos(), (-at.y / 0.5).min(1.0));
        mesh.shades.push(1.0 - 0.3 * depth * (1.0 - wave));
        *at *=
            vec3(1.0 + 0.07 * depth * wave, 1.0 + 0.02 * depth * wave, 1.0 + 0.07 * depth * wave);
    }
    mesh
}

fn add_node<T: Inherits<Node> + NewAlloc>(parent: &mut Node, name: &str) -> Gd<T> {
    let mut node = T::new_alloc();
    node.upcast_mut::<Node>().set_name(name);
    parent.add_child(&node);
    node
}

impl Stock {
    pub fn build(root: &mut Node, seat: Seat) -> Self {
        let hue = (0.58 + f64::from(seat) * HUE_STEP).fract();
        let cloth = paint(Color::from_hsv(hue, 0.6, 0.8));
        // The head's origin is between the eyes.
        let mut head = add_node::<Node3D>(root, "Head");
        let mut hood = ellipsoid(vec3(0.0, 0.015, 0.1), vec3(0.125, 0.14, 0.135));
        let tip =
            [(0.04, 0.17, 0.075), (0.05, 0.24, 0.045), (0.02, 0.3, 0.018), (-0.02, 0.33, 0.002)];
        let rings = Ring::along(&tip.map(|(y, z, _)| vec3(0.0, y, z)), 1.0).into_iter().zip(tip);
        hood.add_tube(
            &rings.map(|(ring, (.., radius))| Ring { radius, ..ring }).collect::<Vec<_>>(),
            12,
            1.0,
        );
        hood.append(&roll(vec3(0.0, 0.0, 0.0), [Vec3::X * 0.09, vec3(0.0, 0.098, -0.012)], 0.015));
        let face = ellipsoid(vec3(0.0, -0.005, 0.045), vec3(0.097, 0.103, 0.097));
        let eyes =
            [-0.036, 0.036].map(|x| ellipsoid(vec3(x, 0.003, -0.042), vec3(0.011, 0.018, 0.008)));
        meshes::add_instance(&mut head, "Hood", &hood, &cloth);
        meshes::add_instance(&mut head, "Face", &face, &paint(Color::from_rgb(0.95, 0.91, 0.82)));
        meshes::add_instance(
            &mut head,
            "Eyes",
            &Mesh::joined(eyes.iter()),
            &paint(Color::from_rgb(0.1, 0.09, 0.12)),
        );

        let mut cape = meshes::add_instance(root, "Cape", &cape(), &cloth);
        let scarf = roll(Vec3::Y * -0.015, [Vec3::X * 0.075, vec3(0.0, 0.015, 0.11)], 0.028);
        meshes::add_instance(
            &mut cape,
            "Scarf",
            &scarf,
            &paint(Color::from_hsv((hue + 0.15).fract(), 0.5, 0.95)),
        );
        cape.set_scale(Vector3::new(1.0, 1.0, 0.68));

        let mut label = add_node::<Label3D>(root, "Name");
        label.set_billboard_mode(BillboardMode::FIXED_Y);
        label.set_pixel_size(0.0016);
        label.set_font_size(48);
        label.set_text("?");
        let mut furrow = add_node::<CloudDent>(root, "Furrow");
        furrow.bind_mut().set_press(0.3, 0.15, None);

        let gloves = [(Side::Left, "LeftHand"), (Side::Right, "RightHand")].map(|(side, name)| {
            let mut model = add_node::<MeshInstance3D>(root, name);
            let mut glove = Glove::for_side(None, side, &mut model);
            glove.hide();
            (glove, model)
        });
        Self { cape: cape.upcast(), label, gloves }
    }

    pub fn show(&mut self, figure: &Figure) {
        let middle = figure.head.position + figure.head.rotation * vec3(0.0, 0.0, 0.09);
        self.cape.set_global_position((middle - Vec3::Y * 0.11).engine());
        self.label.set_global_position((middle + Vec3::Y * 0.27).engine());
        let sides = [(Side::Left, Anchor::LeftHand), (Side::Right, Anchor::RightHand)];
        for ((glove, model), (side, anchor)) in self.gloves.iter_mut().zip(sides) {
            match figure.hands[anchor as usize].filter(|_| model.is_visible_in_tree()) {
                Some(hand) => {
                    let joints = Joints::curled(side, [f32::from(hand.grip) / 255.0; 5]);
                    glove.show(figure.pose_of(anchor).transform().engine(), &joints, model);
                }
                None => glove.hide(),
            }
        }
    }
}
