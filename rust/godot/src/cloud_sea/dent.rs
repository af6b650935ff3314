use glam::Vec2;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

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

    fn on_frame(&mut self, _delta: f64) {
        let (position, last) = (self.base().get_global_position(), self.last.take());
        if let Some(mut sea) = self.find_sea(position) {
            let from = last.filter(|(id, _)| *id == sea.instance_id()).map(|(_, from)| from);
            let to = sea.bind_mut().press(from, position, self.radius, self.height_base);
            self.last = Some((sea.instance_id(), to));
        }
    }

    fn on_exit(&mut self) {
        self.last = None;
    }
}

impl CloudDent {
    fn find_sea(&self, position: Vector3) -> Option<Gd<CloudSea>> {
        let seas = self
            .get_sea()
            .map_or_else(|| scene::in_same_world(&self.base(), sea::GROUP), |sea| vec![sea]);
        let gap = |sea: &Gd<CloudSea>| (sea.get_global_position().y - position.y).abs();
        let below = seas
            .into_iter()
            .filter(|sea| sea.is_inside_tree() && sea.can_process() && sea.bind().covers(position));
        below.min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}
