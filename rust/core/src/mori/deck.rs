//! Floors, united into decks.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::outline::Outline;
use super::tree::Limb;

/// A sound floor marker.
#[derive(Clone)]
pub struct Floor {
    /// Among the layout's.
    pub index: usize,
    pub key: u64,
    pub height: f32,
    pub has_railing: bool,
    pub outline: Arc<Outline>,
}

#[derive(Clone, Default)]
pub struct Deck {
    /// The same for the same floors and limbs.
    pub key: u64,
    pub height: f32,
    pub whole: Outline,
    /// Less the limbs that come up through it.
    pub outline: Outline,
    /// The floors that want no railing.
    pub open: Outline,
    pub bounds: (Vec2, Vec2),
}

pub fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

/// Boxes, to be searched by a box.
#[derive(Default)]
pub struct Index(RTree<Entry>);

type Entry = GeomWithData<Rectangle<[f32; 3]>, usize>;

fn entry((number, (low, high)): (usize, (Vec3, Vec3))) -> Entry {
    GeomWithData::new(Rectangle::from_corners(low.to_array(), high.to_array()), number)
}

impl Index {
    pub fn new(boxes: impl Iterator<Item = (Vec3, Vec3)>) -> Self {
        Self::numbered(boxes.enumerate())
    }

    pub fn numbered(boxes: impl Iterator<Item = (usize, (Vec3, Vec3))>) -> Self {
        Self(RTree::bulk_load(boxes.map(entry).collect()))
    }

    pub fn add(&mut self, bounds: (Vec3, Vec3), number: usize) {
        self.0.insert(entry((number, bounds)));
    }

    pub fn any_at(&self, point: Vec3, test: impl FnMut(usize) -> bool) -> bool {
        let hits = self.0.locate_in_envelope_intersecting(AABB::from_point(point.to_array()));
        hits.map(|hit| hit.data).any(test)
    }

    /// No more than `most` of those that `near` gives.
    pub fn some_near(&self, (low, high): (Vec3, Vec3), most: usize) -> Vec<usize> {
        let hits = self
            .0
            .locate_in_envelope_intersecting(AABB::from_corners(low.to_array(), high.to_array()));
        let mut indices: Vec<usize> = hits.map(|hit| hit.data).take(most).collect();
        indices.sort_unstable();
        indices
    }

    /// In ascending order.
    pub fn near(&self, bounds: (Vec3, Vec3)) -> Vec<usize> {
        self.some_near(bounds, usize::MAX)
    }
}

impl Floor {
    /// Its bounds, `slack` high above and below.
    pub fn reach(&self, slack: f32) -> (Vec3, Vec3) {
        let (low, high) = self.outline.bounds();
        (lift(low - 0.01, self.height - slack), lift(high + 0.01, self.height + slack))
    }
}

/// Gathers `count` things into groups along `links`. Each group is in ascending order.
pub fn groups(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    let mut leaders: Vec<usize> = (0..count).collect();
    let find = |leaders: &mut [usize], mut member: usize| {
        while leaders[member] != member {
            leaders[member] = leaders[leaders[member]];
            member = leaders[member];
        }
        member
    };
    for link in links {
        let [a, b] = link.map(|member| find(&mut leaders, member));
        leaders[a.max(b)] = a.min(b);
    }
    let mut groups = vec![Vec::new(); count];
    for member in 0..count {
        groups[find(&mut leaders, member)].push(member);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

impl Deck {
    /// The largest floor comes first, and sets the height.
    pub fn new(key: u64, floors: &[&Floor], limbs: &[&Limb]) -> Self {
        let whole = match floors {
            [only] => Outline::clone(&only.outline),
            _ => Outline::union(floors.iter().map(|floor| &*floor.outline)),
        };
        let height = floors[0].height;
        let sections: Vec<Outline> = limbs.iter().flat_map(|limb| limb.sections(height)).collect();
        let open = floors.iter().filter(|floor| !floor.has_railing).map(|floor| &*floor.outline);
        Self {
            key,
            height,
            outline: whole.without(&Outline::union(&sections)),
            open: Outline::union(open),
            bounds: whole.bounds(),
            whole,
        }
    }

    /// With holes for stairs to come up through.
    pub fn opened<'a>(&self, key: u64, openings: impl Iterator<Item = &'a Outline>) -> Self {
        let holes = Outline::union(openings);
        let [whole, outline] = [&self.whole, &self.outline].map(|it| it.without(&holes));
        Self { key, whole, outline, open: self.open.clone(), ..*self }
    }

    /// Whether a point is within `margin` of the deck or of the room above it.
    pub fn blocks(&self, point: Vec3, headroom: f32, margin: f32) -> bool {
        let at = Vec2::new(point.x, point.z);
        (-margin - 0.5..headroom + margin).contains(&(point.y - self.height))
            && at.clamp(self.bounds.0, self.bounds.1).distance(at) <= margin
            && (self.whole.contains(at)
                || self.whole.closest(at).is_some_and(|edge| edge.distance(at) < margin))
    }
}
