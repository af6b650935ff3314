//! Does each action to both the world and the model, and compares them after every frame.

use std::f64::consts::TAU;

use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SlotMap;

use super::model::{Grip, Model, Place, THINGS, Thing, nearest};
use super::physics::Written;
use crate::turn_space::world::contacts::{Collider, Contacts, Reserved, Role};
use crate::turn_space::world::*;
use crate::turn_space::{Bounds, Turns, Visibility};

const RADIUS: f32 = 2.0;
const MESH: Bounds = Bounds { center: Vec3::ZERO, half_size: Vec3::splat(0.1) };
/// So large that many overlap.
const SHAPE: Bounds = Bounds { center: Vec3::ZERO, half_size: Vec3::splat(0.9) };

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Walk(f64),
    Teleport(i64),
    Move(usize, f64),
    SetTurns(usize, i64),
    Grab(usize),
    Give(usize, usize),
    Drop(usize),
    ReparentToRig(usize),
    ReparentToLevel(usize),
    ReparentToRoom(usize, i64),
    Free(usize),
    Wait(usize),
}

pub struct Game {
    pub model: Model,
    pub world: World,
    contacts: Contacts,
    written: Written,
    poses: SlotMap<Key, Affine3A>,
    keys: Vec<Key>,
    rig: Key,
    events: Vec<Event>,
    asleep: FxHashSet<Key>,
    looks: FxHashMap<Key, Look>,
}

fn at(angle: f64) -> Affine3A {
    Affine3A::from_translation(Vec3::X.rotate_y((angle.rem_euclid(1.0) * TAU) as f32) * RADIUS)
}

impl Game {
    pub fn new(seed: u64, period: i64) -> Self {
        let (model, mut poses) = (Model::new(seed, period), SlotMap::with_key());
        let keys = model.things.iter().flatten().map(|it| poses.insert(at(it.angle))).collect();
        let rig = poses.insert(at(model.viewer));
        let entry = Entry { is_rig: true, is_mover: true, is_restless: true, ..Entry::default() };
        let (world, contacts, written, asleep, looks) = Default::default();
        let events = vec![Event::Enter(rig, entry)];
        let mut game =
            Self { model, world, contacts, written, poses, keys, rig, events, asleep, looks };
        for index in 0..THINGS {
            game.enter(index);
        }
        game.frame();
        game
    }

    fn enter(&mut self, index: usize) {
        let (Some(thing), key) = (self.model.things[index], self.keys[index]) else { return };
        let (parent, room) = match thing.place {
            Place::Room(turn) => (None, Some(Room { id: turn as u64, turn })),
            Place::Level => (None, None),
            Place::Rig => (Some(self.rig), None),
            Place::Below(parent) => (Some(self.keys[parent]), None),
        };
        let entry = Entry {
            parent,
            room,
            kind: Kind::Geometry,
            bounds: MESH,
            is_mover: thing.role == Some(Role::Mover),
            collides: thing.role.is_some(),
            is_restless: thing.is_restless(),
            is_carried: matches!(thing.place, Place::Level | Place::Rig),
            ..Entry::default()
        };
        self.events.push(Event::Enter(key, entry));
    }

    /// The mover that a thing belongs with, if it still exists. Its mesh is the next thing.
    fn mover(&mut self, index: usize) -> Option<(usize, &mut Thing)> {
        let index = index / 4 * 4;
        Some((index, self.model.things[index].as_mut()?))
    }

    pub fn play(&mut self, action: Action) {
        self.act(action);
        self.frame();
    }

    fn act(&mut self, action: Action) -> Option<()> {
        match action {
            Action::Walk(step) => self.model.viewer += step,
            Action::Teleport(laps) => {
                self.model.viewer += laps as f64;
                self.events.push(Event::SetViewer(Some(Turns::new(self.model.viewer))));
            }
            Action::Move(index, step) => {
                let (thing, key) = (self.model.things[index].as_mut()?, self.keys[index]);
                thing.angle = (thing.angle + step).rem_euclid(1.0);
                self.poses[key] = at(thing.angle);
                if self.asleep.remove(&key) {
                    self.events.push(Event::Move(key));
                }
            }
            Action::SetTurns(index, laps) => {
                let (index, &mut thing) = self.mover(index)?;
                let goal = thing.net + laps as f64;
                self.events.push(Event::SetTurns(self.keys[index], Turns::new(goal)));
                match (thing.grip, thing.place) {
                    (Some(_), _) => {}
                    (None, Place::Rig) => self.model.viewer += laps as f64,
                    (None, _) => self.mover(index)?.1.net = goal,
                }
            }
            Action::Grab(index) => self.grip(index, Some(Grip::Player))?,
            // Holders come later in the list, so that no two hold each other.
            Action::Give(index, holder) if holder / 4 > index / 4 => {
                self.model.things[holder]?;
                self.grip(index, Some(Grip::Thing(holder)))?;
            }
            Action::Give(..) => {}
            Action::Drop(index) => self.grip(index, None)?,
            Action::ReparentToRig(index) => self.reparent(index, Place::Rig)?,
            Action::ReparentToLevel(index) => self.reparent(index, Place::Level)?,
            Action::ReparentToRoom(index, turn) => self.reparent(index, Place::Room(turn))?,
            Action::Free(index) if index % 4 == 0 => {
                self.free(index);
                self.free(index + 1);
            }
            Action::Free(index) => self.free(index),
            Action::Wait(frames) => (1..frames).for_each(|_| self.frame()),
        }
        Some(())
    }

