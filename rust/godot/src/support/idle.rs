//! A node with nothing to do stops processing, and says here what it is waiting for.
//!
//! Some things send no signal when they change, such as where the camera is. Each of those is a
//! [`Gauge`], which is read once a frame however many nodes wait on it.

use glam::DVec3;
use godot::classes::{MultiplayerApi, Viewport};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::convert::ToCore;
use super::globals;
use super::threads;

/// Changes that concern nodes which the changed one does not know of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    /// Any of Mori's markers, species or rides.
    Village,
    Stations,
    Buildings,
    /// A belt has been built or moved, or cargo has come near one.
    Belts,
}

/// How often each topic has changed. A scene that is loaded by a thread changes things too.
#[derive(Default)]
struct Changes([u64; 4]);

impl Topic {
    /// How many changes there have been. It is never 0, so that a new node is always out of date.
    pub fn count(self) -> u64 {
        1 + globals::with_lock(|Changes(counts)| counts[self as usize])
    }

    pub fn note_change(self) {
        globals::with_lock(|Changes(counts)| counts[self as usize] += 1);
        // Another thread's change wakes its nodes at the end of the frame instead.
        if threads::is_main_thread() {
            let gauge = Gauge::Changes(self);
            globals::with(|Watches(watches)| {
                if let Some(watch) = watches.get_mut(&gauge) {
                    watch.update(gauge);
                }
            });
        }
    }
}

/// Something that has to be read in order to know whether it has changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gauge {
    Changes(Topic),
    /// The place of a viewport's camera.
    Camera(InstanceId),
    /// The number of a `MultiplayerAPI`'s peers.
    Peers(InstanceId),
}

impl Gauge {
    /// `None` once there is nothing to read.
    fn read(self) -> Option<DVec3> {
        Some(match self {
            Self::Changes(topic) => DVec3::X * topic.count() as f64,
            Self::Camera(viewport) => {
                let camera = Gd::<Viewport>::try_from_instance_id(viewport).ok()?.get_camera_3d();
                let place = camera.map(|camera| camera.get_global_position().core().as_dvec3());
                place.filter(|place| place.is_finite()).unwrap_or(DVec3::splat(1e9))
            }
            Self::Peers(network) => {
                let network = Gd::<MultiplayerApi>::try_from_instance_id(network).ok()?;
                let count = network.has_multiplayer_peer().then(|| network.get_peers().len());
                DVec3::X * count.unwrap_or(0) as f64
            }
        })
    }
}

/// What wakes a node, besides its own setters.
#[derive(Clone, Copy)]
pub enum Until {
    Change(Topic),
    /// Its camera has gone this many metres, by any path.
    CameraMoves(f32),
    PeersChange,
}

/// Which of a node's two kinds of processing has stopped.
#[derive(Clone, Copy)]
pub enum Step {
    Frames,
    Ticks,
}

impl Step {
    pub fn set(self, node: &mut Node, is_on: bool) {
        match self {
            Self::Frames => node.set_process_internal(is_on),
            Self::Ticks => node.set_physics_process_internal(is_on),
        }
    }

    /// Has a signal with one argument wake a node, for as long as both live.
    pub fn resume_on(self, node: &Gd<Node>, source: &mut Object, signal: &str) {
        let method = match self {
            Self::Frames => "set_process_internal",
            Self::Ticks => "set_physics_process_internal",
        };
        source.connect(signal, &node.callable(method).bind(&[true.to_variant()]).unbind(1));
    }
}

/// One gauge, and the nodes that wait on it.
struct Watch {
    reading: DVec3,
    /// How far the reading has gone in all.
    travelled: f64,
    /// Each is woken when `travelled` passes its figure.
    sleepers: FxHashMap<InstanceId, (f64, Step)>,
    soonest: f64,
}

impl Watch {
    /// Returns whether anyone still waits.
    fn update(&mut self, gauge: Gauge) -> bool {
        let Some(reading) = gauge.read() else { return false };
        self.travelled += std::mem::replace(&mut self.reading, reading).distance(reading);
        if self.travelled > self.soonest {
            for (id, (_, step)) in self.sleepers.extract_if(|_, (due, _)| self.travelled > *due) {
                if let Ok(mut node) = Gd::<Node>::try_from_instance_id(id) {
                    step.set(&mut node, true);
                }
            }
            self.soonest = self.sleepers.values().map(|(due, _)| *due).fold(f64::MAX, f64::min);
        }
        !self.sleepers.is_empty()
    }
}

#[derive(Default)]
struct Watches(FxHashMap<Gauge, Watch>);

/// Has a node woken when something happens. It may also be woken for nothing.
pub fn wait(node: &Gd<Node>, step: Step, until: Until) -> Option<()> {
    let (gauge, distance) = match until {
        Until::Change(topic) => (Gauge::Changes(topic), 0.0),
        Until::CameraMoves(metres) => (Gauge::Camera(node.get_viewport()?.instance_id()), metres),
        Until::PeersChange => (Gauge::Peers(node.get_multiplayer()?.instance_id()), 0.0),
    };
    let (id, reading) = (node.instance_id(), gauge.read()?);
    globals::with(|Watches(watches)| {
        let new =
            || Watch { reading, travelled: 0.0, sleepers: FxHashMap::default(), soonest: f64::MAX };
        let watch = watches.entry(gauge).or_insert_with(new);
        let due = watch.travelled + f64::from(distance.max(0.0));
        watch.sleepers.insert(id, (due, step));
        watch.soonest = watch.soonest.min(due);
    });
    Some(())
}

/// For the end of each frame.
pub fn read_gauges() {
    globals::with(|Watches(watches)| watches.retain(|&gauge, watch| watch.update(gauge)));
}
