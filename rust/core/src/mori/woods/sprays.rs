//! The leaves of a near tree: square cards, each with a leafy twig along its diagonal.

use glam::{Vec2, Vec3, vec2};

use super::boughs::Perch;
use super::branching::{Branching, TWIG};
use super::light::Light;
use crate::mori::crown::{Obstacles, in_ball};
use crate::mori::species::Form;
use crate::mori::tree_levels::TreeMesh;
use crate::random::Random;

/// The length of a spray whose leaves have their true size.
pub const LENGTH: f32 = 1.15;
const SPRAYS_PER_TWIG: f32 = 2.1;
/// A card's corners, from its stem round by its tip.
pub const UVS: [Vec2; 4] = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 0.0)];
const FALLING: usize = 48;
/// How far a leaf falls, as the shader has it.
pub const FALL: f32 = 12.0;

#[derive(Clone, Copy)]
pub struct Spray {
    stem: Vec3,
    /// From its stem to its tip.
    pub along: Vec3,
    facing: Vec3,
    /// At its stem and at its tip.
    pub sways: [f32; 2],
}

impl Spray {
    fn new(Perch { position, sway }: Perch, along: Vec3, facing: Vec3) -> Self {
        let facing =
            facing.reject_from(along).normalize_or(along.normalize().any_orthonormal_vector());
        Self { stem: position, along, facing, sways: [sway, sway + 0.12] }
    }

    pub fn middle(&self) -> Vec3 {
        self.stem + self.along / 2.0
    }

    pub fn area(&self) -> f32 {
        self.along.length_squared() / 2.0
    }

    pub fn add_to(&self, target: &mut TreeMesh, light: &Light) {
        let aside = self.along.cross(self.facing) / 2.0;
        // It is folded along its twig, so that it is never seen quite edge on.
        let fold = self.middle() - self.facing * self.along.length() * 0.14;
        let corners = [self.stem, fold + aside, self.stem + self.along, fold - aside];
        let [stem, tip] = self.sways;
        let sways = [stem, stem.midpoint(tip), tip, stem.midpoint(tip)];
        // Each differs a little from those behind it, so that its leaves stand out.
        let tone = 0.85 + 0.3 * (self.along.element_sum() * 97.0).fract().abs();
        let indices = [0, 1, 2, 3].map(|corner| {
            let lighting = light.at(corners[corner]);
            let facing = self.facing * self.facing.dot(lighting.outward).signum();
            let normal = (lighting.outward + facing * 0.45).normalize();
            let index = target.mesh.add_vertex(corners[corner], normal, UVS[corner]);
            target.describe((lighting.openness * tone).min(1.0), sways[corner], 0.0);
            index
        });
        target.mesh.add_quad(indices);
    }
}

impl Form {
    /// `thickness` multiplies their number.
    pub(super) fn sprays(
        &self,
        branching: &mut Branching,
        perches: &[Perch],
        thickness: f32,
        obstacles: Obstacles,
    ) -> Vec<Spray> {
        let Branching { skeleton, clumps, height, random } = branching;
        let (length, mut sprays) = (LENGTH * skeleton.twig / TWIG, Vec::new());
        let is_free = |spray: &Spray| !obstacles(spray.middle(), length * 0.52);
        for (index, node) in skeleton.nodes.iter().enumerate().filter(|it| skeleton.tips[it.0] <= 4)
        {
            let homes = clumps.iter().map(|clump| (clump.outwardness(node.position), clump));
            let home = homes.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|home| home.0 < 1.15);
            let Some((_, clump)) = home else { continue };
            let perch = perches[index];
            let outward = (node.position - clump.center) / clump.radii;
            let onward =
                node.direction * 0.5 + (node.position - perch.position) / skeleton.twig * 0.5;
            // Flat clumps have level sprays.
            let levelling = Vec3::new(1.0, (self.clump_height * 1.4).min(1.0), 1.0);
            let count = SPRAYS_PER_TWIG * self.leaf_density * thickness + random.share();
            for _ in 0..count as u32 {
                let way = (onward + outward * 0.5 + in_ball(random) * 1.5) * levelling;
                let way = (way.normalize_or(Vec3::Y)
                    - Vec3::Y * (self.droop * 0.4 + self.strands * 1.2))
                    .normalize_or(Vec3::Y);
                let facing = Vec3::Y * 0.6 + outward * 0.5 + in_ball(random) * 1.2;
                let spray = Spray::new(perch, way * length * random.within(0.85..1.1), facing);
                sprays.extend(Some(spray).filter(is_free));
            }
            if self.strands > 0.0 && random.share() < 0.5 * thickness {
                let drop = self.strands * *height * random.within(0.35..1.0);
                let strand = strand(perch, drop, length, random);
                sprays.extend(strand.into_iter().take_while(is_free));
            }
        }
        sprays
    }
}

/// Sprays that hang one from another.
fn strand(mut perch: Perch, drop: f32, length: f32, random: &mut Random) -> Vec<Spray> {
    let count = (drop / length / 0.75).min(12.0) as u32;
    let link = |_| {
        let way = (Vec3::NEG_Y + in_ball(random) * 0.1).normalize();
        let spray = Spray::new(perch, way * length, in_ball(random));
        perch = Perch { position: perch.position + spray.along * 0.75, sway: perch.sway + 0.09 };
        spray
    };
    (0..count).map(link).collect()
}

/// A few sprays, some way apart, which the shader turns into single falling leaves.
/// Each vertex is 1 cm from its leaf's middle along its normal, and its shade is the leaf's timing.
pub fn falling(sprays: &[Spray], is_indoors: &dyn Fn(Vec3) -> bool) -> TreeMesh {
    let (mut leaves, mut random) = (TreeMesh::default(), Random::new(sprays.len() as u64));
    let count = FALLING.min(sprays.len() / 20);
    for start in (0..count).map(|index| sprays[index * sprays.len() / count].middle()) {
        if (0..=FALL as u32).any(|depth| is_indoors(start - Vec3::Y * depth as f32)) {
            continue;
        }
        let timing = random.share();
        let indices = UVS.map(|uv| {
            let normal = Vec3::new(uv.x - 0.5, 0.0, uv.y - 0.5).normalize();
            let index = leaves.mesh.add_vertex(start + normal * 0.01, normal, uv + Vec2::X * 2.0);
            leaves.describe(timing, 0.0, 0.01);
            index
        });
        leaves.mesh.add_quad(indices);
    }
    leaves
}

/// Sprays that stand out in all directions.
pub fn tuft(perch: Perch, radius: f32) -> Vec<Spray> {
    let mut random = Random::new(radius.to_bits().into());
    let length = LENGTH.max(radius * 0.6).min(radius * 1.2);
    let spray = |_| {
        let way = (in_ball(&mut random) * Vec3::new(1.0, 0.7, 1.0)).normalize_or(Vec3::Y);
        let position = perch.position + way * (radius * 1.2 - length) * random.share();
        Spray::new(Perch { position, ..perch }, way * length, Vec3::Y + in_ball(&mut random))
    };
    (0..40).map(spray).collect()
}
