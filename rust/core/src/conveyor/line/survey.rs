//! Which belts are near each other and which are joined, worked out again only when that can change.

use glam::Vec3;

use super::{Id, Line, Site};
use crate::conveyor::course::{Course, End};
use crate::conveyor::junction::{self, Branch, Meeting, Partner, Surroundings};

/// Belts whose bounds are closer than this, seen from above, are neighbours.
const NEAR: f32 = 0.6;

/// An end of `belt` that lies on `other`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Joint {
    pub belt: Id,
    pub end: End,
    pub other: Id,
    pub meeting: Meeting,
}

#[derive(Default)]
pub(super) struct Survey {
    is_current: bool,
    /// Whether a junction has been put off until its belts stand still.
    is_incomplete: bool,
    revision: u64,
    pub joints: Vec<Joint>,
    neighbours: Vec<Neighbour>,
}

struct Neighbour {
    of: Id,
    id: Id,
    /// In the space of the belt whose neighbour it is.
    course: Course,
    joins: bool,
}

impl Neighbour {
    fn is_like(&self, other: &Self) -> bool {
        (self.of, self.id, self.joins) == (other.of, other.id, other.joins)
            && self.course.is_like(&other.course)
    }
}

impl Survey {
    pub fn outdate(&mut self) {
        self.is_current = false;
    }
}

impl Line {
    /// A number that changes whenever any belt's surroundings may have.
    pub fn revision(&mut self) -> u64 {
        if !std::mem::replace(&mut self.survey.is_current, true) {
            let (now, before) = (self.find_neighbours(), &self.survey.neighbours);
            let is_same = |(a, b): (&Neighbour, &Neighbour)| a.is_like(b);
            // Belts that move together, as on a ship, stay as they are.
            let is_unchanged = now.len() == before.len() && now.iter().zip(before).all(is_same);
            if !is_unchanged || self.survey.is_incomplete {
                let (passing, joints): (Vec<_>, _) =
                    self.find_joints().into_iter().partition(|it| self.is_passing(it, &now));
                self.are_outlets_laid &= joints == self.survey.joints;
                self.survey.is_incomplete = !passing.is_empty();
                (self.survey.joints, self.survey.neighbours) = (joints, now);
                self.survey.revision += 1;
            }
        }
        self.survey.revision
    }

    /// The belts that are near one, in its space.
    pub fn neighbours(&self, belt: Id) -> impl Iterator<Item = (Id, &Course)> {
        let own = self.survey.neighbours.iter().filter(move |it| it.of == belt);
        own.map(|it| (it.id, &it.course))
    }

    /// The belts that one has to give way to. Its `neighbours` are left empty.
    pub fn surroundings(&mut self, belt: Id) -> Surroundings {
        self.revision();
        let (mut around, joints) = (Surroundings::default(), &self.survey.joints);
        let seen =
            |id: Id| self.runs[&id].site.course.seen_from(self.runs[&belt].site.course.place);
        let mut mains = vec![belt];
        for joint in joints.iter().filter(|joint| joint.belt == belt) {
            around.ends[joint.end as usize] = match joint.meeting {
                Meeting::Side => Partner::Side(seen(joint.other)),
                Meeting::EndToEnd(_) => {
                    mains.push(joint.other);
                    Partner::End
                }
            };
        }
        let is_branch = |it: &&Joint| {
            it.meeting == Meeting::Side && it.belt != belt && mains.contains(&it.other)
        };
        let branches = joints.iter().filter(is_branch);
        around.branches = branches
            .map(|it| Branch { course: seen(it.belt), end: it.end, main: seen(it.other) })
            .collect();
        around
    }

    /// A belt on a turntable sweeps across others, and should not open their rails as it goes.
    fn is_passing(&self, joint: &Joint, now: &[Neighbour]) -> bool {
        let is_moving = |id: Id| self.runs[&id].site.is_moving;
        let mut pair = now.iter().filter(|it| (it.of, it.id) == (joint.belt, joint.other));
        joint.meeting == Meeting::Side
            && (is_moving(joint.belt) || is_moving(joint.other))
            && pair.any(|it| !self.survey.neighbours.iter().any(|before| before.is_like(it)))
    }

    fn find_neighbours(&self) -> Vec<Neighbour> {
        let sites: Vec<(Id, &Site, (Vec3, Vec3))> =
            self.runs.iter().map(|(&id, run)| (id, &run.site, run.site.course.bounds())).collect();
        let mut all = Vec::new();
        for &(of, own, (own_low, own_high)) in &sites {
            for &(id, other, (low, high)) in &sites {
                let apart = (low - own_high).max(own_low - high);
                if id != of && other.world == own.world && apart.x.max(apart.z) < NEAR {
                    let course = other.course.seen_from(own.course.place);
                    all.push(Neighbour { of, id, course, joins: other.joins });
                }
            }
        }
        all
    }

    fn find_joints(&self) -> Vec<Joint> {
        let mut joining: Vec<_> = self.runs.iter().filter(|(_, run)| run.site.joins).collect();
        joining.sort_by_key(|(_, run)| run.site.world);
        let mut joints = Vec::new();
        for world in joining.chunk_by(|a, b| a.1.site.world == b.1.site.world) {
            let courses: Vec<_> = world.iter().map(|(_, run)| run.site.course.clone()).collect();
            joints.extend(junction::contacts(&courses).into_iter().map(|it| Joint {
                belt: *world[it.belt].0,
                end: it.end,
                other: *world[it.other].0,
                meeting: it.meeting,
            }));
        }
        joints
    }
}
