//! Roofs, as courses of shingles that each overlap the one below.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::Room;
use crate::mesh::{Mesh, Ring};
use crate::mori::deck::lift;
use crate::mori::design::{House, Roof};
use crate::mori::outline::Outline;
use crate::mori::piece::{Part, Piece, Surface};
use crate::mori::tree::Trunk;

/// Seen from above, in metres.
const COURSE: f32 = 0.33;
const MOST_COURSES: f32 = 24.0;
/// How far a course's lower edge stands off the next.
const BUTT: f32 = 0.045;
const THICKNESS: f32 = 0.1;
const HIGHEST: f32 = 12.0;
/// The eaves slope no more than this, so that they stay above people's heads.
const EAVES_DROP: f32 = 0.4;

/// The line along the top of a gable, seen from above.
struct Ridge {
    /// A point of it.
    middle: Vec2,
    across: Vec2,
    /// From it to the walls.
    reach: f32,
}

/// It runs the long way. A square house's is along its own X, whatever the rounding.
fn ridge(room: &Room) -> Ridge {
    let axes = [Vec3::Z, Vec3::X]
        .map(|axis| room.house.transform.transform_vector3(axis).xz().normalize_or(Vec2::X));
    let extent = |across: Vec2| {
        let places =
            || room.outline.edges().map(|[corner, _]| (corner - room.outline.middle()).dot(across));
        let (low, high) = (places().fold(f32::MAX, f32::min), places().fold(f32::MIN, f32::max));
        let middle = room.outline.middle() + across * low.midpoint(high);
        Ridge { middle, across, reach: (high - low) / 2.0 }
    };
    let [first, second] = axes.map(extent);
    if second.reach < first.reach - 0.01 { second } else { first }
}

/// From the walls in to the top, seen from above.
fn reach(room: &Room) -> f32 {
    if room.house.roof == Roof::Gable { ridge(room).reach } else { room.depth }
}

/// From the top of the walls to the top of the roof.
pub fn rise(room: &Room) -> f32 {
    profile(&room.house, reach(room), reach(room))
}

impl House {
    /// Its roof reaches no higher above its floor, if it is `width` across.
    pub fn peak(&self, width: f32) -> f32 {
        self.wall_height + profile(self, width / 2.0, width / 2.0) + 0.7
    }
}

/// The height above the walls at `inward` metres from them.
fn profile(house: &House, reach: f32, inward: f32) -> f32 {
    let (rise, share) = ((house.roof_pitch.tan() * reach).min(HIGHEST), (inward / reach).min(1.0));
    let slope = if house.roof == Roof::Swept { 0.3 } else { 1.0 } * rise / reach;
    THICKNESS
        + match house.roof {
            _ if inward < 0.0 => inward * slope.min(EAVES_DROP / house.eaves.max(0.01)),
            Roof::Gable | Roof::Hip => rise * share,
            Roof::Dome => rise * (1.0 - (1.0 - share).powi(2)).powf(0.7),
            Roof::Swept => rise * (0.35 * share + 1.15 * share.powf(2.6)),
        }
}

pub fn height_at(room: &Room, at: Vec2) -> f32 {
    if room.house.roof != Roof::Gable {
        return profile(&room.house, room.depth, room.outline.depth(at));
    }
    let Ridge { middle, across, reach } = ridge(room);
    profile(&room.house, reach, reach - (at - middle).dot(across).abs())
}

/// `top` is the height of the walls' top, and `walls` are those of its whole building.
pub fn add(piece: &mut Piece, room: &Room, walls: &Outline, top: f32, trunks: &[Trunk]) {
    let (house, reach) = (&room.house, reach(room));
    let count = |length: f32| (length / COURSE).round().clamp(1.0, MOST_COURSES);
    let outer = (0..count(house.eaves) as u32)
        .map(|step| house.eaves * (step as f32 / count(house.eaves) - 1.0));
    let inner = (0..=count(reach) as u32).map(|step| reach * step as f32 / count(reach));
    // The courses' edges, as distances in from the walls. Those of the eaves are negative.
    let lines: Vec<f32> = outer.filter(|&line| line < 0.0).chain(inner).collect();
    // Each is narrower than its trunk, so that the bark hides its edge.
    let holes: Vec<Outline> =
        trunks.iter().map(|it| Outline::of_disc(it.center, it.radius * 0.6)).collect();
    let roofer = Roofer { room, walls, top, reach, holes: Outline::union(&holes) };
    match house.roof {
        Roof::Gable => roofer.add_gable(piece, &lines),
        _ => roofer.add_hips(piece, &lines),
    }
    for trunk in trunks.iter().filter(|trunk| room.outline.depth(trunk.center) > trunk.girth * 0.5)
    {
        // A collar where it comes through.
        let point = |step: u8| {
            let at = trunk.center + Vec2::from_angle(f32::from(step) * TAU / 16.0) * trunk.girth;
            lift(at, top + height_at(room, at) + 0.05)
        };
        let rings = Ring::along(&Vec::from_iter((0..=16).map(point)), 0.09);
        piece.mesh_mut(Part::Trim).add_tube(&rings, 5, 0.5);
    }
    piece.mesh_mut(Surface::Roof).shade_rest(house.roof_tint.shade());
}

