//! Finds what is in the cloud, and has it wear twins of its materials while it is.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::layers::LAYER_MARK;
use super::twins::{Twin, Twins};
use super::uniforms::Uniforms;
use crate::support::arrivals::Arrivals;
use crate::support::convert::ToEngine;
use crate::support::materials::claims::Claim;
use crate::support::materials::standard;
use crate::support::materials::surfaces::{Slot, Surfaces};
use crate::support::{precompile, scene};

/// Things further than this from the camera are cut off by the surface.
const REACH: f32 = 80.0;
/// Asking the renderer waits for its thread, if it has one, so that is not done in every frame.
const FRAMES_PER_SEARCH: u64 = 2;
/// A node's materials are read afresh in one search of this many.
const SEARCHES_PER_READ: u64 = 10;

/// One node in the cloud, and the twins that it is drawn with.
struct Wearer {
    surfaces: Surfaces,
    worn: Vec<(Slot, Rc<RefCell<Twin>>)>,
    /// The mesh that the twins were put on.
    base: Rid,
    claim: Option<Claim>,
}

impl Wearer {
    fn of(id: InstanceId) -> Option<Self> {
        let node = scene::in_tree::<Node>(id)?;
        let is_cloud = node.has_meta(LAYER_MARK);
        let surfaces = Surfaces::of(&node).filter(|_| !is_cloud)?;
        Some(Self { surfaces, worn: Vec::new(), base: Rid::Invalid, claim: None })
    }

    fn dress(&mut self, frame: &Frame, twins: &mut Twins, sea: &Uniforms) {
        let node = self.surfaces.node.clone();
        let is_faded =
            node.get_layer_mask() & frame.fade_layers != 0 && frame.shares_room_with(&node);
        let materials = if is_faded { self.surfaces.materials() } else { Vec::new() };
        let wanted = materials.into_iter().filter_map(|(slot, material)| {
            let fallback = || (!frame.quality.depth_fade).then(standard::fallback);
            Some((slot, twins.of(&material.or_else(fallback)?, sea)?))
        });
        let wanted: Vec<_> = wanted.collect();
        let identify = |(slot, twin): &(Slot, Rc<RefCell<Twin>>)| (*slot, Rc::as_ptr(twin));
        let is_same = self.worn.iter().map(identify).eq(wanted.iter().map(identify));
        if !(is_same && self.base == node.get_base() && self.holds()) {
            self.undress();
            self.claim = (!wanted.is_empty()).then(|| Claim::if_free(node.instance_id())).flatten();
        }
        // They go on even if they are the same, since the user may have set a material again.
        if self.holds() {
            for (slot, twin) in &wanted {
                self.surfaces.put(*slot, Some(&twin.borrow().material()));
            }
            (self.worn, self.base) = (wanted, node.get_base());
        }
    }

    fn holds(&self) -> bool {
        self.claim.as_ref().is_some_and(Claim::holds)
    }

    fn undress(&mut self) {
        if self.holds() && self.surfaces.node.is_instance_valid() {
            for (slot, _) in &self.worn {
                self.surfaces.restore(*slot);
            }
        }
        (self.worn, self.claim) = (Vec::new(), None);
    }
}

impl Drop for Wearer {
    fn drop(&mut self) {
        self.undress();
    }
}

#[derive(Default)]
pub struct Fading {
    /// All that the last search found. Lights and the like wear nothing.
    found: FxHashMap<InstanceId, Option<Wearer>>,
    twins: Option<Twins>,
    arrivals: Option<Arrivals>,
    frames: u64,
}

impl Fading {
    pub fn update(&mut self, frame: &Frame, has_fog: bool, sea: &Uniforms) {
        if self.twins.take_if(|twins| twins.quality != frame.quality).is_some() {
            self.found.clear();
            self.arrivals = None;
        }
        let twins = self.twins.get_or_insert_with(|| Twins::new(frame.quality));
        if self.arrivals.is_none() && precompile::is_wanted() {
            self.arrivals = Some(Arrivals::of_geometry(&frame.sea.clone().upcast()));
        }
        if let Some(arrivals) = &self.arrivals {
            precompile(frame, arrivals, twins);
        }
        self.frames += 1;
        if self.frames.is_multiple_of(FRAMES_PER_SEARCH) {
            let mut before = std::mem::take(&mut self.found);
            for (place, id) in (0..).zip(search(frame)) {
                let known = before.remove(&id);
                let is_due =
                    (self.frames / FRAMES_PER_SEARCH + place).is_multiple_of(SEARCHES_PER_READ);
                let is_read = is_due || known.is_none();
                let mut wearer = known.unwrap_or_else(|| Wearer::of(id));
                if let Some(wearer) = wearer.as_mut().filter(|_| is_read) {
                    wearer.dress(frame, twins, sea);
                }
                self.found.insert(id, wearer);
            }
        }
        twins.update(has_fog, sea);
    }
}

/// Anything may come to be in the cloud.
fn precompile(frame: &Frame, arrivals: &Arrivals, twins: &mut Twins) -> Option<()> {
    let world = frame.sea.get_world_3d()?;
    let may_fade = |it: &Surfaces| {
        it.node.get_layer_mask() & frame.fade_layers != 0 && !it.node.has_meta(LAYER_MARK)
    };
    for (material, layout) in
        arrivals.take_geometry(&world).into_iter().filter(may_fade).flat_map(|mut it| it.layouts())
    {
        let fallback = || (!frame.quality.depth_fade).then(standard::fallback);
        if let Some(it) = &material.or_else(fallback) {
            twins.precompile(&world, it, layout);
        }
    }
    Some(())
}

/// What the renderer has between the sea's underside and its highest crest.
fn search(frame: &Frame) -> Vec<InstanceId> {
    let is_near = frame.distance_to(frame.whole_range()) < REACH && frame.fade_layers != 0;
    let world = frame.sea.get_world_3d().filter(|_| is_near && frame.sea.is_visible_in_tree());
    let Some(world) = world else { return Vec::new() };
    let bounds = frame.field.to_world.engine() * frame.bounds(frame.whole_range(), REACH).grow(1.0);
    let server = RenderingServer::singleton();
    let found = server.instances_cull_aabb_ex(bounds).scenario(world.get_scenario()).done();
    let mut ids: Vec<_> =
        found.as_slice().iter().filter_map(|&id| InstanceId::try_from_i64(id)).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}
