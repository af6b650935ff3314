use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::conveyor::line::Id;

use super::fixture::{Device, Fixture};
use super::looks::DiverterLook;
use super::mount::Footing;
use crate::conveyor::belt_system::{self, BeltSystem};
use crate::conveyor::body::ConveyorBody;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, signals};

/// The wheels stay turned for this many metres after a piece has begun its turn.
const FOLLOW_THROUGH: f32 = 1.2;

/// Sends cargo down a branch: a belt that starts on the side of another.
///
/// It snaps to the nearest such junction of its belt. With no script it sends every other piece.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ConveyorDiverter {
    /// The main belt or the branch. If empty, that is the belt above it in the tree, or else the nearest.
    #[export]
    #[var(get, set)]
    belt: Option<Gd<ConveyorBody>>,
    /// Which pieces take the branch.
    #[export(enum = (Always = 0, InTurn = 1, ByGroup = 2, Script = 3))]
    #[var(set)]
    #[init(val = Self::MODE_IN_TURN)]
    mode: i64,
    /// The group that `MODE_BY_GROUP` sends down the branch.
    #[export]
    cargo_group: StringName,
    /// Turn this off to hide it, or to show a mesh of your own.
    #[export]
    #[var(set)]
    #[init(val = true)]
    build_mesh: bool,

    /// What a script has said of each piece, until that is acted on.
    orders: FxHashMap<Id, bool>,
    /// The pieces that it has decided on, and how far each had to go when it was last seen.
    decided: FxHashMap<Id, f32>,
    was_last_diverted: bool,
    /// The metres that the belt has to run before the wheels turn back.
    turned_for: f32,
    /// The branch that `decided` is about.
    branch: Option<Id>,
    fixture: Fixture<DiverterLook>,
    base: Base<Node3D>,
}

accessors! {
    ConveyorDiverter,
    set {
        set_build_mesh(build_mesh: bool) => wake;
        set_belt(belt: Option<Gd<ConveyorBody>>) => wake;
        set_mode(mode: i64) in 0.0..=3.0;
    }
    get {
        get_belt(belt: ConveyorBody);
    }
    with {
        /// Every piece takes the branch.
        #[constant]
        const MODE_ALWAYS: i64 = 0;
        /// Every other piece does, starting with the first.
        #[constant]
        const MODE_IN_TURN: i64 = 1;
        /// Those in `cargo_group` do.
        #[constant]
        const MODE_BY_GROUP: i64 = 2;
        /// Only those that a script calls `divert` for do.
        #[constant]
        const MODE_SCRIPT: i64 = 3;

        /// A piece is coming. In any mode, a handler may call `divert` or `let_pass` for it.
        #[signal]
        fn deciding(cargo: Gd<Node3D>);
    }
}

#[godot_api]
impl INode3D for ConveyorDiverter {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.fixture.warnings()
    }
}

impl Device for ConveyorDiverter {
    type Look = DiverterLook;

    fn fixture(&mut self) -> &mut Fixture<DiverterLook> {
        &mut self.fixture
    }
}

impl Lifecycle for ConveyorDiverter {
    const TICKS: bool = true;

    fn on_tick(&mut self, delta: f64) {
        let footing = self.stay_on(self.get_belt(), self.build_mesh);
        self.turn_to(footing.as_ref().and_then(|it| it.split.as_ref()).map(|outlet| outlet.to));
        if let Some(footing) = footing.filter(|_| !scene::is_editor()) {
            belt_system::with(|belt_system| self.sort(belt_system, &footing, delta as f32));
        }
        let is_turned = self.is_diverting();
        if let Some(look) = self.fixture.look() {
            look.show(is_turned, delta as f32);
        }
        if !is_turned {
            self.rest_without_cargo();
        }
    }

    fn on_exit(&mut self) {
        self.turn_to(None);
        self.get_off();
    }
}

#[godot_api(secondary)]
impl ConveyorDiverter {
    /// Sends a piece down the branch when it next comes here, whatever the mode.
    #[func]
    fn divert(&mut self, cargo: Option<Gd<Node3D>>) {
        self.orders.extend(cargo.map(|cargo| (cargo.instance_id().to_i64(), true)));
    }

    /// Has a piece go straight on when it next comes here, whatever the mode.
    #[func]
    fn let_pass(&mut self, cargo: Option<Gd<Node3D>>) {
        self.orders.extend(cargo.map(|cargo| (cargo.instance_id().to_i64(), false)));
    }

    /// Whether a piece is being turned now. A mesh of your own can move by this.
    #[func]
    fn is_diverting(&self) -> bool {
        self.turned_for > 0.0
    }

    /// The main belt that it has snapped to, or null.
    #[func]
    fn find_belt(&self) -> Option<Gd<ConveyorBody>> {
        self.fixture.belt()
    }

    /// The belt that it sends cargo down, or null.
    #[func]
    fn find_branch(&self) -> Option<Gd<ConveyorBody>> {
        scene::in_tree(InstanceId::from_i64(self.branch?))
    }
}

impl ConveyorDiverter {
    /// Takes back its decisions if it has come to another branch, or to none.
    fn turn_to(&mut self, branch: Option<Id>) {
        let before = std::mem::replace(&mut self.branch, branch);
        if let Some(before) = before.filter(|_| before != branch) {
            let pieces = self.decided.drain().map(|(piece, _)| piece);
            belt_system::with(|belt_system| {
                for piece in pieces {
                    belt_system.line.set_diverted(piece, before, false);
                }
            });
        }
    }

    fn sort(&mut self, belt_system: &mut BeltSystem, footing: &Footing, step: f32) -> Option<()> {
        let (outlet, id) = (footing.split.as_ref()?, self.id());
        let run = belt_system.line.run_mut(footing.belt)?;
        run.diverters.insert(id, outlet.to);
        self.turned_for -= run.speed * step;
        let coming = belt_system.line.approaching(footing.belt, outlet);
        self.decided.retain(|&piece, &mut to_go| {
            // One that drops out of sight before it has passed keeps its decision, unless it has left the belts.
            let stays = coming.iter().any(|it| it.0 == piece)
                || (to_go > 0.0 && belt_system.has_placement(piece));
            if !stays {
                belt_system.line.set_diverted(piece, outlet.to, false);
            }
            stays
        });
        for (piece, to_go) in coming {
            let is_new = self.decided.insert(piece, to_go).is_none();
            let choice = is_new.then(|| self.decide(piece)).flatten();
            if let Some(is_diverted) = self.orders.remove(&piece).or(choice) {
                belt_system.line.set_diverted(piece, outlet.to, is_diverted);
            }
            if to_go < 0.0 && belt_system.line.is_diverted(piece, outlet.to) {
                self.turned_for = FOLLOW_THROUGH;
            }
        }
        Some(())
    }

    fn decide(&mut self, piece: Id) -> Option<bool> {
        let cargo = Gd::<Node3D>::try_from_instance_id(InstanceId::from_i64(piece)).ok()?;
        signals::send_with(self.base().instance_id(), "deciding", &cargo);
        self.orders.retain(|&piece, _| InstanceId::from_i64(piece).lookup_validity());
        self.was_last_diverted = match self.mode {
            Self::MODE_ALWAYS => true,
            Self::MODE_IN_TURN => !self.was_last_diverted,
            Self::MODE_BY_GROUP => cargo.is_in_group(&self.cargo_group),
            _ => false,
        };
        Some(self.was_last_diverted)
    }
}
