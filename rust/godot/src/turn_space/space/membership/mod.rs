//! Works out from the scene tree which nodes are in a space, and where each starts.

mod enrolment;

use godot::classes::{OmniLight3D, SpotLight3D, XrOrigin3D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::turn_space::{Turns, angle_of};

use super::Space;
use super::item::{Lead, Role};
use super::probe::AngleProbe;
use crate::support::scene;
use crate::turn_space::nodes::group::AngleGroup;
use crate::turn_space::nodes::tracker::AngleTracker;
use crate::turn_space::{nodes, physics};

/// The turn that a node was put on. When that changes, the node starts afresh.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Home {
    group: Option<InstanceId>,
    group_turn: i64,
    initial_turn: i64,
}

/// What a node takes over from those above it.
#[derive(Clone, Copy)]
pub struct Context {
    home: Home,
    /// The anchor of the piece that it starts as part of, and that piece's root.
    piece: Option<(Turns, InstanceId)>,
    lead: Lead,
    /// Whether it is hidden and cut, or only tracked.
    is_drawn: bool,
}

impl Context {
    const BARE: Self = Self {
        home: Home { group: None, group_turn: 0, initial_turn: 0 },
        piece: None,
        lead: Lead::Itself,
        is_drawn: false,
    };

    fn with_trackers(mut self, trackers: &[Gd<AngleTracker>]) -> Self {
        if let Some(tracker) = trackers.first() {
            self.home.initial_turn = tracker.bind().initial_turn();
            self.piece = self.piece.filter(|_| self.home.group.is_some());
        }
        self.is_drawn |= trackers.iter().any(|tracker| tracker.bind().is_culled());
        self
    }

    pub fn piece_root(&self) -> Option<InstanceId> {
        self.piece.map(|(_, root)| root)
    }
}

pub struct Members {
    /// The nodes to look at again, and whether each has just entered the tree.
    changed: Vec<(InstanceId, bool)>,
    /// The trackers whose `net_turns` has been set, as replication does every frame.
    requests: Vec<InstanceId>,
    groups: FxHashMap<InstanceId, i64>,
    /// Each tracker's target, and each target's trackers.
    targets: FxHashMap<InstanceId, InstanceId>,
    trackers: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// The viewer, and the root of what moves with it.
    rig: Option<(InstanceId, InstanceId)>,
    pub natural_period: i64,
}

impl Default for Members {
    fn default() -> Self {
        let (changed, requests, groups, targets, trackers) = Default::default();
        Self { changed, requests, groups, targets, trackers, rig: None, natural_period: 2 }
    }
}

impl Members {
    pub fn trackers_of(&self, target: InstanceId) -> impl Iterator<Item = Gd<AngleTracker>> {
        self.trackers
            .get(&target)
            .into_iter()
            .flatten()
            .filter_map(|&id| Gd::try_from_instance_id(id).ok())
    }
}

/// One pass over the changed parts of the tree.
#[derive(Default)]
struct Visit {
    entered: FxHashSet<InstanceId>,
    seen: FxHashSet<InstanceId>,
}

impl Space {
    /// Has the node, and all below it, looked at again.
    pub fn note_change(&mut self, node: InstanceId, has_entered: bool) {
        self.members.changed.push((node, has_entered));
    }

    pub fn note_request(&mut self, tracker: InstanceId) {
        self.members.requests.push(tracker);
    }

    pub(super) fn admit_changes(&mut self) {
        self.find_rig();
        if !self.members.changed.is_empty() {
            self.visit_changed();
        }
        std::mem::take(&mut self.members.requests)
            .into_iter()
            .for_each(|id| self.grant_request(id));
    }

    fn visit_changed(&mut self) {
        let changed = std::mem::take(&mut self.members.changed);
        let entered = changed.iter().filter(|(_, has_entered)| *has_entered).map(|(id, _)| *id);
        let mut visit = Visit { entered: entered.collect(), ..Visit::default() };
        let mut roots: Vec<InstanceId> = Vec::new();
        for &(id, _) in &changed {
            roots.push(id);
            roots.extend(self.register_tracker(id));
        }
        // Outer nodes first, since the inner ones take over from them.
        let mut roots: Vec<Gd<Node>> = roots.into_iter().filter_map(scene::in_tree).collect();
        roots.sort_by_cached_key(|root| scene::ancestors(root).count());
        for root in roots {
            if !visit.seen.contains(&root.instance_id()) && !scene::is::<AngleProbe>(&root) {
                let outer = self.context_above(&root);
                self.visit(&root, outer, &mut visit);
            }
        }
        for (id, _) in changed {
            self.grant_request(id);
        }
        self.members.groups.retain(|&id, _| scene::in_tree::<Node>(id).is_some());
        self.members.natural_period =
            self.members.groups.values().fold(2, |period, turn| period.max(turn + 1));
    }

