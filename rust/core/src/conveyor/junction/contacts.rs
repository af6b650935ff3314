//! Which belts meet, told from their curves alone.

use glam::Vec3;

use super::mouth::Mouth;
use crate::conveyor::course::{Course, End};

/// An end is on another belt if it is within these of its surface, in metres.
const REACH: f32 = 0.25;
const HEIGHT: f32 = 0.1;
/// Ends that meet at a smaller angle, of which this is the cosine, run straight on.
const STRAIGHT: f32 = 0.96;

/// Where on a belt another one ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meeting {
    /// With that end of the other belt.
    EndToEnd(End),
    /// On its side, as a branch does.
    Side,
}

/// An end of `belt` that lies on `other`. Both are indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The belt that ends here.
    pub belt: usize,
    /// Which of its ends it is.
    pub end: End,
    /// The belt that it ends on.
    pub other: usize,
    /// Where on that belt.
    pub meeting: Meeting,
}

/// At most one for each end. Where two ends run straight on, each has one.
pub fn contacts(courses: &[Course]) -> Vec<Contact> {
    let bounds: Vec<_> = courses.iter().map(Course::bounds).collect();
    let mut all = Vec::new();
    for (belt, course) in courses.iter().enumerate().filter(|(_, it)| !it.curve.is_closed()) {
        for end in End::BOTH {
            let tip = course.pose_from(end, 0.0).position;
            let is_near = |&other: &usize| {
                other != belt && tip.clamp(bounds[other].0, bounds[other].1).distance(tip) < REACH
            };
            all.extend((0..courses.len()).filter(is_near).filter_map(|other| {
                let meeting = meeting(course, end, &courses[other])?;
                Some(Contact { belt, end, other, meeting })
            }));
        }
    }
    let mut chosen: Vec<Contact> = Vec::new();
    for same_end in all.chunk_by(|a, b| (a.belt, a.end) == (b.belt, b.end)) {
        let straight = same_end.iter().find(|contact| contact.meeting != Meeting::Side);
        let mut sides = same_end.iter().filter(|contact| is_branch(contact, &all, courses));
        // At a crossroads, ends that face each other belong to the belt that runs through.
        let through = sides.clone().find(|contact| {
            contact.meeting == Meeting::Side && twin(contact, &all, courses).is_none()
        });
        chosen.extend(through.or(straight).or_else(|| sides.next()));
    }
    chosen
}

fn meeting(course: &Course, end: End, other: &Course) -> Option<Meeting> {
    let tip = course.pose_from(end, 0.0);
    let spot = other.locate(tip.position);
    let is_on = spot.height.abs() < HEIGHT
        && spot.across.abs() < other.half_frame() + REACH
        && other.overrun(spot.offset) < f64::from(REACH)
        && spot.up.dot(tip.up) > 0.8;
    let runs_on = |&their_end: &End| {
        let theirs = other.pose_from(their_end, 0.0);
        let way = theirs.position - tip.position;
        !other.curve.is_closed()
            && way.dot(tip.forward).abs() < REACH
            && way.length() < other.width.max(course.width) / 2.0
            // Seen from above, so that a ramp may start there.
            && theirs.right().dot(tip.right()) < -STRAIGHT
    };
    match End::BOTH.into_iter().find(runs_on) {
        _ if !is_on => None,
        Some(their_end) => Some(Meeting::EndToEnd(their_end)),
        None => Mouth::new(course, end, other).map(|_| Meeting::Side),
    }
}

fn tip(contact: &Contact, courses: &[Course]) -> Vec3 {
    courses[contact.belt].pose_from(contact.end, 0.0).position
}

/// In a corner, each of two ends lies on the other's belt.
fn twin<'a>(contact: &Contact, all: &'a [Contact], courses: &[Course]) -> Option<&'a Contact> {
    let reach = courses[contact.belt].width + courses[contact.other].width;
    all.iter().find(|it| {
        (it.belt, it.other) == (contact.other, contact.belt)
            && tip(it, courses).distance(tip(contact, courses)) < reach
    })
}

/// Only one of two twins can be the branch.
fn is_branch(contact: &Contact, all: &[Contact], courses: &[Course]) -> bool {
    let Some(twin) = twin(contact, all, courses) else { return true };
    let tip = |it: &Contact| tip(it, courses);
    let reach = courses[contact.belt].width + courses[contact.other].width;
    let at_end_of = |it: &Contact| {
        let (belt, end) = (it.belt, it.end);
        all.iter().filter(move |other| (other.belt, other.end) == (belt, end))
    };
    // A finish goes on being a belt if it runs straight on, or if several belts start there.
    let is_main = |finish: &Contact| {
        let starts = all.iter().filter(|it| it.other == finish.belt && it.end == End::Start);
        at_end_of(finish).any(|it| it.meeting != Meeting::Side)
            || starts.filter(|it| tip(it).distance(tip(finish)) < reach).count() > 1
    };
    match (contact.end, twin.end) {
        (End::Finish, End::Start) => !is_main(contact),
        (End::Start, End::Finish) => is_main(twin),
        _ => false,
    }
}
