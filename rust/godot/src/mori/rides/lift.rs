use glam::{Affine3A, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::classes::{CollisionShape3D, CylinderShape3D, StaticBody3D};
use godot::prelude::*;
use shikake_core::mesh::{Mesh, Ring};
use shikake_core::mori::{Part, Transport, rides};

use crate::grab::ThrowGrabbable;
use crate::mori::{materials, surroundings};
use crate::support::idle::{Topic, Until};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{meshes, scene};

const THICKNESS: f32 = 0.14;
const GLOW: Color = Color::from_rgb(0.35, 0.7, 1.0);
/// How high the ball floats above the disc, in metres.
const BALL_HEIGHT: f32 = 1.2;
/// How fast a rider who reached for the ball from outside is drawn onto the disc, in metres per second.
const BOARDING_SPEED: f32 = 3.0;

/// A disc that goes up and down with the hand that holds its ball.
///
/// The ball waits at the height of the local player, and grabbing it brings the disc to their feet. So
/// each player has a lift of their own. In a ShikakeSession, the others see a copy of it under the rider.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriLift {
    /// The lowest local height of the disc's top.
    #[export(range = (-50.0, 50.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    bottom: f32,
    /// The highest.
    #[export(range = (-50.0, 50.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    #[init(val = 6.0)]
    top: f32,
    /// The disc's radius.
    #[export(range = (0.5, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.1)]
    radius: f32,
    /// Its speed for each metre that the hand is raised or lowered.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = 8.0)]
    sensitivity: f32,
    /// It goes no faster than this.
    #[export(range = (0.1, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 3.0)]
    top_speed: f32,

    height: f32,
    /// The hand's height above the disc when it took hold.
    grip_height: Option<f32>,
    /// The disc, with the radius that it was built for.
    disc: Option<(Gd<StaticBody3D>, f32)>,
    ball: Option<Gd<ThrowGrabbable>>,
    base: Base<Node3D>,
}

accessors! {
    MoriLift,
    set {
        set_bottom(bottom: f32) in -10_000.0..=10_000.0 => changed;
        set_top(top: f32) in -10_000.0..=10_000.0 => changed;
        set_radius(radius: f32) in 0.5..=100.0 => changed;
        set_sensitivity(sensitivity: f32) in 0.0..=1000.0;
        set_top_speed(top_speed: f32) in 0.1..=100.0;
    }
}

#[godot_api]
impl INode3D for MoriLift {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::PARENTED => self.base_mut().set_notify_local_transform(true),
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => self.changed(),
            _ => self.dispatch_or_wake(what),
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        scene::warnings([(
            scene::is_scaled(&self.base()),
            "A lift cannot be scaled. Change its radius instead.",
        )])
    }
}

impl Lifecycle for MoriLift {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        surroundings::set_ride(self.to_gd().upcast(), true);
    }

    fn on_exit(&mut self) {
        surroundings::set_ride(self.to_gd().upcast(), false);
    }

    fn on_frame(&mut self, delta: f64) {
        let (mut disc, mut ball) = self.parts();
        let (hand, rider) = (ball.bind().get_hand(), ball.bind().get_rider());
        let feet = ball.bind().rider_feet();
        let ball_height = match hand.zip(rider).zip(feet) {
            Some(((hand, rider), feet)) => self.drive(&hand, rider, feet, delta as f32),
            None => {
                self.grip_height = None;
                let eye = scene::camera_of(&self.base()).filter(|_| !scene::is_editor());
                let eye = eye.map(|eye| self.base().to_local(eye.get_global_position()));
                let feet = eye.map_or(self.height, |eye| eye.y - 1.6);
                if ball.bind().get_hand().is_none() {
                    // The further off the ball is, the larger a step of it goes unseen.
                    let away = eye.map_or(0.0, |eye| Vector2::new(eye.x, eye.z).length());
                    self.rest(&[Until::CameraMoves(away / 200.0)]);
                }
                // It stays put while the player is on the disc's level, however tall they are.
                BALL_HEIGHT
                    + self.confine(if (feet - self.height).abs() > 1.0 {
                        feet
                    } else {
                        self.height
                    })
            }
        };
        self.height = self.confine(self.height);
        if disc.get_position().y != self.height || ball.get_position().y != ball_height {
            disc.set_position(Vector3::UP * self.height);
            ball.set_position(Vector3::UP * ball_height);
        }
    }
}

#[godot_api(secondary)]
impl MoriLift {
    /// The local height of the disc's top.
    #[func]
    fn get_height(&self) -> f32 {
        self.height
    }
}

