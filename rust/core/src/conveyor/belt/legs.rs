//! Pairs of legs, which spare whatever passes below.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::THICKNESS;
use super::section::Section;
use super::shaping::Shaping;
use crate::conveyor::track::Track;
use crate::mesh::Mesh;

const SPACING: f64 = 2.0;

pub fn add(mesh: &mut Mesh, track: &Track, shaping: &Shaping, ground: f32) {
    let count = (track.curve.length() / SPACING).clamp(2.0, 5000.0).round();
    for index in 0..count as u32 {
        let offset = (f64::from(index) + 0.5) * track.curve.length() / count;
        let section = Section::at(track, offset);
        let heading = Quat::from_rotation_y((-section.right.z).atan2(section.right.x));
        let tops = [-0.5, 0.5].map(|side| {
            let (across, span) = (side * track.width, shaping.span_at(track, side * track.width));
            let top = section.place(vec2(across, -THICKNESS / 2.0));
            let is_under_belt = (span.start + 0.1..span.end - 0.1).contains(&(offset as f32));
            let fits = is_under_belt && top.y - ground > THICKNESS && section.up.y > 0.5;
            (fits && !is_blocked(track, shaping, top, ground)).then_some(top)
        });
        for top in tops.into_iter().flatten() {
            let (foot, height) = (top.with_y(ground), top.y - ground);
            mesh.add_box(top.midpoint(foot), heading, vec3(0.06, height, 0.06), Vec2::ZERO);
            mesh.add_box(foot + Vec3::Y * 0.01, heading, vec3(0.16, 0.02, 0.16), Vec2::ZERO);
        }
        if let [Some(left), Some(right)] = tops {
            // Just below the belt, where nothing that could pass between the legs meets it.
            let level = (left.y.min(right.y) - 0.3).max(ground + 0.08);
            mesh.add_beam(left.with_y(level), right.with_y(level), 0.04, 0.04);
        }
    }
}

/// A leg must not stand on, or go through, a belt that passes below.
fn is_blocked(track: &Track, shaping: &Shaping, top: Vec3, ground: f32) -> bool {
    let steps = ((top.y - ground) / 0.3).clamp(8.0, 64.0).ceil();
    (1..=steps as u8).any(|step| {
        let point = top.lerp(top.with_y(ground), f32::from(step) / steps);
        let is_in_the_way = |nearest: Vec3, width: f32, below: f32| {
            top.y - nearest.y > below && point.distance(nearest) < width / 2.0 + 0.3
        };
        let own = track.curve.sample(track.curve.closest_offset(point)).position;
        is_in_the_way(own, track.width, 0.4)
            || shaping.neighbours.iter().any(|it| is_in_the_way(it.nearest(point), it.width, 0.15))
    })
}
