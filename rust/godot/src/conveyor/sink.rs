use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, BoxShape3D, IArea3D, RigidBody3D};
use godot::prelude::*;

use super::belt_system;
use crate::support::authority;
use crate::support::convert::wide;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, signals};

/// Frees the rigid bodies that enter it. Added to a ConveyorBody in the editor, it goes to its end.
///
/// It has a box of its own, to which CollisionShape3D children add. Frozen bodies, such as those
/// that are being held, and characters are left alone.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct ConveyorSink {
    /// The extent of its own box, centred on this node.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(1.5, 1.0, 1.0))]
    size: Vector3,
    /// If not empty, only bodies in this group are taken.
    #[export]
    cargo_group: StringName,

    shape: Option<Gd<BoxShape3D>>,
    base: Base<Area3D>,
}

accessors! {
    ConveyorSink,
    set {
        set_size(size: Vector3) in 0.01..=10_000.0 => resize;
    }
    with {
        /// A body has been taken, and will be freed at the end of the frame.
        #[signal]
        fn consumed(cargo: Gd<RigidBody3D>);
    }
}

#[godot_api]
impl IArea3D for ConveyorSink {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }
}

impl Lifecycle for ConveyorSink {
    const TICKS: bool = true;

    fn on_enter(&mut self) {
        super::body::put_at_end(&mut self.base_mut(), false, 0.3, 0.3);
        if self.shape.is_none() {
            let (shape, this) = (self.shape.insert(BoxShape3D::new_gd()).clone(), self.to_gd());
            self.resize();
            Self::STEP.resume_on(&this.clone().upcast(), &mut this.clone(), "body_entered");
            let owner = self.base_mut().create_shape_owner(&this);
            self.base_mut().shape_owner_add_shape(owner, &shape);
        }
    }

    fn on_exit(&mut self) {
        belt_system::with(|belt_system| {
            belt_system.set_spot(self.base().instance_id().to_i64(), None)
        });
    }

    fn on_tick(&mut self, _delta: f64) {
        let spot = (wide(self.base().get_global_position()), self.size.length() / 2.0 + 1.0);
        belt_system::with(|belt_system| {
            belt_system.set_spot(self.base().instance_id().to_i64(), Some(spot))
        });
        if scene::is_editor() || !self.base().is_monitoring() {
            return self.rest(&[]);
        }
        let inside: Vec<_> = self
            .base()
            .get_overlapping_bodies()
            .iter_shared()
            .filter_map(|body| body.try_cast::<RigidBody3D>().ok())
            .collect();
        if inside.is_empty() {
            self.rest(&[]);
        }
        for mut body in inside {
            let is_for_the_host =
                authority::is_shared(body.instance_id()) && authority::is_guest(&body);
            let is_free_to_take =
                !body.is_freeze_enabled() && !body.is_queued_for_deletion() && !is_for_the_host;
            if is_free_to_take
                && (self.cargo_group.is_empty() || body.is_in_group(&self.cargo_group))
            {
                body.queue_free();
                signals::send_with(self.base().instance_id(), "consumed", &body);
            }
        }
    }
}

impl ConveyorSink {
    pub fn size(&self) -> Vector3 {
        self.size
    }

    fn resize(&mut self) {
        self.wake();
        if let Some(shape) = &mut self.shape {
            shape.set_size(self.size);
        }
        self.base_mut().update_gizmos();
    }
}
