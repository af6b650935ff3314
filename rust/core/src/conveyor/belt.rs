//! The shape of a belt.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::track::Track;
use crate::mesh::Mesh;

const THICKNESS: f32 = 0.14;
const SIDE_WIDTH: f32 = 0.06;
/// Cross-sections are left out where the edges stay within this of a straight line, in metres.
const TOLERANCE: f32 = 0.004;
/// The same for the collision, which need only be exact in height.
const SIDEWAYS_TOLERANCE: f32 = 0.03;
const LIP: f32 = 0.5;
const LIP_DEPTH: f32 = 0.06;
const LONGEST_SECTION: f32 = 8.0;
const LEG_SPACING: f64 = 2.0;
/// Cargo is looked for up to this far above the surface.
const HEADROOM: f32 = 2.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub rail_height: f32,
    /// The level that legs reach down to, if there are any.
    pub ground: Option<f32>,
}

pub struct Belt {
    /// U runs across from 0 to 1, and V along in metres.
    pub surface: Mesh,
    pub frame: Mesh,
    /// The collision of the rails and the legs.
    pub fittings: Mesh,
    /// The collision of the surface: convex slabs that overlap like shingles.
    pub slabs: Vec<Slab>,
}

pub struct Slab {
    pub transform: Affine3A,
    pub corners: [Vec3; 8],
}

#[derive(Clone, Copy)]
struct Section {
    offset: f32,
    center: Vec3,
    /// Longer than 1 in a corner, as a mitre is.
    right: Vec3,
    up: Vec3,
}

impl Section {
    fn at(track: &Track, offset: f64) -> Self {
        let (curve, reach) = (&track.curve, f64::from(track.width).min(track.curve.length() / 4.0));
        let (frame, station) = (curve.sample(offset), track.at(offset));
        let up = Vec3::from(station.up);
        let across = |reach: f64| {
            (curve.extended(offset + reach) - curve.extended(offset - reach))
                .cross(up)
                .normalize_or(frame.right())
        };
        // Sections lean in well before a corner, or its inner edge would fold over.
        let right = across(reach);
        let before = (frame.position - curve.extended(offset - 0.02)).cross(up).normalize_or(right);
        Self {
            offset: offset as f32,
            center: frame.position,
            right: right / right.dot(before).max(0.5),
            up,
        }
    }

    fn place(&self, point: Vec2) -> Vec3 {
        self.center + self.right * point.x + self.up * point.y
    }
}

impl Belt {
    pub fn new(track: &Track, style: Style) -> Self {
        let all = all_sections(track);
        let sections = thinned(&all, track.width, TOLERANCE);
        let (inner, outer, rail) =
            (track.width / 2.0, track.width / 2.0 + SIDE_WIDTH, style.rail_height);
        let right =
            [vec2(inner, 0.0), vec2(inner, rail), vec2(outer, rail), vec2(outer, -THICKNESS)];
        let profile: Vec<Vec2> = right
            .into_iter()
            .chain(right.iter().rev().map(|corner| vec2(-corner.x, corner.y)))
            .collect();

        let (mut surface, mut frame, mut fittings) =
            (Mesh::default(), Mesh::default(), Mesh::default());
        sweep(&mut surface, &sections, vec2(-inner, 0.0), vec2(inner, 0.0), 1.0);
        for edge in profile.windows(2).filter(|edge| edge[0] != edge[1]) {
            let is_rail = edge[0].y > 0.0 || edge[1].y > 0.0;
            sweep(
                if is_rail { &mut fittings } else { &mut frame },
                &sections,
                edge[0],
                edge[1],
                edge[0].distance(edge[1]),
            );
        }
        if let Some(ground) = style.ground {
            add_legs(&mut fittings, track, ground);
        }
        frame.append(&fittings);
        if !track.curve.is_closed() {
            for (end, facing) in [(sections[0], 1.0), (sections[sections.len() - 1], -1.0)] {
                for [from, to, top] in
                    [[-outer, -inner, rail], [-inner, inner, 0.0], [inner, outer, rail]]
                {
                    let corners = [(from, -THICKNESS), (to, -THICKNESS), (to, top), (from, top)];
                    frame
                        .add_face(corners.map(|(x, y)| end.place(vec2(x * facing, y))), Vec2::ZERO);
                }
            }
        }
        let coarse = thinned(&all, track.width, SIDEWAYS_TOLERANCE);
        let slabs = coarse.windows(2).map(|ends| slab(track, ends[0], ends[1], outer)).collect();
        Self { surface, frame, fittings, slabs }
    }
}

