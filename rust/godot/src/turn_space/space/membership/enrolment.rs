//! Makes an item of a node that is in the space.

use glam::Affine3A;
use godot::classes::GridMap;
use godot::prelude::*;
use shikake_core::turn_space::{Extent, Turns};

use super::{Context, Visit};
use crate::support::convert::ToCore;
use crate::support::scene;
use crate::turn_space::nodes::collider::AngleCollider;
use crate::turn_space::space::Space;
use crate::turn_space::space::item::{Item, Lead, Role};
use crate::turn_space::{measure, physics};

impl Space {
    /// Makes, keeps or drops the node's item, and returns the context for its children.
    pub(super) fn enrol(
        &mut self,
        node: &Gd<Node>,
        outer: Option<Context>,
        visit: &Visit,
    ) -> Option<Context> {
        let id = node.instance_id();
        let known =
            self.items.get(&id).filter(|item| item.lead != Lead::Nothing && !scene::is_editor());
        let was_carried = known.is_some_and(|item| item.is_carried);
        let is_carried = outer.is_none_or(|outer| outer.home.group.is_none())
            && known.is_some_and(|item| {
                was_carried || (item.context.home.group.is_some() && visit.entered.contains(&id))
            });
        let old_home = known.map(|item| item.context.home);
        let trackers: Vec<_> = self.members.trackers_of(id).collect();
        let is_rig = self.members.rig.is_some_and(|(_, root)| root == id);
        let is_mover = physics::is_mover(node);
        if outer.is_none() && trackers.is_empty() && !is_rig && !is_carried {
            self.enrol_outsider(node, is_mover);
            return None;
        }

        let mut context = outer.unwrap_or(Context::BARE).with_trackers(&trackers);
        context.home = old_home.filter(|_| is_carried).unwrap_or(context.home);
        context.is_drawn |= is_carried;
        let leads = is_mover || !trackers.is_empty();
        let lead = match context.lead {
            _ if is_rig => Lead::Viewer,
            Lead::Item(_) if leads && !is_carried => Lead::Itself,
            inherited => inherited,
        };

        // A role undoes its work as it is dropped, which has to come before the next one starts.
        if let Some(item) = self.items.get_mut(&id) {
            item.role = Role::None;
        }
        let role = Role::of(node, context.is_drawn, &mut self.twins);
        let has_body = self.enrol_body(node, context.is_drawn);
        let begins_piece = context.piece.is_none() && scene::is::<Node3D>(node);
        if matches!(role, Role::None)
            && !(has_body || leads || begins_piece || is_rig || is_carried)
        {
            self.release(id);
            return Some(context);
        }

        let is_assembly = !trackers.is_empty() || (matches!(role, Role::None) && !has_body);
        let item = self.items.entry(id).or_insert_with(|| Item::new(node, context, Role::None));
        item.anchor = trackers.first().and_then(|tracker| tracker.bind().get_anchor());
        item.is_restless =
            (has_body && is_mover) || item.anchor.is_some() || matches!(role, Role::Sound(_));
        (item.role, item.has_body, item.is_carried) = (role, has_body, is_carried);
        (item.is_tracked, item.is_assembly) = (!trackers.is_empty(), is_assembly);
        item.measure();
        item.locate(item.current_transform(), &self.settings.world_to_axis);

        let starts = old_home.is_none_or(|old| old != context.home && !was_carried);
        let mut piece = context.piece.unwrap_or((item.turns, id));
        if starts {
            piece.0 = start(item, &context, &self.settings.world_to_axis);
            // Until a node has started, its tracker has nothing to announce.
            item.announced = item.announced.filter(|_| old_home.is_some());
        }
        if leads || !starts {
            piece.0 = item.turns;
        }
        context.piece = Some(piece);
        context.lead = if leads && lead != Lead::Viewer { Lead::Item(id) } else { lead };
        item.context = context;
        self.settle(id, lead);
        Some(context)
    }

    /// A body outside turn space is on all turns, so it has to meet absent bodies too.
    fn enrol_outsider(&mut self, node: &Gd<Node>, is_mover: bool) {
        let id = node.instance_id();
        let is_in_world = || {
            scene::in_tree::<Node3D>(id).map(|node| node.get_world_3d())
                == self
                    .settings
                    .axis
                    .and_then(scene::in_tree::<Node3D>)
                    .map(|axis| axis.get_world_3d())
        };
        let is_wanted = is_mover && is_in_world();
        self.release(id);
        if is_wanted && self.enrol_body(node, false) {
            let mut item = Item::new(node, Context::BARE, Role::None);
            (item.has_body, item.is_restless) = (true, true);
            self.items.insert(id, item);
            self.settle(id, Lead::Nothing);
        }
    }

    /// Returns whether the node has colliders that are this space's to look after.
    fn enrol_body(&mut self, node: &Gd<Node>, is_drawn: bool) -> bool {
        let id = node.instance_id();
        // An AngleCollider takes charge of its parent. A GridMap keeps its shapes unless it is drawn.
        let is_exempt =
            || AngleCollider::governs(node) || (scene::is::<GridMap>(node) && !is_drawn);
        if scene::is_editor() || !physics::has_colliders(node) || is_exempt() {
            self.bodies.release(id);
            return false;
        }
        self.bodies.admit(node);
        true
    }
}

/// Gives an item its first angle, and returns that of the piece that it starts as part of.
fn start(item: &mut Item, context: &Context, world_to_axis: &Affine3A) -> Turns {
    let extent_of_piece = || match &item.spatial {
        Some(spatial) if !item.is_assembly => {
            let to_axis = *world_to_axis * spatial.get_global_transform().core();
            Extent::of(measure::with_descendants(&item.node).0, &to_axis)
        }
        _ => item.extent,
    };
    let inherited = context.piece.map(|(anchor, _)| anchor);
    let mut piece = inherited.unwrap_or_else(|| extent_of_piece().start(context.home.group_turn));
    piece.whole += if item.is_tracked { context.home.initial_turn } else { 0 };
    item.turns = item.start(piece, world_to_axis);
    piece
}
