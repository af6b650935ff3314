use glam::{Vec3, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::cloud_sea::dents::{self, Owner, Stroke};
use shikake_core::cloud_sea::wisps::Wake;

use super::field;
use super::sea::CloudSea;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;

/// Dents a CloudSea wherever it goes, and stirs up wisps. Add it to anything that moves.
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
    /// Its share of the sea's `dent_depth`. A hand or a foot wants about 0.1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    pub strength: f32,
    /// The sea to dent. When unset, it is the nearest of those that this node is over or in.
    #[export]
    #[var(get)]
    sea: Option<Gd<CloudSea>>,

    trail: Option<Trail>,
    owner: Owner,
    pub world: Option<InstanceId>,
    base: Base<Node3D>,
}

/// Where it has been, in the space of one sea.
struct Trail {
    sea: InstanceId,
    last: Vec3,
    last_stirred: Vec3,
}

/// What a sea has found out about a mover that is over it.
pub struct Visit {
    pub sea: InstanceId,
    pub position: Vec3,
    /// Above the undented surface.
    pub height: f32,
    pub eye: Vec3,
}

accessors! {
    CloudDent,
    set {
        set_radius(radius: f32) in 0.0..=10.0;
        set_height_base(height_base: f32) in 0.01..=1000.0;
        set_strength(strength: f32) in 0.0..=1.0;
    }
    get {
        get_sea(sea: CloudSea);
    }
}

#[godot_api]
impl INode3D for CloudDent {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_WORLD {
            let world = self.base().get_world_3d();
            self.world = world.map(|world| world.instance_id());
        }
        self.dispatch(what);
    }
}

impl Lifecycle for CloudDent {
    fn on_enter(&mut self) {
        let owner = field::owner_of(&self.base());
        self.owner = owner;
        // The seas go through the roster, which is much faster than processing each dent.
        Roster::<CloudDent>::set_member(self.to_gd(), true);
    }

    fn on_exit(&mut self) {
        self.trail = None;
        Roster::<CloudDent>::set_member(self.to_gd(), false);
    }
}

impl CloudDent {
    pub fn set_press(&mut self, radius: f32, strength: f32, sea: Option<Gd<CloudSea>>) {
        (self.radius, self.strength, self.sea) = (radius, strength, sea);
    }

    /// Returns the way that it has come since the last frame.
    pub fn visit(&mut self, visit: &Visit, wake: &mut Wake) -> Stroke {
        let Visit { sea, position, height, eye } = *visit;
        let fresh = Trail { sea, last: position, last_stirred: position };
        let trail = self.trail.take().filter(|trail| trail.sea == sea).unwrap_or(fresh);
        let radius = dents::radius_at(self.radius, self.height_base, height);
        // Wisps rise from the surface, so a mover far below that makes none.
        let is_at_surface = radius > self.radius / 2.0 && height > -3.0 * self.radius - 1.0;
        let has_stirred = !is_at_surface || wake.stir(trail.last_stirred, position, radius, eye);
        let last_stirred = if has_stirred { position } else { trail.last_stirred };
        self.trail = Some(Trail { sea, last: position, last_stirred });
        Stroke { from: trail.last.xz(), to: position.xz(), radius, owner: self.owner }
    }

    pub fn leave(&mut self, sea: InstanceId) {
        self.trail.take_if(|trail| trail.sea == sea);
    }
}