struct Roofer<'a> {
    room: &'a Room,
    walls: &'a Outline,
    top: f32,
    reach: f32,
    holes: Outline,
}

impl Roofer<'_> {
    fn level(&self, inward: f32) -> f32 {
        self.top + profile(&self.room.house, self.reach, inward)
    }

    /// `share` says how far a point is from the course's lower edge to its upper.
    fn add_course(
        &self,
        piece: &mut Piece,
        region: &Outline,
        [low, high]: [f32; 2],
        share: &dyn Fn(Vec2) -> f32,
        has_underside: bool,
    ) {
        // Eaves hang below the ceiling, so they stop where another room begins.
        let region = if high <= 0.0 { &region.without(self.walls) } else { region };
        let (corners, indices) = region.without(&self.holes).triangulate();
        let shares: Vec<f32> = corners.iter().map(|&corner| share(corner)).collect();
        let [bottom, top] = [low, high].map(|line| self.level(line));
        for triangle in indices.as_chunks::<3>().0 {
            let place = |butt: f32, sink: f32| {
                [0, 2, 1].map(|corner| triangle[corner] as usize).map(|index| {
                    let share = shares[index];
                    lift(
                        corners[index],
                        bottom + (top - bottom) * share + butt * (1.0 - share) - sink,
                    )
                })
            };
            add_shingles(piece.mesh_mut(Surface::Roof), place(BUTT, 0.0), low);
            add_shingles(&mut piece.collision, place(0.0, 0.0), low);
            if has_underside {
                let [a, b, c] = place(0.0, THICKNESS);
                add_shingles(piece.mesh_mut(Part::Trim), [a, c, b], 0.0);
            }
        }
        for [from, to] in region.edges() {
            let is_lower = share(from).max(share(to)) < 0.01;
            // A verge is a course's side, which runs up the slope.
            let is_verge = (share(from) - share(to)).abs() > 0.01;
            let place = |at: Vec2, rise: f32| lift(at, bottom + (top - bottom) * share(at) + rise);
            let is_outermost = low <= -self.room.house.eaves + 1e-4;
            let face = |under: f32, over: f32| {
                [place(to, under), place(from, under), place(from, over), place(to, over)]
            };
            if is_verge && self.room.house.roof == Roof::Gable {
                let [from, to] = [from, to].map(|end| place(end, -0.035));
                piece.mesh_mut(Part::Trim).add_beam(from, to, 0.06, 0.2);
            } else if is_lower && is_outermost {
                piece.mesh_mut(Part::Trim).add_face(face(-THICKNESS, BUTT), Vec2::ZERO);
            } else if is_lower {
                piece.mesh_mut(Surface::Roof).add_face(face(-0.01, BUTT), Vec2::ZERO);
            }
        }
    }

    /// Any roof but a gable. Each course lies between two insets of the room's outline.
    fn add_hips(&self, piece: &mut Piece, lines: &[f32]) {
        let contours: Vec<Outline> =
            lines.iter().map(|&line| self.room.outline.inset(line)).collect();
        for (pair, lines) in contours.windows(2).zip(lines.windows(2)) {
            let share = |at: Vec2| {
                let [below, above] = [&pair[0], &pair[1]].map(|line| line.depth(at).abs());
                below / (below + above).max(1e-6)
            };
            self.add_course(
                piece,
                &pair[0].without(&pair[1]),
                [lines[0], lines[1]],
                &share,
                lines[0] < 0.1,
            );
        }
        let (crest, height) = (&contours[contours.len() - 1], self.level(self.reach));
        // A roof that comes to a point gets a finial, and one that comes to a line gets a beam.
        for crest in crest.parts().iter().filter(|crest| !self.holes.contains(crest.middle())) {
            let (low, high) = crest.bounds();
            if low.distance(high) < 0.4 {
                add_finial(piece.mesh_mut(Part::Trim), lift(crest.middle(), height));
            }
            // A crest is a sliver. Only the edges that run one way count, or each beam would be
            // doubled.
            for [from, to] in crest.edges().filter(|[from, to]| {
                from.distance(*to) > 0.3 && (*to - *from).dot(vec2(1.0, 0.1)) > 0.0
            }) {
                piece.mesh_mut(Part::Trim).add_beam(
                    lift(from, height),
                    lift(to, height),
                    0.16,
                    0.14,
                );
            }
        }
    }

    /// Straight courses on both sides of the ridge, and walls that rise to meet them.
    fn add_gable(&self, piece: &mut Piece, lines: &[f32]) {
        let Ridge { middle, across, reach } = ridge(self.room);
        let (whole, along) =
            (self.room.outline.inset(-self.room.house.eaves), across.perp() * 100.0);
        for (pair, side) in lines.windows(2).flat_map(|pair| [(pair, 1.0), (pair, -1.0)]) {
            let [low, high] =
                [pair[0], pair[1]].map(|line| middle + across * side * (reach - line));
            let band = Outline::of_polygon([low - along, low + along, high + along, high - along]);
            let share = |at: Vec2| (at - low).dot(high - low) / low.distance_squared(high);
            self.add_course(piece, &whole.within(&band), [pair[0], pair[1]], &share, true);
        }
        let mut ends: Vec<f32> = whole.crossings(middle - along, middle + along).collect();
        ends.sort_by(f32::total_cmp);
        for pair in ends.as_chunks::<2>().0 {
            let [from, to] = pair
                .map(|share| lift(middle + along * (2.0 * share - 1.0), self.level(reach) + 0.02));
            piece.mesh_mut(Part::Trim).add_beam(
                from.move_towards(to, -0.15),
                to.move_towards(from, -0.15),
                0.16,
                0.16,
            );
        }
        for [from, to] in self.room.outline.edges() {
            let [first, second] = [from, to].map(|end| (end - middle).dot(across));
            let apex = (first * second < 0.0).then(|| from.lerp(to, first / (first - second)));
            let corners: Vec<Vec2> = [from].into_iter().chain(apex).chain([to]).collect();
            let roof = |at: Vec2| lift(at, self.top + height_at(self.room, at) - 0.02);
            for pair in corners.windows(2) {
                let face = [
                    lift(pair[1], self.top - 0.1),
                    lift(pair[0], self.top - 0.1),
                    roof(pair[0]),
                    roof(pair[1]),
                ];
                piece.mesh_mut(Surface::Wall).add_face(face, Vec2::ZERO);
                piece.collision.add_face(face, Vec2::ZERO);
            }
            if let Some(apex) = apex {
                let (wood, foot) = (piece.mesh_mut(Part::Trim), lift(apex, self.top));
                wood.add_beam(foot, roof(apex) - Vec3::Y * 0.05, 0.11, 0.11);
                for end in [from, to] {
                    wood.add_beam(foot, roof(apex.midpoint(end)) - Vec3::Y * 0.08, 0.09, 0.09);
                }
            }
        }
    }
}

/// A flat triangle whose U runs up its slope, so that the material's boards are shingles.
fn add_shingles(mesh: &mut Mesh, corners: [Vec3; 3], course: f32) {
    let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()
    else {
        return;
    };
    let level = normal.cross(Vec3::Y).normalize_or(Vec3::X);
    let upward = level.cross(normal);
    // Each course is shifted, so that its joints lie between those of the next.
    let shift = vec2(course * 31.0, course * 7.7);
    let indices =
        corners.map(|at| mesh.add_vertex(at, normal, vec2(at.dot(upward), at.dot(level)) + shift));
    mesh.add_triangle(indices);
}

fn add_finial(mesh: &mut Mesh, foot: Vec3) {
    let ring = |(rise, radius): (f32, f32)| Ring {
        distance: rise,
        ..Ring::new(foot + Vec3::Y * rise, Vec3::Y, radius)
    };
    let profile = [(-0.2, 0.2), (0.05, 0.06), (0.2, 0.05), (0.3, 0.11), (0.4, 0.04), (0.6, 0.0)];
    mesh.add_tube(&profile.map(ring), 8, 0.5);
}
