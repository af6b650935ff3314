//! Godot gives no notice of a new mesh, material, shape or layer. So a few items are checked each
//! frame, in turn, which costs the same however many there are.

use std::collections::VecDeque;

use godot::classes::{CollisionObject3D, VisualInstance3D};
use shikake_core::turn_space::world::{Event, Key};
use slotmap::SecondaryMap;

use super::Space;
use crate::support::scene;
use crate::turn_space::apply::Looks;

/// Items near the seam whose materials are checked each frame.
const CUT_CHECKS: usize = 8;
/// Items that are measured again each frame, at most.
const FULL_CHECKS: f32 = 2.0;
/// No item is measured again more often than once in this many frames.
const SHORTEST_ROUND: f32 = 15.0;
const FRAMES_PER_TIDYING: u32 = 600;

#[derive(Default)]
pub struct Polling {
    all: VecDeque<Key>,
    listed: SecondaryMap<Key, ()>,
    /// The items at the seam that are yet to be checked in this round.
    cut: Vec<Key>,
    /// How many full checks may be made now.
    credit: f32,
    frame: u32,
}

impl Polling {
    pub fn join(&mut self, key: Key) {
        if self.listed.insert(key, ()).is_none() {
            self.all.push_back(key);
        }
    }
}

impl Space {
    pub(super) fn poll_items(&self, looks: &mut Looks) {
        let polling = &mut *self.polling.borrow_mut();
        polling.frame = polling.frame.wrapping_add(1);
        if polling.frame.is_multiple_of(FRAMES_PER_TIDYING) {
            looks.tidy();
            self.physics.borrow_mut().forget_footprint();
        }
        if polling.cut.is_empty() {
            polling.cut.extend(looks.cut());
        }
        for key in polling.cut.drain(polling.cut.len().saturating_sub(CUT_CHECKS)..) {
            looks.recheck(key, false);
        }
        let to_measure = std::mem::take(&mut self.backlog.borrow_mut().to_measure);
        for key in to_measure {
            self.recheck(key, looks);
        }

        polling.credit =
            polling.credit.min(1.0) + (polling.all.len() as f32 / SHORTEST_ROUND).min(FULL_CHECKS);
        while polling.credit >= 1.0
            && let Some(key) = polling.all.pop_front()
        {
            if self.directory.borrow().id_of(key).is_some() {
                polling.all.push_back(key);
                polling.credit -= 1.0 + self.recheck(key, looks) as f32 / 8.0;
            }
        }
    }

    /// Measures an item again, and returns how many nodes and shapes that took.
    fn recheck(&self, key: Key, looks: &mut Looks) -> usize {
        let node = self.directory.borrow().node(key);
        let (Some(node), Ok(survey)) = (node, self.survey.try_borrow()) else { return 0 };
        let of_body = self.physics.borrow_mut().recheck(key);
        let (bounds, work) = match of_body {
            // Measuring a large mesh of shapes is slow, and the body knows if they have changed.
            Some(of_body) if scene::is::<CollisionObject3D>(&node) && !survey.is_assembly(key) => {
                of_body
            }
            _ => {
                let (bounds, nodes) = survey.measure(key, &node);
                (bounds, nodes + of_body.map_or(0, |(_, shapes)| shapes))
            }
        };
        drop(survey);
        self.inbox.send(Event::Resize(key, bounds));
        // In the editor, any call to the renderer has the view drawn again.
        let insists = !scene::is_editor();
        looks.recheck(key, insists);
        // A user may have set a volume that is borrowed.
        if insists && !scene::is::<VisualInstance3D>(&node) {
            self.inbox.send(Event::Reshow(key));
        }
        work
    }
}