    /// The player's body has to be on the viewer's turn, though it is in no group.
    fn find_rig(&mut self) {
        let viewer = self.settings.viewer.as_ref().filter(|_| !scene::is_editor());
        if self.members.rig.map(|(viewer, _)| viewer) == viewer.map(Gd::instance_id)
            && self.members.changed.is_empty()
        {
            return;
        }
        let rig = viewer.map(|viewer| {
            let chain =
                || std::iter::once(viewer.clone().upcast::<Node>()).chain(scene::ancestors(viewer));
            let root =
                chain().find(physics::is_mover).or_else(|| chain().find(scene::is::<XrOrigin3D>));
            (viewer.instance_id(), root.map_or(viewer.instance_id(), |root| root.instance_id()))
        });
        let old = std::mem::replace(&mut self.members.rig, rig);
        if old != rig {
            self.members.changed.extend(old.into_iter().chain(rig).map(|(_, root)| (root, false)));
        }
    }

    /// Files the node if it is or was a tracker of this axis, and returns the targets concerned.
    fn register_tracker(&mut self, id: InstanceId) -> impl Iterator<Item = InstanceId> + use<> {
        let members = &mut self.members;
        let old = members.targets.remove(&id);
        if let Some(target) = old {
            members.trackers.entry(target).or_default().retain(|&other| other != id);
            if members.trackers[&target].is_empty() {
                members.trackers.remove(&target);
            }
        }
        let tracker = Gd::<AngleTracker>::try_from_instance_id(id).ok();
        if let Some(gone) =
            tracker.as_ref().filter(|tracker| !tracker.is_inside_tree() && !scene::is_editor())
        {
            old.and_then(|target| self.items.get(&target))
                .inspect(|item| gone.bind().remember(item.turns));
        }
        let tracker = tracker.filter(|tracker| tracker.is_inside_tree());
        let ours = tracker.filter(|tracker| {
            tracker.bind().find_axis().map(|axis| axis.instance_id()) == self.settings.axis
        });
        let new = ours
            .and_then(|tracker| tracker.bind().find_target())
            .map(|target| target.instance_id());
        if let Some(target) = new {
            members.targets.insert(id, target);
            members.trackers.entry(target).or_default().push(id);
        }
        old.into_iter().chain(new)
    }

    /// Applies a `net_turns` that was set on the node, if it is a tracker of this axis.
    fn grant_request(&mut self, id: InstanceId) {
        if let Some(&target) = self.members.targets.get(&id)
            && let Some(turns) =
                scene::in_tree::<AngleTracker>(id).and_then(|tracker| tracker.bind().take_request())
        {
            self.shift(target, turns);
        }
    }

    fn context_of_group(&mut self, group: &Gd<AngleGroup>) -> Option<Context> {
        let (id, turn) = (group.instance_id(), group.bind().turn());
        if nodes::axis_of(group).map(|axis| axis.instance_id()) != self.settings.axis {
            self.members.groups.remove(&id);
            return None;
        }
        self.members.groups.insert(id, turn);
        Some(Context {
            home: Home { group: Some(id), group_turn: turn, initial_turn: 0 },
            is_drawn: true,
            ..Context::BARE
        })
    }

    fn context_above(&mut self, node: &Gd<Node>) -> Option<Context> {
        for ancestor in scene::ancestors(node) {
            let id = ancestor.instance_id();
            if let Some(item) = self.items.get(&id).filter(|item| item.lead != Lead::Nothing) {
                // A bare node on the axis only holds things together, so a newcomer is a piece of its own.
                let origin =
                    self.settings.world_to_axis.transform_point3(item.transform.translation.into());
                let is_folder = matches!(item.role, Role::None)
                    && item.context.lead == Lead::Itself
                    && angle_of(origin).is_none();
                let piece = item.context.piece.filter(|_| !is_folder || scene::is_editor());
                return Some(Context {
                    piece: piece.map(|(_, root)| (item.turns, root)),
                    ..item.context
                });
            }
            if let Ok(group) = ancestor.try_cast() {
                return self.context_of_group(&group);
            }
        }
        None
    }

    fn visit(&mut self, node: &Gd<Node>, outer: Option<Context>, visit: &mut Visit) {
        visit.seen.insert(node.instance_id());
        if scene::is::<OmniLight3D>(node) || scene::is::<SpotLight3D>(node) {
            self.lamps.insert(node.instance_id(), node.clone().cast());
        }
        let inner = match_class! { node.clone(),
            _ @ AngleProbe => return,
            group @ AngleGroup => self.context_of_group(&group),
            _ => self.enrol(node, outer, visit),
        };
        for child in scene::all_children(node) {
            self.visit(&child, inner, visit);
        }
    }
}
