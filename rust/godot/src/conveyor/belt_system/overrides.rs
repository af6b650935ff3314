//! What a belt changes in a body while it carries it. All of it is asked of the server, so that the
//! body's own properties stay as its owner set them, and all of it is given back.

use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

const CONTACTS: i32 = 16;

pub struct Overrides {
    node: Gd<RigidBody3D>,
    pub is_reporting: bool,
    /// Whether it has been made smooth: a rough body would rub on the belt whatever the belt's friction.
    is_smoothed: bool,
    /// The mass that it has been given while it bears something heavier.
    ballast: Option<f32>,
}

impl Overrides {
    pub fn new(node: Gd<RigidBody3D>) -> Self {
        Self { node, is_reporting: false, is_smoothed: false, ballast: None }
    }

    pub fn report_contacts(&mut self, is_on: bool) {
        let (mut server, own) =
            (PhysicsServer3D::singleton(), self.node.get_max_contacts_reported());
        let wanted = if is_on { own.max(CONTACTS) } else { own };
        if server.body_get_max_contacts_reported(self.node.get_rid()) != wanted {
            server.body_set_max_contacts_reported(self.node.get_rid(), wanted);
        }
        self.is_reporting = is_on;
    }

    pub fn mass(&self) -> f32 {
        self.ballast.unwrap_or_else(|| self.node.get_mass())
    }

    /// Without friction below it, both engines shoot a light body out from under a heavy one.
    pub fn bear(&mut self, load: f32) {
        let wanted = Some(load).filter(|&load| load > 0.0 && load > self.node.get_mass());
        if std::mem::replace(&mut self.ballast, wanted) != wanted {
            self.set(BodyParameter::MASS, self.mass());
        }
    }

    pub fn smooth(&mut self, is_on_belt: bool) {
        let rough =
            self.node.get_physics_material_override().filter(|material| material.is_rough());
        let was_smoothed = std::mem::replace(&mut self.is_smoothed, is_on_belt && rough.is_some());
        if let Some(material) = rough.filter(|_| is_on_belt || was_smoothed) {
            // The server knows a rough material by its negative friction.
            let sign = if is_on_belt { 1.0 } else { -1.0 };
            self.set(BodyParameter::FRICTION, material.get_friction() * sign);
        }
    }

    fn set(&self, parameter: BodyParameter, value: f32) {
        let body = self.node.get_rid();
        PhysicsServer3D::singleton().body_set_param(body, parameter, &value.to_variant());
    }
}

impl Drop for Overrides {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.bear(0.0);
            self.smooth(false);
            if self.is_reporting {
                self.report_contacts(false);
            }
        }
    }
}
