//! Dims lights without touching their `light_energy`.

use godot::classes::light_3d::Param;
use godot::classes::rendering_server::{
    LightBakeMode, LightDirectionalShadowMode, LightDirectionalSkyMode, LightOmniShadowMode,
    LightParam,
};
use godot::classes::{DirectionalLight3D, Light3D, OmniLight3D, ProjectSettings, RenderingServer};
use godot::prelude::*;

use super::Hider;

/// A light does not give out its id in the renderer. So while it fades it is hidden, and a dimmer
/// copy shines in its place.
pub struct Dimmer {
    node: Gd<Light3D>,
    hider: Hider,
    copy: Option<LightCopy>,
}

impl Dimmer {
    pub fn new(node: Gd<Light3D>) -> Self {
        Self { hider: Hider::new(node.clone().upcast()), node, copy: None }
    }

    pub fn fade(&mut self, strength: f32) {
        self.hider.set_hidden(strength < 1.0);
        // Only what is part way needs a copy.
        if strength == 0.0 || strength == 1.0 || !self.node.is_visible_in_tree() {
            self.copy = None;
            return;
        }
        let scenario = || self.node.get_world_3d().map_or(Rid::Invalid, |it| it.get_scenario());
        let copy = self.copy.get_or_insert_with(|| LightCopy::new(&self.node, scenario()));
        copy.shine(&self.node, strength);
    }

    /// Copies the settings that are seldom animated.
    pub fn recheck(&mut self) {
        if let Some(copy) = &mut self.copy {
            copy.take_settings(&self.node);
        }
    }

    pub fn redraw_shadow(&self) {
        if let Some(copy) =
            self.copy.as_ref().filter(|_| self.node.is_instance_valid() && self.node.has_shadow())
        {
            RenderingServer::singleton().light_set_shadow(copy.light, true);
        }
    }
}

/// A light in the renderer that shines as a node does.
pub struct LightCopy {
    light: Rid,
    instance: Rid,
    written: Option<Shine>,
}

/// What is often animated, and so is compared in every frame.
#[derive(Clone, Copy, PartialEq)]
struct Shine {
    color: Color,
    energy: f32,
    transform: Transform3D,
}

impl LightCopy {
    pub fn new(node: &Gd<Light3D>, scenario: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let light = match_class! { node.clone(),
            _ @ DirectionalLight3D => server.directional_light_create(),
            _ @ OmniLight3D => server.omni_light_create(),
            _ => server.spot_light_create(),
        };
        let mut copy =
            Self { light, instance: server.instance_create2(light, scenario), written: None };
        copy.take_settings(node);
        copy
    }

    fn take_settings(&mut self, node: &Gd<Light3D>) {
        let (mut server, light) = (RenderingServer::singleton(), self.light);
        for parameter in Param::values().iter().filter(|&&parameter| parameter != Param::ENERGY) {
            server.light_set_param(
                light,
                LightParam::from_ord(parameter.ord()),
                node.get_param(*parameter),
            );
        }
        server.instance_set_layer_mask(self.instance, node.get_layer_mask());
        server.light_set_shadow(light, node.has_shadow());
        server.light_set_negative(light, node.is_negative());
        server.light_set_cull_mask(light, node.get_cull_mask());
        server.light_set_shadow_caster_mask(light, node.get_shadow_caster_mask());
        server.light_set_reverse_cull_face_mode(light, node.get_shadow_reverse_cull_face());
        server.light_set_bake_mode(light, LightBakeMode::from_ord(node.get_bake_mode().ord()));
        server.light_set_projector(
            light,
            node.get_projector().map_or(Rid::Invalid, |texture| texture.get_rid()),
        );
        let (begin, shadow, length) = (
            node.get_distance_fade_begin(),
            node.get_distance_fade_shadow(),
            node.get_distance_fade_length(),
        );
        server.light_set_distance_fade(
            light,
            node.is_distance_fade_enabled(),
            begin,
            shadow,
            length,
        );
        match_class! { node.clone(),
            omni @ OmniLight3D => server.light_omni_set_shadow_mode(light, LightOmniShadowMode::from_ord(omni.get_shadow_mode().ord())),
            sun @ DirectionalLight3D => {
                server.light_directional_set_shadow_mode(light, LightDirectionalShadowMode::from_ord(sun.get_shadow_mode().ord()));
                server.light_directional_set_blend_splits(light, sun.is_blend_splits_enabled());
                server.light_directional_set_sky_mode(light, LightDirectionalSkyMode::from_ord(sun.get_sky_mode().ord()));
            },
        }
    }

    pub fn shine(&mut self, node: &Gd<Light3D>, strength: f32) {
        let wanted = Shine {
            color: node.get_color(),
            energy: node.get_param(Param::ENERGY) * strength,
            transform: node.clone().get_global_transform_interpolated(),
        };
        if self.written.replace(wanted) == Some(wanted) {
            return;
        }
        let Shine { mut color, energy, transform } = wanted;
        // With physical units, a Light3D tints its colour by its temperature.
        if ProjectSettings::singleton()
            .get_setting("rendering/lights_and_shadows/use_physical_light_units")
            .booleanize()
        {
            color = (color.srgb_to_linear() * node.get_correlated_color().srgb_to_linear())
                .linear_to_srgb();
        }
        let mut server = RenderingServer::singleton();
        server.light_set_color(self.light, color);
        server.light_set_param(self.light, LightParam::ENERGY, energy);
        server.instance_set_transform(self.instance, transform);
    }
}

impl Drop for LightCopy {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
        RenderingServer::singleton().free_rid(self.light);
    }
}

/// Godot redraws an omni or spot light's shadow only when something moves, which the seam does
/// not. Setting this property counts as a change, even to the value that it has.
pub fn redraw_shadow(light: &mut Gd<Light3D>) {
    if light.has_shadow() {
        let is_reversed = light.get_shadow_reverse_cull_face();
        light.set_shadow_reverse_cull_face(is_reversed);
    }
}
