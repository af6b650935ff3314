//! Floors, united into decks with a raised rim and a beam below.

use glam::{Vec2, Vec3, vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use super::layout::{Fault, Layout, Marker};
use super::outline::Outline;
use super::tree::Limb;
use super::{Part, Village};
use crate::mesh::Mesh;

const RIM_WIDTH: f32 = 0.35;
const BEAM_REACH: f32 = 1.5;
/// Heights from the marker, in floor thicknesses.
pub const RIM_TOP: f32 = 0.3;
const DECK_TOP: f32 = -0.01;
const RIM_BOTTOM: f32 = -1.0;
const BEAM_BOTTOM: f32 = -1.5;
const DECK_BOTTOM: f32 = -0.3;

pub struct Deck {
    pub height: f32,
    /// The floors that it is made of: their indices in the layout, and their own outlines.
    pub floors: Vec<(usize, Outline)>,
    /// Less the limbs that come up through it.
    outline: Outline,
}

impl Deck {
    pub fn unite(layout: &Layout, limbs: &[Limb], faults: &mut Vec<Fault>) -> Vec<Self> {
        let mut outlines = Vec::with_capacity(layout.floors.len());
        for (index, floor) in layout.floors.iter().enumerate() {
            match Outline::of_floor(floor) {
                Ok(outline) => outlines.push((index, outline)),
                Err(cause) => faults.push(Fault { marker: Marker::Floor(index), cause }),
            }
        }
        // The largest come first, and so set the height of their decks.
        outlines
            .sort_by_cached_key(|(_, outline)| std::cmp::Reverse((outline.area() * 1e4) as u64));
        let height = |slot: usize| layout.floors[outlines[slot].0].transform.translation.y;
        let reach = |slot: usize| {
            let ((low, high), slack) = (outlines[slot].1.bounds(), layout.merge_height / 2.0);
            let corners = [
                (low - 0.01).extend(height(slot) - slack),
                (high + 0.01).extend(height(slot) + slack),
            ];
            GeomWithData::new(
                Rectangle::from_corners(corners[0].to_array(), corners[1].to_array()),
                slot,
            )
        };
        let nearby = RTree::bulk_load((0..outlines.len()).map(reach).collect());

        let mut is_taken = vec![false; outlines.len()];
        let mut decks = Vec::new();
        for first in 0..outlines.len() {
            if std::mem::replace(&mut is_taken[first], true) {
                continue;
            }
            let (mut floors, mut waiting) = (Vec::new(), vec![first]);
            while let Some(slot) = waiting.pop() {
                for other in nearby.locate_in_envelope_intersecting(reach(slot).envelope()) {
                    if !is_taken[other.data] && outlines[slot].1.touches(&outlines[other.data].1) {
                        is_taken[other.data] = true;
                        waiting.push(other.data);
                    }
                }
                floors.push(outlines[slot].clone());
            }
            let whole = Outline::union(floors.iter().map(|(_, outline)| outline));
            let bounds = whole.bounds();
            let sections: Vec<_> =
                limbs.iter().flat_map(|limb| limb.sections(height(first), bounds)).collect();
            decks.push(Self {
                height: height(first),
                floors,
                outline: whole.without(&Outline::union(&sections)),
            });
        }
        decks
    }

    pub fn build(&self, thickness: f32, village: &mut Village) {
        let level = |thicknesses: f32| self.height + thicknesses * thickness;
        for outer in self.outline.parts() {
            let (within_rim, within_beam) = (outer.inset(RIM_WIDTH), outer.inset(BEAM_REACH));
            let (mut deck, mut trim, mut underside) =
                (Mesh::default(), Mesh::default(), Mesh::default());
            if within_rim.is_empty() {
                add_level(&mut deck, &outer, level(DECK_TOP), Vec3::Y);
                add_walls(&mut trim, &outer, level(RIM_BOTTOM), level(DECK_TOP));
                add_level(&mut underside, &outer, level(RIM_BOTTOM), Vec3::NEG_Y);
            } else {
                let rim = outer.without(&within_rim);
                add_level(&mut deck, &within_rim, level(DECK_TOP), Vec3::Y);
                add_walls(&mut trim, &within_rim, level(RIM_TOP), level(DECK_TOP));
                add_level(&mut trim, &rim, level(RIM_TOP), Vec3::Y);
                add_walls(&mut trim, &outer, level(RIM_BOTTOM), level(RIM_TOP));
                add_level(&mut underside, &rim, level(RIM_BOTTOM), Vec3::NEG_Y);
                add_walls(&mut trim, &within_rim, level(BEAM_BOTTOM), level(RIM_BOTTOM));
                add_level(
                    &mut trim,
                    &within_rim.without(&within_beam),
                    level(BEAM_BOTTOM),
                    Vec3::NEG_Y,
                );
                add_walls(&mut trim, &within_beam, level(DECK_BOTTOM), level(BEAM_BOTTOM));
                add_level(&mut underside, &within_beam, level(DECK_BOTTOM), Vec3::NEG_Y);
                add_ramps(&mut village.collision, &within_rim, level(RIM_TOP), level(DECK_TOP));
            }
            for (part, mesh) in
                [(Part::Deck, deck), (Part::Trim, trim), (Part::Underside, underside)]
            {
                village.mesh_mut(part).append(&mesh);
                village.collision.append(&mesh);
            }
        }
    }
}

pub fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

fn add_level(mesh: &mut Mesh, region: &Outline, height: f32, normal: Vec3) {
    let (corners, indices) = region.triangulate();
    let first = mesh.positions.len() as u32;
    for corner in corners {
        mesh.add_vertex(lift(corner, height), normal, corner);
    }
    for &[a, b, c] in indices.as_chunks().0 {
        // Positive area in X and Z faces down.
        let corners = if normal.y > 0.0 { [a, c, b] } else { [a, b, c] };
        mesh.add_triangle(corners.map(|index| first + index));
    }
}

/// Walls that rise from `start` to `end` face out of the region. Those that fall face into it.
fn add_walls(mesh: &mut Mesh, region: &Outline, start: f32, end: f32) {
    let mut run = 0.0;
    for [from, to] in region.edges() {
        run -= from.distance(to);
        mesh.add_face(
            [lift(to, start), lift(from, start), lift(from, end), lift(to, end)],
            vec2(run, 0.0),
        );
    }
}

/// Slopes from the rim down onto the deck, since a plain step stops a capsule.
fn add_ramps(mesh: &mut Mesh, within_rim: &Outline, top: f32, bottom: f32) {
    for [from, to] in within_rim.edges() {
        let inward = (to - from).perp().normalize_or_zero() * RIM_WIDTH;
        mesh.add_face(
            [
                lift(to, top),
                lift(from, top),
                lift(from + inward, bottom),
                lift(to + inward, bottom),
            ],
            Vec2::ZERO,
        );
    }
}
