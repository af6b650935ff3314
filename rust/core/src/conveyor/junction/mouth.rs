//! Where the end of a branch runs into the side of a main belt.

use std::ops::Range;

use glam::Vec3;

use crate::conveyor::belt::{Ending, Opening};
use crate::conveyor::course::{Course, End, Spot, boundary};
use crate::conveyor::track::Track;

/// A branch that runs along its main belt for longer is not joined to it, in metres.
const LONGEST: f64 = 12.0;
/// Nor is one made longer by more, to reach the main belt's middle.
const LONGEST_EXTENSION: f64 = 6.0;
/// A branch takes on the slope of its main belt over this distance.
const EASING: f64 = 2.0;

/// Distances are along the branch, inward from its end.
#[derive(Clone, Debug)]
pub struct Mouth {
    pub branch: Course,
    pub end: End,
    pub main: Course,
    /// The side of the main belt that it is on: 1 for the right, and -1 for the left.
    pub side: f32,
    /// From here on, none of the branch is over the main belt.
    pub clear: f64,
    /// Where the branch has to end, which is 0 or beyond its end.
    pub tip: f64,
    /// Where their middle lines meet, on the branch and on the main belt.
    pub meeting: [f64; 2],
}

impl Mouth {
    pub fn new(branch: &Course, end: End, main: &Course) -> Option<Self> {
        let near = main.locate(branch.pose_from(end, 0.0).position).offset;
        let (branch, main) = (branch.clone(), main.clone());
        let mut mouth =
            Self { branch, end, main, side: 1.0, clear: 0.0, tip: 0.0, meeting: [0.0, near] };
        let (edge, frame) = (mouth.main.half_frame(), mouth.branch.half_frame());
        let longest = LONGEST.min(mouth.branch.curve.length());
        let steps = || (0..=(longest / 0.05) as u32).map(|step| f64::from(step) * 0.05);
        let is_clear = |&inward: &f64| {
            let [a, b] = [-frame, frame].map(|across| mouth.spot(inward, across).across);
            a * b > 0.0 && a.abs().min(b.abs()) > edge + 0.01
        };
        mouth.clear = steps().find(is_clear)?;
        mouth.side = mouth.spot(mouth.clear, 0.0).across.signum();

        let out = |inward, across| mouth.out(inward, across);
        // A spur that leaves along its main belt would never reach the middle by going straight on.
        let is_inbound = out(0.0, 0.0) - out(-1.0, 0.0) > 0.15;
        let furthest = if is_inbound { -LONGEST_EXTENSION } else { 0.0 };
        let middle = boundary(mouth.clear, furthest, |inward| out(inward, 0.0) <= 1e-3);
        let covered = boundary(mouth.clear, furthest, |inward| {
            out(inward, -frame).max(out(inward, frame)) < edge - 0.02
        });
        mouth.tip = middle.min(covered).min(0.0);
        mouth.meeting = [middle, mouth.spot(middle, 0.0).offset];
        Some(mouth)
    }

    fn point(&self, inward: f64, across: f32) -> Vec3 {
        let pose = self.branch.pose_from(self.end, inward);
        // In the main belt's plane, which is where the branch will be.
        let up = self.locate(pose.position).up;
        pose.position + pose.forward.cross(up).normalize_or(pose.right()) * across
    }

    fn locate(&self, point: Vec3) -> Spot {
        self.main.locate_near(point, self.meeting[1])
    }

    fn spot(&self, inward: f64, across: f32) -> Spot {
        self.locate(self.point(inward, across))
    }

    /// How far a point of the branch is from the main belt's middle, towards the branch's side.
    fn out(&self, inward: f64, across: f32) -> f32 {
        self.spot(inward, across).across * self.side
    }

    /// Where the branch's two rails meet a line of the main belt, `out` metres from its middle.
    fn jambs(&self, out: f32) -> [Vec3; 2] {
        [-0.5, 0.5].map(|side| side * self.branch.width).map(|across| {
            self.point(boundary(self.clear, self.tip, |it| self.out(it, across) <= out), across)
        })
    }

    /// The stretch of the main belt that the branch takes up, rails and all.
    pub fn frontage(&self) -> Range<f64> {
        let jambs = [self.main.width / 2.0, self.main.half_frame()].map(|out| self.jambs(out));
        let offsets = jambs.as_flattened().iter().map(|&jamb| self.locate(jamb).offset);
        offsets.clone().fold(f64::MAX, f64::min) - 0.15..offsets.fold(f64::MIN, f64::max) + 0.15
    }

    /// The gap in the rail of `belt`, which is the main belt as it is built, or one that goes on from
    /// it. Across the join of a loop, it comes in two parts.
    pub fn openings(&self, belt: &Course) -> Vec<Opening> {
        let near = belt.locate(self.point(self.meeting[0], 0.0)).offset;
        let length = belt.curve.length();
        let offset = |jamb: Vec3| {
            let offset = belt.locate_near(jamb, near).offset;
            let laps =
                if belt.curve.is_closed() { ((offset - near) / length).round() } else { 0.0 };
            offset - laps * length
        };
        let ends = [belt.width / 2.0, belt.half_frame()].map(|out| self.jambs(out).map(offset));
        let side = belt.locate_near(self.point(self.clear, 0.0), near).across.signum();
        let shifts = if belt.curve.is_closed() { vec![-length, 0.0, length] } else { vec![0.0] };
        let opening = |shift: f64| {
            let spans = ends.map(|[a, b]| (a.min(b) + shift) as f32..(a.max(b) + shift) as f32);
            Opening { side, spans }
        };
        let is_on_belt = |it: &Opening| it.whole().end > 0.0 && it.whole().start < length as f32;
        shifts.into_iter().map(opening).filter(is_on_belt).collect()
    }

    /// How far from the end the branch is eased into the main belt's surface.
    pub fn eased(&self) -> f64 {
        let room = (self.branch.curve.length() / 2.0 - self.clear).max(0.3);
        self.clear + EASING.min(room)
    }

    /// A position and an up direction of the branch, `inward` from its end, as they are built.
    pub fn ease(&self, inward: f64, position: Vec3, up: Vec3) -> (Vec3, Vec3) {
        let share = ((self.eased() - inward) / (self.eased() - self.clear)).clamp(0.0, 1.0) as f32;
        let (weight, spot) = (share * share * (3.0 - 2.0 * share), self.locate(position));
        (position - spot.up * spot.height * weight, up.lerp(spot.up, weight).normalize_or(up))
    }

    /// `track` is the branch as it is built, which ends at the tip.
    pub fn ending(&self, track: &Track) -> Ending {
        let [clear, tip] =
            [self.clear - self.tip + 0.3, 0.0].map(|inward| self.end.offset(&track.curve, inward));
        let is_over = |point| self.locate(point).across * self.side <= self.main.half_frame();
        Ending::cut(track, track.curve.confine(clear), tip, is_over)
    }
}
