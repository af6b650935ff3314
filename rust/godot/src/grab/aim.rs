//! What an empty hand would take, and the glow that shows it.

use godot::classes::Material;
use godot::prelude::*;

use super::Target;
use super::highlight::Highlight;
use crate::support::precompile::{self, Layout};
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

    /// Has the glow compiled before the first hover.
    pub fn precompile(&mut self, hand: &Node3D, material: Option<Gd<Material>>) {
        if let Some(world) = precompile::is_wanted().then(|| hand.get_world_3d()).flatten() {
            let glow = self.glow(material);
            for it in Layout::usual() {
                precompile::of_material(&world, &glow, it);
            }
        }
    }

    /// Without a material it is a warm one.
    fn glow(&mut self, material: Option<Gd<Material>>) -> Gd<Material> {
        let warm = || shaders::material("throw_highlight.gdshader").upcast();
        material.unwrap_or_else(|| self.warm_glow.get_or_insert_with(warm).clone())
    }

    pub fn take(&mut self) -> Option<Target> {
        self.highlight = None;
        self.target.take().filter(|target| target.node().is_some())
    }

    /// Returns whether it has found something new.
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
            self.highlight = Some(Highlight::new(&node, self.glow(material)));
        }
        self.target = Some(target);
        true
    }
}
