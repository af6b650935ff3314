//! A building's framed walls, with its floor and its ceiling.

use glam::{Vec2, Vec3, vec2};

use super::{Building, Door};
use crate::mesh::Ring;
use crate::mori::deck::lift;
use crate::mori::lamp;
use crate::mori::outline::{Outline, distance_to_segment};
use crate::mori::piece::{Part, Piece, Surface};
use crate::mori::tree::Trunk;

/// Panels are this far to each side of the outline, and timbers this far.
const PANEL: f32 = 0.03;
const TIMBER: f32 = 0.075;
const BAY: f32 = 1.4;
const DOOR_HEIGHT: f32 = 2.1;
const SILL: f32 = 0.95;
const LINTEL: f32 = 1.95;

/// Places are metres along it and metres up.
struct Wall<'a> {
    piece: &'a mut Piece,
    origin: Vec3,
    along: Vec2,
    height: f32,
}

/// How far along a wall each of its doors begins and ends, in order.
fn doorways(wall: [Vec2; 2], doors: &[Door]) -> Vec<[f32; 2]> {
    let own = doors.iter().filter(|door| distance_to_segment(door.at, wall) < 0.01);
    let ends = |door: &Door| [-0.5, 0.5].map(|side| door.at.distance(wall[0]) + side * door.width);
    let mut gaps: Vec<[f32; 2]> = own.map(ends).collect();
    gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
    gaps
}

/// The same for what lies between them.
fn stretches(wall: [Vec2; 2], doors: &[Door]) -> Vec<[f32; 2]> {
    let ends =
        [vec![0.0], doorways(wall, doors).concat(), vec![wall[0].distance(wall[1])]].concat();
    ends.as_chunks().0.iter().copied().filter(|[from, to]| to > from).collect()
}

/// The lengths of wall that have no door.
pub fn solid_lengths<'a>(
    building: &'a Building,
    doors: &'a [Door],
) -> impl Iterator<Item = [Vec2; 2]> + 'a {
    building.outline.edges().flat_map(move |wall| {
        let place = move |ends: [f32; 2]| ends.map(|end| wall[0].move_towards(wall[1], end));
        stretches(wall, doors).into_iter().map(place)
    })
}

pub fn add(piece: &mut Piece, building: &Building, doors: &[Door], trunks: &[Trunk]) {
    let (base, height) = (building.base, building.wall_height);
    let mut bays = 0;
    for edge @ [from, to] in building.outline.edges() {
        let along = (to - from).normalize_or(Vec2::X);
        let mut wall = Wall { piece, origin: lift(from, base), along, height };
        let has_windows = building
            .rooms
            .iter()
            .any(|room| room.house.windows && room.outline.depth(from.midpoint(to)) > -0.15);
        wall.timber([0.0, height - 0.06], [from.distance(to), height - 0.06], 0.16);
        for [start, end] in stretches(edge, doors) {
            let count = ((end - start) / BAY).round().max(1.0);
            for bay in 0..count as u32 {
                let ends = [bay, bay + 1].map(|bay| start + (end - start) * bay as f32 / count);
                bays += 1;
                let is_window = if count < 3.0 {
                    bays % 2 == 0
                } else {
                    bay % 2 == 1 || count > 4.0 && bay > 0 && bay + 1 < count as u32
                };
                wall.bay(
                    ends,
                    has_windows && is_window && ends[1] - ends[0] > 0.9,
                    bay * 2 < count as u32,
                );
                if ends[0] > 0.0 && bay > 0 {
                    wall.timber([ends[0], 0.0], [ends[0], height], 0.11);
                }
            }
            wall.timber([start, 0.0], [end, 0.0], 0.24);
            wall.solid([start, end], [-0.1, height]);
        }
        for ends in doorways(edge, doors) {
            wall.doorway(ends);
        }
        let corner = [-0.12, height].map(|rise| lift(from, base + rise));
        piece.mesh_mut(Part::Trim).add_log(&Ring::along(&corner, 0.115), 8);
        // Its inner side has to be lit like the room.
        let inward = lift(building.outline.middle() - from, 0.0).normalize_or_zero() * 0.04;
        let lining = [0.0, height].map(|rise| lift(from, base + rise) + inward);
        piece.mesh_mut(Surface::Interior).add_log(&Ring::along(&lining, 0.108), 8);
    }
    add_floor_and_ceiling(piece, building, trunks);
}

