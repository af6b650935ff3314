//! The way that cargo takes from one belt to another.

use std::ops::Range;

use super::mouth::Mouth;
use crate::conveyor::course::{Course, End, Pose};
use crate::conveyor::track::Track;
use crate::curve::{Curve, CurvePoints};

/// How far before the belts' middle lines meet cargo starts to turn, in widths.
const FILLET: f64 = 0.7;
/// How far past the mouth its middle goes before it is handed over, in metres.
const RUN_OUT: f64 = 0.5;

/// The turn between a branch and a main belt.
pub struct Transfer {
    /// It runs the way that the cargo goes.
    pub track: Track,
    /// The offsets at which it leaves the one belt, and arrives on the other.
    pub leaves: f64,
    /// See `leaves`.
    pub arrives: f64,
    /// The offset on the branch that waiting cargo stays behind.
    pub line: f64,
    /// The stretch of the main belt that the branch takes up.
    pub frontage: Range<f64>,
}

impl Transfer {
    /// Both belts are as they are built. `way` is 1 if the main belt runs along its curve, or else -1.
    pub fn new(branch: &Course, end: End, main: &Course, way: f64, is_merge: bool) -> Option<Self> {
        let mouth = Mouth::new(branch, end, main)?;
        let ([on_branch, on_main], frontage) = (mouth.meeting, mouth.frontage());
        let fillet = FILLET * f64::from(branch.width.min(main.width));
        // It is laid from the main belt to the branch, against the flow if they merge.
        let away = if is_merge { way } else { -way };
        let past_mouth = ((frontage.start - on_main) * away).max((frontage.end - on_main) * away);
        let on_belt =
            |offset| if main.curve.is_closed() { offset } else { main.curve.confine(offset) };
        let along_main = if is_merge { past_mouth.max(fillet) + RUN_OUT } else { fillet + 0.3 };
        let along_main = (on_belt(on_main + away * along_main) - on_main) * away;
        let along_branch = match is_merge {
            true => mouth.clear.max(on_branch + fillet + 0.3),
            false => mouth.clear.max(on_branch + fillet) + RUN_OUT,
        };
        let along_branch = along_branch.min(branch.curve.length());

        let turn_from = fillet.min(along_main);
        let turn_to = (on_branch + fillet).min(along_branch);
        let mut poses: Vec<Pose> =
            steps(along_main, turn_from).map(|it| main.pose(on_main + away * it)).collect();
        let [a, b, c] = [
            main.pose(on_main + away * turn_from),
            main.pose(on_main),
            branch.pose_from(end, turn_to),
        ];
        poses.extend((1..16u8).map(|step| {
            let share = f32::from(step) / 16.0;
            let [from, to] = [(a, b), (b, c)].map(|(a, b)| a.position.lerp(b.position, share));
            Pose { position: from.lerp(to, share), ..b }
        }));
        poses.extend(steps(turn_to, along_branch).map(|inward| branch.pose_from(end, inward)));
        let mut offsets = [on_main + away * along_main, end.offset(&branch.curve, along_branch)];
        if is_merge {
            poses.reverse();
            offsets.reverse();
        }
        let points = CurvePoints {
            positions: poses.iter().map(|pose| pose.position).collect(),
            ups: poses.iter().map(|pose| pose.up).collect(),
            ..CurvePoints::default()
        };
        Some(Self {
            track: Track::new(
                &Curve::new(&points, false).ok()?,
                branch.width.min(main.width) / 2.0,
            ),
            leaves: offsets[0],
            arrives: offsets[1],
            line: end.offset(&branch.curve, mouth.clear + 0.1),
            frontage,
        })
    }
}

/// From one to the other, both included, about every 0.1.
fn steps(from: f64, to: f64) -> impl Iterator<Item = f64> {
    let count = ((to - from).abs() / 0.1).ceil().max(1.0);
    (0..=count as u32).map(move |step| from + (to - from) * f64::from(step) / count)
}
