use glam::{Affine2, Affine3A, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::cloud_sea::shape::Bank;

use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;

/// Raises a heap of cloud on the nearest CloudSea that it is over or in. It may move, and banks that
/// overlap add up. A hidden one does nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CloudBank {
    /// Its width, its height above the waves, and its length.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(24.0, 6.0, 24.0))]
    pub size: Vector3,
    /// Picks its lumps.
    #[export(range = (0.0, 100.0, 1.0))]
    #[var(set)]
    seed: i64,
    base: Base<Node3D>,
}

accessors! {
    CloudBank,
    set {
        set_size(size: Vector3) in 0.0..=10_000.0 => redraw;
        set_seed(seed: i64) in 0.0..=100.0;
    }
}

#[godot_api]
impl INode3D for CloudBank {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for CloudBank {
    fn on_enter(&mut self) {
        Roster::<CloudBank>::set_member(self.to_gd(), true);
    }

    fn on_exit(&mut self) {
        Roster::<CloudBank>::set_member(self.to_gd(), false);
    }
}

impl CloudBank {
    /// `None` if it covers no ground.
    pub fn in_sea(&self, world_to_sea: Affine3A) -> Option<Bank> {
        let place = world_to_sea * self.base().get_global_transform().core();
        let [across, along] = [place.x_axis * self.size.x, place.z_axis * self.size.z];
        let ground =
            Affine2::from_cols(across.xz() / 2.0, along.xz() / 2.0, place.translation.xz());
        let to_unit = ground.matrix2.determinant().is_normal().then(|| ground.inverse())?;
        let height = self.size.y * place.y_axis.length();
        let seed = 5.3 * self.seed as f32 + 0.4;
        (to_unit.is_finite() && height.is_finite()).then_some(Bank { to_unit, height, seed })
    }

    fn redraw(&mut self) {
        self.base_mut().update_gizmos();
    }
}
