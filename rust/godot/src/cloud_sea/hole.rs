use glam::Affine3A;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::cloud_sea::dents::Owner;
use shikake_core::cloud_sea::hole::{Form, Hole};

use super::field;
use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;

/// Keeps a space clear of every CloudSea, such as the inside of a hull or of a room. It may move and
/// tilt. A hidden one does nothing.
///
/// A body that has a hole below it still floats, and what is loose in the hole does not.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CloudHole {
    /// A cylinder stands along Y. A cylinder or a sphere is stretched to fill `size`.
    #[export(enum = (Box = 0, Cylinder = 1, Sphere = 2))]
    #[var(set)]
    shape: i64,
    /// Its extent, centred on this node.
    #[export]
    #[var(set)]
    #[init(val = Vector3::splat(4.0))]
    pub size: Vector3,

    pub owner: Owner,
    base: Base<Node3D>,
}

accessors! {
    CloudHole,
    set {
        set_shape(shape: i64) in 0.0..=2.0 => redraw;
        set_size(size: Vector3) in 0.0..=10_000.0 => redraw;
    }
    with {
        /// For a room.
        #[constant]
        const SHAPE_BOX: i64 = 0;
        /// For a shaft, or a hull with upright sides.
        #[constant]
        const SHAPE_CYLINDER: i64 = 1;
        /// For a hollow, or a round hull.
        #[constant]
        const SHAPE_SPHERE: i64 = 2;
    }
}

#[godot_api]
impl INode3D for CloudHole {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for CloudHole {
    fn on_enter(&mut self) {
        let owner = field::owner_of(&self.base());
        self.owner = owner;
        Roster::<CloudHole>::set_member(self.to_gd(), true);
    }

    fn on_exit(&mut self) {
        Roster::<CloudHole>::set_member(self.to_gd(), false);
    }
}

impl CloudHole {
    pub fn form(&self) -> Form {
        match self.shape {
            Self::SHAPE_CYLINDER => Form::Cylinder,
            Self::SHAPE_SPHERE => Form::Sphere,
            _ => Form::Box,
        }
    }

    /// `None` if it is flat.
    pub fn in_sea(&self, world_to_sea: Affine3A) -> Option<Hole> {
        let place = world_to_sea * self.base().get_global_transform().core();
        let from_unit = place * Affine3A::from_scale(self.size.core() / 2.0);
        let to_unit = from_unit.matrix3.determinant().is_normal().then(|| from_unit.inverse())?;
        to_unit.is_finite().then_some(Hole { to_unit, form: self.form() })
    }

    fn redraw(&mut self) {
        self.base_mut().update_gizmos();
    }
}
