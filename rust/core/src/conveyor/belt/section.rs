//! Cross-sections of a belt, and the choice of as few as keep its shape.

use glam::{Vec2, Vec3};

use crate::conveyor::track::Track;

/// Cross-sections are left out where the edges stay within this of a straight line, in metres.
pub const TOLERANCE: f32 = 0.004;
const LONGEST_SECTION: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Section {
    pub offset: f32,
    pub center: Vec3,
    /// Longer than 1 in a corner, as a mitre is.
    pub right: Vec3,
    pub up: Vec3,
}

impl Section {
    pub fn at(track: &Track, offset: f64) -> Self {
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

    pub fn place(&self, point: Vec2) -> Vec3 {
        self.center + self.right * point.x + self.up * point.y
    }

    pub fn ahead(&self) -> Vec3 {
        self.up.cross(self.right).normalize_or(Vec3::NEG_Z)
    }
}

/// The section at any offset, on the straight line between two of `sections`.
pub fn between(sections: &[Section], offset: f32) -> Section {
    let next = sections.partition_point(|it| it.offset < offset).clamp(1, sections.len() - 1);
    let (from, to) = (sections[next - 1], sections[next]);
    let share = ((offset - from.offset) / (to.offset - from.offset).max(1e-6)).clamp(0.0, 1.0);
    Section {
        offset,
        center: from.center.lerp(to.center, share),
        right: from.right.lerp(to.right, share),
        up: from.up.lerp(to.up, share),
    }
}

pub fn all(track: &Track) -> Vec<Section> {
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
pub fn thinned(all: &[Section], width: f32, sideways: f32) -> Vec<Section> {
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
