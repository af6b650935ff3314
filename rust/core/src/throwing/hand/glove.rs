//! A skinned glove: the smooth surface round a relaxed hand's bones.

use fast_surface_nets::ndshape::{ConstShape, ConstShape3u32};
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{FINGERS, Joints, Side, WRIST, posing};
use crate::mesh::Mesh;

/// The surface is found on this grid, which holds the hand as seen from its palm.
type Grid = ConstShape3u32<40, 56, 22>;
const CELL: f32 = 0.0045;
const CORNER: Vec3 = vec3(-0.076, -0.041, -0.032);

/// The flesh at each joint, from the wrist to the tip, in metres.
const THUMB_RADII: [f32; 4] = [0.016, 0.0122, 0.0106, 0.0092];
const FINGER_RADII: [f32; 5] = [0.0128, 0.0105, 0.0095, 0.0089, 0.0083];
/// How wide the fillets are: within the palm, and where a finger or the thumb leaves it.
const PALM_BLEND: f32 = 0.011;
const FINGER_BLEND: f32 = 0.005;
const THUMB_BLEND: f32 = 0.014;
/// The cuff's middle along the arm, half of its length, and how dark it is.
const CUFF_MIDDLE: f32 = -0.016;
const CUFF_HALF: f32 = 0.010;
const CUFF_SHADE: f32 = 0.3;
/// A bone that is this much further from the skin than another moves it e times less, in metres.
const FALLOFF: f32 = 0.002;

pub struct Glove {
    /// Round `Joints::relaxed`.
    pub mesh: Mesh,
    /// For each vertex, the joints whose bones move it, with their shares.
    pub weights: Vec<[(usize, f32); 4]>,
}

impl Glove {
    pub fn new(side: Side) -> Self {
        let flesh = Flesh(posing::seen_from_palm([0.0; 5]));
        let place = |cell: [f32; 3]| CORNER + Vec3::from(cell) * CELL;
        let cells = (0..Grid::SIZE).map(|index| Grid::delinearize(index).map(|it| it as f32));
        let distances: Vec<f32> = cells.map(|cell| flesh.distance(place(cell))).collect();
        let (mut surface, last) = (SurfaceNetsBuffer::default(), Grid::ARRAY.map(|size| size - 1));
        surface_nets(&distances, &Grid {}, [0; 3], last, &mut surface);

        let to_grip = posing::to_grip_space(side);
        let mut glove = Self { mesh: Mesh::default(), weights: Vec::new() };
        for rough in surface.positions.into_iter().map(place) {
            let point = rough - flesh.normal(rough) * flesh.distance(rough);
            let normal = to_grip.transform_vector3(flesh.normal(point));
            glove.mesh.add_vertex(to_grip.transform_point3(point), normal, point.xy());
            let is_cuff = point.y < CUFF_MIDDLE + CUFF_HALF + CELL / 4.0;
            glove.mesh.shades.push(if is_cuff { CUFF_SHADE } else { 1.0 });
            glove.weights.push(flesh.weights(point));
        }
        for &[a, b, c] in surface.indices.as_chunks().0 {
            glove.mesh.add_triangle(if side == Side::Right { [a, b, c] } else { [a, c, b] });
        }
        glove
    }
}

/// Distances to the skin, which are negative inside it.
struct Flesh(Joints);

impl Flesh {
    fn distance(&self, point: Vec3) -> f32 {
        let bones = (1..5).map(|finger| self.bone(finger, 0, point));
        let palm = bones.fold(heel(point), |palm, bone| blend(palm, bone, PALM_BLEND));
        // Each finger blends with the palm, and not with its neighbours.
        let with_finger = |finger: usize| {
            let width = if finger == 0 { THUMB_BLEND } else { FINGER_BLEND };
            blend(palm, self.finger(finger, point), width)
        };
        (0..5).map(with_finger).fold(cuff(point), f32::min)
    }

    fn normal(&self, point: Vec3) -> Vec3 {
        let slope = |step: Vec3| self.distance(point + step) - self.distance(point - step);
        Vec3::from(Vec3::AXES.map(|axis| slope(axis * CELL / 2.0))).normalize_or(Vec3::Y)
    }

    /// The three bones that move.
    fn finger(&self, finger: usize, point: Vec3) -> f32 {
        let count = FINGERS[finger].len() - 1;
        (count - 3..count).map(|bone| self.bone(finger, bone, point)).fold(f32::MAX, f32::min)
    }

    fn bone(&self, finger: usize, bone: usize, point: Vec3) -> f32 {
        let radii: &[f32] = if finger == 0 { &THUMB_RADII } else { &FINGER_RADII };
        let joint = FINGERS[finger].start + bone;
        let (offset, way) = (point - self.0.0[joint], self.0.bone(joint));
        let along = (offset.dot(way) / way.length_squared()).clamp(0.0, 1.0);
        offset.distance(way * along) - radii[bone] * (1.0 - along) - radii[bone + 1] * along
    }

    /// The palm and the nearest finger share a point, so that no finger drags another.
    fn weights(&self, point: Vec3) -> [(usize, f32); 4] {
        let gap = |finger: &usize| self.finger(*finger, point);
        let nearest = (0..5).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        let (first, count) = (FINGERS[nearest].start, FINGERS[nearest].len() - 1);
        let palm = (1..5).map(|finger| self.bone(finger, 0, point)).fold(heel(point), f32::min);
        let moving = |bone: usize| (first + bone, self.bone(nearest, bone, point));
        let gaps = [(WRIST, palm), moving(count - 3), moving(count - 2), moving(count - 1)];
        let pulls = gaps.map(|(joint, gap)| (joint, (-gap / FALLOFF).exp()));
        let total: f32 = pulls.iter().map(|(_, pull)| pull).sum();
        pulls.map(|(joint, pull)| (joint, pull / total))
    }
}

/// The wrist, and the pad below the little finger.
fn heel(point: Vec3) -> f32 {
    let wrist = point.distance(point.clamp(vec3(-0.009, -0.008, 0.002), vec3(0.009, 0.016, 0.002)));
    let pad = point.distance(point.clamp(vec3(-0.02, 0.028, 0.008), vec3(-0.02, 0.052, 0.008)));
    blend(wrist - 0.016, pad - 0.012, PALM_BLEND)
}

fn cuff(point: Vec3) -> f32 {
    const ROUNDING: f32 = 0.005;
    let across = point.xz().distance(vec2(point.x.clamp(-0.009, 0.009), 0.002)) - 0.0205;
    let outside = vec2(across, (point.y - CUFF_MIDDLE).abs() - CUFF_HALF) + ROUNDING;
    outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0) - ROUNDING
}

/// The union of two shapes, with a fillet of this width.
fn blend(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / width).max(0.0);
    a.min(b) - overlap * overlap * width / 4.0
}