    fn grip(&mut self, index: usize, grip: Option<Grip>) -> Option<()> {
        let (index, thing) = self.mover(index)?;
        thing.grip = grip;
        let holder = grip.map(|grip| match grip {
            Grip::Player => Holder::Viewer,
            Grip::Thing(holder) => Holder::Item(self.keys[holder]),
        });
        self.events.push(Event::Hold(self.keys[index], holder));
        Some(())
    }

    fn reparent(&mut self, index: usize, place: Place) -> Option<()> {
        let (index, thing) = self.mover(index)?;
        // Only what goes straight from one room into another starts afresh.
        if let (Place::Room(old), Place::Room(new)) = (thing.place, place)
            && old != new
        {
            thing.net = new as f64 + thing.angle;
        }
        thing.place = place;
        self.enter(index);
        self.enter(index + 1);
        Some(())
    }

    fn free(&mut self, index: usize) {
        self.model.things[index] = None;
        for thing in self.model.things.iter_mut().flatten() {
            thing.grip = thing.grip.filter(|&grip| grip != Grip::Thing(index));
        }
        self.events.push(Event::Leave(self.keys[index]));
        self.contacts.remove(self.keys[index]);
    }

    fn frame(&mut self) {
        self.model.update();
        self.poses[self.rig] = at(self.model.viewer);
        let viewer = Some(self.poses[self.rig].translation.into());
        let settings = Settings { period: self.model.period, viewer, ..Settings::default() };
        for phase in [Phase::Query, Phase::Tick, Phase::Frame] {
            let events = std::mem::take(&mut self.events);
            let effects = self.world.step(phase, settings, events, &self.poses);
            self.asleep.extend(effects.asleep);
            self.looks.extend(effects.shown);
            for placement in effects.placed {
                self.place_collider(placement);
            }
        }
        self.written.take(self.contacts.resolve(self.world.view(), Reserved::default()));

        approx::assert_abs_diff_eq!(
            self.world.view().viewer.net(),
            self.model.viewer,
            epsilon = 1e-4
        );
        for index in 0..THINGS {
            self.compare(index);
            for other in (0..THINGS).filter(|&other| other != index) {
                self.compare_pair(index, other);
            }
        }
    }

    fn place_collider(&mut self, placement: Placement) -> Option<()> {
        let thing = self.model.things[self.keys.iter().position(|&key| key == placement.key)?]?;
        let collider = Collider {
            role: thing.role?,
            layer: thing.layer,
            mask: thing.mask,
            is_halved: false,
            reach: SHAPE.transformed(&placement.transform),
            turns: placement.turns,
            follows_viewer: placement.follows_viewer,
        };
        self.contacts.set(placement.key, collider);
        Some(())
    }

    fn compare(&self, index: usize) {
        let key = self.keys[index];
        let Some(thing) = self.model.things[index] else {
            return assert_eq!(self.world.turns(key), None);
        };
        let turns = self.world.turns(key).unwrap().net();
        // What starts a hair short of the doorway is put in it, and a plain mesh may creep.
        let tolerance = if thing.role.is_some() { 2e-4 } else { 4e-3 };
        assert!(
            approx::abs_diff_eq!(turns, thing.net, epsilon = tolerance),
            "thing {index} is at {turns}: {thing:?}"
        );

        let is_drawn = |offset: f64| self.model.meet(self.model.viewer, thing.net + offset);
        let is_carried = self.model.leader(index) == Some(Grip::Player);
        let look = self.looks[&key];
        match look.visibility {
            Visibility::Hidden => assert!(!is_drawn(-0.01) && !is_drawn(0.01) && !is_carried),
            Visibility::Whole => assert!(is_carried || (is_drawn(-0.01) && is_drawn(0.01))),
            Visibility::Cut => {
                assert!(is_drawn(-0.06) != is_drawn(0.06), "thing {index} is far from the seam");
                let anchor = f64::from(look.anchor) / 4096.0;
                assert!(self.model.meet(nearest(anchor, thing.angle), thing.net));
            }
        }
        if thing.role.is_some() {
            let own_layers = self.written.layers(key) & 3;
            assert_eq!(own_layers, if is_drawn(0.0) { thing.layer } else { 0 });
        }
    }

    fn compare_pair(&self, index: usize, other_index: usize) -> Option<()> {
        let (one, other) = (self.model.things[index]?, self.model.things[other_index]?);
        let (key, other_key) = (self.keys[index], self.keys[other_index]);
        let gap = (self.poses[key].translation - self.poses[other_key].translation).abs();
        if gap.max_element() > 2.0 * SHAPE.half_size.x {
            return None;
        }
        let is_masked = one.mask & other.layer != 0;
        let meet = self.model.meet(one.net, other.net);
        match (one.role?, other.role?) {
            (Role::Area, _) => {
                let senses = self.written.senses(key, other_key);
                assert_eq!(senses, is_masked && meet, "{one:?} and {other:?}");
            }
            // Of two movers, each stops the other if either's mask says so.
            (Role::Mover, Role::Mover) => {
                let collide = self.written.is_stopped_by(key, other_key)
                    || self.written.is_stopped_by(other_key, key);
                let is_masked = is_masked || other.mask & one.layer != 0;
                assert_eq!(collide, is_masked && meet, "{one:?} and {other:?}");
            }
            (Role::Mover, Role::Fixed) => {
                let is_stopped = self.written.is_stopped_by(key, other_key);
                assert_eq!(is_stopped, is_masked && meet, "{one:?} and {other:?}");
            }
            _ => {}
        }
        Some(())
    }
}
