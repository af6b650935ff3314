//! What the systems need to know of a shared session. With no session, everything is this peer's own.

use godot::classes::MultiplayerApi;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals;

/// Metadata on a `multiplayer`, of which a game may have several.
const GUEST: &str = "_shikake_is_guest";
const DEDICATED: &str = "_shikake_is_dedicated";

/// What the session has last said of each body, and what the systems have to tell it.
#[derive(Default)]
struct Ledger {
    /// Each shared body, with the peer that simulates it if that is another.
    owners: FxHashMap<InstanceId, Option<i32>>,
    hits: FxHashSet<InstanceId>,
}

/// This peer's part in a session.
#[derive(Clone, Copy)]
pub struct Role {
    pub is_guest: bool,
    pub has_host_a_player: bool,
}

/// `None` as a session ends.
pub fn set_role(network: &mut MultiplayerApi, role: Option<Role>) {
    let marks =
        [(GUEST, role.map(|it| it.is_guest)), (DEDICATED, role.map(|it| !it.has_host_a_player))];
    for (name, is_so) in marks {
        // Metadata that is set to null is removed.
        network
            .set_meta(name, &if is_so == Some(true) { true.to_variant() } else { Variant::nil() });
    }
}

/// A guest leaves it to the host to make and free shared things.
pub fn is_guest(node: &Node) -> bool {
    node.get_multiplayer().is_some_and(|network| network.has_meta(GUEST))
}

/// With this peer's own, and without a dedicated server.
pub fn count_players(node: &Node) -> usize {
    let network = node.get_multiplayer().filter(|network| network.has_multiplayer_peer());
    network.map_or(1, |it| it.get_peers().len() + usize::from(!it.has_meta(DEDICATED)))
}

pub fn share(body: InstanceId, other_owner: Option<i32>) {
    globals::with(|ledger: &mut Ledger| ledger.owners.insert(body, other_owner));
}

pub fn unshare(body: InstanceId) {
    globals::with(|ledger: &mut Ledger| (ledger.owners.remove(&body), ledger.hits.remove(&body)));
}

pub fn is_shared(body: InstanceId) -> bool {
    globals::read(|ledger: &Ledger| ledger.owners.contains_key(&body))
}

/// The peer that simulates a body, if that is another.
pub fn owner_of(body: InstanceId) -> Option<i32> {
    globals::read(|ledger: &Ledger| *ledger.owners.get(&body)?)
}

/// This peer's player has set a body going, so the session should claim it.
pub fn note_hit(body: InstanceId) {
    if is_shared(body) {
        globals::with(|ledger: &mut Ledger| ledger.hits.insert(body));
    }
}

pub fn take_hits(is_wanted: impl Fn(InstanceId) -> bool) -> Vec<InstanceId> {
    globals::with(|ledger: &mut Ledger| ledger.hits.extract_if(|&body| is_wanted(body)).collect())
}
