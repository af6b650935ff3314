//! Tufts of cloud above the surface. `shaders/cloud_wisps.gdshader` moves them: those that drift
//! off the crests by itself, and those that movers stir up from where they were born.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::Mesh;

/// The most stirred wisps at a time.
pub const STIRRED: usize = 96;
/// Seconds that a stirred wisp lasts.
pub const LIFE: f32 = 2.6;
/// Drifting wisps along the side of each square.
const DRIFTING_SIDE: i32 = 14;
const ON_A_BANK: i32 = 64;
/// Movers further than this from the eye stir nothing up.
const RANGE: f32 = 40.0;
/// Movers this near to the eye may end a wisp early to make their own.
const WITHIN_REACH: f32 = 3.0;

/// The wisps that are drawn over the surface. Each is a quad with its corner in UV. A drifting one has
/// its cell in X and Z, and a Y of 0 if it is small or 1 if it is large. A stirred one has a Y of -1,
/// and its number in X.
pub fn mesh() -> Mesh {
    let stirred = (0..STIRRED as i32).map(|number| [number, -1, 0]);
    quads(square(1).chain(square(0)).chain(stirred))
}

/// The large drifting wisps again. Those behind a crest are drawn before the surface, so that they show
/// through its frayed edge.
pub fn billow_mesh() -> Mesh {
    quads(square(1))
}

/// The wisps that cover steep cloud. Those with a Y of 2 lie round a mound's side, and those with a Y
/// of 3 lie on the bank whose number is in X.
pub fn fleece_mesh(banks: usize) -> Mesh {
    let on_bank = |bank| (0..ON_A_BANK).rev().map(move |number| [bank, 3, number]);
    quads((0..banks as i32).rev().flat_map(on_bank).chain(square(2)))
}

fn square(kind: i32) -> impl Iterator<Item = [i32; 3]> {
    let cells = || -DRIFTING_SIDE / 2..DRIFTING_SIDE / 2;
    cells().flat_map(move |z| cells().map(move |x| [x, kind, z]))
}

fn quads(wisps: impl Iterator<Item = [i32; 3]>) -> Mesh {
    let mut mesh = Mesh::default();
    for wisp in wisps {
        let place = Vec3::from(wisp.map(|it| it as f32));
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
        let [a, b, c, d] = corners.map(|corner| mesh.add_vertex(place, Vec3::Y, corner.into()));
        mesh.triangles.extend([[a, b, c], [a, c, d]]);
    }
    mesh
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wisp {
    pub born_at: Vec3,
    /// The level way that its mover was going.
    pub heading: Vec2,
    /// The mover's radius: positive for a wisp that curls off to the right, and negative to the left.
    pub curl: f32,
    /// In seconds. It is gone from [`LIFE`] on.
    pub age: f32,
}

/// The wisps that movers have stirred up.
pub struct Wake {
    wisps: [Wisp; STIRRED],
    oldest: usize,
}

impl Default for Wake {
    fn default() -> Self {
        Self { wisps: [Wisp { age: LIFE, ..Wisp::default() }; STIRRED], oldest: 0 }
    }
}

impl Wake {
    pub fn wisps(&self) -> &[Wisp] {
        &self.wisps
    }

    pub fn is_calm(&self) -> bool {
        self.wisps.iter().all(|wisp| wisp.age >= LIFE)
    }

    pub fn advance(&mut self, seconds: f32) {
        for wisp in &mut self.wisps {
            wisp.age = (wisp.age + seconds).min(LIFE);
        }
    }

    /// Leaves a wisp on each side of a mover that has come far enough `from` where it last did.
    /// Returns whether it has come that far.
    pub fn stir(&mut self, from: Vec3, to: Vec3, radius: f32, eye: Vec3) -> bool {
        let away = to.distance(eye);
        if from.distance(to) < (0.6 * radius).max(0.08 + 0.02 * away) {
            return false;
        }
        let has_room = self.wisps[self.oldest].age >= LIFE || away < WITHIN_REACH;
        if has_room && away < RANGE {
            // What goes straight down throws wisps to all sides in turn.
            let heading = (to - from).xz().normalize_or(Vec2::from_angle(self.oldest as f32));
            for curl in [radius, -radius] {
                self.wisps[self.oldest] = Wisp { born_at: to, heading, curl, age: 0.0 };
                self.oldest = (self.oldest + 1) % STIRRED;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mover_that_moves_stirs_and_the_air_calms_again() {
        let mut wake = Wake::default();
        assert!(!wake.stir(Vec3::ZERO, Vec3::X * 0.1, 1.0, Vec3::Y) && wake.is_calm());
        assert!(wake.stir(Vec3::ZERO, Vec3::X, 1.0, Vec3::Y) && !wake.is_calm());
        wake.advance(LIFE);
        assert!(wake.is_calm());
    }

    #[test]
    fn a_distant_crowd_leaves_room_for_a_hand() {
        let (mut wake, far) = (Wake::default(), Vec3::X * 20.0);
        let is_stirred_at = |wake: &Wake, at| wake.wisps().iter().any(|wisp| wisp.born_at == at);
        for _ in 0..STIRRED {
            assert!(wake.stir(Vec3::ZERO, far, 1.0, Vec3::Y));
        }
        wake.stir(Vec3::ZERO, -far, 1.0, Vec3::Y);
        wake.stir(Vec3::ZERO, Vec3::X, 0.1, Vec3::Y);
        assert!(is_stirred_at(&wake, Vec3::X) && !is_stirred_at(&wake, -far));
    }
}
