//! A session from its first packet to its last.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::sharing::greeting::{Greeting, Refusal};
use shikake_core::sharing::{HOST, Replica, Seat};

use super::ShikakeSession;
use crate::sharing::admission::{Admission, Terms};
use crate::sharing::connection::{Connection, Notice, SERVER};
use crate::sharing::world::{Options, Summary, World};
use crate::support::authority::{self, Role};
use crate::support::{scene, signals};

const NO_ANSWER: &str = "The host did not answer";
const HOST_GONE: &str = "The host has left";

/// It is apart from the node, so that scripts may call the node while a tick is running.
pub struct Run {
    session: Gd<Node>,
    connection: Rc<Connection>,
    terms: Terms,
    summary: Rc<RefCell<Summary>>,
    /// Only the host has one.
    admission: Option<Admission>,
    /// A guest has none until it is welcomed.
    world: Option<World>,
    /// Seconds that a guest has waited to be welcomed.
    waited: f64,
    /// The peers whose bad packets have been reported, which is done once for each.
    reported: FxHashSet<i32>,
}

impl ShikakeSession {
    pub(super) fn tick(&mut self) {
        let Some(run) = self.run.clone() else { return };
        let options = Options {
            rig: self.get_rig(),
            avatar_scene: self.avatar_scene.clone(),
            guests_change_settings: self.guests_change_settings,
        };
        let (timeout, summary) = (self.timeout, self.summary.clone());
        let outcome = {
            let _reentrant = self.base_mut();
            run.borrow_mut().tick(&options, timeout)
        };
        // A script that the tick has run may have left, or begun anew.
        if !self.run.as_ref().is_some_and(|own| Rc::ptr_eq(own, &run)) {
            return;
        }
        drop(run);
        if let Err(reason) = outcome {
            self.stop(&reason);
        } else if self.state == Self::STATE_JOINING && summary.borrow().has_caught_up {
            self.state = Self::STATE_GUEST;
            signals::send(self.base().instance_id(), "started");
        }
    }
}

impl Run {
    pub fn new(
        session: Gd<Node>,
        connection: Rc<Connection>,
        terms: Terms,
        summary: Rc<RefCell<Summary>>,
        is_host: bool,
    ) -> Self {
        let admission = is_host.then(Admission::default);
        let mut run = Self {
            session,
            connection,
            terms,
            summary,
            admission,
            world: None,
            waited: 0.0,
            reported: FxHashSet::default(),
        };
        if is_host {
            let mut replica = Replica::host();
            if run.terms.has_player {
                replica.admit(HOST, SERVER, &run.terms.name);
            }
            run.enter(replica, run.terms.has_player);
        }
        run
    }

    /// Begins to share the scene. A host does that at once, and a guest when it is welcomed.
    fn enter(&mut self, replica: Replica, has_host_a_player: bool) {
        let mut network = self.connection.network.clone();
        authority::set_role(
            &mut network,
            Some(Role { is_guest: !replica.is_host(), has_host_a_player }),
        );
        let root =
            self.session.get_node_or_null(&network.get_root_path()).unwrap_or(self.session.clone());
        self.world = Some(World::new(self.session.clone(), root, replica, self.summary.clone()));
    }

    /// An error is the reason for which the session is over.
    fn tick(&mut self, options: &Options, timeout: f64) -> Result<(), String> {
        // Unlike a tick's delta, this does not follow the time scale.
        let step = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
        if let Some(world) = &mut self.world {
            world.replica.advance(step);
        }
        for notice in self.connection.take_notices() {
            match notice {
                Notice::Packet(id, bytes) => self.read(id, &bytes),
                notice if self.admission.is_some() => self.hear_as_host(notice)?,
                notice => self.hear_as_guest(notice)?,
            }
        }
        let Some(world) = &mut self.world else {
            self.waited += step;
            return if self.waited > timeout { Err(NO_ANSWER.into()) } else { Ok(()) };
        };
        for seat in world.replica.silent_for(timeout) {
            // A guest hears only from the host, so it is the host that is silent.
            let Some(admission) = &mut self.admission else {
                return Err("The host has stopped answering".into());
            };
            if let Some(id) = admission.peer_at(seat) {
                self.connection.drop_peer(id);
                admission.forget(id);
            }
            world.replica.dismiss(seat);
        }
        world.tick(options, step as f32);
        for parcel in world.replica.take_parcels() {
            let to = self
                .admission
                .as_ref()
                .map_or(Some(SERVER), |admission| admission.peer_at(parcel.seat));
            if let Some(id) = to {
                self.connection.send(id, parcel.bytes.clone(), parcel.is_reliable);
            }
        }
        Ok(())
    }

