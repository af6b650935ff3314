use godot::classes::notify::Node3DNotification;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use shikake_core::cloud_sea::buoy::{Buoy, Swell};
use shikake_core::cloud_sea::shape::Shape;

use super::field::{self, Field};
use super::sea::{self, CloudSea};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;

/// A body at rest would fall asleep in the air when the cloud is dented away below it, unless it is
/// kept awake for this many seconds.
const WAKEFUL: f32 = 0.3;

/// Keeps the RigidBody3D above it bobbing on a CloudSea, whatever its mass. One is enough for a body.
///
/// The body feels every dent and hole but its own.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CloudFloat {
    /// How far below the surface this node comes to rest. A deeper float bobs more slowly.
    #[export(range = (0.02, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.4)]
    draft: f32,
    /// How soon bobbing and rocking die down. At 1 there is none.
    #[export(range = (0.0, 2.0, 0.01))]
    #[var(set)]
    #[init(val = 0.35)]
    damping: f32,
    /// How fast the cloud slows the body's drifting and turning.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = 0.8)]
    drag: f32,
    /// How firmly this node's Y is turned to the surface's normal. At 0 the body may roll.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.5)]
    righting: f32,
    /// The body's length: shorter waves do not rock it.
    #[export(range = (0.1, 20.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.0)]
    span: f32,
    /// The sea to float on. When unset, it is the nearest of those that this node is over or in.
    #[export]
    #[var(get)]
    sea: Option<Gd<CloudSea>>,

    /// Seconds since it was last in the cloud.
    #[init(val = f32::INFINITY)]
    dry_time: f32,
    base: Base<Node3D>,
}

accessors! {
    CloudFloat,
    set {
        set_draft(draft: f32) in 0.02..=1000.0;
        set_damping(damping: f32) in 0.0..=2.0;
        set_drag(drag: f32) in 0.0..=1000.0;
        set_righting(righting: f32) in 0.0..=1.0;
        set_span(span: f32) in 0.1..=1000.0;
    }
    get {
        get_sea(sea: CloudSea);
    }
}

#[godot_api]
impl INode3D for CloudFloat {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_body = scene::ancestor_of_type::<RigidBody3D>(&self.base()).is_some();
        scene::warnings([(!has_body, "Put this node below the RigidBody3D that is to float.")])
    }
}

impl Lifecycle for CloudFloat {
    const TICKS: bool = true;

    fn on_tick(&mut self, delta: f64) {
        if !scene::is_editor() && delta > 0.0 {
            self.lift(delta as f32);
        }
    }
}

impl CloudFloat {
    fn lift(&mut self, step: f32) -> Option<()> {
        let body = scene::ancestor_of_type::<RigidBody3D>(&self.base())?;
        let place = self.base().get_global_transform();
        let seas = sea::candidates(&self.base(), self.get_sea(), place.origin.y);
        let seas: Vec<_> = seas.iter().map(Gd::bind).collect();
        let (sea, field) = seas.iter().find_map(|sea| Some((sea, sea.field_at(place.origin)?)))?;
        let ignored = field::owner_of(&self.base());
        let holes = sea.holes_without(ignored);
        let field = Field { ignored, shape: Shape { holes: &holes, ..field.shape }, ..field };
        let depth = field.height(place.origin) - place.origin.y;
        self.dry_time = if depth > 0.0 { 0.0 } else { self.dry_time + step };
        if body.is_freeze_enabled() || self.dry_time > WAKEFUL {
            return None;
        }
        let mut state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid())?;
        state.set_sleep_state(false);
        let Self { draft, damping, drag, righting, .. } = *self;
        let swell = Swell {
            depth: depth.max(0.0),
            normal: field.mean_normal(place.origin, self.span).core(),
            gravity: -state.get_total_gravity().y,
        };
        let buoy = Buoy { draft, damping, drag, righting };
        let velocity = buoy.velocity(&swell, state.get_linear_velocity().core(), step);
        let up = place.basis.col_b().core();
        let spin = buoy.spin(&swell, up, state.get_angular_velocity().core(), step);
        state.set_linear_velocity(velocity.engine());
        state.set_angular_velocity(spin.engine());
        Some(())
    }
}
