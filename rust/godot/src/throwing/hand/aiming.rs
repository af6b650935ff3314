//! Showing what a hand would grab.

use godot::prelude::*;

use super::ThrowHand;
use crate::support::shaders;
use crate::throwing::highlight::Highlight;
use crate::throwing::reach::Target;

impl ThrowHand {
    pub(super) fn aim(&mut self) {
        let hand = self.to_gd().upcast::<Node3D>();
        let is_tracked =
            self.controller.as_ref().is_none_or(|controller| controller.get_has_tracking_data());
        let search = || self.search.nearest(&hand, self.reach, self.collision_mask, &self.group);
        let nearest = (is_tracked && hand.is_visible()).then(search).flatten();
        if nearest.as_ref().and_then(Target::node) == self.get_target() {
            return;
        }
        self.target = None;
        let Some(target) = nearest else { return };
        let material = self.highlight_material.clone();
        let material =
            || material.unwrap_or_else(|| shaders::material("throw_highlight.gdshader").upcast());
        let lit = target.node().filter(|_| self.highlight && !matches!(target, Target::Ladder(_)));
        self.target = Some((target, lit.map(|node| Highlight::new(&node, material()))));
        self.tick_haptics(0.4);
    }

    pub(super) fn tick_haptics(&self, share: f32) {
        if let Some(mut controller) = self.controller.clone().filter(|_| self.haptic_strength > 0.0)
        {
            controller.trigger_haptic_pulse(
                "haptic",
                0.0,
                f64::from(self.haptic_strength * share),
                0.02,
                0.0,
            );
        }
    }
}