impl Wall<'_> {
    /// `out` is towards the outside.
    fn at(&self, [along, up]: [f32; 2], out: f32) -> Vec3 {
        self.origin + lift(self.along * along - self.along.perp() * out, up)
    }

    /// It is made in two halves, so that the inner one takes no snow.
    fn timber(&mut self, from: [f32; 2], to: [f32; 2], width: f32) {
        // Where timbers cross, the wider stands out further.
        let depth = TIMBER + (width - 0.11) * 0.15;
        let across = (Vec2::from(to) - Vec2::from(from)).perp().normalize_or_zero() * width / 2.0;
        let [from, to] = [from, to].map(Vec2::from);
        let corners = [from + across, to + across, to - across, from - across];
        for (surface, out) in [(Surface::Trim, depth), (Surface::Interior, -depth)] {
            let mut face = corners.map(|corner| self.at(corner.into(), out));
            if out < 0.0 {
                face.reverse();
            }
            let back = self.at([0.0; 2], 0.0) - self.at([0.0; 2], out);
            // An inner board has to fall between two of the material's joints.
            let uv = vec2((from.x * 7.3 + from.y).fract() * 9.0, 0.25);
            self.piece.mesh_mut(surface).add_relief(face, back, uv);
        }
    }

    fn panel(&mut self, [start, end]: [f32; 2], [low, high]: [f32; 2]) {
        let corners = [[end, low], [start, low], [start, high], [end, high]];
        let outer = corners.map(|corner| self.at(corner, PANEL));
        self.piece.mesh_mut(Surface::Wall).add_face(outer, vec2(-end, -low));
        let inner = [1, 0, 3, 2].map(|corner| self.at(corners[corner], -PANEL));
        self.piece.mesh_mut(Surface::Interior).add_face(inner, vec2(start, -low));
    }

    fn solid(&mut self, [start, end]: [f32; 2], [low, high]: [f32; 2]) {
        let [from, to] = [start, end].map(|along| self.at([along, low.midpoint(high)], 0.0));
        self.piece.collision.add_beam(from, to, 2.0 * TIMBER, high - low);
    }

    /// A window, or else a brace that rises towards the middle of the wall.
    fn bay(&mut self, [start, end]: [f32; 2], is_window: bool, rises: bool) {
        if end - start > 0.3 {
            self.timber([start, SILL], [end, SILL], 0.1);
        }
        if !is_window {
            self.panel([start, end], [0.0, self.height]);
            if end - start > 0.7 {
                let [low, high] = if rises { [start, end] } else { [end, start] };
                self.timber([low, SILL], [high, self.height - 0.1], 0.085);
            }
            return;
        }
        let (middle, half) = (start.midpoint(end), ((end - start) / 2.0 - 0.2).min(0.45));
        let (left, right) = (middle - half, middle + half);
        self.panel([start, end], [0.0, SILL]);
        self.panel([start, end], [LINTEL, self.height]);
        self.panel([start, left], [SILL, LINTEL]);
        self.panel([right, end], [SILL, LINTEL]);
        for (along, width) in [(left, 0.07), (middle, 0.03), (right, 0.07)] {
            self.timber([along, SILL], [along, LINTEL], width);
        }
        self.timber([left - 0.1, LINTEL], [right + 0.1, LINTEL], 0.09);
        self.timber([left, SILL + 0.6], [right, SILL + 0.6], 0.025);
        // The pane has no back, so from inside there is a view.
        let pane = [[right, SILL], [left, SILL], [left, LINTEL], [right, LINTEL]];
        let (corners, outward) =
            (pane.map(|corner| self.at(corner, 0.0)), lift(-self.along.perp(), 0.0));
        let lamp = self.piece.mesh_mut(Part::Lamp);
        // With no run of UV, the pane has none of a lantern's ribs.
        let pane = corners.map(|corner| lamp.add_vertex(corner, outward, Vec2::ZERO));
        lamp.add_quad(pane);
    }

    fn doorway(&mut self, [start, end]: [f32; 2]) {
        self.panel([start, end], [DOOR_HEIGHT, self.height]);
        self.solid([start, end], [DOOR_HEIGHT, self.height]);
        for along in [start - 0.04, end + 0.04] {
            self.timber([along, -0.1], [along, self.height], 0.13);
        }
        self.timber([start - 0.1, DOOR_HEIGHT + 0.05], [end + 0.1, DOOR_HEIGHT + 0.05], 0.15);
        let [from, to] = [start, end].map(|along| self.at([along, -0.066], 0.12));
        self.piece.mesh_mut(Part::Trim).add_beam(from, to, 0.3, 0.12);
        let ramp =
            [([end, -0.12], 0.6), ([start, -0.12], 0.6), ([start, 0.0], 0.0), ([end, 0.0], 0.0)];
        let ramp = ramp.map(|(place, out)| self.at(place, out));
        self.piece.collision.add_face(ramp, Vec2::ZERO);
    }
}

fn add_floor_and_ceiling(piece: &mut Piece, building: &Building, trunks: &[Trunk]) {
    let (base, top) = (building.base, building.base + building.wall_height);
    let triangles = building.outline.triangulate();
    piece.mesh_mut(Surface::Interior).add_level(&triangles, base, true);
    piece.mesh_mut(Surface::Interior).add_level(&triangles, top - 0.02, false);
    piece.mesh_mut(Part::Trim).add_level(&triangles, base - 0.1, false);
    piece.collision.add_level(&triangles, base, true);
    piece.collision.add_level(&triangles, top - 0.02, false);
    for [from, to] in building.outline.chords(1.2) {
        let [from, to] = [from, to].map(|end| lift(end, top - 0.09));
        piece.mesh_mut(Surface::Interior).add_beam(from, to, 0.1, 0.14);
    }
    let trunks: Vec<Outline> =
        trunks.iter().map(|it| Outline::of_disc(it.center, it.girth)).collect();
    for room in &building.rooms {
        let (heart, _) = room.outline.without(&Outline::union(&trunks)).heart();
        let center = lift(heart, top - 0.4);
        lamp::add_lantern(piece, center, 0.0);
        piece.lights.push(center);
    }
}
