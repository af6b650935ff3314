//! Reads and sets where things are in turn space.

use godot::prelude::*;
use shikake_core::sharing::Turn;
use shikake_core::turn_space::Turns;

use crate::support::scene;
use crate::turn_space::AngleAxis;

/// In the order of their paths, which is the same on every peer.
#[derive(Default)]
pub struct Axes(Vec<InstanceId>);

impl Axes {
    pub fn add(&mut self, node: &Gd<Node>) {
        if scene::is::<AngleAxis>(node) && !self.0.contains(&node.instance_id()) {
            let mut all: Vec<Gd<Node>> =
                self.0.iter().filter_map(|&id| scene::in_tree(id)).collect();
            all.push(node.clone());
            all.sort_by_key(|axis| axis.get_path().to_string());
            self.0 = all.iter().map(Gd::instance_id).collect();
        }
    }

    pub fn of(&self, turn: Turn) -> Option<Gd<AngleAxis>> {
        scene::in_tree(*self.0.get(usize::from(turn.axis))?)
    }

    fn all(&self) -> impl Iterator<Item = (u8, Gd<AngleAxis>)> {
        (0..=u8::MAX).zip(&self.0).filter_map(|(index, &id)| Some((index, scene::in_tree(id)?)))
    }

    pub fn of_viewer(&self) -> Option<Turn> {
        let (index, axis) = self.all().find(|(_, axis)| AngleAxis::space(axis).has_viewer())?;
        Some(Turn::new(index, AngleAxis::space(&axis).view().viewer.net()))
    }

    /// `None` for a node that is on all turns.
    pub fn turn_of(&self, node: &Gd<Node>) -> Option<Turn> {
        self.all().find_map(|(index, axis)| {
            Some(Turn::new(index, AngleAxis::space(&axis).turns_of(node)?.net()))
        })
    }

    /// Moves a node by whole laps, if it is on another.
    pub fn put(&self, node: &Gd<Node>, turn: Option<Turn>) -> Option<()> {
        let (space, wanted) = (AngleAxis::space(&self.of(turn?)?), turn?.net());
        if (space.turns_of(node)?.net() - wanted).abs() > 0.5 {
            space.set_turns_of(node, Turns::new(wanted));
        }
        Some(())
    }
}
