//! Carries a session's bytes through Godot's `SceneMultiplayer`, which stays free for the game's own RPCs.
//!
//! Godot tells of things in the middle of calls that we make. So all that it says is only noted, and is
//! read in the next tick.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::object::ConnectFlags;
use godot::classes::{
    ENetMultiplayerPeer, MultiplayerPeer, OfflineMultiplayerPeer, SceneMultiplayer,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::sharing::greeting::Greeting;
use shikake_core::sharing::wire::{MARK, MAX_PACKET};

use crate::support::authority;

pub const SERVER: i32 = 1;
/// No more than this of one peer's packets wait for a tick.
const MOST_WAITING: u32 = 1000;

/// Each but `Lost` names a peer.
pub enum Notice {
    Knocked(i32),
    Greeted(i32, Vec<u8>),
    Entered(i32),
    Packet(i32, Vec<u8>),
    Left(i32),
    /// This peer's own connection is over.
    Lost,
}

/// What the engine's signals have told of since the session last looked.
#[derive(Default)]
struct Inbox {
    notices: Vec<Notice>,
    counts: FxHashMap<i32, u32>,
}

pub struct Connection {
    pub network: Gd<SceneMultiplayer>,
    peer: Gd<MultiplayerPeer>,
    inbox: Rc<RefCell<Inbox>>,
    handlers: Vec<(&'static str, Callable)>,
    timeout: f64,
}

type Reader = fn(i32, Vec<u8>) -> Option<Notice>;

impl Connection {
    pub fn open(
        mut network: Gd<SceneMultiplayer>,
        peer: Gd<MultiplayerPeer>,
        timeout: f64,
    ) -> Self {
        let inbox = Rc::<RefCell<Inbox>>::default();
        let readers: [(&str, Reader); 5] = [
            ("peer_authenticating", |id, _| Some(Notice::Knocked(id))),
            ("peer_authentication_failed", |id, _| Some(Notice::Left(id))),
            ("peer_connected", |id, _| Some(Notice::Entered(id))),
            ("peer_disconnected", |id, _| Some(Notice::Left(id))),
            ("peer_packet", |id, bytes| {
                (bytes.first() == Some(&MARK)).then_some(Notice::Packet(id, bytes))
            }),
        ];
        let handlers = readers.map(|(signal, read)| (signal, handler(&inbox, read)));
        for (signal, handler) in &handlers {
            network.connect(*signal, handler);
        }
        network.set_auth_callback(&handler(&inbox, |id, bytes| Some(Notice::Greeted(id, bytes))));
        network.set_auth_timeout(timeout);
        network.set_multiplayer_peer(&peer);
        // Until the next tick, scripts would get errors from a peer that is no longer connected.
        let ids = (network.instance_id(), peer.instance_id());
        let go_offline = Callable::from_fn("go_offline", move |_| let_go_of(ids));
        let ends = ["server_disconnected", "connection_failed"].map(|signal| {
            network.connect_flags(signal, &go_offline, ConnectFlags::DEFERRED);
            (signal, go_offline.clone())
        });
        Self { network, peer, inbox, handlers: handlers.into_iter().chain(ends).collect(), timeout }
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        let mut notices = self.inbox.take().notices;
        if !self.is_open() {
            notices.push(Notice::Lost);
        }
        notices
    }

    /// The game may have closed the peer, or put another in its place.
    fn is_open(&self) -> bool {
        self.network.get_multiplayer_peer().as_ref() == Some(&self.peer)
            && self.peer.get_connection_status() != ConnectionStatus::DISCONNECTED
    }

    /// Whether a peer has knocked, and has neither been let in nor gone.
    pub fn is_waiting(&self, id: i32) -> bool {
        self.is_open() && self.network.clone().get_authenticating_peers().contains(id)
    }

    pub fn greet(&self, id: i32, greeting: &Greeting) {
        self.network.clone().send_auth(id, &greeting.to_bytes().into());
    }

    /// Both ends have to say so.
    pub fn accept(&self, id: i32) {
        let enet = self.peer.clone().try_cast::<ENetMultiplayerPeer>().ok();
        if let Some(mut other) = enet.and_then(|enet| enet.get_peer(id)) {
            // ENet takes jitter for congestion, and would drop unreliable packets. We keep to a budget already.
            other.throttle_configure(5000, 32, 0);
            let patience = (self.timeout * 1e3) as i32;
            other.set_timeout(32, patience, patience);
        }
        self.network.clone().complete_auth(id);
    }

    pub fn send(&self, id: i32, bytes: Vec<u8>, is_reliable: bool) {
        if self.is_open() && self.network.get_peers().contains(id) {
            let mode = if is_reliable { TransferMode::RELIABLE } else { TransferMode::UNRELIABLE };
            self.network.clone().send_bytes_ex(&bytes.into()).id(id).mode(mode).done();
        }
    }

    pub fn drop_peer(&self, id: i32) {
        let mut network = self.network.clone();
        if self.is_open() && network.get_peers().contains(id) {
            network.disconnect_peer(id);
            // Godot leaves that out for a peer that is dropped, and the game may be waiting for it.
            network.call_deferred("emit_signal", vslice!["peer_disconnected", id]);
        }
    }

    /// Puts the `multiplayer` back as it was.
    pub fn close(&self) {
        let mut network = self.network.clone();
        for (signal, handler) in &self.handlers {
            network.disconnect(*signal, handler);
        }
        network.set_auth_callback(&Callable::invalid());
        authority::set_role(&mut network, None);
        self.peer.clone().close();
        let_go_of((network.instance_id(), self.peer.instance_id()));
    }
}

/// Takes a peer out of a `multiplayer`, unless another has taken its place.
fn let_go_of((network, peer): (InstanceId, InstanceId)) {
    if let Ok(mut network) = Gd::<SceneMultiplayer>::try_from_instance_id(network)
        && network.get_multiplayer_peer().is_some_and(|it| it.instance_id() == peer)
    {
        network.set_multiplayer_peer(&OfflineMultiplayerPeer::new_gd());
    }
}

fn handler(inbox: &Rc<RefCell<Inbox>>, read: Reader) -> Callable {
    let inbox = inbox.clone();
    Callable::from_fn("note_for_session", move |arguments| {
        let id = arguments.first().and_then(|id| id.try_to().ok()).unwrap_or_default();
        let bytes = arguments.get(1).and_then(|bytes| bytes.try_to::<PackedByteArray>().ok());
        let mut inbox = inbox.borrow_mut();
        let count = inbox.counts.entry(id).or_default();
        *count += 1;
        if bytes.is_none() || *count <= MOST_WAITING {
            // One byte over the limit is enough to have it refused.
            let start = bytes.iter().flat_map(|bytes| bytes.as_slice()).take(MAX_PACKET + 1);
            inbox.notices.extend(read(id, start.copied().collect()));
        }
    })
}