fn all_sections(track: &Track) -> Vec<Section> {
    let length = track.curve.length();
    let steps = (length / 0.1).clamp(1.0, 100_000.0).ceil();
    let mut offsets: Vec<f64> =
        (0..=steps as u32).map(|step| length * f64::from(step) / steps).collect();
    // The corners of a coarse curve. Those of a fine one are too slight to see.
    let corners = track.curve.offsets();
    if corners.len() < offsets.len() {
        offsets.retain(|offset| {
            let next =
                corners.partition_point(|corner| corner < offset).clamp(1, corners.len() - 1);
            (corners[next] - offset).abs().min((offset - corners[next - 1]).abs()) > 0.03
        });
        offsets.extend(corners);
        offsets.sort_by(f64::total_cmp);
    }
    offsets.into_iter().map(|offset| Section::at(track, offset)).collect()
}

/// Leaves out the sections that keep the edges within `sideways` of where they should be.
fn thinned(all: &[Section], width: f32, sideways: f32) -> Vec<Section> {
    let edges = [-0.5, 0.5].map(|side| Vec2::X * side * width);
    let is_straight = |run: &[Section]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let deviates = |section: &Section, edge: Vec2| {
            let share = (section.offset - first.offset) / (last.offset - first.offset).max(1e-6);
            let error = first.place(edge).lerp(last.place(edge), share) - section.place(edge);
            error.dot(section.up).abs() > TOLERANCE || error.length() > sideways
        };
        // A warped quad would be folded along its diagonal.
        let warp = (last.right - first.right).dot(first.up + last.up) * width / 8.0;
        let is_short = last.offset - first.offset <= LONGEST_SECTION && warp.abs() < TOLERANCE;
        is_short && !run.iter().any(|section| edges.iter().any(|&edge| deviates(section, edge)))
    };
    let (mut kept, mut start) = (vec![all[0]], 0);
    for end in 2..all.len() {
        if !is_straight(&all[start..=end]) {
            start = end - 1;
            kept.push(all[start]);
        }
    }
    kept.push(all[all.len() - 1]);
    kept
}

/// Cargo sinks a little into whatever it rests on, and in both physics engines it then catches on
/// the edges of triangles and boxes. A slab has no such edge: at each end it slopes gently down,
/// below its neighbour or the next belt.
fn slab(track: &Track, from: Section, to: Section, half_width: f32) -> Slab {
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
        [-half_width, half_width].map(|side| {
            let [corner, tip] = [end, beyond]
                .map(|section| inward.transform_point3(section.place(vec2(side, 0.0))));
            // Godot Physics finds contacts on one face only, so the top has to be exactly flat.
            [corner.with_y(0.0), tip.with_y(tip.y.min(0.0) - LIP_DEPTH)]
        })
    });
    Slab {
        transform,
        corners: std::array::from_fn(|index| ends[index >> 2][index >> 1 & 1][index & 1]),
    }
}

/// One edge of the profile, drawn along the curve. It faces up if it runs right.
fn sweep(mesh: &mut Mesh, sections: &[Section], from: Vec2, to: Vec2, u_span: f32) {
    let (first, facing) = (mesh.positions.len(), (to - from).perp());
    for section in sections {
        let normal = (section.right * facing.x + section.up * facing.y).normalize_or(section.up);
        mesh.add_vertex(section.place(from), normal, vec2(0.0, section.offset));
        mesh.add_vertex(section.place(to), normal, vec2(u_span, section.offset));
    }
    mesh.stitch_rows(first, 2);
}