impl MoriLift {
    pub fn transport(&self, place: Affine3A) -> Transport {
        let [bottom, top] =
            [self.bottom, self.top.max(self.bottom)].map(|it| place.transform_point3(Vec3::Y * it));
        Transport::Lift { bottom, top, radius: self.radius }
    }

    pub(super) fn ball(&self) -> Option<Gd<ThrowGrabbable>> {
        self.ball.clone()
    }

    /// Its ball and its disc, for another player.
    pub(super) fn likeness(&self) -> Gd<Node3D> {
        let (mut both, mut disc) = (Node3D::new_alloc(), Node3D::new_alloc());
        meshes::add_instance(
            &mut both,
            "Ball",
            &super::ball(Vec3::ZERO, 0.09),
            &super::glowing(GLOW),
        );
        add_boards(&mut disc, self.radius);
        scene::add_internal(&mut both, &disc);
        both
    }

    /// A village's navigation links follow it.
    fn changed(&self) {
        Topic::Village.note_change();
        self.wake();
    }

    fn confine(&self, height: f32) -> f32 {
        height.max(self.bottom.min(self.top)).min(self.top.max(self.bottom))
    }

    /// Returns the ball's height.
    fn drive(&mut self, hand: &Node3D, mut rider: Gd<Node3D>, stand: Vector3, step: f32) -> f32 {
        let [hand, feet] = [hand.get_global_position(), stand].map(|at| self.base().to_local(at));
        let grip_height = *self.grip_height.get_or_insert(hand.y - feet.y);
        let across = Vector3 { y: 0.0, ..feet };
        let aboard = across.limit_length(Some(self.radius - 0.3));
        // Nothing rises until the rider is on the disc.
        let speed = if across.distance_to(aboard) < 0.01 {
            rides::lift_speed(hand.y - feet.y - grip_height, self.sensitivity, self.top_speed)
        } else {
            0.0
        };
        self.height = self.confine(feet.y + speed * step);
        let goal = across.move_toward(aboard, BOARDING_SPEED * step) + Vector3::UP * self.height;
        let place = rider.get_global_position() + self.base().to_global(goal) - stand;
        rider.set_global_position(place);
        self.height + hand.y - feet.y
    }

    fn parts(&mut self) -> (Gd<StaticBody3D>, Gd<ThrowGrabbable>) {
        let mut node = self.to_gd().upcast::<Node>();
        let (radius, ball, old) = (self.radius, self.ball.clone(), self.disc.clone());
        let parts = {
            let _reentrant = self.base_mut();
            let ball = ball.unwrap_or_else(|| {
                let mut ball = super::add_handle(
                    &mut node,
                    "Ball",
                    &super::ball(Vec3::ZERO, 0.09),
                    GLOW,
                    true,
                );
                Self::STEP.resume_on(&node, &mut ball, "grabbed");
                ball
            });
            match old {
                Some((disc, built)) if built == radius => (disc, ball),
                _ => {
                    if let Some((mut old, _)) = old {
                        old.queue_free();
                    }
                    (add_disc(&mut node, radius), ball)
                }
            }
        };
        (self.disc, self.ball) = (Some((parts.0.clone(), radius)), Some(parts.1.clone()));
        parts
    }
}

fn add_disc(lift: &mut Node, radius: f32) -> Gd<StaticBody3D> {
    let (mut disc, mut collision, mut shape) =
        (StaticBody3D::new_alloc(), CollisionShape3D::new_alloc(), CylinderShape3D::new_gd());
    shape.set_radius(radius);
    shape.set_height(THICKNESS);
    collision.set_shape(&shape);
    collision.set_position(Vector3::DOWN * THICKNESS / 2.0);
    disc.add_child(&collision);
    add_boards(&mut disc, radius);
    scene::add_internal(lift, &disc);
    disc
}

fn add_boards(disc: &mut Node, radius: f32) {
    let (rings, mut mesh) =
        (Ring::along(&[Vec3::NEG_Y * THICKNESS, Vec3::ZERO], radius), Mesh::default());
    mesh.add_cap(&rings[0], 32, 1.0, -0.3);
    mesh.add_cap(&rings[1], 32, 1.0, 0.001);
    mesh.uvs = mesh.positions.iter().map(|position| glam::vec2(position.x, position.z)).collect();
    mesh.add_tube(&rings, 32, 7.0);
    meshes::add_instance(disc, "Boards", &mesh, &materials::default_for(Part::Deck).upcast());
    // Level with a deck, the boards alone could not be told from it.
    let circle: Vec<Vec3> = (0..=32u8).map(|step| rings[1].point(f32::from(step) / 32.0)).collect();
    let mut rim = Mesh::default();
    rim.add_tube(&Ring::along(&circle, 0.02), 5, 1.0);
    meshes::add_instance(disc, "Rim", &rim, &super::glowing(GLOW));
}
