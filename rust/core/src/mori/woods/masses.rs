//! The leaves of a far tree. Its sprays are gathered into masses, and each is three crossed cards.
//! A shadow has one card for each mass.

use glam::{Quat, Vec2, Vec3};

use super::light::Light;
use super::sprays::{Spray, UVS};
use crate::mori::crown::in_ball;
use crate::mori::tree_levels::TreeMesh;
use crate::random::Random;

pub const TRIANGLES_PER_MASS: usize = 6;
/// A card reaches this many standard deviations of its sprays from their middle.
const REACH: f32 = 2.64;
/// The area of a shadow card, as a share of its sprays'. They are slanted to the light, and have wider gaps.
const SHADOW_SHARE: f32 = 0.33;

struct Mass {
    sprays: Vec<Spray>,
    middle: Vec3,
    /// The sums of the squared offsets along X, Y and Z.
    spread: Vec3,
}

fn squared(offset: Vec3) -> Vec3 {
    offset * offset
}

impl Mass {
    fn new(sprays: Vec<Spray>) -> Self {
        let middle = sprays.iter().map(Spray::middle).sum::<Vec3>() / sprays.len() as f32;
        let spread = sprays.iter().map(|spray| squared(spray.middle() - middle)).sum();
        Self { sprays, middle, spread }
    }

    /// Large masses are split first, even if they have few sprays, since their cards would fill the gaps.
    fn looseness(&self) -> f32 {
        self.spread.element_sum() / (self.sprays.len() as f32).sqrt()
    }

    /// Cut along the axis that leaves the least empty air in the two, as they are seen from the side.
    fn halves(&self) -> Option<[Self; 2]> {
        let cut = |axis: usize| {
            let (low, high): (Vec<_>, Vec<_>) =
                self.sprays.iter().partition(|it| it.middle()[axis] < self.middle[axis]);
            (!low.is_empty() && !high.is_empty()).then(|| [low, high].map(Self::new))
        };
        let bulk = |mass: &Self| {
            let radii = (mass.spread / mass.sprays.len() as f32).map(f32::sqrt);
            (radii.y + 0.45 * radii.max_element()) * (radii.x + radii.z)
        };
        (0..3)
            .filter_map(cut)
            .min_by(|a, b| (bulk(&a[0]) + bulk(&a[1])).total_cmp(&(bulk(&b[0]) + bulk(&b[1]))))
    }

    /// X is the level direction in which it is longest.
    fn turn(&self) -> Quat {
        let offsets = self.sprays.iter().map(|spray| spray.middle() - self.middle);
        let skew: f32 = offsets.map(|offset| offset.x * offset.z).sum();
        Quat::from_rotation_y(-0.5 * (2.0 * skew).atan2(self.spread.x - self.spread.z))
    }

    fn add_to(&self, target: &mut TreeMesh, light: &Light, random: &mut Random) {
        let (turn, count) = (self.turn(), self.sprays.len() as f32);
        let variance = |spray: &Spray| {
            squared(turn.inverse() * (spray.middle() - self.middle))
                + squared(turn.inverse() * spray.along) / 20.0
                + spray.area() / 12.0
        };
        let radii = (self.sprays.iter().map(variance).sum::<Vec3>() / count).map(f32::sqrt) * REACH;
        // Its leaves would be drawn out into streaks on a narrower card.
        let radii = radii.max(Vec3::splat(radii.max_element() * 0.3));
        let sway = self.sway();
        // Any three square sections of its ellipsoid will do, and these make no pattern with the neighbours'.
        let twist = Quat::from_scaled_axis(in_ball(random) * 0.7)
            * Quat::from_rotation_y(random.within(0.0..6.3));
        for (across, up) in [(Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y), (Vec3::X, Vec3::Z)] {
            let mirror = if random.share() < 0.5 { -1.0 } else { 1.0 };
            let indices = UVS.map(|uv| {
                let corner = (uv * 2.0 - 1.0) * Vec2::new(mirror, -1.0);
                let offset = turn * (twist * (across * corner.x + up * corner.y) * radii);
                // The corners are empty, so the light is that of the leaves further in.
                let lighting = light.at(self.middle + offset * 0.6);
                let normal = (lighting.outward + offset.normalize_or_zero() * 0.35).normalize();
                let index = target.mesh.add_vertex(self.middle + offset, normal, uv);
                target.describe(lighting.openness, sway, 0.0);
                index
            });
            target.mesh.add_quad(indices);
        }
    }

    /// A square that faces Z. Its normals point away from its middle, so that a shader can turn it.
    fn add_shadow_to(&self, target: &mut TreeMesh, random: &mut Random) {
        let area = SHADOW_SHARE * self.sprays.iter().map(Spray::area).sum::<f32>();
        let (radius, spin) = ((area / 2.0).sqrt(), Vec2::from_angle(random.within(0.0..6.3)));
        let indices = UVS.map(|uv| {
            let spoke = spin.rotate(uv - 0.5).normalize().extend(0.0);
            let index = target.mesh.add_vertex(self.middle + spoke * radius, spoke, uv);
            target.describe(1.0, self.sway(), radius);
            index
        });
        target.mesh.add_quad(indices);
    }

    fn sway(&self) -> f32 {
        self.sprays.iter().map(|spray| spray.sways[1]).sum::<f32>() / self.sprays.len() as f32
    }
}

/// No more than `count` masses. The one that `urgency` rates highest is split first.
fn gather(sprays: &[Spray], count: usize, urgency: fn(&Mass) -> f32) -> Vec<Mass> {
    let mut masses = Vec::from_iter((!sprays.is_empty()).then(|| Mass::new(sprays.to_vec())));
    while masses.len() < count {
        let order = |&a: &usize, &b: &usize| urgency(&masses[a]).total_cmp(&urgency(&masses[b]));
        let Some(next) = (0..masses.len()).max_by(order) else { break };
        let Some(halves) = masses[next].halves() else { break };
        masses.swap_remove(next);
        masses.extend(halves);
    }
    masses
}

/// Of no more than `count` masses.
pub fn build(sprays: &[Spray], count: usize, light: &Light) -> TreeMesh {
    let (mut leaves, mut random) = (TreeMesh::default(), Random::new(count as u64));
    for mass in gather(sprays, count, Mass::looseness) {
        mass.add_to(&mut leaves, light, &mut random);
    }
    leaves
}

/// No more than `count` cards, of about one size, which block as much light as the sprays do.
pub fn shadow(sprays: &[Spray], count: usize) -> TreeMesh {
    let (mut cards, mut random) = (TreeMesh::default(), Random::new(count as u64));
    for mass in gather(sprays, count, |mass| mass.sprays.len() as f32) {
        mass.add_shadow_to(&mut cards, &mut random);
    }
    cards
}
