use glam::Vec2;
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::cloud_sea::dents::Owner;

use super::field;
use super::sea::{self, CloudSea};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;

/// Dents a CloudSea wherever it goes. Add it to anything that moves.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CloudDent {
    /// The radius of the dent's floor. Its sides ease out to three times this.
    #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.0)]
    radius: f32,
    /// The height above the waves at which the dent starts to open.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.0)]
    height_base: f32,
    /// The sea to dent. When unset, it is the nearest of those that this node is over or in.
    #[export]
    #[var(get)]
    sea: Option<Gd<CloudSea>>,

    /// The sea that it was over in the last frame, and where.
    last: Option<(InstanceId, Vec2)>,
    /// The rigid body that it belongs to, which a CloudFloat may be holding up.
    owner: Owner,
    base: Base<Node3D>,
}

accessors! {
    CloudDent,
    set {
        set_radius(radius: f32) in 0.0..=10.0;
        set_height_base(height_base: f32) in 0.01..=1000.0;
    }
    get {
        get_sea(sea: CloudSea);
    }
}

#[godot_api]
impl INode3D for CloudDent {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for CloudDent {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        let body = scene::ancestor_of_type::<RigidBody3D>(&self.base());
        self.owner = body.and_then(|body| field::owner(body.instance_id()));
    }

    fn on_frame(&mut self, _delta: f64) {
        let (position, last) = (self.base().get_global_position(), self.last);
        let seas = sea::candidates(&self.base(), self.get_sea(), position.y);
        self.last = seas.into_iter().find_map(|mut sea| {
            let id = sea.instance_id();
            let from = last.filter(|(last_id, _)| *last_id == id).map(|(_, from)| from);
            let to =
                sea.bind_mut().press(from, position, self.radius, self.height_base, self.owner);
            Some((id, to?))
        });
    }

    fn on_exit(&mut self) {
        self.last = None;
    }
}
