//! The collision of a belt's surface.

use glam::{Affine3A, Vec3, vec2};

use super::Slab;
use super::section::{self, Section};
use super::shaping::Shaping;
use crate::conveyor::track::Track;

/// It need only be exact in height, so its edges may stray by this many metres.
const SIDEWAYS_TOLERANCE: f32 = 0.03;
const LIP: f32 = 0.5;
const LIP_DEPTH: f32 = 0.06;

pub fn build(track: &Track, all: &[Section], shaping: &Shaping) -> Vec<Slab> {
    let mut sections = section::thinned(all, track.width, SIDEWAYS_TOLERANCE);
    let crossings = shaping.crossings(track);
    for offset in crossings.iter().flat_map(|(_, stretch)| [stretch.start, stretch.end]) {
        let next = sections.partition_point(|section| section.offset < offset);
        let is_apart = |index: usize| (sections[index].offset - offset).abs() > 0.3;
        if (1..sections.len()).contains(&next) && is_apart(next - 1) && is_apart(next) {
            sections.insert(next, section::between(&sections, offset));
        }
    }
    let between = |ends: &[Section]| {
        let is_crossed = |side: f32| {
            crossings.iter().any(|(own, stretch)| {
                *own == side && stretch.start < ends[1].offset && ends[0].offset < stretch.end
            })
        };
        slab(track, ends[0], ends[1], [-1.0, 1.0].map(is_crossed))
    };
    sections.windows(2).map(between).collect()
}

/// Cargo sinks a little into whatever it rests on, and in both physics engines it then catches on
/// the edges of triangles and boxes. A slab has no such edge: at each end it slopes gently down,
/// below its neighbour or the next belt. So do its sides, where they are `crossed`.
fn slab(track: &Track, from: Section, to: Section, crossed: [bool; 2]) -> Slab {
    let half_width = track.half_frame();
    let along = (to.center - from.center).normalize_or(Vec3::NEG_Z);
    let up = (from.up + to.up)
        .reject_from_normalized(along)
        .normalize_or(along.any_orthonormal_vector());
    let transform =
        Affine3A::from_cols(along.cross(up).into(), up.into(), (-along).into(), from.center.into());
    let inward = transform.inverse();
    let ends = [(from, -1.0), (to, 1.0)].map(|(end, way): (Section, f32)| {
        let offset = f64::from(end.offset + LIP * way);
        let beyond = if track.curve.is_closed() || (0.0..track.curve.length()).contains(&offset) {
            Section::at(track, track.curve.confine(offset))
        } else {
            Section { center: end.center + along * way * LIP * 0.8, ..end }
        };
        [(-1.0, crossed[0]), (1.0, crossed[1])].map(|(side, is_crossed)| {
            let flare = if is_crossed { LIP * 0.8 } else { 0.0 };
            let [corner, tip] = [(end, half_width), (beyond, half_width + flare)]
                .map(|(section, x)| inward.transform_point3(section.place(vec2(x * side, 0.0))));
            // Godot Physics finds contacts on one face only, so the top has to be exactly flat.
            [corner.with_y(0.0), tip.with_y(tip.y.min(0.0) - LIP_DEPTH)]
        })
    });
    Slab {
        transform,
        corners: std::array::from_fn(|index| ends[index >> 2][index >> 1 & 1][index & 1]),
    }
}
