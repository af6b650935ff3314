mod running;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use running::Run;
use shikake_core::sharing::MAX_SEATS;

use super::connection::Connection;
use super::world::Summary;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{precompile, scene};

/// Hosts or joins a shared world. One of these is all that a scene needs.
///
/// Each other player gets an avatar. Bodies with a ShikakeShared are shared, and so are belts, spawned cargo,
/// the cloud's waves, the weather and the turns. It uses this node's `multiplayer`, so your own RPCs work too.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct ShikakeSession {
    /// What it does as it becomes ready. Nothing listens until it is told to host.
    #[export(enum = (Wait = 0, Host = 1, Join = 2))]
    #[var(set)]
    on_start: i64,
    /// Whether it obeys `--host`, `--server`, `--join=ADDRESS`, `--port=N`, `--bind=ADDRESS`, `--name=NAME` and
    /// `--password=TEXT`, after `--` on the command line.
    #[export]
    #[init(val = true)]
    use_command_line: bool,
    /// The host to join: an IP address or a name.
    #[export]
    #[init(val = "127.0.0.1".into())]
    address: GString,
    /// The UDP port to listen on, or to join.
    #[export(range = (1.0, 65_535.0))]
    #[var(set)]
    #[init(val = 27_720)]
    port: i64,
    /// Guests have to give the same as the host.
    #[export]
    password: GString,
    /// Guests have to have the same as the host. If empty, it is the project's `application/config/version`.
    #[export]
    game_version: GString,
    /// A peer that is silent for this long has gone.
    #[export(range = (1.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 15.0)]
    timeout: f64,

    /// Shown to the others as plain text, up to 32 characters.
    #[export_group(name = "Player")]
    #[export]
    player_name: GString,
    /// The player's XROrigin3D, or a node above it. When unset, it is the one that the camera is in. With none, the
    /// camera is the head.
    #[export]
    #[var(get)]
    rig: Option<Gd<Node3D>>,
    /// What the others look like. Its root is put at the feet. Any Node3Ds named Head, LeftHand and RightHand
    /// follow those, and a Label3D named Name gets the name.
    #[export]
    avatar_scene: Option<Gd<PackedScene>>,

    /// How many may play at once, the host's own player included.
    #[export_group(name = "Hosting")]
    #[export(range = (1.0, 31.0))]
    #[var(set)]
    #[init(val = 8)]
    max_players: i64,
    /// The host is only a server, and has no player.
    #[export]
    dedicated: bool,
    /// The IP address to listen on, or * for all of this machine's.
    #[export]
    #[init(val = "*".into())]
    bind_address: GString,
    /// Whether a guest's change to a belt, a gate, a spawner or the weather is passed on. If not, it is undone.
    #[export]
    #[init(val = true)]
    guests_change_settings: bool,

    state: i64,
    /// These are apart, since a script that a tick runs may ask for the summary, or close the connection.
    connection: Option<Rc<Connection>>,
    run: Option<Rc<RefCell<Run>>>,
    summary: Rc<RefCell<Summary>>,
    base: Base<Node>,
}

accessors! {
    ShikakeSession,
    set {
        set_on_start(on_start: i64) in 0.0..=2.0;
        set_port(port: i64) in 1.0..=65_535.0;
        set_timeout(timeout: f64) in 1.0..=3600.0;
        set_max_players(max_players: i64) in 1.0..=(MAX_SEATS - 1) as f64;
    }
    get {
        get_rig(rig: Node3D);
    }
    with {
        /// It waits for a call, or for the command line.
        #[constant]
        const START_WAIT: i64 = 0;
        /// It calls `host`.
        #[constant]
        const START_HOST: i64 = 1;
        /// It calls `join`.
        #[constant]
        const START_JOIN: i64 = 2;

        /// The player is alone.
        #[constant]
        const STATE_OFFLINE: i64 = 0;
        /// It is waiting for the host, or for the world.
        #[constant]
        const STATE_JOINING: i64 = 1;
        /// It is in another's session.
        #[constant]
        const STATE_GUEST: i64 = 2;
        /// Others can join it.
        #[constant]
        const STATE_HOST: i64 = 3;

        /// It is hosting, or it has joined and been sent the whole world.
        #[signal]
        fn started();
        /// It could not host or join. The reason is a sentence for the player.
        #[signal]
        fn failed(reason: GString);
        /// The session is over, and the player goes on alone. The reason is empty after `leave`.
        #[signal]
        fn ended(reason: GString);
        /// Another player is here, and has an avatar. A guest also gets it for those who were here before.
        #[signal]
        fn player_joined(peer_id: i64);
        /// Another player has gone.
        #[signal]
        fn player_left(peer_id: i64);

        /// One of the `STATE_` constants.
        #[func]
        fn get_state(&self) -> i64 {
            self.state
        }

        /// Seconds since the host began, which is the same for all to about 10 ms. Alone, it is 0.
        #[func]
        fn get_time(&self) -> f64 {
            self.summary.borrow().time
        }

        /// The peer ids of all players, this one included. Alone, there are none.
        #[func]
        fn get_players(&self) -> PackedInt32Array {
            self.summary.borrow().players.keys().copied().collect()
        }

        /// The name that a player gave, or an empty one.
        #[func]
        fn get_name_of(&self, peer_id: i32) -> GString {
            self.summary.borrow().players.get(&peer_id).map(|it| it.name.as_str().into()).unwrap_or_default()
        }

        /// Another player's avatar, or null.
        #[func]
        fn get_avatar(&self, peer_id: i32) -> Option<Gd<Node3D>> {
            scene::in_tree(self.summary.borrow().players.get(&peer_id)?.avatar?)
        }

        /// How many seconds in the past another player is shown, with all that they simulate.
        #[func]
        fn get_delay(&self, peer_id: i32) -> f64 {
            self.summary.borrow().players.get(&peer_id).map_or(0.0, |player| player.delay)
        }
    }
}

// Its methods have to come after the block above.
mod starting;

#[godot_api]
impl INode for ShikakeSession {
    fn on_notification(&mut self, what: NodeNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for ShikakeSession {
    fn on_enter(&mut self) {
        // After hands and belts have moved things, and before turn space looks at them.
        scene::set_priority(&mut self.base_mut(), 900_000);
        // Or the others would take a pause for a lost connection.
        if !scene::is_editor() && self.base().get_process_mode() == ProcessMode::INHERIT {
            self.base_mut().set_process_mode(ProcessMode::ALWAYS);
        }
    }

    fn on_ready(&mut self) {
        if self.avatar_scene.is_none() && precompile::is_wanted() {
            super::avatar::add_hidden_stock(&mut self.base_mut());
        }
        if !scene::is_editor() {
            // The rest of the scene has yet to connect to the signals.
            self.base_mut().call_deferred("_start_as_told", &[]);
        }
    }

    fn on_tick(&mut self, _delta: f64) {
        self.tick();
    }

    fn on_frame(&mut self, delta: f64) {
        let Some(run) = self.run.clone() else { return };
        let _reentrant = self.base_mut();
        run.borrow_mut().show(delta as f32);
    }

    fn on_exit(&mut self) {
        self.stop("");
    }
}
