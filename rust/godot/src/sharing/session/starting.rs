//! Begins and ends a session.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{ENetMultiplayerPeer, MultiplayerPeer, Os, ProjectSettings, SceneMultiplayer};
use godot::global::Error;
use godot::prelude::*;

use super::ShikakeSession;
use super::running::Run;
use crate::sharing::admission::Terms;
use crate::sharing::connection::{Connection, SERVER};
use crate::support::{scene, signals, threads};

/// ENet lets in this many more than can play, so that they can be told why not.
const SPARE_CONNECTIONS: i32 = 16;

type Failure = (Error, String);

#[godot_api(secondary)]
impl ShikakeSession {
    /// Listens on `port` with ENet. Any session that it is in ends first.
    #[func(gd_self)]
    fn host(this: Gd<Self>) -> Error {
        Self::begin(this, "host", Self::listen)
    }

    /// Joins a host with ENet. An `address` that is not empty replaces the property. `started` or `failed` follows.
    #[func(gd_self)]
    fn join(this: Gd<Self>, #[opt(default = "")] address: GString) -> Error {
        Self::begin(this, "join", |session| {
            if !address.is_empty() {
                session.address = address;
            }
            session.call_host()
        })
    }

    /// Hosts or joins through a peer of your own, such as a WebSocket's or Steam's, once you have made it a
    /// server or a client.
    #[func(gd_self)]
    fn start_with(this: Gd<Self>, peer: Gd<MultiplayerPeer>) -> Error {
        Self::begin(this, "start_with", |_| match peer.get_connection_status() {
            ConnectionStatus::DISCONNECTED => Err((
                Error::ERR_INVALID_PARAMETER,
                "The peer is neither a server nor a client yet".into(),
            )),
            _ => Ok(peer),
        })
    }

    /// Goes on alone, with the world as it stands.
    #[func(gd_self)]
    fn leave(mut this: Gd<Self>) {
        if threads::may_call(&this, "leave") {
            signals::during_call(|| this.bind_mut().stop(""));
        }
    }

    /// Follows the command line, or else `on_start`.
    #[func(gd_self)]
    fn _start_as_told(mut this: Gd<Self>) {
        let told = this.bind_mut().read_command_line();
        match told.filter(|_| this.is_inside_tree() && this.bind().run.is_none()) {
            Some(Self::START_HOST) => _ = Self::host(this),
            Some(Self::START_JOIN) => _ = Self::join(this, GString::new()),
            _ => {}
        }
    }
}

impl ShikakeSession {
    /// Returns what it has to do, or `None` after an error.
    fn read_command_line(&mut self) -> Option<i64> {
        let mut told = self.on_start;
        let arguments = self.use_command_line.then(|| Os::singleton().get_cmdline_user_args());
        for argument in arguments.unwrap_or_default().as_slice().iter().map(GString::to_string) {
            match argument.split_once('=').unwrap_or((&argument, "")) {
                ("--host", _) => told = Self::START_HOST,
                ("--server", _) => (told, self.dedicated) = (Self::START_HOST, true),
                ("--join", "") => told = Self::START_JOIN,
                ("--join", address) => (told, self.address) = (Self::START_JOIN, address.into()),
                ("--bind", address) => self.bind_address = address.into(),
                ("--name", name) => self.player_name = name.into(),
                ("--password", password) => self.password = password.into(),
                ("--port", port) => {
                    let Ok(port @ 1..) = port.parse::<u16>() else {
                        scene::error(
                            &self.to_gd().upcast(),
                            format!("--port has to be from 1 to 65535, not \"{port}\""),
                        );
                        return None;
                    };
                    self.port = port.into();
                }
                _ => {}
            }
        }
        Some(told)
    }

    /// What all the ways of starting share. `method` names the caller in an error.
    fn begin(
        mut this: Gd<Self>,
        method: &str,
        make_peer: impl FnOnce(&mut Self) -> Result<Gd<MultiplayerPeer>, Failure>,
    ) -> Error {
        if !threads::may_call(&this, method) {
            return Error::ERR_UNAVAILABLE;
        }
        signals::during_call(|| {
            let mut session = this.bind_mut();
            session.stop("");
            let both =
                session.free_network().and_then(|network| Ok((network, make_peer(&mut session)?)));
            match both {
                Ok((network, peer)) => session.open(network, peer),
                Err((error, reason)) => {
                    session.fail(&reason);
                    return error;
                }
            }
            Error::OK
        })
    }

