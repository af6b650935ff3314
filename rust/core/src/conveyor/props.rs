//! The meshes of sensors, gates and diverters. A device stands on the middle of its belt, with X across.

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::track::Track;
use crate::mesh::{Mesh, Ring};

/// Plates lie this far above the surface, so that they do not flicker.
const PROUD: f32 = 0.003;
const BEAM_HEIGHT: f32 = 0.16;
const MAST_HEIGHT: f32 = 0.5;
/// A gate's blade sinks by this much, into the belt.
pub const BLADE_HEIGHT: f32 = 0.13;
const POD_PITCH: f32 = 0.19;

fn block(mesh: &mut Mesh, center: Vec3, size: Vec3) {
    mesh.add_box(center, Quat::IDENTITY, size, Vec2::ZERO);
}

fn rod(mesh: &mut Mesh, from: Vec3, to: Vec3, radius: f32, bulge: f32) {
    let rings = Ring::along(&[from, to], radius);
    mesh.add_tube(&rings, 12, 1.0);
    mesh.add_cap(&rings[0], 12, 1.0, -0.02);
    mesh.add_cap(&rings[1], 12, 1.0, bulge);
}

/// What sensors and gates have in common: a housing on each side, and a lamp on a mast.
#[derive(Default)]
pub struct Portal {
    pub housings: Mesh,
    pub trim: Mesh,
    pub lamp: Mesh,
    /// Half way up the mast.
    pub pivot: Vec3,
}

impl Portal {
    /// `size` is that of a housing, which hangs on the frame.
    fn new(half_frame: f32, size: Vec3) -> Self {
        let (mut portal, x) = (Self::default(), half_frame + size.x / 2.0);
        for side in [-1.0, 1.0] {
            let center = vec3(x * side, size.y / 2.0 - 0.12, 0.0);
            block(&mut portal.housings, center, size);
            block(&mut portal.trim, center.with_y(size.y - 0.115), (size + 0.01).with_y(0.012));
            block(&mut portal.trim, center.with_y(-0.07), (size + 0.012).with_y(0.04));
        }
        let top = vec3(x, MAST_HEIGHT, 0.0);
        rod(&mut portal.trim, top.with_y(size.y - 0.12), top, 0.009, 0.0);
        rod(&mut portal.trim, top, top + Vec3::Y * 0.02, 0.03, 0.02);
        rod(&mut portal.lamp, top + Vec3::Y * 0.02, top + Vec3::Y * 0.07, 0.027, 0.7);
        Self { pivot: top - Vec3::Y * 0.07, ..portal }
    }
}

/// With its beam, and a flag that hangs from the pivot.
pub fn sensor(half_frame: f32) -> (Portal, Mesh, Mesh) {
    let mut portal = Portal::new(half_frame, vec3(0.05, 0.33, 0.08));
    let (mut beam, mut flag) = (Mesh::default(), Mesh::default());
    for eye in [-1.0, 1.0].map(|side| vec3(half_frame * side, BEAM_HEIGHT, 0.0)) {
        rod(&mut portal.trim, eye, eye - Vec3::X * eye.x.signum() * 0.02, 0.016, 0.3);
    }
    block(&mut beam, Vec3::Y * BEAM_HEIGHT, vec3(half_frame * 2.0, 0.004, 0.004));
    block(&mut flag, vec3(0.0, -0.06, 0.014), vec3(0.016, 0.14, 0.005));
    rod(&mut flag, vec3(0.0, -0.14, 0.011), vec3(0.0, -0.14, 0.018), 0.036, 0.02);
    (portal, beam, flag)
}

/// With the light and the dark stripes of its blade.
pub fn gate(track: &Track) -> (Portal, [Mesh; 2]) {
    let mut portal = Portal::new(track.half_frame(), vec3(0.09, 0.31, 0.2));
    block(&mut portal.trim, Vec3::ZERO, vec3(track.width, 2.0 * PROUD, 0.08));
    let count = (track.width / 0.24).round() * 2.0 + 1.0;
    let (mut stripes, width) = ([Mesh::default(), Mesh::default()], (track.width - 0.02) / count);
    for index in 0..count as usize {
        let center =
            vec3((index as f32 + 0.5 - count / 2.0) * width, BLADE_HEIGHT / 2.0 + 0.006, 0.0);
        block(&mut stripes[index % 2], center, vec3(width, BLADE_HEIGHT, 0.025));
    }
    (portal, stripes)
}

pub struct Deflector {
    pub plate: Mesh,
    /// One pod: a disc, and the wheels in it.
    pub disc: Mesh,
    pub wheels: Mesh,
    pub pods: Vec<Affine3A>,
}

/// A bed of wheels that swivel, round an offset of a track.
pub fn diverter(track: &Track, offset: f64) -> Deflector {
    let to_device = track.at(offset).frame().inverse();
    let frame =
        |ahead: f32| to_device * track.at(track.curve.confine(offset + f64::from(ahead))).frame();
    let count = (track.width / POD_PITCH).floor().clamp(1.0, 12.0);
    let spread = |index: f32| (index / count - 0.5) * track.width;
    let (mut plate, mut pods) = (Mesh::default(), Vec::new());
    for row in 0..=count as u8 {
        let edge = frame(spread(f32::from(row)));
        for x in [-0.5, 0.5] {
            let corner = edge.transform_point3(vec3(x * track.width, PROUD, 0.0));
            plate.add_vertex(corner, edge.transform_vector3(Vec3::Y), Vec2::new(x, corner.z));
        }
        let along = offset + f64::from(spread(f32::from(row) + 0.5));
        if row < count as u8 && (track.curve.is_closed() || track.curve.confine(along) == along) {
            let middle = frame(spread(f32::from(row) + 0.5));
            let places = (0..count as u8).map(|column| Vec3::X * spread(f32::from(column) + 0.5));
            pods.extend(places.map(|place| middle * Affine3A::from_translation(place)));
        }
    }
    plate.stitch_rows(0, 2);
    let (mut disc, mut wheels) = (Mesh::default(), Mesh::default());
    rod(&mut disc, Vec3::ZERO, Vec3::Y * 2.0 * PROUD, 0.082, 0.005);
    for x in [-0.04, 0.012] {
        rod(&mut wheels, vec3(x, -0.05, 0.0), vec3(x + 0.028, -0.05, 0.0), 0.072, 0.02);
    }
    Deflector { plate, disc, wheels, pods }
}
