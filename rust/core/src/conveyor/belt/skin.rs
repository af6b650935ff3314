//! The surface, the frame and the rails: a profile that is drawn along the curve.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Vec2, Vec3, vec2};

use super::section::{self, Section};
use super::shaping::{Ending, Shaping, Surface};
use super::{Belt, THICKNESS};
use crate::conveyor::track::Track;
use crate::mesh::{Mesh, Ring};

const ROLLER_RADIUS: f32 = 0.032;
const ROLLER_PITCH: f32 = 0.08;
/// A longer belt is drawn flat, whatever its surface.
const MOST_ROLLERS: f32 = 20_000.0;

/// A point of a profile has X across the belt, to the right, and Y up from its surface.
pub struct Skin<'a> {
    pub track: &'a Track,
    pub sections: &'a [Section],
    pub shaping: &'a Shaping,
    /// The rails' height, or 0 for none.
    pub rail: f32,
}

impl Skin<'_> {
    pub fn add_to(&self, belt: &mut Belt) {
        let (inner, outer) = (self.track.width / 2.0, self.track.half_frame());
        let has_rollers = self.shaping.surface == Surface::Rollers
            && self.track.curve.length() as f32 <= MOST_ROLLERS * ROLLER_PITCH;
        if has_rollers {
            self.add_rollers(&mut belt.surface);
            let bed = -2.5 * ROLLER_RADIUS;
            let trough = [(-inner, 0.0), (-inner, bed), (inner, bed), (inner, 0.0)].map(Vec2::from);
            self.sweep_all(&mut belt.frame, &trough);
        } else {
            self.add_flat_surface(&mut belt.surface);
        }
        let shell = [(outer, 0.0), (outer, -THICKNESS), (-outer, -THICKNESS), (-outer, 0.0)];
        self.sweep_all(&mut belt.frame, &shell.map(Vec2::from));
        for side in [-1.0, 1.0] {
            self.add_rail(belt, side);
        }
        for end in (0..2).filter(|_| !self.track.curve.is_closed()) {
            self.close(belt, end, has_rollers);
        }
    }

    /// The offsets between which the belt reaches, this far to the side. They differ across a belt
    /// whose end is cut to meet another.
    fn span(&self, across: f32) -> Range<f32> {
        self.shaping.span_at(self.track, across)
    }

    fn at(&self, offset: f32) -> Section {
        section::between(self.sections, offset)
    }

    fn sweep_all(&self, mesh: &mut Mesh, profile: &[Vec2]) {
        for edge in profile.windows(2) {
            let spans = [self.span(edge[0].x), self.span(edge[1].x)];
            self.sweep(mesh, [edge[0], edge[1]], &spans, [0.0, edge[0].distance(edge[1])]);
        }
    }

    /// One edge of the profile, each end of which runs along its own span. It faces up if it runs right.
    fn sweep(&self, mesh: &mut Mesh, edge: [Vec2; 2], spans: &[Range<f32>; 2], us: [f32; 2]) {
        let mut rows: Vec<f32> = spans.iter().flat_map(|span| [span.start, span.end]).collect();
        let (low, high) = (rows[0].min(rows[2]), rows[1].max(rows[3]));
        let [from, to] = [low, high].map(|at| self.sections.partition_point(|it| it.offset < at));
        rows.extend(self.sections[from..to.max(from)].iter().map(|section| section.offset));
        rows.sort_by(f32::total_cmp);
        rows.dedup();
        let (first, facing) = (mesh.positions.len(), (edge[1] - edge[0]).perp());
        for row in rows {
            for end in 0..2 {
                // Past the end of its own span a side stays put, which gives the slanted end.
                let section = self.at(row.min(spans[end].end).max(spans[end].start));
                let normal = section.right * facing.x + section.up * facing.y;
                let uv = vec2(us[end], section.offset);
                mesh.add_vertex(section.place(edge[end]), normal.normalize_or(section.up), uv);
            }
        }
        mesh.stitch_rows(first, 2);
    }

    fn add_flat_surface(&self, mesh: &mut Mesh) {
        // The other belt's edge may be curved.
        let is_cut = self.shaping.ends.iter().any(|end| matches!(end, Ending::Cut(_)));
        // In a bend, a wide quad would kink the texture along its diagonal.
        let is_bent = self.track.sharpest_bend() * self.track.width > 0.1;
        let strips: u8 = if is_cut || is_bent { 8 } else { 1 };
        for strip in 0..strips {
            let us = [strip, strip + 1].map(|line| f32::from(line) / f32::from(strips));
            let edge = us.map(|u| vec2((u - 0.5) * self.track.width, 0.0));
            self.sweep(mesh, edge, &edge.map(|end| self.span(end.x)), us);
        }
    }

    /// They stand still, and their texture turns.
    fn add_rollers(&self, mesh: &mut Mesh) {
        let length = self.track.curve.length() as f32;
        let count = (length / ROLLER_PITCH).round().max(1.0);
        // At a slanted end, each roller is only as long as the part of the belt that is there.
        let lines = (0..=48u8).map(|line| (f32::from(line) / 48.0 - 0.5) * self.track.width);
        let spans: Vec<_> = lines.map(|across| (across, self.span(across))).collect();
        for offset in (0..count as u32).map(|index| (index as f32 + 0.5) * length / count) {
            let fits = |span: &Range<f32>| {
                (span.start + ROLLER_RADIUS..span.end - ROLLER_RADIUS).contains(&offset)
            };
            let mut within = spans.iter().filter(|(_, span)| fits(span)).map(|(across, _)| *across);
            if let (Some(left), Some(right)) = (within.next(), within.next_back()) {
                self.add_wrap(mesh, self.at(offset), [left, right], ROLLER_RADIUS, -2.1..2.1);
            }
        }
    }

    /// Part of a cylinder that lies across the belt with its top in the surface. Angles run forward from that.
    fn add_wrap(
        &self,
        mesh: &mut Mesh,
        at: Section,
        across: [f32; 2],
        radius: f32,
        angles: Range<f32>,
    ) {
        let (first, ahead) = (mesh.positions.len(), at.ahead());
        for step in 0..=8u8 {
            let angle = angles.start + (angles.end - angles.start) * f32::from(step) / 8.0;
            let normal = (at.up * angle.cos() + ahead * angle.sin()).normalize_or(Vec3::Y);
            for x in across {
                let uv = vec2(x / self.track.width + 0.5, at.offset + angle * radius);
                mesh.add_vertex(at.place(vec2(x, -radius)) + normal * radius, normal, uv);
            }
        }
        mesh.stitch_rows(first, 2);
    }

    /// Lengths of rail, and between them plates that are level with the surface.
    fn add_rail(&self, belt: &mut Belt, side: f32) {
        let xs = [self.track.width / 2.0 * side, self.track.half_frame() * side];
        let wholes = xs.map(|x| self.span(x));
        let mut openings: Vec<_> =
            self.shaping.openings.iter().filter(|it| it.side == side).collect();
        openings.sort_by(|a, b| a.spans[0].start.total_cmp(&b.spans[0].start));
        // Where rail and opening take turns, on the inner face and on the outer.
        let mut marks = vec![wholes.clone().map(|whole| whole.start)];
        for [inner, outer] in openings.iter().map(|opening| &opening.spans) {
            marks.extend([[inner.start, outer.start], [inner.end, outer.end]]);
        }
        marks.push(wholes.clone().map(|whole| whole.end));
        // Openings may overlap, or reach past the end.
        for (index, face) in (1..marks.len()).flat_map(|index| [(index, 0), (index, 1)]) {
            marks[index][face] =
                marks[index][face].max(marks[index - 1][face]).min(wholes[face].end);
        }
        for (index, pair) in marks.windows(2).enumerate() {
            let spans = [0, 1].map(|face| pair[0][face]..pair[1][face]);
            if spans.iter().all(Range::is_empty) {
                continue;
            }
            let is_rail = index % 2 == 0 && self.rail > 0.0;
            let (mesh, heights) = match is_rail {
                true => {
                    (&mut belt.fittings, &[(0, 0.0), (0, self.rail), (1, self.rail), (1, 0.0)][..])
                }
                false => (&mut belt.frame, &[(0, 0.0), (1, 0.0)][..]),
            };
            for edge in heights.windows(2) {
                let ends = if side > 0.0 { [edge[0], edge[1]] } else { [edge[1], edge[0]] };
                let points = ends.map(|(face, y)| vec2(xs[face], y));
                let spans = ends.map(|(face, _)| spans[face].clone());
                self.sweep(mesh, points, &spans, [0.0, points[0].distance(points[1])]);
            }
            let has_ends = !self.track.curve.is_closed() || !openings.is_empty();
            for end in (0..2).filter(|_| is_rail && has_ends) {
                let corners = [0, 1].map(|face| (xs[face], pair[end][face]));
                self.add_end_face(mesh, corners, 0.0..self.rail, (end == 0) == (side > 0.0));
            }
        }
    }

    /// A wall between two places, each an x and an offset. It faces back if they run right, unless flipped.
    fn add_end_face(
        &self,
        mesh: &mut Mesh,
        [a, b]: [(f32, f32); 2],
        heights: Range<f32>,
        is_unflipped: bool,
    ) {
        let [a, b] = if is_unflipped { [a, b] } else { [b, a] };
        let corners = [(a, heights.start), (b, heights.start), (b, heights.end), (a, heights.end)];
        mesh.add_face(
            corners.map(|((x, offset), y)| self.at(offset).place(vec2(x, y))),
            Vec2::ZERO,
        );
    }

    /// Closes the frame at the start, which is `end` 0, or at the finish. An end that meets nothing
    /// also gets a drum.
    fn close(&self, belt: &mut Belt, end: usize, has_rollers: bool) {
        let (inner, outer) = (self.track.width / 2.0, self.track.half_frame());
        let offset = |x: f32| if end == 0 { self.span(x).start } else { self.span(x).end };
        for pair in [-outer, -inner, inner, outer].windows(2) {
            let corners = [pair[0], pair[1]].map(|x| (x, offset(x)));
            self.add_end_face(&mut belt.frame, corners, -THICKNESS..0.0, end == 0);
        }
        if self.shaping.ends[end] != Ending::Drum {
            return;
        }
        let (at, radius) = (self.at(offset(0.0)), THICKNESS / 2.0);
        if !has_rollers {
            let angles = if end == 0 { -PI..0.0 } else { 0.0..PI };
            self.add_wrap(&mut belt.surface, at, [-inner, inner], radius, angles);
        }
        for side in [-1.0, 1.0] {
            add_bearing(&mut belt.frame, at.place(vec2(inner * side, -radius)), at.right * side);
        }
    }
}

/// The round cheek that holds a drum, and the end of its axle.
fn add_bearing(mesh: &mut Mesh, center: Vec3, outward: Vec3) {
    let (cheek, outward) = (THICKNESS / 2.0 + 0.004, outward.normalize_or(Vec3::X));
    let profile = [
        (-0.002, 0.0),
        (-0.002, cheek),
        (0.064, cheek),
        (0.064, 0.04),
        (0.08, 0.036),
        (0.08, 0.016),
        (0.095, 0.014),
        (0.095, 0.0),
    ];
    for pair in profile.windows(2) {
        let rings = [pair[0], pair[1]].map(|(along, radius)| Ring {
            distance: along,
            ..Ring::new(center + outward * along, outward, radius)
        });
        mesh.add_tube(&rings, 14, 0.4);
    }
}
