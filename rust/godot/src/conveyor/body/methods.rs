//! What a script can ask a belt.

use godot::prelude::*;

use super::ConveyorBody;
use crate::conveyor::belt_system;
use crate::support::{scene, threads};

#[godot_api(secondary)]
impl ConveyorBody {
    /// The speed at this moment, on its way to `speed` or to a stop.
    #[func]
    fn get_current_speed(&self) -> f32 {
        self.current_speed
    }

    /// The bodies that ride it, stacked ones included. The one that is furthest along comes first.
    #[func]
    fn get_cargo(&self) -> Array<Gd<Node3D>> {
        let list = |belt_system: &mut belt_system::BeltSystem| {
            belt_system.cargo(self.id()).iter().filter_map(|it| it.node()).collect()
        };
        self.ask("get_cargo", list).unwrap_or_default()
    }

    /// How many metres from the start of the curve a body is, or -1 if it does not ride this belt.
    #[func]
    fn get_cargo_offset(&self, cargo: Option<Gd<Node3D>>) -> f64 {
        let find = |belt_system: &mut belt_system::BeltSystem| {
            let found = belt_system.whereabouts(cargo?.instance_id().to_i64());
            let (belt, offset) = found.filter(|(belt, _)| *belt == self.id())?;
            belt_system.line.run(belt).map(|run| run.site().course.curve.confine(offset - run.lead))
        };
        self.ask("get_cargo_offset", find).flatten().unwrap_or(-1.0)
    }

    /// The belts that it has a junction with, or that it meets end to end.
    #[func]
    fn get_joined_belts(&self) -> Array<Gd<ConveyorBody>> {
        let list = |belt_system: &mut belt_system::BeltSystem| {
            belt_system.line.lay_outlets();
            let links = belt_system.line.run(self.id()).into_iter().flat_map(|run| run.links());
            links.filter_map(|&id| scene::in_tree(InstanceId::from_i64(id))).collect()
        };
        self.ask("get_joined_belts", list).unwrap_or_default()
    }

    /// Puts far cargo back into the simulation, so that a script can push it. See `simulation_distance`.
    #[func]
    fn wake(&self, cargo: Option<Gd<Node3D>>) {
        let piece = cargo.map(|cargo| cargo.instance_id().to_i64());
        self.ask("wake", |belt_system| piece.map(|piece| belt_system.wake(piece)));
    }
}

impl ConveyorBody {
    fn ask<T>(
        &self,
        member: &str,
        question: impl FnOnce(&mut belt_system::BeltSystem) -> T,
    ) -> Option<T> {
        threads::may_call(&self.to_gd(), member).then(|| belt_system::with(question))
    }
}