    pub fn show(&mut self, delta: f32) {
        if let Some(world) = &mut self.world {
            world.show(delta);
        }
    }

    /// Godot says who a packet is from, so nobody can speak for another.
    fn seat_of(&self, id: i32) -> Option<Seat> {
        match &self.admission {
            Some(admission) => admission.guest(id).map(|guest| guest.0),
            None => (id == SERVER).then_some(HOST),
        }
    }

    fn read(&mut self, id: i32, bytes: &[u8]) {
        if let Some((seat, world)) = self.seat_of(id).zip(self.world.as_mut())
            && let Err(fault) = world.replica.receive(seat, bytes)
            && self.reported.insert(id)
        {
            scene::warn(
                &self.session,
                format!("something from peer {id} was dropped, because {fault}"),
            );
        }
    }

    /// The host's side of joining: it challenges a newcomer, answers their application, and seats
    /// them.
    fn hear_as_host(&mut self, notice: Notice) -> Result<(), String> {
        let (Some(admission), Some(world)) = (&mut self.admission, &mut self.world) else {
            return Ok(());
        };
        match notice {
            Notice::Knocked(id) if self.connection.is_waiting(id) => {
                self.connection.greet(id, &admission.challenge(id))
            }
            Notice::Greeted(id, bytes) if self.connection.is_waiting(id) => {
                let Some(answer) = admission.answer(id, &bytes, &self.terms) else { return Ok(()) };
                self.connection.greet(id, &answer);
                // One that is refused hangs up, or else runs out of time.
                if matches!(answer, Greeting::Welcome { .. }) {
                    self.connection.accept(id);
                }
            }
            Notice::Entered(id) => {
                if let Some((seat, name)) = admission.guest(id) {
                    world.replica.admit(*seat, id, name);
                }
            }
            Notice::Left(id) => {
                self.reported.remove(&id);
                if let Some(seat) = admission.forget(id) {
                    world.replica.dismiss(seat);
                }
            }
            Notice::Lost => return Err("The connection has been closed".into()),
            _ => {}
        }
        Ok(())
    }

    /// The guest's side of joining: it applies when challenged, and is then welcomed or refused.
    fn hear_as_guest(&mut self, notice: Notice) -> Result<(), String> {
        match notice {
            Notice::Greeted(SERVER, bytes) if self.world.is_none() => {
                match Greeting::from_bytes(&bytes) {
                    Err(refusal) | Ok(Greeting::Refused(refusal)) => {
                        return Err(refusal.to_string());
                    }
                    Ok(Greeting::Application { .. }) => return Err(Refusal::Protocol.to_string()),
                    Ok(_) if !self.connection.is_waiting(SERVER) => {}
                    Ok(Greeting::Challenge(challenge)) => {
                        self.connection.greet(SERVER, &self.terms.application(challenge))
                    }
                    Ok(Greeting::Welcome { seat, has_host_a_player }) => {
                        self.enter(Replica::guest(seat), has_host_a_player);
                        self.connection.accept(SERVER);
                    }
                }
            }
            Notice::Left(SERVER) | Notice::Lost => {
                return Err(if self.world.is_some() { HOST_GONE } else { NO_ANSWER }.into());
            }
            _ => {}
        }
        Ok(())
    }
}
