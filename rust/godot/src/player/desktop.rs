//! Keys and mouse, for when there is no headset.

use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::input::MouseMode;
use godot::classes::{
    ColorRect, Input, InputEvent, InputEventMouseButton, InputEventMouseMotion,
    PhysicsRayQueryParameters3D, RigidBody3D,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;

use super::rig::Rig;
use crate::grab::{self};
use crate::support::{physics, scene};

/// How far the mouse's hand reaches, and how far out it holds a body, in metres.
const REACH: f32 = 3.0;
const ARMS_LENGTH: f32 = 0.9;
/// A throw goes from the first speed to the second as the right button is held for a second.
const THROW_SPEEDS: [f32; 2] = [5.0, 15.0];

/// The mouse turns the head, and works a third hand that floats in front of it.
pub struct Desktop {
    /// Marks the middle of the view.
    dot: Gd<ColorRect>,
    /// From the eye to the hand.
    distance: f32,
    /// How far off the thing in the middle of the view is.
    sighted: Option<f32>,
    /// For how many seconds the right button has been down.
    wind_up: Option<f32>,
    has_captured: bool,
}

/// By its place on the keyboard, so that WASD is the same in every layout.
pub fn is_pressed(key: Key) -> bool {
    Input::singleton().is_physical_key_pressed(key)
}

/// X is to the right, and Y forward.
pub fn walking_keys() -> Vector2 {
    let any = |keys: [Key; 2]| f32::from(keys.into_iter().any(is_pressed));
    Vector2::new(
        any([Key::D, Key::RIGHT]) - any([Key::A, Key::LEFT]),
        any([Key::W, Key::UP]) - any([Key::S, Key::DOWN]),
    )
}

impl Desktop {
    pub fn new(player: &mut Node) -> Self {
        let mut dot = ColorRect::new_alloc();
        dot.set_color(Color::from_rgba(1.0, 1.0, 1.0, 0.7));
        dot.set_mouse_filter(MouseFilter::IGNORE);
        dot.set_custom_minimum_size(Vector2::splat(4.0));
        dot.set_visible(false);
        scene::add_internal(player, &dot);
        dot.set_anchors_and_offsets_preset(LayoutPreset::CENTER);
        Self { dot, distance: ARMS_LENGTH, sighted: None, wind_up: None, has_captured: false }
    }

    pub fn handle(&mut self, event: Gd<InputEvent>, rig: &mut Rig, radians_per_pixel: f32) {
        if event.is_action_pressed("ui_cancel") {
            self.capture(false);
        }
        match_class! { event,
            motion @ InputEventMouseMotion => if self.has_captured {
                let (turn, angles) = (motion.get_screen_relative() * radians_per_pixel, rig.head.get_rotation());
                rig.head.set_rotation(Vector3::new((angles.x - turn.y).clamp(-1.5, 1.5), angles.y - turn.x, 0.0));
            },
            click @ InputEventMouseButton => match (click.get_button_index(), click.is_pressed()) {
                (MouseButton::LEFT, true) if !self.has_captured => self.capture(true),
                (MouseButton::LEFT, is_down) => rig.hands[Rig::MOUSE].bind_mut().grip = f32::from(is_down),
                (MouseButton::RIGHT, true) => self.wind_up = Some(0.0),
                (MouseButton::RIGHT, false) => self.throw(rig),
                _ => {}
            },
        }
    }

    /// In a tick, since physics on a thread of its own answers only then.
    pub fn look(&mut self, rig: &Rig, player: Rid) {
        self.sighted = sighted(rig, player);
    }

    /// An empty hand goes to what the player looks at. A full one brings a body near, or stays on a handle.
    pub fn move_hand(&mut self, rig: &mut Rig, step: f32) {
        if let Some(seconds) = &mut self.wind_up {
            *seconds += step;
        }
        let held = rig.hands[Rig::MOUSE].bind().get_held();
        self.distance = match held {
            Some(held) if scene::is::<RigidBody3D>(&held.clone().upcast()) => {
                let goal = ARMS_LENGTH - 0.25 * self.wind_up.unwrap_or(0.0).min(1.0);
                goal.clamp(self.distance - 5.0 * step, self.distance + 5.0 * step)
            }
            Some(_) => self.distance,
            None => self.sighted.unwrap_or(0.0),
        };
        let hand = &mut rig.hands[Rig::MOUSE];
        hand.bind_mut().trigger = f32::from(self.wind_up.is_some());
        hand.set_position(Vector3::FORWARD * self.distance);
        hand.set_visible(self.distance > 0.0);
    }

    fn throw(&mut self, rig: &mut Rig) {
        let effort = self.wind_up.take().unwrap_or(0.0).min(1.0);
        let held = rig.hands[Rig::MOUSE].bind().get_held();
        if held.is_some_and(|held| scene::is::<RigidBody3D>(&held.upcast())) {
            // A little above where the player looks, as people throw.
            let aim = rig.head.get_global_basis() * Vector3::new(0.0, 0.15, -1.0);
            let velocity = aim.normalized_or_zero() * THROW_SPEEDS[0].lerp(THROW_SPEEDS[1], effort);
            rig.hands[Rig::MOUSE].bind_mut().let_go(velocity, Vector3::ZERO);
        }
    }

    fn capture(&mut self, is_on: bool) {
        self.has_captured = is_on;
        self.dot.set_visible(is_on);
        Input::singleton().set_mouse_mode(if is_on {
            MouseMode::CAPTURED
        } else {
            MouseMode::VISIBLE
        });
    }
}

/// The distance to the body or handle in the middle of the view.
fn sighted(rig: &Rig, player: Rid) -> Option<f32> {
    let (eye, ahead) = (rig.head.get_global_position(), -rig.head.get_global_basis().col_c());
    let mut ray = PhysicsRayQueryParameters3D::create(eye, eye + ahead * REACH)?;
    ray.set_exclude(&array![player]);
    ray.set_collision_mask(rig.hands[Rig::MOUSE].bind().collision_mask);
    let hit = physics::space_of(&rig.head)?.intersect_ray(&ray);
    let clear = physics::field(&hit, "position").map_or(REACH, |at| eye.distance_to(at));
    let body = physics::field(&hit, "collider")
        .filter(|node: &Gd<Node3D>| rig.hands[Rig::MOUSE].bind().can_grab(node.clone()))
        .map(|_| clear);

    // A handle has no collision for the ray to hit, so it counts as a ball.
    let handles = grab::handles_near(&rig.head, REACH + 0.2);
    let in_sight = handles.into_iter().filter_map(|handle| {
        let offset = handle.get_global_position() - eye;
        let (along, radius) = (offset.dot(ahead), handle.bind().radius + 0.08);
        let is_hit =
            (0.0..clear + radius).contains(&along) && offset.distance_to(ahead * along) < radius;
        (is_hit && handle.bind().enabled && handle.is_visible_in_tree()).then_some(along)
    });
    in_sight.chain(body).min_by(f32::total_cmp)
}
