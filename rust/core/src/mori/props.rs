//! The meshes of barrels, benches, pots and banners.

use glam::{Affine3A, Vec3, vec2, vec3};

use super::crown;
use super::design::{Prop, Tint};
use super::memo::key_of;
use super::piece::{Part, Piece, Surface};
use super::scatter::Placed;
use crate::mesh::{Mesh, Ring};
use crate::random::Random;

/// `is_own` is by `Prop::ALL`. Those are only placed.
pub fn build(props: &[Placed], is_own: [bool; Prop::ALL.len()]) -> Piece {
    let mut piece = Piece::default();
    for &Placed { prop, place, is_indoors } in props {
        piece.props.push((prop, place));
        let wood = if is_indoors { Surface::Interior } else { Surface::Trim };
        let mut random = Random::new(key_of(place));
        match prop {
            _ if is_own[prop as usize] => {}
            Prop::Barrel => add_barrel(&mut piece, place, wood, random.within(0.8..1.0)),
            Prop::Bench => add_bench(&mut piece, place, wood),
            Prop::Pot => add_pot(&mut piece, place, random.within(0.75..1.0)),
            Prop::Banner => add_banner(&mut piece, place, Tint::ALL[random.index(3)]),
        }
    }
    piece
}

/// Rings about an upright axis, from heights and radii.
fn turned(place: Affine3A, size: f32, profile: &[(f32, f32)]) -> Vec<Ring> {
    let ring = |&(rise, radius): &(f32, f32)| Ring {
        distance: rise + 0.33 - radius,
        ..Ring::new(place.transform_point3(Vec3::Y * rise * size), Vec3::Y, radius * size)
    };
    profile.iter().map(ring).collect()
}

fn add_solid(piece: &mut Piece, place: Affine3A, size: f32, height: f32, radius: f32) {
    piece.collision.add_tube(
        &turned(place, size, &[(0.0, radius), (height, radius), (height, 0.0)]),
        6,
        1.0,
    );
}

fn add_barrel(piece: &mut Piece, place: Affine3A, wood: Surface, size: f32) {
    const STAVES: u8 = 12;
    let rings = turned(
        place,
        size,
        &[(0.0, 0.26), (0.28, 0.325), (0.6, 0.325), (0.88, 0.26), (0.83, 0.23)],
    );
    let mesh = piece.mesh_mut(wood);
    for stave in 0..STAVES {
        let [left, right] = [stave, stave + 1].map(|edge| f32::from(edge) / f32::from(STAVES));
        for pair in rings.windows(2) {
            let face = [
                pair[0].point(right),
                pair[1].point(right),
                pair[1].point(left),
                pair[0].point(left),
            ];
            mesh.add_face(
                face,
                vec2(pair[0].distance + left * 40.0, 0.24 * f32::from(stave) + 0.2),
            );
        }
    }
    let lid = &rings[rings.len() - 1];
    let corners =
        Vec::from_iter((0..STAVES).map(|edge| lid.point(f32::from(edge) / f32::from(STAVES))));
    for pair in corners[1..].windows(2) {
        let triangle =
            [corners[0], pair[0], pair[1]].map(|at| mesh.add_vertex(at, Vec3::Y, vec2(at.x, at.z)));
        mesh.add_triangle(triangle);
    }
    for hoop in [[(0.13, 0.3), (0.19, 0.314)], [(0.69, 0.314), (0.75, 0.3)]] {
        piece.mesh_mut(Part::Rope).add_tube(&turned(place, size, &hoop), STAVES.into(), 2.0);
    }
    add_solid(piece, place, size, 0.86, 0.32);
}

fn add_bench(piece: &mut Piece, place: Affine3A, wood: Surface) {
    let at = |x: f32, y: f32, z: f32| place.transform_point3(vec3(x, y, z));
    let mesh = piece.mesh_mut(wood);
    for z in [-0.13, 0.07] {
        mesh.add_beam(at(-0.75, 0.43, z), at(0.75, 0.43, z), 0.185, 0.05);
    }
    mesh.add_beam(at(-0.75, 0.78, 0.175), at(0.75, 0.78, 0.175), 0.035, 0.17);
    for x in [-0.58, 0.58] {
        mesh.add_beam(at(x, 0.0, -0.19), at(x, 0.41, -0.14), 0.06, 0.06);
        mesh.add_beam(at(x, 0.0, 0.15), at(x, 0.86, 0.215), 0.06, 0.06);
        mesh.add_beam(at(x, 0.375, -0.19), at(x, 0.375, 0.2), 0.05, 0.06);
    }
    piece.collision.add_beam(at(-0.75, 0.228, 0.0), at(0.75, 0.228, 0.0), 0.46, 0.456);
}

fn add_pot(piece: &mut Piece, place: Affine3A, size: f32) {
    let profile = [
        (0.0, 0.15),
        (0.2, 0.24),
        (0.36, 0.235),
        (0.4, 0.27),
        (0.44, 0.26),
        (0.39, 0.2),
        (0.385, 0.0),
    ];
    let clay = piece.mesh_mut(Surface::Paint);
    clay.add_tube(&turned(place, size, &profile), 10, 1.0);
    clay.shade_rest(Tint::Russet.shade());
    let plant = crown::tuft(place.transform_point3(Vec3::Y * 0.62 * size), 0.2 * size);
    piece.mesh_mut(Part::Leaves).append(plant.mesh(Part::Leaves));
    add_solid(piece, place, size, 0.44, 0.25);
}

/// A pole with a yard, from which a swallow-tailed cloth hangs outside the railing.
fn add_banner(piece: &mut Piece, place: Affine3A, tint: Tint) {
    let at = |x: f32, y: f32, z: f32| place.transform_point3(vec3(x, y, z));
    let wood = piece.mesh_mut(Part::Trim);
    wood.add_log(&turned(place, 1.0, &[(-0.35, 0.045), (3.4, 0.035), (3.55, 0.0)]), 6);
    wood.add_beam(at(0.0, 3.2, -0.08), at(0.0, 3.2, 0.85), 0.04, 0.04);
    let point = |column: u8, row: u8| {
        let (out, down) = (f32::from(column) / 2.0, f32::from(row) / 5.0);
        let length = if column == 1 { 1.5 } else { 1.85 };
        at(0.07 * down * (down * 7.0 + out * 2.5).sin(), 3.18 - down * length, 0.12 + out * 0.66)
    };
    let add = |cloth: &mut Mesh| {
        for (column, row) in (0..2).flat_map(|column| (0..5).map(move |row| (column, row))) {
            cloth.add_sheet([
                point(column, row),
                point(column + 1, row),
                point(column + 1, row + 1),
                point(column, row + 1),
            ]);
            // A band of another colour near the top.
            let band = if tint == Tint::Straw { Tint::Russet } else { Tint::Straw };
            cloth.shade_rest(if row == 1 { band } else { tint }.shade());
        }
    };
    let top = at(0.0, 3.18, 0.0).y;
    piece.add_swaying(Surface::Paint, add, |at| (top - at.y) / 1.85);
}
