//! Even steps, and the walk that puts stations along them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Station;
use crate::mori::deck::lift;
use crate::mori::design::StairKind;

/// A flight has no more steps than this, and then a landing of this many boards.
const FLIGHT: usize = 16;
const LANDING_BOARDS: usize = 4;
const BOARD: f32 = 0.28;
/// Between two flights that run side by side.
pub const WELL: f32 = 0.3;

/// A ramp has steps too, but its boards slope.
#[derive(Clone, Copy)]
pub struct Pitch {
    pub steps: usize,
    pub rise: f32,
    pub going: f32,
}

impl Pitch {
    pub fn new(kind: StairKind, height: f32) -> Self {
        let (most_rise, going) = match kind {
            StairKind::Stairs => (0.18, 0.28),
            StairKind::Ramp => (0.075, 0.3),
            StairKind::Spiral => (0.18, 0.32),
        };
        let steps = (height / most_rise - 1e-3).ceil().max(1.0);
        Self { steps: steps as usize, rise: height / steps, going }
    }

    /// How far down each board is from the one before, for `steps` of them with landings between.
    pub fn drops(self, steps: usize) -> impl Iterator<Item = f32> {
        let longest = if self.rise > 0.08 { FLIGHT } else { 2 * FLIGHT };
        let flights = steps.div_ceil(longest);
        (0..flights).flat_map(move |flight| {
            let count = steps * (flight + 1) / flights - steps * flight / flights;
            let landing = std::iter::repeat_n(0.0, if flight > 0 { LANDING_BOARDS } else { 0 });
            landing.chain(std::iter::repeat_n(self.rise, count))
        })
    }

    pub fn run(self, steps: usize) -> f32 {
        self.drops(steps).count() as f32 * self.going
    }
}

pub struct Path {
    pub at: Vec3,
    pub ahead: Vec2,
    width: f32,
    pub stations: Vec<Station>,
}

impl Path {
    pub fn new(at: Vec3, ahead: Vec2, width: f32) -> Self {
        let mut path = Self { at, ahead, width, stations: Vec::new() };
        path.mark();
        path
    }

    fn mark(&mut self) {
        self.stations.push(Station { at: self.at, aside: self.ahead.perp() * self.width / 2.0 });
    }

    pub fn level(&mut self, length: f32) {
        let boards = (length / BOARD).round().max(1.0);
        for _ in 0..boards as u32 {
            self.at += lift(self.ahead * length / boards, 0.0);
            self.mark();
        }
    }

    pub fn descend(&mut self, pitch: Pitch, steps: usize) {
        for drop in pitch.drops(steps) {
            self.at += lift(self.ahead * pitch.going, -drop);
            self.mark();
        }
    }

    /// The `turn` after which it heads for a point.
    pub fn turn_towards(&self, target: Vec2) -> Option<f32> {
        let hand = self.ahead.perp_dot(target - self.at.xz()).signum();
        let radius = (self.width + WELL) / 2.0;
        let from_pivot = target - self.at.xz() - self.ahead.perp() * hand * radius;
        let slant = Some(radius / from_pivot.length()).filter(|sine| *sine < 1.0)?.asin();
        Some(hand * (hand * self.ahead.angle_to(from_pivot) + slant).rem_euclid(TAU))
    }

    /// A level landing that turns right by `angle`.
    pub fn turn(&mut self, angle: f32) {
        let arm = self.ahead.perp() * angle.signum() * (self.width + WELL) / 2.0;
        let (pivot, start) = (self.at.xz() + arm, self.ahead);
        let boards = (angle.abs() / 0.26).round();
        for board in 1..=boards as u32 {
            let turn = Vec2::from_angle(angle * board as f32 / boards);
            (self.at, self.ahead) = (lift(pivot - turn.rotate(arm), self.at.y), turn.rotate(start));
            self.mark();
        }
    }
}
