mod fingers;
mod glove;

use godot::classes::notify::Node3DNotification;
use godot::classes::{IMeshInstance3D, MeshInstance3D, XrOrigin3D, XrServer};
use godot::prelude::*;
use shikake_core::throwing::hand::{Joints, Side};

use self::fingers::Fingers;
use super::ThrowHand;
use crate::grab::ThrowGrabbable;
use crate::support::lifecycle::Lifecycle;
use crate::support::scene;
pub use glove::Glove;

/// A gloved hand. Put it under a ThrowHand whose controller has the "grip" pose.
///
/// It closes with the grip and the trigger, stops at the surface of what it holds, and copies a bare
/// hand finger by finger. `material_override` dresses it, and a `mesh` takes its place. Under a
/// ThrowGrabbable it shows, in the editor only, how a hand would snap to that.
#[derive(GodotClass)]
#[class(tool, init, base = MeshInstance3D)]
pub struct ThrowHandModel {
    hand: Option<Gd<ThrowHand>>,
    fingers: Fingers,
    glove: Option<Glove>,
    base: Base<MeshInstance3D>,
}

#[godot_api]
impl IMeshInstance3D for ThrowHandModel {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_placed = self.hand.is_some() || self.grab_point().is_some();
        scene::warnings([(!is_placed, "A hand model belongs under a ThrowHand.")])
    }
}

impl Lifecycle for ThrowHandModel {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    fn on_enter(&mut self) {
        self.hand = scene::ancestor_of_type(&self.base());
        if self.base().get_process_priority() == 0 {
            // After its hand.
            scene::set_priority(&mut self.base_mut(), 11);
        }
    }

    fn on_frame(&mut self, delta: f64) {
        let Some(Posture { wrist, side, joints }) = self.posture(delta as f32) else {
            if let Some(glove) = &mut self.glove {
                glove.hide();
            }
            return;
        };
        let mut model = self.to_gd().upcast::<MeshInstance3D>();
        let old = self.glove.take();
        let glove = {
            let _reentrant = self.base_mut();
            let mut glove = Glove::for_side(old, side, &mut model);
            glove.show(scaled_pose(wrist), &joints, &model);
            glove
        };
        self.glove = Some(glove);
    }

    fn on_tick(&mut self, _delta: f64) {
        let Some(hand) = self.hand.as_ref().filter(|_| !scene::is_editor()) else { return };
        let (side, held) = (hand.bind().side().unwrap_or(Side::Right), hand.bind().get_held());
        let pose = hand.get_global_transform().orthonormalized().scaled_local(world_scale());
        self.fingers.feel(held, pose, side);
    }

    fn on_exit(&mut self) {
        self.hand = None;
    }
}

/// Where the glove is, and its shape.
struct Posture {
    /// The node that is at the grip.
    wrist: Gd<Node3D>,
    side: Side,
    joints: Joints,
}

impl ThrowHandModel {
    fn grab_point(&self) -> Option<Gd<ThrowGrabbable>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// `None` if no glove is to be seen.
    fn posture(&mut self, step: f32) -> Option<Posture> {
        if self.base().get_mesh().is_some() || !self.base().is_visible() {
            return None;
        }
        let is_seen = self.base().is_visible_in_tree();
        let Some(hand) = self.hand.clone() else {
            let point = self.grab_point().filter(|_| is_seen && scene::is_editor())?;
            let side = point.bind().side().unwrap_or(Side::Right);
            return Some(Posture {
                wrist: point.upcast(),
                side,
                joints: Joints::curled(side, [0.75; 5]),
            });
        };
        let state = hand.bind();
        let side = state.side().unwrap_or(Side::Right);
        let joints = match state.joints() {
            // Its controller has no pose, and may be hidden for that reason alone.
            Some(joints) => {
                let origin = scene::ancestor_of_type::<XrOrigin3D>(&hand);
                let is_rig_seen = origin.is_none_or(|origin| origin.is_visible_in_tree());
                (is_rig_seen && hand.is_visible() && state.is_tracked()).then_some(joints)?
            }
            None if is_seen => Joints::curled(side, self.fingers.curl(&state, step)),
            None => return None,
        };
        drop(state);
        Some(Posture { wrist: hand.upcast(), side, joints })
    }
}

fn world_scale() -> Vector3 {
    Vector3::splat(XrServer::singleton().get_world_scale() as f32)
}

fn scaled_pose(mut node: Gd<Node3D>) -> Transform3D {
    node.get_global_transform_interpolated().orthonormalized().scaled_local(world_scale())
}
