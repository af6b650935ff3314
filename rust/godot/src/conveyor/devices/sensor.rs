use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::fixture::{Device, Fixture};
use super::looks::SensorLook;
use super::mount::Footing;
use crate::conveyor::belt_system::{self, BeltSystem};
use crate::conveyor::body::{ConveyorBody, MOTOR_ACCELERATION};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, signals};

/// A piece has left once it is this far clear, in metres, so that one at the edge does not flutter.
const SLACK: f32 = 0.03;

/// A light barrier, which tells of each piece of cargo as it arrives and as it leaves.
///
/// It snaps to its belt. With `stops_belt`, cargo waits at it until it is taken away.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ConveyorSensor {
    /// The belt that it is on. If empty, that is the belt above it in the tree, or else the nearest.
    #[export]
    #[var(get, set)]
    belt: Option<Gd<ConveyorBody>>,
    /// How much of the belt it watches, with the sensor in the middle. At 0 it is a single beam.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    pub length: f32,
    /// If not empty, it sees only bodies in this group.
    #[export]
    cargo_group: StringName,
    /// Stops the belt while there is cargo here, as at a packing table.
    #[export]
    stops_belt: bool,
    /// Turn this off to hide it, or to show a mesh of your own.
    #[export]
    #[var(set)]
    #[init(val = true)]
    build_mesh: bool,
    /// How many pieces have arrived. A script may set it back.
    #[var]
    count: i64,

    /// The foremost is first.
    present: Vec<InstanceId>,
    fixture: Fixture<SensorLook>,
    base: Base<Node3D>,
}

accessors! {
    ConveyorSensor,
    set {
        set_build_mesh(build_mesh: bool) => wake;
        set_belt(belt: Option<Gd<ConveyorBody>>) => wake;
        set_length(length: f32) in 0.0..=100_000.0;
    }
    get {
        get_belt(belt: ConveyorBody);
    }
    with {
        /// The front of a piece has reached it.
        #[signal]
        fn cargo_entered(cargo: Gd<Node3D>);
        /// A piece has passed, or has been taken away. It is not emitted for one that was freed.
        #[signal]
        fn cargo_exited(cargo: Gd<Node3D>);
    }
}

#[godot_api]
impl INode3D for ConveyorSensor {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.fixture.warnings()
    }
}

impl Device for ConveyorSensor {
    type Look = SensorLook;

    fn fixture(&mut self) -> &mut Fixture<SensorLook> {
        &mut self.fixture
    }
}

impl Lifecycle for ConveyorSensor {
    const TICKS: bool = true;

    fn on_tick(&mut self, delta: f64) {
        let footing = self.stay_on(self.get_belt(), self.build_mesh);
        let seen = footing
            .and_then(|footing| belt_system::with(|belt_system| self.watch(belt_system, &footing)));
        let now = seen.unwrap_or_default();
        let (before, sender) =
            (std::mem::replace(&mut self.present, now), self.base().instance_id());
        let left = before.iter().filter(|id| !self.present.contains(id));
        for cargo in nodes(left) {
            signals::send_with(sender, "cargo_exited", &cargo);
        }
        for cargo in nodes(self.present.iter().filter(|id| !before.contains(id))) {
            self.count += 1;
            signals::send_with(sender, "cargo_entered", &cargo);
        }
        let is_occupied = !self.present.is_empty();
        if let Some(look) = self.fixture.look() {
            look.show(is_occupied, delta as f32);
        }
        self.rest_without_cargo();
    }

    fn on_exit(&mut self) {
        self.get_off();
    }
}

#[godot_api(secondary)]
impl ConveyorSensor {
    /// The pieces that are here. The one that is furthest along comes first.
    #[func]
    fn get_cargo(&self) -> Array<Gd<Node3D>> {
        nodes(self.present.iter()).collect()
    }

    /// Whether there is any cargo here.
    #[func]
    fn is_occupied(&self) -> bool {
        self.present.iter().any(|id| id.lookup_validity())
    }

    /// The belt that it has snapped to, or null.
    #[func]
    fn find_belt(&self) -> Option<Gd<ConveyorBody>> {
        self.fixture.belt()
    }
}

impl ConveyorSensor {
    /// Returns what is here, and has the belt wait if it should.
    fn watch(&self, belt_system: &mut BeltSystem, footing: &Footing) -> Option<Vec<InstanceId>> {
        let run = belt_system.line.run(footing.belt).filter(|_| !scene::is_editor())?;
        let (flow, braking) = (run.flow(), run.speed * run.speed / (2.0 * MOTOR_ACCELERATION));
        let (mut here, mut is_any_due) = (Vec::new(), false);
        for piece in belt_system.cargo(footing.belt) {
            let (id, reach) = (InstanceId::from_i64(piece.id), piece.reach + self.length / 2.0);
            let ahead =
                flow.ahead(flow.flip(piece.offset), flow.flip(footing.offset), reach + SLACK);
            let is_near = (-reach - SLACK..reach + braking.max(SLACK)).contains(&ahead);
            if is_near && piece.node().is_some_and(|node| self.sees(&node)) {
                let is_here = ahead.abs() <= reach + f32::from(self.present.contains(&id)) * SLACK;
                here.extend(is_here.then_some((ahead, id)));
                is_any_due |= is_here || (0.0..reach + braking - SLACK).contains(&ahead);
            }
        }
        belt_system.set_halt(footing.belt, self.id(), self.stops_belt && is_any_due);
        here.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(here.into_iter().map(|(_, id)| id).collect())
    }

    fn sees(&self, cargo: &Node3D) -> bool {
        self.cargo_group.is_empty() || cargo.is_in_group(&self.cargo_group)
    }
}

fn nodes<'a>(ids: impl Iterator<Item = &'a InstanceId>) -> impl Iterator<Item = Gd<Node3D>> {
    ids.filter_map(|&id| Gd::try_from_instance_id(id).ok())
}
