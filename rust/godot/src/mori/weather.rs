//! The weather of a whole village.

use godot::classes::ShaderMaterial;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::properties::accessors;
use crate::support::shaders;

/// Wind, the season, snow and height fog. Give the same one to a MoriGenerator, a MoriForest and any MoriMaterials.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MoriWeather {
    /// At 1, level faces go half way to light grey, and at 2 all the way.
    #[export(range = (0.0, 2.0, 0.01))]
    #[var(set)]
    snow: f32,
    /// The fog's density far below its level. It thins out towards the level, and there is none above.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "/m"))]
    #[var(set)]
    fog_density: f32,
    /// The world Y of the top of the fog.
    #[export(range = (-100.0, 100.0, 0.1, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    fog_level: f32,
    /// The fog's colour, which no light changes.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.78, 0.82, 0.9))]
    fog_color: Color,
    /// From 0 for spring, through 1 for summer, 2 for autumn and 3 for winter, to 4 for spring again.
    /// Leaves turn, thin out and fall with it.
    #[export(range = (0.0, 4.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    season: f32,

    /// 0.3 is a breeze, 1 a strong wind and 2 a gale.
    #[export_group(name = "Wind", prefix = "wind_")]
    #[export(range = (0.0, 2.0, 0.01))]
    #[var(set)]
    wind_strength: f32,
    /// The way that it blows, as an angle about the world's Y from +X.
    #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
    #[var(set)]
    wind_direction: f32,
    /// From 0 for a steady wind to 1 for one that comes and goes.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.5)]
    wind_gusts: f32,

    /// The materials that show it, and whether snow falls on each.
    wearers: FxHashMap<InstanceId, bool>,
    base: Base<Resource>,
}

accessors! {
    MoriWeather,
    set {
        set_snow(snow: f32) in 0.0..=2.0 => send;
        set_fog_density(fog_density: f32) in 0.0..=100.0 => send;
        set_fog_level(fog_level: f32) in -1e6..=1e6 => send;
        set_fog_color(fog_color: Color) in 0.0..=100.0 => send;
        set_season(season: f32) in 0.0..=4.0 => send;
        set_wind_strength(wind_strength: f32) in 0.0..=2.0 => send;
        set_wind_direction(wind_direction: f32) in -1e4..=1e4 => send;
        set_wind_gusts(wind_gusts: f32) in 0.0..=1.0 => send;
    }
}

#[godot_api(secondary)]
impl MoriWeather {
    /// Keeps a material of your own in this weather. Its shader has to include `mori_weather.gdshaderinc`,
    /// `mori_wind.gdshaderinc` or both.
    #[func]
    pub fn add_material(
        &mut self,
        material: Gd<ShaderMaterial>,
        #[opt(default = true)] takes_snow: bool,
    ) {
        // Freed materials are dropped only when the map is full, or each new one would visit them all.
        if self.wearers.len() == self.wearers.capacity() {
            self.wearers.retain(|id, _| id.lookup_validity());
            self.wearers.reserve(self.wearers.len());
        }
        self.wearers.insert(material.instance_id(), takes_snow);
        self.send_to(material, takes_snow);
    }

    /// Takes a material out of this weather.
    #[func]
    pub fn remove_material(&mut self, mut material: Gd<ShaderMaterial>) {
        self.wearers.remove(&material.instance_id());
        shaders::set_uniforms(
            &mut material,
            &[
                ("snow", 0.0.to_variant()),
                ("fog_density", 0.0.to_variant()),
                ("mori_wind", Vector3::ZERO.to_variant()),
                ("mori_season", 1.0.to_variant()),
            ],
        );
    }
}

impl MoriWeather {
    fn send(&mut self) {
        for (&id, &takes_snow) in &self.wearers {
            if let Ok(it) = Gd::try_from_instance_id(id) {
                self.send_to(it, takes_snow);
            }
        }
    }

    fn send_to(&self, mut material: Gd<ShaderMaterial>, takes_snow: bool) {
        let uniforms = [
            ("snow", if takes_snow { self.snow } else { 0.0 }.to_variant()),
            ("fog_density", self.fog_density.to_variant()),
            ("fog_level", self.fog_level.to_variant()),
            ("fog_color", self.fog_color.to_variant()),
            ("mori_season", self.season.to_variant()),
            (
                "mori_wind",
                (Vector3::RIGHT.rotated(Vector3::UP, self.wind_direction) * self.wind_strength)
                    .to_variant(),
            ),
            ("mori_gusts", self.wind_gusts.to_variant()),
        ];
        shaders::set_uniforms(&mut material, &uniforms);
    }
}

/// Puts a new weather in `slot`, and moves materials into it. Each comes with whether snow falls on it.
pub fn change<'a>(
    slot: &mut Option<Gd<MoriWeather>>,
    new: Option<Gd<MoriWeather>>,
    materials: impl Iterator<Item = (&'a Gd<ShaderMaterial>, bool)>,
) {
    let mut old = std::mem::replace(slot, new);
    for (material, takes_snow) in materials {
        if let Some(old) = &mut old {
            old.bind_mut().remove_material(material.clone());
        }
        if let Some(new) = slot {
            new.bind_mut().add_material(material.clone(), takes_snow);
        }
    }
}
