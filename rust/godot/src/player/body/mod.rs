mod headset;
mod walking;

use godot::classes::display_server::VSyncMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::xr_server::RotationMode;
use godot::classes::{
    CharacterBody3D, DisplayServer, ICharacterBody3D, InputEvent, ProjectSettings, XrServer,
};
use godot::prelude::*;

use super::desktop::Desktop;
use super::display::Display;
use super::rig::Rig;
use super::teleport::Arc;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, sight, signals, threads};
use crate::throwing::{ThrowHand, session};

/// A player with a head and two hands, who walks, turns, teleports, climbs and throws.
///
/// In a headset: the left stick walks, the right one turns, and pushing it forward aims a teleport.
/// Without one: WASD walks, Space jumps, the left button holds a thing and the right one throws it.
/// It makes whichever of its parts are missing; `addons/shikake/player.tscn` has them all, to edit.
#[derive(GodotClass)]
#[class(tool, init, base = CharacterBody3D)]
pub struct ShikakePlayer {
    /// With the stick pushed all the way.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 3.5)]
    walking_speed: f32,
    /// Upward, at the start of a jump.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 4.0)]
    jump_speed: f32,
    /// A player who falls this far is put back where they last stood for a while. At 0 they fall on.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 30.0)]
    longest_fall: f32,
    /// How far one flick of the right stick turns.
    #[export_group(name = "Headset")]
    #[export(range = (0.0, 90.0, 1.0, radians_as_degrees))]
    #[var(set)]
    #[init(val = std::f32::consts::FRAC_PI_6)]
    snap_turn: f32,
    /// Turns smoothly, at up to this much a second, in place of snap turns. At 0 it snaps.
    #[export(range = (0.0, 360.0, 1.0, radians_as_degrees))]
    #[var(set)]
    smooth_turn_speed: f32,
    /// Puts a seated player's eyes this high, as they sit when it is set or they recentre. At 0
    /// they are as high as in life.
    #[export(range = (0.0, 2.5, 0.01, suffix = "m"))]
    #[var(set)]
    seated_eye_height: f32,
    /// How far a teleport carries on level ground. At 0 there is none.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 7.0)]
    teleport_range: f32,
    /// Sets the physics tick rate to the headset's refresh rate, so that walking does not judder.
    #[export]
    #[init(val = true)]
    match_refresh_rate: bool,
    /// Asks for the headset's highest refresh rate up to this. At 0 the headset chooses.
    #[export(range = (0.0, 144.0, 1.0, or_greater, suffix = "Hz"))]
    #[var(set)]
    #[init(val = 90.0)]
    refresh_rate: f32,
    /// Under load, draws the edges of the view more coarsely, if the headset can. A foveation level
    /// in the project settings comes first.
    #[export]
    #[init(val = true)]
    foveation: bool,
    /// Smooths edges in the headset with 4× MSAA, unless the viewport has MSAA already.
    #[export]
    #[init(val = true)]
    msaa: bool,
    /// Radians that the view turns for each pixel.
    #[export_group(name = "Desktop")]
    #[export(range = (0.0, 0.02, 0.0001))]
    #[var(set)]
    #[init(val = 0.003)]
    mouse_sensitivity: f32,

    parts: Option<Parts>,
    display: Display,
    is_stick_turned: bool,
    /// How far the play space is raised for a seated player, and whether to measure that again.
    boost: f32,
    is_boost_stale: bool,
    /// The last two places where it was seen standing, half a second apart.
    footholds: [Vector3; 2],
    standing_time: f32,
    /// Its height when it was last not falling.
    supported_height: f32,
    base: Base<CharacterBody3D>,
}

/// The nodes that a player works with, which it has only in a running game.
struct Parts {
    rig: Rig,
    /// For aiming a teleport.
    arc: Arc,
    desktop: Desktop,
}

accessors! {
    ShikakePlayer,
    set {
        set_walking_speed(walking_speed: f32) in 0.0..=100.0;
        set_jump_speed(jump_speed: f32) in 0.0..=100.0;
        set_longest_fall(longest_fall: f32) in 0.0..=100_000.0;
        set_snap_turn(snap_turn: f32) in 0.0..=3.2;
        set_smooth_turn_speed(smooth_turn_speed: f32) in 0.0..=20.0;
        set_seated_eye_height(seated_eye_height: f32) in 0.0..=10.0 => measure_again;
        set_teleport_range(teleport_range: f32) in 0.0..=100.0;
        set_refresh_rate(refresh_rate: f32) in 0.0..=1000.0;
        set_mouse_sensitivity(mouse_sensitivity: f32) in 0.0..=1.0;
    }
    with {
        /// It has teleported, or has been put back after a fall.
        #[signal]
        fn teleported();
    }
}

#[godot_api]
impl ICharacterBody3D for ShikakePlayer {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        let sensitivity = self.mouse_sensitivity;
        if !self.is_in_headset() {
            self.with_parts(|_, Parts { rig, desktop, .. }| {
                desktop.handle(event, rig, sensitivity)
            });
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_on = |name: &str| ProjectSettings::singleton().get_setting(name).booleanize();
        let has_openxr = is_on("xr/openxr/enabled");
        scene::warnings([
            (
                !has_openxr || !is_on("xr/shaders/enabled"),
                "To play in a headset, turn on xr/openxr/enabled and xr/shaders/enabled in the project settings.",
            ),
            (
                has_openxr && is_on("xr/openxr/startup_alert"),
                "Turn off xr/openxr/startup_alert, or players without a headset get an error dialog.",
            ),
            (
                scene::is_scaled(&self.base()),
                "A player cannot be scaled. Set its XROrigin3D's world_scale.",
            ),
        ])
    }
}

