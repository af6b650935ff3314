//! What an empty hand would take, and the glow that shows it.

use godot::classes::Material;
use godot::prelude::*;

use super::Target;
use super::highlight::Highlight;
use crate::support::shaders;

#[derive(Default)]
pub struct Aim {
    target: Option<Target>,
    highlight: Option<Highlight>,
    /// Kept between hovers, since Godot would otherwise compile its shader for each.
    warm_glow: Option<Gd<Material>>,
}

impl Aim {
    pub fn node(&self) -> Option<Gd<Node3D>> {
        self.target.as_ref()?.node()
    }

    pub fn take(&mut self) -> Option<Target> {
        self.highlight = None;
        self.target.take().filter(|target| target.node().is_some())
    }

    /// Returns whether it has found something new. Without a material the glow is a warm one.
    pub fn set(
        &mut self,
        target: Option<Target>,
        is_lit: bool,
        material: Option<Gd<Material>>,
    ) -> bool {
        let node = target.as_ref().and_then(Target::node);
        if node == self.node() {
            return false;
        }
        self.take();
        let Some((target, node)) = target.zip(node) else { return false };
        if is_lit && !target.is_ladder() {
            let warm = || shaders::material("throw_highlight.gdshader").upcast();
            let glow = material.unwrap_or_else(|| self.warm_glow.get_or_insert_with(warm).clone());
            self.highlight = Some(Highlight::new(&node, glow));
        }
        self.target = Some(target);
        true
    }
}
