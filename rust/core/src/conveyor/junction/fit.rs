//! A belt's track and shape, once it has given way to those that it meets.

use std::sync::Arc;

use glam::Affine3A;

use super::mouth::Mouth;
use crate::conveyor::belt::{Ending, Shaping};
use crate::conveyor::course::{Course, End};
use crate::conveyor::track::Track;
use crate::curve::{Curve, CurvePoints};

/// What an end meets.
#[derive(Clone, Default)]
pub enum Partner {
    /// Nothing.
    #[default]
    None,
    /// The end of another belt.
    End,
    /// The side of this belt.
    Side(Course),
}

/// A belt that meets the side of another.
#[derive(Clone)]
pub struct Branch {
    /// The branch itself.
    pub course: Course,
    /// Its end that meets the main belt.
    pub end: End,
    /// The belt that is being fitted, or one that goes on from it.
    pub main: Course,
}

/// All of it is in the belt's own space.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// What its start and its finish meet.
    pub ends: [Partner; 2],
    /// The belts that meet its side.
    pub branches: Vec<Branch>,
    /// Other belts that are near enough to be in the way of its legs.
    pub neighbours: Vec<Course>,
}

impl Surroundings {
    fn courses(&self) -> impl Iterator<Item = &Course> {
        let mains = self.ends.iter().filter_map(|end| match end {
            Partner::Side(main) => Some(main),
            _ => None,
        });
        let branches = self.branches.iter().flat_map(|branch| [&branch.course, &branch.main]);
        mains.chain(branches).chain(&self.neighbours)
    }

    /// Whether a belt would be built the same in both.
    pub fn is_like(&self, other: &Self) -> bool {
        let outline = |it: &Self| {
            let ends: Vec<End> = it.branches.iter().map(|branch| branch.end).collect();
            (it.ends.each_ref().map(std::mem::discriminant), ends, it.neighbours.len())
        };
        outline(self) == outline(other)
            && self.courses().zip(other.courses()).all(|(a, b)| a.is_like(b))
    }
}

/// A belt that has been fitted to its surroundings.
pub struct Fitted {
    /// The way that cargo goes on it.
    pub track: Track,
    /// How its meshes have to differ.
    pub shaping: Shaping,
    /// The offset on the track at which the belt's own curve starts.
    pub lead: f64,
}

/// Fits a belt of `width` metres along `curve` to the belts round it.
pub fn fit(curve: &Arc<Curve>, width: f32, around: &Surroundings) -> Fitted {
    let own = Course { curve: curve.clone(), width, place: Affine3A::IDENTITY };
    let mouths = End::BOTH.map(|end| match &around.ends[end as usize] {
        Partner::Side(main) => Mouth::new(&own, end, main),
        _ => None,
    });
    let branches: Vec<Mouth> = around
        .branches
        .iter()
        .filter_map(|branch| Mouth::new(&branch.course, branch.end, &branch.main))
        .collect();
    // How much longer each end has to be, or shorter if it is negative.
    let extensions =
        End::BOTH.map(|end| match (&mouths[end as usize], &around.ends[end as usize]) {
            (Some(mouth), _) => -mouth.tip,
            (None, Partner::None) if !curve.is_closed() => room_for(&branches, &own, end),
            _ => 0.0,
        });
    let is_changed = mouths.iter().any(Option::is_some) || extensions != [0.0; 2];
    let changed = is_changed.then(|| reshaped(&own, &mouths, extensions)).flatten();
    let track = Track::new(changed.as_ref().unwrap_or(curve), width);

    let ends = [0, 1].map(|end| match (&mouths[end], &around.ends[end]) {
        (Some(mouth), _) => mouth.ending(&track),
        (None, Partner::End) => Ending::Square,
        _ => Ending::Drum,
    });
    let built = (!branches.is_empty()).then(|| Course::of(&track));
    let openings = built.iter().flat_map(|built| branches.iter().flat_map(|it| it.openings(built)));
    let (openings, neighbours) = (openings.collect(), around.neighbours.clone());
    let shaping = Shaping { ends, openings, neighbours, ..Shaping::default() };
    Fitted { track, shaping, lead: extensions[0] }
}

/// In a corner, the main belt has to go on for as far as its branch is wide.
fn room_for(branches: &[Mouth], own: &Course, end: End) -> f64 {
    let own_branches = branches.iter().filter(|mouth| Arc::ptr_eq(&mouth.main.curve, &own.curve));
    let overrun = |mouth: &Mouth| match end {
        End::Start => -mouth.frontage().start,
        End::Finish => mouth.frontage().end - own.curve.length(),
    };
    own_branches.map(overrun).fold(0.0, f64::max)
}

/// The curve with its ends moved, and eased to the slope of the belts that they run into.
fn reshaped(own: &Course, mouths: &[Option<Mouth>; 2], [before, after]: [f64; 2]) -> Option<Curve> {
    let (curve, length) = (&own.curve, own.curve.length());
    let mut offsets = curve.offsets().to_vec();
    for mouth in mouths.iter().flatten() {
        let steps = ((mouth.eased().min(length) - mouth.tip) / 0.1).ceil() as u32;
        let inward = (0..steps).map(|step| mouth.tip + f64::from(step) * 0.1);
        offsets.extend(inward.map(|inward| mouth.end.offset(curve, inward)));
    }
    offsets.extend([-before, length + after]);
    offsets.sort_by(f64::total_cmp);
    offsets.dedup_by(|a, b| *a - *b < 5e-3);
    let mut points = CurvePoints::default();
    for offset in offsets {
        let (mut position, mut up) = (curve.extended(offset), curve.sample(offset).up());
        for mouth in mouths.iter().flatten() {
            let inward = mouth.end.offset(curve, offset);
            if inward < mouth.eased() {
                (position, up) = mouth.ease(inward, position, up);
            }
        }
        points.positions.push(position);
        points.ups.push(up);
    }
    Curve::new(&points, false).ok()
}
