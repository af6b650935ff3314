//! The few properties that have to be borrowed, because the engine's servers offer no other way.
//!
//! While ours is in its place, the user's own value is kept in metadata. So a copy that is made
//! meanwhile can be given it back as it enters the tree, in this run of the game or a later one.

use godot::classes::{
    AudioStreamPlayer, AudioStreamPlayer3D, Engine, GridMap, MeshLibrary, RayCast3D, ShapeCast3D,
};
use godot::prelude::*;

use crate::support::globals;
use crate::support::scene;

/// On a GridMap's borrowed library, the user's own.
pub const OWN_LIBRARY: &str = "_shikake_original";

/// A property of one node. It is reached without `Object.set`, which would run the node's script.
pub enum Property {
    Volume(Gd<AudioStreamPlayer>),
    Ceiling(Gd<AudioStreamPlayer3D>),
    AreaMask(Gd<AudioStreamPlayer3D>),
    RayMask(Gd<RayCast3D>),
    ShapeMask(Gd<ShapeCast3D>),
    /// Of a NavigationAgent3D, which gdext has no bindings for.
    TargetDistance(Gd<Node>),
    WaypointDistance(Gd<Node>),
}

impl Property {
    fn all_of(node: &Gd<Node>) -> Vec<Self> {
        match_class! { node.clone(),
            player @ AudioStreamPlayer => vec![Self::Volume(player)],
            player @ AudioStreamPlayer3D => vec![Self::Ceiling(player.clone()), Self::AreaMask(player)],
            ray @ RayCast3D => vec![Self::RayMask(ray)],
            shape @ ShapeCast3D => vec![Self::ShapeMask(shape)],
            other => match other.is_class("NavigationAgent3D") {
                true => vec![Self::TargetDistance(other.clone()), Self::WaypointDistance(other)],
                false => Vec::new(),
            },
        }
    }

    fn node(&self) -> Gd<Node> {
        match self {
            Self::Volume(node) => node.clone().upcast(),
            Self::Ceiling(node) | Self::AreaMask(node) => node.clone().upcast(),
            Self::RayMask(node) => node.clone().upcast(),
            Self::ShapeMask(node) => node.clone().upcast(),
            Self::TargetDistance(node) | Self::WaypointDistance(node) => node.clone(),
        }
    }

    fn meta(&self) -> &'static str {
        match self {
            Self::Volume(_) | Self::Ceiling(_) => "_shikake_own_level",
            Self::AreaMask(_) | Self::RayMask(_) | Self::ShapeMask(_) => "_shikake_own_mask",
            Self::TargetDistance(_) => "_shikake_own_target_distance",
            Self::WaypointDistance(_) => "_shikake_own_waypoint_distance",
        }
    }

    fn get(&self) -> f64 {
        match self {
            Self::Volume(node) => node.get_volume_db().into(),
            Self::Ceiling(node) => node.get_max_db().into(),
            Self::AreaMask(node) => node.get_area_mask().into(),
            Self::RayMask(node) => node.get_collision_mask().into(),
            Self::ShapeMask(node) => node.get_collision_mask().into(),
            Self::TargetDistance(node) => {
                node.clone().call("get_target_desired_distance", &[]).to()
            }
            Self::WaypointDistance(node) => {
                node.clone().call("get_path_desired_distance", &[]).to()
            }
        }
    }

    fn set(&mut self, value: f64) {
        match self {
            Self::Volume(node) => node.set_volume_db(value as f32),
            Self::Ceiling(node) => node.set_max_db(value as f32),
            Self::AreaMask(node) => node.set_area_mask(value as u32),
            Self::RayMask(node) => node.set_collision_mask(value as u32),
            Self::ShapeMask(node) => node.set_collision_mask(value as u32),
            Self::TargetDistance(node) => {
                drop(node.call("set_target_desired_distance", vslice![value]))
            }
            Self::WaypointDistance(node) => {
                drop(node.call("set_path_desired_distance", vslice![value]))
            }
        }
    }

    fn restore(&mut self, own: f64) {
        self.set(own);
        self.node().remove_meta(self.meta());
    }
}

/// A property that may be borrowed. It is given back when this is dropped, at the latest.
pub struct Loan {
    property: Property,
    owner: InstanceId,
    out: Option<Values>,
}

/// The user's value, and the one that we have put in its place.
#[derive(Clone, Copy)]
struct Values {
    own: f64,
    ours: f64,
}

impl Loan {
    pub fn new(property: Property) -> Self {
        Self { owner: property.node().instance_id(), property, out: None }
    }

    /// The user's value. Anything other than what we wrote is their new choice.
    pub fn own(&self) -> f64 {
        let now = self.property.get();
        self.out.filter(|values| values.ours == now).map_or(now, |values| values.own)
    }

    pub fn borrow_for(&mut self, value: f64) {
        let own = self.own();
        if value == own {
            return self.give_back();
        }
        self.property.node().set_meta(self.property.meta(), &own.to_variant());
        self.property.set(value);
        self.out = Some(Values { own, ours: self.property.get() });
    }

    pub fn give_back(&mut self) {
        if self.out.is_some() && self.owner.lookup_validity() {
            self.property.restore(self.own());
        }
        self.out = None;
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.give_back();
    }
}

/// The library that the user gave a GridMap.
pub fn own_library(node: &Gd<GridMap>) -> Option<Gd<MeshLibrary>> {
    let library = node.get_mesh_library()?;
    if library.has_meta(OWN_LIBRARY) {
        library.get_meta(OWN_LIBRARY).try_to().ok()
    } else {
        Some(library)
    }
}

pub fn give_back_library(node: &mut Gd<GridMap>) {
    let own = own_library(node);
    if own != node.get_mesh_library() {
        node.set_mesh_library(own.as_ref());
    }
}

/// Gives a node back whatever was borrowed from the one that it is a copy of.
fn mend_copy(node: &Gd<Node>) {
    if let Ok(mut grid) = node.clone().try_cast::<GridMap>() {
        give_back_library(&mut grid);
    }
    // This runs for every node of the game, and few have any metadata.
    if node.get_meta_list().is_empty() {
        return;
    }
    for mut property in Property::all_of(node) {
        if node.has_meta(property.meta())
            && let Ok(own) = node.get_meta(property.meta()).try_to()
        {
            property.restore(own);
        }
    }
}

/// What is connected to the tree, which is needed to disconnect it.
#[derive(Default)]
struct CopyWatcher(Option<Callable>);

/// Starts or stops mending the copies that enter the tree, whether or not there is an axis in it.
pub fn watch_for_copies(is_on: bool) {
    let old = globals::with(|CopyWatcher(watcher)| watcher.take());
    let tree = Engine::singleton().get_main_loop().and_then(|it| it.try_cast::<SceneTree>().ok());
    let Some(mut tree) = tree.filter(|_| !scene::is_editor()) else { return };
    if let Some(old) = old {
        tree.disconnect("node_added", &old);
    }
    if is_on {
        let handler = Callable::from_fn("mend_copy", |arguments| {
            if let Some(node) = arguments.first().and_then(|node| node.try_to().ok()) {
                mend_copy(&node);
            }
        });
        tree.connect("node_added", &handler);
        globals::with(|CopyWatcher(watcher)| *watcher = Some(handler));
    }
}
