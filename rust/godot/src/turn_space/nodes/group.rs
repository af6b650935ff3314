use godot::classes::Environment;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use shikake_core::turn_space::Extent;
use shikake_core::turn_space::world::ranges;

use super::axis::AngleAxis;
use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;
use crate::turn_space::survey::marks::{self, Mark, RoomMark};
use crate::turn_space::{measure, space};

/// One room of turn space: everything below it, also what is added later, lives on its turn.
///
/// Meshes, lights, sounds and bodies need no other set-up. Each direct child starts as one piece
/// with its descendants, so that a table across the doorway keeps its cup.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AngleGroup {
    /// Turn 0 runs from the axis's +X once round it, turn 1 from there on, and so on. A group
    /// that is added in the editor takes the turn after those beside it.
    #[export(range = (0.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    turn: i64,
    /// This room's sky, fog and ambient light. A WorldEnvironment below the group does the same.
    /// When unset, the room has the level's.
    #[export]
    #[var(set)]
    environment: Option<Gd<Environment>>,

    warnings: PackedStringArray,
    since_warnings: f64,
    has_entered: bool,
    base: Base<Node3D>,
}

accessors! {
    AngleGroup,
    set {
        set_turn(turn: i64) in ranges::ROOM_TURN => publish;
        set_environment(environment: Option<Gd<Environment>>) => publish;
    }
}

#[godot_api]
impl INode3D for AngleGroup {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    /// Packing or duplicating a room lists its properties first, and gives no other notice.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "turn" && !scene::is_editor() && self.base().is_inside_tree() {
            for space in space::all_spaces() {
                space.prepare_for_copy();
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let Some(axis) = super::axis_of(&self.base()).filter(|axis| axis.is_inside_tree()) else {
            return super::as_warnings(Some(super::NO_AXIS));
        };
        let world_to_axis = axis.get_global_transform().core().inverse();
        let straddles = |child: &Gd<Node3D>| {
            let bounds = measure::with_descendants(&child.clone().upcast()).0;
            Extent::of(bounds, &(world_to_axis * child.get_global_transform().core()))
                .straddles_doorway()
        };
        let children = self.base().get_children();
        let straddlers =
            children.iter_shared().filter_map(|child| child.try_cast().ok()).filter(straddles);
        let names: Vec<String> = straddlers.map(|child| child.get_name().to_string()).collect();

        let period: i64 = axis.get("period").to();
        let across = format!(
            "These stand across the doorway, at the axis's +X, so what stands on or beside them may start a whole turn away: {}. \
             Put things that belong together under one node.",
            names.join(", ")
        );
        scene::warnings([
            (
                period > 0 && self.turn >= period,
                "This turn is beyond the axis's period, so it shares a room with another. Raise the period, or set it to 0.",
            ),
            (!names.is_empty() && children.len() > 1, &across),
        ])
    }
}

impl Lifecycle for AngleGroup {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        let is_blank = self.turn == 0 && self.base().get_child_count() == 0;
        if !std::mem::replace(&mut self.has_entered, true)
            && is_blank
            && scene::is_being_added(&self.base())
        {
            self.turn = self.next_turn();
        }
        self.publish();
    }

    fn on_frame(&mut self, delta: f64) {
        if !scene::is_editor() {
            super::complain_of(
                &self.to_gd().upcast(),
                super::axis_of(&self.base()).is_none().then_some(super::NO_AXIS),
            );
            return self.base_mut().set_process_internal(false);
        }
        // The warnings depend on where every child is, of which the editor gives no notice.
        self.since_warnings += delta;
        if self.since_warnings > 1.0 {
            let warnings = self.get_configuration_warnings();
            self.since_warnings = 0.0;
            if std::mem::replace(&mut self.warnings, warnings.clone()) != warnings {
                self.base_mut().update_configuration_warnings();
            }
        }
    }

    fn on_exit(&mut self) {
        marks::publish(self.base().instance_id(), None);
    }
}

#[godot_api(secondary)]
impl AngleGroup {
    /// Frees this room at the end of the frame, as `queue_free` does. But what is being held, or
    /// has gone from here into another room, is first moved to below the axis, and lives on.
    #[func(gd_self)]
    fn unload(mut this: Gd<Self>) {
        if let Some(axis) = super::axis_of(&this) {
            let turn = this.bind().turn;
            AngleAxis::space(&axis).rescue_travellers(&this.clone().upcast(), turn);
        }
        this.queue_free();
    }
}

impl AngleGroup {
    pub fn turn(&self) -> i64 {
        self.turn
    }

    fn next_turn(&self) -> i64 {
        let siblings =
            self.base().get_parent().map(|parent| parent.get_children()).unwrap_or_default();
        let groups = siblings.iter_shared().filter_map(|sibling| sibling.try_cast::<Self>().ok());
        let others = groups.filter(|group| *group != self.to_gd());
        others.map(|group| group.bind().turn + 1).max().unwrap_or(0).clamp(0, 1023)
    }

    fn publish(&self) {
        if self.base().is_inside_tree() {
            let mark = RoomMark { turn: self.turn, environment: self.environment.clone() };
            marks::publish(self.base().instance_id(), Some(Mark::Room(mark)));
        }
    }
}
