//! Street lamps, and their paper lanterns.

use glam::{Affine3A, Vec3, vec3};

use super::piece::{Part, Piece, Surface};
use crate::mesh::{Mesh, Ring};

pub const LAMP_HEIGHT: f32 = 2.85;
/// Where a lamp's light is, from its foot.
pub const LANTERN: Vec3 = vec3(0.0, 2.3, -0.55);

/// A post with an arm, from which a paper lantern hangs.
pub fn add_lamp(piece: &mut Piece, place: Affine3A, has_post: bool) {
    piece.lamps.push(place);
    if !has_post {
        return;
    }
    let at = |y: f32, z: f32| place.transform_point3(vec3(0.0, y, z));
    let wood = piece.mesh_mut(Part::Trim);
    wood.add_beam(at(0.0, 0.0), at(LAMP_HEIGHT, 0.0), 0.12, 0.12);
    wood.add_beam(at(2.7, 0.15), at(2.7, -0.7), 0.07, 0.07);
    wood.add_beam(at(2.3, 0.0), at(2.7, -0.32), 0.05, 0.05);
    add_lantern(piece, place.transform_point3(LANTERN), 1.0);
}

/// `exposure` to the wind is from 0 to 1.
pub fn add_lantern(piece: &mut Piece, center: Vec3, exposure: f32) {
    let turned = |profile: &[(f32, f32)]| -> Vec<Ring> {
        let ring = |&(rise, radius): &(f32, f32)| Ring {
            distance: rise,
            ..Ring::new(center + Vec3::Y * rise, Vec3::Y, radius)
        };
        profile.iter().map(ring).collect()
    };
    let bulge = |step: u8| {
        let (rise, radius) = (f32::from(step) * 0.4 - 1.2).sin_cos();
        (rise * 0.235, radius * 0.185)
    };
    // Its caps swing with its paper, so they are part of that mesh, with a shade that gives no light.
    let add = |mesh: &mut Mesh| {
        mesh.add_tube(&turned(&[0, 1, 2, 3, 4, 5, 6].map(bulge)), 12, 1.0);
        mesh.shade_rest(1.0);
        mesh.add_tube(&turned(&[(0.2, 0.09), (0.24, 0.08), (0.25, 0.01), (0.38, 0.01)]), 8, 0.5);
        mesh.add_tube(&turned(&[(-0.27, 0.0), (-0.26, 0.06), (-0.21, 0.075)]), 8, 0.5);
        mesh.shade_rest(0.0);
    };
    piece.add_swaying(Surface::Lamp, add, |at| (center.y + 0.38 - at.y) * 0.5 * exposure);
}
