//! Rope bridges.

use glam::{Mat3, Quat, Vec2, Vec3, vec2, vec3};

use super::deck::{Deck, RIM_TOP, lift};
use super::layout::Bridge;
use super::outline::Outline;
use super::{Part, Village};
use crate::mesh::{Mesh, Ring};

const PLANK_LENGTH: f32 = 0.5;
const LEAST_GAP: f32 = 0.2;
const PLANK_THICKNESS: f32 = 0.06;
const HANDRAIL_HEIGHT: f32 = 1.0;
/// The posts stand this far in from the edge, on the rim.
const POST_SETBACK: f32 = 0.25;

/// The distance along the span of each plank's middle.
pub fn plank_centers(span: f32) -> impl Iterator<Item = f32> {
    let count = ((span - LEAST_GAP) / (PLANK_LENGTH + LEAST_GAP)).floor().max(0.0);
    let gap = (span - PLANK_LENGTH * count) / (count + 1.0);
    (0..count as u32)
        .map(move |index| gap + PLANK_LENGTH / 2.0 + index as f32 * (PLANK_LENGTH + gap))
}

struct Span {
    ends: [Vec3; 2],
    length: f32,
    drop: f32,
    /// Level, and of unit length.
    right: Vec3,
}

impl Span {
    fn point(&self, distance: f32) -> Vec3 {
        let share = distance / self.length;
        self.ends[0].lerp(self.ends[1], share) - Vec3::Y * 4.0 * self.drop * share * (1.0 - share)
    }

    fn points(&self) -> Vec<Vec3> {
        let steps = (self.length / 0.5).ceil().max(2.0);
        (0..=steps as u32).map(|step| self.point(self.length * step as f32 / steps)).collect()
    }
}

pub fn build(
    bridge: &Bridge,
    decks: &[Deck],
    thickness: f32,
    village: &mut Village,
) -> Result<(), &'static str> {
    let landing = |floor: Option<usize>| -> Result<_, &str> {
        let floor = floor.ok_or("it needs a from_floor and a to_floor under the same generator")?;
        let mut floors =
            decks.iter().flat_map(|deck| deck.floors.iter().map(move |floor| (deck.height, floor)));
        let found =
            floors.find(|(_, (index, _))| *index == floor).ok_or("one of its floors is faulty")?;
        Ok((found.0 + RIM_TOP * thickness, &found.1.1))
    };
    let (from, to) = (landing(bridge.floors[0])?, landing(bridge.floors[1])?);
    let [start, end] = nearest_points(from.1, to.1);
    if start.distance(end) < 0.05 || from.1.touches(to.1) {
        return Err("its floors touch or overlap, so there is nothing to span");
    }
    let ends = [lift(start, from.0), lift(end, to.0)];
    let length = ends[0].distance(ends[1]);
    let right = (ends[1] - ends[0]).cross(Vec3::Y).normalize();
    let span = Span { ends, length, drop: bridge.sag * length, right };

    add_planks(&span, bridge.width, village.mesh_mut(Part::Trim));
    for side in [-0.5, 0.5] {
        add_side(&span, right * side * bridge.width, village);
    }
    add_walkway(&span, bridge.width, &mut village.collision);
    Ok(())
}

/// Where the outlines come closest. Between parallel edges, that is the middle of their overlap.
fn nearest_points(from: &Outline, to: &Outline) -> [Vec2; 2] {
    let outward = from.edges().filter_map(|[corner, _]| Some([corner, to.closest(corner)?]));
    let inward = to.edges().filter_map(|[corner, _]| Some([from.closest(corner)?, corner]));
    let mut pairs: Vec<[Vec2; 2]> = outward.chain(inward).collect();
    let gap = |[start, end]: &[Vec2; 2]| start.distance(*end);
    pairs.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    let ties = pairs.partition_point(|pair| gap(pair) < gap(&pairs[0]) + 1e-3);
    let middle = pairs[..ties].iter().map(|pair| pair[0]).sum::<Vec2>() / ties as f32;
    let centered = from.closest(middle).and_then(|start| Some([start, to.closest(start)?]));
    centered.filter(|pair| gap(pair) < gap(&pairs[0]) + 0.02).unwrap_or(pairs[0])
}

fn add_planks(span: &Span, width: f32, mesh: &mut Mesh) {
    for center in plank_centers(span.length) {
        let back = (span.point(center - 0.1) - span.point(center + 0.1)).normalize();
        let up = back.cross(span.right);
        let rotation = Quat::from_mat3(&Mat3::from_cols(span.right, up, back));
        let size = vec3(width + 0.16, PLANK_THICKNESS, PLANK_LENGTH);
        // Each plank shows another piece of the grain.
        let uv_origin = vec2(center * 3.1, center * 1.7);
        mesh.add_box(span.point(center) - up * PLANK_THICKNESS / 2.0, rotation, size, uv_origin);
    }
}

/// The posts, handrail, bearing rope and hangers of one side.
fn add_side(span: &Span, aside: Vec3, village: &mut Village) {
    let setback = Vec3::Y.cross(span.right) * POST_SETBACK;
    let feet = [span.ends[0] - setback, span.ends[1] + setback];
    for foot in feet {
        let post =
            Ring::along(&[-0.4, HANDRAIL_HEIGHT + 0.12].map(|y| foot + aside + Vec3::Y * y), 0.08);
        let mesh = village.mesh_mut(Part::Trim);
        mesh.add_tube(&post, 10, 0.5);
        mesh.add_cap(&post[0], 10, 0.5, -0.3);
        mesh.add_cap(&post[1], 10, 0.5, 0.8);
    }
    let ropes = village.mesh_mut(Part::Rope);
    let (low, high) =
        (aside - Vec3::Y * (PLANK_THICKNESS + 0.02), aside + Vec3::Y * HANDRAIL_HEIGHT);
    for shift in [low, high] {
        let path = [feet[0]].into_iter().chain(span.points()).chain([feet[1]]);
        ropes.add_tube(
            &Ring::along(&path.map(|point| point + shift).collect::<Vec<_>>(), 0.03),
            6,
            1.0,
        );
    }
    for center in plank_centers(span.length) {
        ropes.add_tube(
            &Ring::along(&[low, high].map(|shift| span.point(center) + shift), 0.012),
            4,
            1.0,
        );
    }
}

/// A floor with no gaps between two walls, which runs a little way onto each rim.
fn add_walkway(span: &Span, width: f32, collision: &mut Mesh) {
    let overlap = Vec3::Y.cross(span.right) * POST_SETBACK;
    let path: Vec<Vec3> = [span.ends[0] - overlap]
        .into_iter()
        .chain(span.points())
        .chain([span.ends[1] + overlap])
        .collect();
    let (aside, rail) = (span.right * width / 2.0, Vec3::Y * HANDRAIL_HEIGHT);
    for step in path.windows(2) {
        for [left, right] in [[rail - aside, -aside], [-aside, aside], [aside, aside + rail]] {
            collision.add_face(
                [step[0] + left, step[0] + right, step[1] + right, step[1] + left],
                Vec2::ZERO,
            );
        }
    }
}
