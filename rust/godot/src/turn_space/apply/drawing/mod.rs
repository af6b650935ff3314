//! Hides what is absent, cuts what the seam crosses, and leaves the rest alone.

mod geometry;
mod grid;
mod light;
mod lightmap;
mod recipes;
mod shared_uniforms;
mod twins;

pub use geometry::Geometry;
use godot::classes::{RenderingServer, VisualInstance3D};
use godot::prelude::*;
pub use grid::Grid;
pub use light::{Dimmer, LightCopy, redraw_shadow};
pub use lightmap::Lightmap;
pub use shared_uniforms::{AirUniforms, SharedUniforms};
pub use twins::Twins;

/// Hides a node in the renderer, without touching its `visible`.
pub struct Hider {
    node: Gd<VisualInstance3D>,
    is_hidden: bool,
}

impl Hider {
    pub fn new(node: Gd<VisualInstance3D>) -> Self {
        Self { node, is_hidden: false }
    }

    /// Hides afresh every time, since the node shows itself again whenever its visibility changes.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        if is_hidden || self.is_hidden {
            let is_visible =
                !is_hidden && self.node.is_inside_tree() && self.node.is_visible_in_tree();
            RenderingServer::singleton().instance_set_visible(self.node.get_instance(), is_visible);
        }
        self.is_hidden = is_hidden;
    }
}

impl Drop for Hider {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.set_hidden(false);
        }
    }
}
