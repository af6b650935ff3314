//! What scripts ask of an AngleAxis. None of these borrows it while the space works.

use godot::classes::{PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use shikake_core::turn_space::Turns;
use shikake_core::turn_space::world::ranges;

use super::AngleAxis;
use crate::support::convert::ToCore;
use crate::support::{holding, properties, scene, sight, threads};
use crate::turn_space::survey::Inbox;

/// An arc is followed for four seconds.
const ARC_STEPS: usize = 100;

#[godot_api(secondary)]
impl AngleAxis {
    /// Whether the node's anchor is within half a turn of the viewer. What is in no group and has
    /// no tracker is always present.
    #[func(gd_self)]
    fn is_present(this: Gd<Self>, node: Gd<Node>) -> bool {
        if !threads::may_call(&this, "is_present") {
            return true;
        }
        let space = Self::space(&this);
        space.turns_of(&node).is_none_or(|turns| space.view().is_present(turns))
    }

    /// Whether the part of a node that is at `world_position` is drawn. Unlike `is_present`, it
    /// tells the two sides of the seam apart.
    #[func(gd_self)]
    fn is_point_present(this: Gd<Self>, node: Gd<Node>, world_position: Vector3) -> bool {
        if !threads::may_call(&this, "is_point_present") {
            return true;
        }
        !this.is_inside_tree()
            || Self::space(&this).shows(&node, this.to_local(world_position).core())
    }

    /// The net angle of a node's anchor, or NAN if the node is on all turns.
    #[func(gd_self)]
    fn get_turns(this: Gd<Self>, node: Gd<Node>) -> f64 {
        if !threads::may_call(&this, "get_turns") {
            return f64::NAN;
        }
        Self::space(&this).turns_of(&node).map_or(f64::NAN, Turns::net)
    }

    /// Moves a node, and all below it, by whole turns to the net angle nearest to `turns`. What is
    /// being held stays with its holder.
    #[func(gd_self)]
    fn set_turns(this: Gd<Self>, node: Gd<Node>, turns: f64) {
        if !threads::may_call(&this, "set_turns") {
            return;
        }
        if properties::accepts(&this.clone().upcast(), "turns", turns, ranges::NET_TURNS)
            && !Self::space(&this).set_turns_of(&node, Turns::new(turns))
        {
            let name = scene::describe(&node);
            let cause = format!("{name} is in no group and has no tracker, so it has no turn");
            scene::error(&this.upcast(), cause);
        }
    }

    /// The period in use, which differs from `period` when that is 0.
    #[func(gd_self)]
    fn get_effective_period(this: Gd<Self>) -> i64 {
        if !threads::may_call(&this, "get_effective_period") {
            return 0;
        }
        Self::space(&this).view().period
    }

    /// Keeps `body` on the turn of `holder`, until it is called with a null holder. A holder that
    /// is in no room counts as the player's. ThrowHand and Godot XR Tools' pickables need no call.
    #[func(gd_self)]
    fn carry(this: Gd<Self>, body: Gd<Node3D>, holder: Option<Gd<Node3D>>) {
        if !threads::may_call(&this, "carry") {
            return;
        }
        if let Some(holder) = holder.as_ref().filter(|it| **it == body || body.is_ancestor_of(*it))
        {
            let [body, holder] = [&body, holder].map(|it| scene::describe(&it.clone().upcast()));
            return scene::error(
                &this.upcast(),
                format!("{body} cannot be carried by its own {holder}"),
            );
        }
        let space = Self::space(&this);
        holding::set_holder(body.instance_id(), holder.map(|holder| holder.instance_id()));
        // It may so far have been a mere part of something.
        if !space.has_item(body.instance_id()) {
            Inbox::tell_all(body.instance_id());
        }
    }

    /// As `PhysicsDirectSpaceState3D.intersect_ray`, but it hits exactly what the viewer sees, on
    /// both sides of the seam and round every axis in the level.
    #[func(gd_self)]
    fn intersect_ray(this: Gd<Self>, query: Gd<PhysicsRayQueryParameters3D>) -> VarDictionary {
        if !Self::needs_tree(&this, "intersect_ray") {
            return VarDictionary::new();
        }
        sight::intersect_ray(&this, &query)
    }

    /// As `PhysicsDirectSpaceState3D.intersect_shape`, for a shape that the viewer takes to its
    /// place by the shorter way. Use it to see whether a player would fit at the end of a teleport.
    #[func(gd_self)]
    fn intersect_shape(
        this: Gd<Self>,
        query: Gd<PhysicsShapeQueryParameters3D>,
    ) -> Array<VarDictionary> {
        if !Self::needs_tree(&this, "intersect_shape") {
            return Array::new();
        }
        sight::intersect_shape(&this, &query)
    }

    /// Follows a teleport's arc, thrown from `query.from` at `velocity`, for up to four seconds.
    /// It hits what the viewer sees. The result is that of `intersect_ray`, and always has the
    /// arc's `points` too.
    #[func(gd_self)]
    fn intersect_arc(
        this: Gd<Self>,
        query: Gd<PhysicsRayQueryParameters3D>,
        velocity: Vector3,
    ) -> VarDictionary {
        if !Self::needs_tree(&this, "intersect_arc")
            || !properties::accepts(&this.clone().upcast(), "velocity", velocity, -1e4..=1e4)
        {
            return VarDictionary::new();
        }
        let mut flight = sight::throw(&this, &query, velocity, ARC_STEPS);
        flight.hit.set("points", &PackedVector3Array::from(flight.points));
        flight.hit
    }

    /// As `force_raycast_update` or `force_shapecast_update`, for a RayCast3D or a ShapeCast3D in
    /// a room: it hits what is within half a turn of the cast, wherever the viewer is.
    #[func(gd_self)]
    fn update_cast(this: Gd<Self>, cast: Gd<Node3D>) {
        if !threads::may_call(&this, "update_cast") {
            return;
        }
        let cast = cast.upcast::<Node>();
        if !Self::space(&this).update_cast(&cast) {
            let cause = format!("{} is no RayCast3D or ShapeCast3D", scene::describe(&cast));
            scene::error(&this.upcast(), cause);
        }
    }

    /// Sends a NavigationAgent3D to a place on the turn that is nearest to `turns`. Setting its
    /// `target_position` is enough for the place of the player, or of a node in a room.
    #[func(gd_self)]
    fn set_agent_target(this: Gd<Self>, mut agent: Gd<Node>, world_position: Vector3, turns: f64) {
        if !threads::may_call(&this, "set_agent_target") {
            return;
        }
        let owner = this.clone().upcast();
        if !agent.is_class("NavigationAgent3D") {
            let cause = format!("{} is no NavigationAgent3D", scene::describe(&agent));
            scene::error(&this.upcast(), cause);
        } else if properties::accepts(&owner, "turns", turns, ranges::NET_TURNS)
            && properties::accepts(&owner, "world_position", world_position, -1e9..=1e9)
        {
            Self::space(&this).set_target(&mut agent, world_position, Turns::new(turns));
        }
    }

    /// Which turn the viewer is on, and everything that moves, by its path from this node. It can
    /// be stored as JSON or with `var_to_str`. Positions are not in it.
    #[func(gd_self)]
    fn save_turns(this: Gd<Self>) -> VarDictionary {
        if !Self::needs_tree(&this, "save_turns") {
            return VarDictionary::new();
        }
        Self::space(&this).save_turns(&this)
    }

    /// Puts the viewer and everything else back on the turns that `save_turns` returned. Restore
    /// their positions first. Nodes that no longer exist are passed over.
    #[func(gd_self)]
    fn restore_turns(this: Gd<Self>, saved: VarDictionary) {
        let node = this.clone().upcast();
        if Self::needs_tree(&this, "restore_turns")
            && let Err(cause) = Self::space(&this).restore_turns(&node, &saved)
        {
            scene::error(
                &node,
                format!("restore_turns needs what save_turns returns, but {cause}"),
            );
        }
    }
}

impl AngleAxis {
    /// Reports a call on an axis that is not in the tree, or from another thread.
    fn needs_tree(this: &Gd<Self>, method: &str) -> bool {
        if !this.is_inside_tree() {
            let cause = format!("{method} needs the axis to be in the scene tree");
            scene::error(&this.clone().upcast(), cause);
        }
        this.is_inside_tree() && threads::may_call(this, method)
    }
}