fn add_legs(mesh: &mut Mesh, track: &Track, ground: f32) {
    let count = (track.curve.length() / LEG_SPACING).clamp(2.0, 5000.0).round();
    for index in 0..count as u32 {
        let offset = (f64::from(index) + 0.5) * track.curve.length() / count;
        let section = Section::at(track, offset);
        let heading = Quat::from_rotation_y((-section.right.z).atan2(section.right.x));
        for side in [-0.5, 0.5] {
            let top = section.place(vec2(side * track.width, -THICKNESS / 2.0));
            let height = top.y - ground;
            // A leg must not stand on, or go through, a stretch that passes below.
            let is_blocked = |step: u8| {
                let point = top - Vec3::Y * height * f32::from(step) / 8.0;
                let nearest = track.curve.sample(track.curve.closest_offset(point)).position;
                top.y - nearest.y > 0.4 && point.distance(nearest) < track.width / 2.0 + 0.3
            };
            if height > THICKNESS && section.up.y > 0.5 && !(1..=8).any(is_blocked) {
                mesh.add_box(
                    top - Vec3::Y * height / 2.0,
                    heading,
                    vec3(0.06, height, 0.06),
                    Vec2::ZERO,
                );
                mesh.add_box(
                    vec3(top.x, ground + 0.01, top.z),
                    heading,
                    vec3(0.16, 0.02, 0.16),
                    Vec2::ZERO,
                );
            }
        }
    }
}

/// Boxes that between them hold all that is on the belt or about to land on it: a place and a size.
pub fn reach(track: &Track) -> Vec<(Affine3A, Vec3)> {
    let count = (track.curve.length() / 8.0).clamp(1.0, 4096.0).ceil();
    let step = track.curve.length() / count;
    let enclose = |index: u32| {
        let middle = track.curve.sample((f64::from(index) + 0.5) * step);
        let to_belt = Affine3A::from_rotation_translation(middle.rotation, middle.position);
        let (to_box, mut low, mut high) = (to_belt.inverse(), Vec3::MAX, Vec3::MIN);
        for part in 0..=32 {
            let section = Section::at(track, (f64::from(index) + f64::from(part) / 32.0) * step);
            for corner in [(-0.5, 0.0), (0.5, 0.0), (-0.5, HEADROOM), (0.5, HEADROOM)] {
                let point =
                    to_box.transform_point3(section.place(vec2(corner.0 * track.width, corner.1)));
                (low, high) = (low.min(point), high.max(point));
            }
        }
        (to_belt * Affine3A::from_translation((low + high) / 2.0), high - low + 0.8)
    };
    (0..count as u32).map(enclose).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::{Curve, CurvePoints};

    fn belt(positions: &[Vec3], style: Style) -> Belt {
        let curve = Curve::new(&CurvePoints::from_positions(positions.into()), false).unwrap();
        Belt::new(&Track::new(&curve, 1.0), style)
    }

    #[test]
    fn a_straight_belt_is_a_closed_solid_below_its_curve() {
        let belt =
            belt(&[Vec3::ONE, vec3(5.0, 1.0, 1.0)], Style { rail_height: 0.2, ground: None });
        assert!(belt.surface.positions.iter().all(|position| (position.y - 1.0).abs() < 1e-5));
        assert_eq!(belt.surface.triangles.len(), 2);
        let mut whole = belt.surface;
        whole.append(&belt.frame);
        whole.assert_sound();
        let section = (1.0 + 2.0 * SIDE_WIDTH) * THICKNESS + 2.0 * SIDE_WIDTH * 0.2;
        assert!((whole.volume() - 4.0 * section).abs() < 1e-4);
    }

    #[test]
    fn a_right_angle_keeps_its_width_and_does_not_fold() {
        let belt = belt(&[Vec3::ZERO, Vec3::X * 5.0, vec3(5.0, 0.0, 5.0)], Style::default());
        belt.surface.assert_sound();
        let area: f32 =
            belt.surface.faces().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert!((area - 10.0).abs() < 0.02, "{area}");
    }

    #[test]
    fn legs_reach_the_ground_but_spare_a_stretch_below() {
        let crossing =
            [(-6.0, 0.0, 0.0), (6.0, 0.0, 0.0), (6.0, 2.0, 6.0), (0.0, 2.0, 6.0), (0.0, 2.0, -6.0)];
        let frame =
            belt(&crossing.map(Vec3::from), Style { rail_height: 0.0, ground: Some(-1.0) }).frame;
        let is_long = |[a, b, c]: &[Vec3; 3]| a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y) > 2.5;
        let long_legs: Vec<_> = frame.faces().filter(is_long).flatten().collect();
        assert!(long_legs.iter().any(|corner| (corner.y + 1.0).abs() < 1e-4));
        assert!(long_legs.iter().all(|corner| corner.z.abs() > 0.6));
    }
}
