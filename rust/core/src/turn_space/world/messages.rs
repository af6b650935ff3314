//! What a world is told, and what it answers.

use glam::{Affine3A, Vec3};

use crate::turn_space::{Bounds, Turns, Visibility};

slotmap::new_key_type! {
    /// Names one item. The world's owner makes the keys, with a `SlotMap`.
    pub struct Key;
}

/// Why a step is taken. Each phase does the work of the one before it too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// To answer a question: only the viewer and the events are taken in.
    Query,
    /// For physics: whatever collides or is tracked is placed.
    Tick,
    /// For drawing: all that is awake is placed, and gets its look.
    Frame,
}

/// One room of turn space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// Tells apart two rooms on one turn.
    pub id: u64,
    /// The turn that it is on.
    pub turn: i64,
}

/// How an item goes out of view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    /// There is nothing of it to see or hear.
    #[default]
    Unseen,
    /// It is cut pixel by pixel.
    Geometry,
    /// It is cut, and each of its instances has an anchor of its own.
    Instances,
    /// As `Instances`, but they may fly anywhere.
    Particles,
    /// It fades, as a light or a sound does.
    Fading,
    /// It appears and disappears whole.
    Whole,
}

/// What was found out about a node. Parents have to be entered before their children.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entry {
    /// The nearest item above it, short of its room.
    pub parent: Option<Key>,
    /// The room that it is in, if any.
    pub room: Option<Room>,
    /// What kind of thing it is.
    pub kind: Kind,
    /// In its own space.
    pub bounds: Bounds,
    /// The bounds with its descendants, if it has any that `bounds` leaves out.
    pub piece_bounds: Option<Bounds>,
    /// The initial turn of its tracker, if it has one.
    pub tracker: Option<i64>,
    /// Its anchor is set by hand, and comes from [`Poses::anchor`].
    pub has_anchor: bool,
    /// It is the root of what moves with the viewer.
    pub is_rig: bool,
    /// It is a body that moves by itself, and so counts its own laps.
    pub is_mover: bool,
    /// It has a part in physics, which has to hear of its every [`Placement`].
    pub collides: bool,
    /// It never sleeps, because a notice of its moving would come too late.
    pub is_restless: bool,
    /// It has been taken out of its room, and keeps its place in turn space. One that is new to
    /// this world starts within half a turn of the viewer.
    pub is_carried: bool,
    /// It is outside turn space, and so on all turns. Only physics cares for it.
    pub is_outside: bool,
}

/// What has an item in its grip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    /// The player on this machine.
    Viewer,
    /// Another item, such as a robot.
    Item(Key),
}

/// Something that has happened since the last step.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A node is new, or has to be looked at again. It keeps its laps unless its room has changed.
    Enter(Key, Entry),
    /// A node has gone.
    Leave(Key),
    /// A node has other bounds, in its own space.
    Resize(Key, Bounds),
    /// A sleeper has moved.
    Move(Key),
    /// Its look may have been overwritten, and has to be given again.
    Reshow(Key),
    /// Its angle is about to be asked for.
    Locate(Key),
    /// It has been taken, or let go.
    Hold(Key, Option<Holder>),
    /// Moves it by whole turns, with all that goes with it, to the angle nearest to this.
    SetTurns(Key, Turns),
    /// Sets the viewer's laps. `None` starts it afresh on its initial turn.
    SetViewer(Option<Turns>),
}

/// Where things are now, in world space. The world asks only about items that may have moved.
pub trait Poses {
    /// `None` for one that has no place just now, and so stays where it was.
    fn transform(&self, key: Key) -> Option<Affine3A>;

    /// Where it is drawn, which differs under physics interpolation.
    fn drawn_transform(&self, key: Key) -> Option<Affine3A> {
        self.transform(key)
    }

    /// The anchor that was set by hand.
    fn anchor(&self, _key: Key) -> Option<Vec3> {
        None
    }
}

impl Poses for slotmap::SlotMap<Key, Affine3A> {
    fn transform(&self, key: Key) -> Option<Affine3A> {
        self.get(key).copied()
    }
}

/// How an item has to look and sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// How much of it is drawn.
    pub visibility: Visibility,
    /// From [`Extent::shared_anchor`](crate::turn_space::Extent::shared_anchor).
    pub anchor: u32,
    /// Whether its anchor is within half a turn of the eye.
    pub is_seen: bool,
    /// From 0 to 1, for what fades.
    pub strength: f32,
}

/// Where an item that collides is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Which item.
    pub key: Key,
    /// Its pose.
    pub transform: Affine3A,
    /// `None` for one that is on all turns.
    pub turns: Option<Turns>,
    /// Whether it goes with the viewer, as something held does.
    pub follows_viewer: bool,
}

/// What a tracked item's trackers have to tell of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Announcement {
    /// It is now on this turn.
    Turn(i64),
    /// It has come within half a turn of the viewer, or has left.
    Presence(bool),
}

/// What a step leaves to be done.
#[derive(Debug, Default)]
pub struct Effects {
    /// Colliders that have moved or changed turn.
    pub placed: Vec<Placement>,
    /// Items whose look has changed.
    pub shown: Vec<(Key, Look)>,
    /// Signals to send.
    pub announced: Vec<(Key, Announcement)>,
    /// These are no longer looked at, so their next move has to be told with [`Event::Move`].
    pub asleep: Vec<Key>,
    /// These have come to rest, and may have other bounds by now. A label has none in its first frame.
    pub to_measure: Vec<Key>,
    /// While editing: the pieces that were moved, and have to be entered again.
    pub to_restart: Vec<Key>,
}