impl Lifecycle for ShikakePlayer {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    fn on_ready(&mut self) {
        if scene::is_editor() || self.parts.is_some() {
            return;
        }
        let parts = {
            let mut base = self.base_mut();
            Parts {
                rig: Rig::of(&mut base),
                arc: Arc::new(&mut base),
                desktop: Desktop::new(&mut base),
            }
        };
        self.parts = Some(parts);
        self.footholds = [self.base().get_global_position(); 2];
        let openxr = session::openxr();
        if let (Some(mut viewport), Some(mut openxr)) = (self.base().get_viewport(), openxr) {
            if openxr.has_signal("pose_recentered") {
                openxr.connect("pose_recentered", &self.to_gd().callable("recenter"));
            }
            viewport.set_use_xr(true);
            DisplayServer::singleton().window_set_vsync_mode(VSyncMode::DISABLED);
        }
    }

    fn on_frame(&mut self, delta: f64) {
        if self.is_in_headset() {
            self.follow_display();
            self.with_parts(|_, Parts { rig, .. }| rig.hands[Rig::MOUSE].set_visible(false));
        } else {
            self.with_parts(|_, Parts { rig, desktop, .. }| desktop.move_hand(rig, delta as f32));
        }
        self.fit_height();
    }

    fn on_exit(&mut self) {
        self.display.restore();
    }

    fn on_tick(&mut self, delta: f64) {
        let Some(rig) = self.rig() else { return };
        let [left, right] = rig.controllers.each_ref().map(headset::stick_of);
        let is_carried = rig.hands.iter().any(|hand| hand.bind().is_carried());
        let climbing = rig.hands.iter().filter(|hand| hand.bind().is_climbing());
        let pull = climbing.map(|hand| hand.bind().get_ladder_pull()).reduce(|a, b| a + b);
        self.turn(right.x, delta as f32);
        if !self.is_in_headset() {
            self.with_parts(|body, Parts { rig, desktop, .. }| desktop.look(rig, body.get_rid()));
        }
        // At a time scale of 0 the player can still look round.
        if delta <= 0.0 {
            return;
        }
        if is_carried {
            return self.base_mut().set_velocity(Vector3::ZERO);
        }
        self.with_parts(|body, Parts { rig, .. }| rig.follow_head(body));
        let velocity = match pull {
            Some(pull) => (pull / delta as f32).limit_length(Some(6.0)),
            None => self.walking_velocity(left, delta as f32),
        };
        self.base_mut().set_velocity(velocity);
        self.base_mut().move_and_slide();
        self.aim_teleport(right);
        self.catch_fall(delta as f32);
    }
}

#[godot_api(secondary)]
impl ShikakePlayer {
    /// Whether the player's viewport is drawn to a headset.
    #[func]
    fn is_in_headset(&self) -> bool {
        self.base().get_viewport().is_some_and(|viewport| viewport.is_using_xr())
    }

    /// The camera, once the player is ready.
    #[func]
    fn get_head(&self) -> Option<Gd<Node3D>> {
        self.rig().map(|rig| rig.head.clone().upcast())
    }

    /// The left hand, the right one and the mouse's, once the player is ready.
    #[func]
    fn get_hands(&self) -> Array<Gd<ThrowHand>> {
        self.rig().into_iter().flat_map(|rig| rig.hands.clone()).collect()
    }

    /// Makes the way that the player faces the play space's forward, and leaves them where they
    /// stand. The headset's own recentring calls it.
    #[func]
    fn recenter(&mut self) {
        XrServer::singleton().center_on_hmd(RotationMode::RESET_BUT_KEEP_TILT, true);
        self.with_parts(|_, Parts { rig, .. }| rig.recenter());
        self.measure_again();
    }

    /// Puts the player's feet at a place, with whatever they carry.
    #[func(gd_self)]
    fn teleport(mut this: Gd<Self>, world_position: Vector3) {
        if threads::may_call(&this, "teleport") {
            signals::during_call(|| this.bind_mut().put_feet_at(world_position));
        }
    }
}

impl ShikakePlayer {
    fn put_feet_at(&mut self, world_position: Vector3) {
        if !world_position.is_finite() {
            return scene::error(
                &self.to_gd().upcast(),
                "cannot teleport to a place that is not finite",
            );
        }
        self.footholds = [world_position; 2];
        self.base_mut().set_global_position(world_position);
        self.base_mut().set_velocity(Vector3::ZERO);
        self.base_mut().reset_physics_interpolation();
        sight::note_teleport(&self.base_mut());
        signals::send(self.base().instance_id(), "teleported");
    }

    fn rig(&self) -> Option<&Rig> {
        self.parts.as_ref().map(|parts| &parts.rig).filter(|rig| rig.is_whole())
    }

    /// The parts' signals may call back into the player.
    fn with_parts<T>(
        &mut self,
        act: impl FnOnce(&mut CharacterBody3D, &mut Parts) -> T,
    ) -> Option<T> {
        self.rig()?;
        let mut parts = self.parts.take()?;
        let outcome = act(&mut self.base_mut(), &mut parts);
        self.parts = Some(parts);
        Some(outcome)
    }
}
