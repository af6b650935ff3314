use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::support::arrivals::Arrivals;
use crate::support::lifecycle::Lifecycle;
use crate::support::{precompile, scene, signals};

/// Some nodes make their meshes a frame or two after they enter the tree.
const QUIET_FRAMES: u64 = 4;

/// Has the shaders of a whole scene compiled as it loads, and tells a loading screen when that is done.
///
/// It covers what is hidden or out of view, your own materials, and whatever is added later. For a thing that
/// will be spawned, keep a hidden copy in the scene.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct ShikakeWarmUp {
    arrivals: Option<Arrivals>,
    is_done: bool,
    base: Base<Node>,
}

#[godot_api]
impl ShikakeWarmUp {
    /// Every village is built, and every shader is compiled. It comes again after anything new has needed that.
    #[signal]
    fn finished();

    /// Whether `finished` has come, and nothing has begun since.
    #[func]
    fn is_finished(&self) -> bool {
        self.is_done
    }
}

#[godot_api]
impl INode for ShikakeWarmUp {
    fn on_notification(&mut self, what: NodeNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for ShikakeWarmUp {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        self.is_done = false;
        // After all that makes meshes.
        scene::set_priority(&mut self.base_mut(), 2_000_000);
        precompile::note_loading();
        self.arrivals =
            precompile::is_wanted().then(|| Arrivals::of_geometry(&self.to_gd().upcast()));
    }

    fn on_frame(&mut self, _delta: f64) {
        let world = self.base().get_viewport().and_then(|viewport| viewport.find_world_3d());
        if let Some((arrivals, world)) = self.arrivals.as_ref().zip(world) {
            for (material, layout) in
                arrivals.take_geometry(&world).iter_mut().flat_map(|it| it.layouts())
            {
                if let Some(it) = &material {
                    precompile::of_material(&world, it, layout);
                }
            }
        }
        let is_quiet = precompile::quiet_frames() >= QUIET_FRAMES;
        if !std::mem::replace(&mut self.is_done, is_quiet) && is_quiet && !scene::is_editor() {
            signals::send(self.base().instance_id(), "finished");
        }
        if is_quiet {
            self.rest(&[]);
        }
    }

    fn on_exit(&mut self) {
        self.arrivals = None;
    }
}