    /// The multiplayer that this node is in, unless something else is deciding who may join it.
    fn free_network(&self) -> Result<Gd<SceneMultiplayer>, Failure> {
        let refuse = |reason: &str| (Error::ERR_UNCONFIGURED, reason.to_owned());
        let network = self.base().get_multiplayer().filter(|_| !scene::is_editor());
        let network = network.ok_or_else(|| refuse("The session has to be in a running scene"))?;
        let network = network
            .try_cast::<SceneMultiplayer>()
            .map_err(|_| refuse("The session needs a SceneMultiplayer"))?;
        if network.get_auth_callback().is_valid() {
            return Err(refuse(
                "Another session, or an auth_callback of the game's, is using this multiplayer",
            ));
        }
        Ok(network)
    }

    fn listen(&mut self) -> Result<Gd<MultiplayerPeer>, Failure> {
        if self.bind_address != "*" && !self.bind_address.is_valid_ip_address() {
            return Err((
                Error::ERR_INVALID_PARAMETER,
                format!("\"{}\" is no IP address to listen on", self.bind_address),
            ));
        }
        let mut peer = ENetMultiplayerPeer::new_gd();
        peer.set_bind_ip(&self.bind_address);
        let most = self.max_players as i32 + SPARE_CONNECTIONS;
        match peer.create_server_ex(self.port as i32).max_clients(most).done() {
            Error::OK => Ok(peer.upcast()),
            error => Err((
                error,
                format!("Port {} cannot be opened. Another program may be using it", self.port),
            )),
        }
    }

    fn call_host(&mut self) -> Result<Gd<MultiplayerPeer>, Failure> {
        let (mut peer, address) = (ENetMultiplayerPeer::new_gd(), self.address.to_string());
        match peer.create_client(address.trim(), self.port as i32) {
            Error::OK => Ok(peer.upcast()),
            error => Err((error, format!("The address \"{}\" cannot be found", address.trim()))),
        }
    }

    fn open(&mut self, network: Gd<SceneMultiplayer>, peer: Gd<MultiplayerPeer>) {
        let of_project = ProjectSettings::singleton().get_setting("application/config/version");
        let is_host = peer.get_unique_id() == SERVER;
        let terms = Terms {
            version: if self.game_version.is_empty() {
                of_project.to_string()
            } else {
                self.game_version.to_string()
            },
            password: self.password.to_string(),
            name: self.player_name.to_string(),
            max_players: self.max_players as usize,
            has_player: !(self.dedicated && is_host),
        };
        let connection = Rc::new(Connection::open(network, peer, self.timeout));
        self.summary = Rc::default();
        let run = Run::new(
            self.to_gd().upcast(),
            connection.clone(),
            terms,
            self.summary.clone(),
            is_host,
        );
        (self.run, self.connection) = (Some(Rc::new(RefCell::new(run))), Some(connection));
        self.state = if is_host { Self::STATE_HOST } else { Self::STATE_JOINING };
        self.set_running(true);
        if is_host {
            signals::send(self.base().instance_id(), "started");
        }
    }

    /// `reason` is empty if the player has chosen to stop.
    pub(super) fn stop(&mut self, reason: &str) {
        let Some(connection) = self.connection.take() else { return };
        let (state, id) =
            (std::mem::replace(&mut self.state, Self::STATE_OFFLINE), self.base().instance_id());
        let (summary, run) = (std::mem::take(&mut self.summary), self.run.take());
        self.set_running(false);
        {
            // Closing sends Godot's own signals, whose handlers may call this node.
            let _reentrant = self.base_mut();
            connection.close();
            drop(run);
        }
        for (peer, _) in
            summary.borrow().players.iter().filter(|(_, player)| player.avatar.is_some())
        {
            signals::send_with(id, "player_left", peer);
        }
        if state != Self::STATE_JOINING {
            signals::send_with(id, "ended", &GString::from(reason));
        } else if !reason.is_empty() {
            self.fail(reason);
        }
    }

    /// With no handler, as on a server that was started by a command, the log has to say it.
    fn fail(&self, reason: &str) {
        if !self.base().has_connections("failed") {
            scene::error(&self.to_gd().upcast(), reason);
        }
        signals::send_with(self.base().instance_id(), "failed", &GString::from(reason));
    }

    fn set_running(&mut self, is_running: bool) {
        self.base_mut().set_process_internal(is_running);
        self.base_mut().set_physics_process_internal(is_running);
    }
}
