use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::fixture::{Device, Fixture};
use super::looks::GateLook;
use super::mount::Footing;
use crate::conveyor::belt_system;
use crate::conveyor::body::ConveyorBody;
use crate::support::authority;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, signals, threads};

/// Holds cargo back in a queue, and lets it through a piece at a time or all at once.
///
/// It snaps to its belt, which keeps running. With no script it lets a piece through every `interval`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ConveyorGate {
    /// The belt that it is on. If empty, that is the belt above it in the tree, or else the nearest.
    #[export]
    #[var(get, set)]
    belt: Option<Gd<ConveyorBody>>,
    /// While it is open, all cargo passes.
    #[export]
    #[var(set)]
    open: bool,
    /// While it is closed, it lets a piece through this often. At 0, only a script does.
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 2.0)]
    interval: f64,
    /// Turn this off to hide it, or to show a mesh of your own.
    #[export]
    #[var(set)]
    #[init(val = true)]
    build_mesh: bool,

    /// How many more pieces a script has let through.
    credit: usize,
    /// Seconds since a piece last passed.
    waited: f64,
    is_passing: bool,
    fixture: Fixture<GateLook>,
    base: Base<Node3D>,
}

accessors! {
    ConveyorGate,
    set {
        set_open(open: bool) => wake;
        set_build_mesh(build_mesh: bool) => wake;
        set_belt(belt: Option<Gd<ConveyorBody>>) => wake;
        set_interval(interval: f64) in 0.0..=1e6 => wake;
    }
    get {
        get_belt(belt: ConveyorBody);
    }
    with {
        /// A piece has been let through, and is about to pass.
        #[signal]
        fn released(cargo: Gd<Node3D>);
    }
}

#[godot_api]
impl INode3D for ConveyorGate {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.fixture.warnings()
    }
}

impl Device for ConveyorGate {
    type Look = GateLook;

    fn fixture(&mut self) -> &mut Fixture<GateLook> {
        &mut self.fixture
    }
}

impl Lifecycle for ConveyorGate {
    const TICKS: bool = true;

    fn on_tick(&mut self, delta: f64) {
        let footing = self.stay_on(self.get_belt(), self.build_mesh);
        let is_counting = footing.is_some() && self.waited < self.interval;
        if let Some(footing) = footing.filter(|_| !scene::is_editor()) {
            self.waited += delta;
            self.keep(&footing);
        }
        let is_down = self.is_passable();
        if let Some(look) = self.fixture.look() {
            look.show(is_down, delta as f32);
        }
        if !is_counting && !self.is_passing {
            self.rest_without_cargo();
        }
    }

    fn on_exit(&mut self) {
        self.get_off();
    }
}

#[godot_api(secondary)]
impl ConveyorGate {
    /// Lets one more piece through: the first in the queue, or else the next to come.
    #[func]
    fn release_one(&mut self) {
        self.credit += 1;
    }

    /// Lets through all that are in the queue now. It is closed to those that come later.
    #[func]
    fn release_all(&mut self) {
        self.credit = self.credit.max(self.get_queue().len());
    }

    /// The pieces that it holds back, those on earlier belts included. The next to pass comes first.
    #[func]
    fn get_queue(&self) -> Array<Gd<Node3D>> {
        let may_ask = threads::may_call(&self.to_gd(), "get_queue");
        may_ask
            .then(|| belt_system::with(|belt_system| belt_system.queue(self.id())))
            .into_iter()
            .flatten()
            .collect()
    }

    /// Whether it is open, or a piece is passing. A mesh of your own can move by this.
    #[func]
    fn is_passable(&self) -> bool {
        self.open || self.is_passing
    }

    /// A ShikakeSession shares its state through these four.
    #[func]
    fn _get_credit(&self) -> i32 {
        self.credit.try_into().unwrap_or(i32::MAX)
    }

    #[func]
    fn _set_credit(&mut self, credit: i32) {
        self.credit = credit.max(0) as usize;
    }

    #[func]
    fn _get_passing(&self) -> bool {
        self.is_passing
    }

    #[func]
    fn _set_passing(&mut self, is_passing: bool) {
        self.is_passing = is_passing;
        self.wake();
    }

    /// The belt that it has snapped to, or null.
    #[func]
    fn find_belt(&self) -> Option<Gd<ConveyorBody>> {
        self.fixture.belt()
    }
}

impl ConveyorGate {
    /// Hears who has passed in the last tick, and says how many may in the next.
    fn keep(&mut self, footing: &Footing) -> Option<()> {
        let (id, is_guest) = (self.id(), authority::is_guest(&self.base()));
        belt_system::with(|belt_system| {
            let gate = belt_system.line.gate(footing.belt, id, footing.offset)?;
            if is_guest {
                // It does as the host's does.
                gate.released.clear();
                (gate.is_open, gate.credit) = (self.is_passable(), 0);
                return None;
            }
            for piece in gate.released.drain(..) {
                (self.credit, self.waited) = (self.credit.saturating_sub(1), 0.0);
                let cargo = Gd::<Node3D>::try_from_instance_id(InstanceId::from_i64(piece));
                for it in cargo.iter() {
                    signals::send_with(InstanceId::from_i64(id), "released", it);
                }
            }
            let is_time = self.interval > 0.0 && self.waited >= self.interval - 1e-6;
            (gate.is_open, gate.credit) = (self.open, self.credit.max(is_time.into()));
            self.is_passing = gate.is_busy;
            Some(())
        })
    }
}
