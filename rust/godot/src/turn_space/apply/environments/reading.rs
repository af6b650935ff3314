//! Reads from an Environment what the twins need to draw its fog and its ambient light.

use glam::Vec3;
use godot::classes::environment::{AmbientSource, BgMode, FogMode, ReflectionSource};
use godot::classes::light_3d::Param;
use godot::classes::{Environment, Light3D, RenderingServer};
use godot::prelude::*;
use shikake_core::turn_space::air::{Air, Fog, SkyLight};

use crate::support::convert::{ToCore, linear};
use crate::support::shaders::is_compatibility;

/// One turn's surroundings.
#[derive(Default)]
pub struct Setting {
    pub environment: Option<Gd<Environment>>,
    pub suns: Vec<Gd<Light3D>>,
    pub has_lightmap: bool,
}

/// `far` is how far the camera sees.
pub fn air(setting: &Setting, sky_light: SkyLight, far: f32) -> Air {
    let clear = RenderingServer::singleton().get_default_clear_color();
    let lit = |ambient: Vec3| Some(ambient).filter(|_| !setting.has_lightmap);
    let Some(environment) = &setting.environment else {
        let (background, ambient) = (Some(linear(clear)), lit(linear(clear)));
        return Air { background, ambient, reflects_sky: Some(false), ..Air::default() };
    };
    let energy = environment.get_bg_energy_multiplier();
    let color = match environment.get_background() {
        BgMode::SKY => None,
        BgMode::COLOR => Some(environment.get_bg_color()),
        _ => Some(clear),
    };
    let own =
        linear(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let (ambient, sky_share) = match (environment.get_ambient_source(), color) {
        (AmbientSource::BG, Some(color)) => (linear(color) * energy, 0.0),
        (AmbientSource::BG | AmbientSource::SKY, _) => {
            (own, environment.get_ambient_light_sky_contribution())
        }
        (AmbientSource::COLOR, _) => (own, 0.0),
        _ => (Vec3::ZERO, 0.0),
    };
    let reflects_sky = match environment.get_reflection_source() {
        ReflectionSource::BG => color.is_none(),
        source => source == ReflectionSource::SKY,
    };
    Air {
        fog: fog(environment, setting, far).unwrap_or_default(),
        background: color.map(|color| as_drawn(color * energy, environment.is_fog_enabled())),
        sky_light,
        sky_energy: energy,
        ambient: lit(ambient),
        sky_share,
        reflects_sky: Some(reflects_sky),
    }
}

/// A background colour. Behind fog, Forward+ and Mobile take it out of sRGB twice.
fn as_drawn(color: Color, has_fog: bool) -> Vec3 {
    linear(if has_fog && !is_compatibility() { color.srgb_to_linear() } else { color })
}

fn fog(environment: &Gd<Environment>, setting: &Setting, far: f32) -> Option<Fog> {
    if !environment.is_fog_enabled() {
        return None;
    }
    let end = Some(environment.get_fog_depth_end()).filter(|&end| end > 0.0).unwrap_or(far);
    let begin = environment.get_fog_depth_begin().min(end - 0.001);
    let is_by_depth = environment.get_fog_mode() == FogMode::DEPTH;
    let sun = setting.suns.first().map(|sun| {
        let light = linear(sun.get_color()) * sun.get_param(Param::ENERGY) * std::f32::consts::PI;
        let towards = sun.get_global_basis().col_c().core().normalize_or_zero();
        (towards, light * environment.get_fog_sun_scatter())
    });
    // Compatibility has no aerial perspective.
    let has_aerial = !is_compatibility();
    Some(Fog {
        color: linear(environment.get_fog_light_color()) * environment.get_fog_light_energy(),
        density: environment.get_fog_density(),
        depth: is_by_depth.then(|| Vec3::new(begin, end, environment.get_fog_depth_curve())),
        height: environment.get_fog_height(),
        height_density: environment.get_fog_height_density(),
        aerial_perspective: if has_aerial { environment.get_fog_aerial_perspective() } else { 0.0 },
        sky_affect: environment.get_fog_sky_affect(),
        sun: sun.unwrap_or_default(),
    })
}
