//! What a world knows of one node.

use glam::{Affine3A, Vec3A, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::{Entry, Holder, Key, Kind, Look, Room};
use crate::turn_space::{Extent, Span, Turns};

/// How far round the axis a plain mesh may go before it is placed again, in radians. That is a
/// sixth of the margin with which it is cut ahead of the seam.
const CREEP: f32 = 0.024;

/// Where an item's count of laps comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lead {
    /// It counts its own.
    Itself,
    /// It stays within half a turn of another item, so that the parts of a thing never part.
    Item(Key),
    Viewer,
    /// It is outside turn space, and so on all turns.
    Nothing,
}

/// The turn that a node was put on. When that changes, the node starts afresh.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Home {
    pub room: Option<Room>,
    /// Of the nearest tracker at or above it.
    pub initial_turn: i64,
}

/// Nodes that start together, so that the doorway does not part a table from its cup.
#[derive(Clone, Copy)]
pub struct Piece {
    pub root: Key,
    pub anchor: Turns,
}

/// The nearest net angle to `from` that has this fraction.
pub fn nearest(from: Turns, angle: f64) -> Turns {
    Extent::Aside { angle, reach: [0.0; 2] }.follow(from)
}

pub struct Item {
    pub entry: Entry,
    pub lead: Lead,
    /// Spares a look at `ties` for the many that have never had any.
    pub has_followers: bool,

    pub transform: Affine3A,
    /// Where one of its points was when it last moved, to tell when it stops.
    pub crept_to: Vec3A,
    pub extent: Extent,
    /// The angle of the anchor that was set by hand.
    pub chosen_angle: Option<f64>,
    /// Its extent as it is drawn, while that lags behind.
    pub drawn_extent: Option<Extent>,
    pub turns: Turns,
    pub span: Span,

    /// Frames since it last moved, or `None` while it sleeps.
    pub still_for: Option<u8>,
    pub is_touched: bool,
    pub is_watched: bool,
    /// As it was last shown.
    pub look: Option<Look>,
    /// Boxed, so that the items that are read in every frame lie close together.
    pub ties: Box<Ties>,
}

/// An item's relations to others, and its history.
#[derive(Default)]
pub struct Ties {
    pub home: Home,
    pub piece: Option<Piece>,
    /// The step in which it was last entered.
    pub entered_in: u64,
    /// The frame in which its count was last started or set.
    pub set_in: u64,
    pub children: FxHashSet<Key>,
    pub followers: Vec<Key>,
    pub holder: Option<Holder>,
    pub held: Vec<Key>,
    /// The turn and the presence that its trackers last told of.
    pub announced: Option<(i64, bool)>,
}

impl Item {
    pub fn new(entry: Entry) -> Self {
        Self {
            entry,
            lead: Lead::Nothing,
            has_followers: false,
            transform: Affine3A::IDENTITY,
            crept_to: Vec3A::NAN,
            extent: Extent::Surrounding,
            chosen_angle: None,
            drawn_extent: None,
            turns: Turns::default(),
            span: Span::default(),
            still_for: None,
            is_touched: false,
            is_watched: false,
            look: None,
            ties: Box::default(),
        }
    }

    /// Whether what is below it follows it, rather than counting laps of its own.
    pub fn leads(&self) -> bool {
        self.entry.is_mover || self.entry.tracker.is_some() || self.ties.holder.is_some()
    }

    /// Whether it is still on the move, but so near to where it was placed that its look stands.
    /// Working out an angle is most of what a moving mesh costs.
    pub fn creeps_to(&mut self, transform: &Affine3A, world_to_axis: &Affine3A) -> bool {
        let entry = &self.entry;
        let is_plain = entry.kind == Kind::Geometry
            && !(entry.collides || entry.has_anchor || self.has_followers)
            && entry.tracker.is_none();
        let corner = transform.transform_point3a(Vec3A::ONE);
        if !is_plain || std::mem::replace(&mut self.crept_to, corner) == corner {
            return false;
        }
        let (now, then) = (*world_to_axis * *transform, *world_to_axis * self.transform);
        let change = Affine3A {
            matrix3: now.matrix3 - then.matrix3,
            translation: now.translation - then.translation,
        };
        let (placed, drift) = (entry.bounds.transformed(&then), entry.bounds.transformed(&change));
        let from_axis = placed.center.xz().length() - placed.half_size.xz().length();
        (drift.center.abs() + drift.half_size).xz().length() < from_axis * CREEP
    }

    /// Its first angle, as part of a piece whose anchor is `piece`.
    pub fn start(&self, piece: Turns) -> Turns {
        match (self.chosen_angle, self.extent) {
            (Some(angle), _) => Turns::start(piece.whole, angle),
            (None, Extent::Surrounding) => Turns::middle(piece.whole),
            (None, extent) => extent.follow(piece),
        }
    }

    /// Its angle that is nearest to `from`.
    pub fn follow(&self, from: Turns) -> Turns {
        match self.chosen_angle {
            Some(angle) => nearest(from, angle),
            None => self.extent.follow(from),
        }
    }

    /// The angle from which its extent is measured, which a chosen anchor may be some way from.
    pub fn center(&self) -> Turns {
        self.extent.follow(self.turns)
    }

    /// The angles over which it may be seen or heard, both where it is and where it is drawn.
    pub fn find_span(&self, fade: f32) -> Span {
        let span_of = |extent: Extent| {
            let [before, after] = extent.reach();
            let extra = match self.entry.kind {
                Kind::Fading => fade,
                // Instances are anchored singly, so those in the doorway reach past it.
                Kind::Instances | Kind::Particles if extent == Extent::Surrounding => 0.25,
                Kind::Particles => 0.6,
                _ => 0.0,
            };
            Span::new(extent.follow(self.turns), [before - extra, after + extra])
        };
        let span = span_of(self.extent);
        self.drawn_extent.map_or(span, |drawn| span.union(span_of(drawn)))
    }
}
