//! Tells the shaders of the sun that has shadows, which Compatibility would burn the sea out with.

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::environment::{AmbientSource, BgMode, ToneMapper};
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Environment, RenderingServer};
use godot::prelude::*;
use shikake_core::cloud_sea::tone::Curve;

use super::frame::Frame;
use crate::support::convert::{ToCore, ToEngine, linear};
use crate::support::scene;

/// As in `cloud_shading.gdshaderinc`.
const SHADOW_SHARE: f32 = 0.39;
/// About how much of the sun cloud gives back in shadow: on top of a heap, and half way down.
const REMAINING_SHARES: [f32; 2] = [0.29, 0.19];
/// About how much of the ambient light the same places take.
const AMBIENT_SHARES: [f32; 2] = [0.88, 0.75];
/// A sky's light cannot be read. This is about a day's, and an error only changes how deep shadows are.
const SKY_LIGHT: f32 = 0.3;

/// Every directional light in the tree. Godot has no cheap way to ask for them, so they are noted
/// as they enter.
pub struct Suns(Gd<ShikakeSunList>);

/// An object, since gdext warns as the editor exits of every closure that was ever connected.
#[derive(GodotClass)]
#[class(tool, init, internal, base = RefCounted)]
struct ShikakeSunList {
    known: Vec<InstanceId>,
}

#[godot_api]
impl ShikakeSunList {
    #[func]
    fn _on_node_added(&mut self, node: Gd<Node>) {
        self.known.extend(node.try_cast::<DirectionalLight3D>().map(|sun| sun.instance_id()));
    }
}

impl Suns {
    pub fn new(sea: &Node) -> Self {
        let find = |root: Gd<Node>| {
            root.find_children_ex("*").type_("DirectionalLight3D").owned(false).done()
        };
        let found = scene::ancestors(sea).last().map(find).unwrap_or_default();
        let known = found.iter_shared().map(|sun| sun.instance_id()).collect();
        let list = Gd::from_object(ShikakeSunList { known });
        sea.get_tree().connect("node_added", &list.callable("_on_node_added"));
        Self(list)
    }

    pub fn uniforms(&mut self, frame: &Frame) -> [(&'static str, Variant); 4] {
        let (direction, light, [full, half]) =
            self.brightest(frame).map_or_else(Default::default, |sun| {
                let direction = sun.get_global_basis().col_c().core().normalize_or_zero();
                (direction, light_of(&sun), additions(light_of(&sun), frame))
            });
        // The exponent of the power curve that passes through both additions.
        let falloff = ((full + 1e-9) / (half + 1e-9)).log2().max(Vec3::splat(0.3));
        [
            ("sun_direction", direction),
            ("sun_light", light),
            ("sun_addition", full),
            ("sun_falloff", falloff),
        ]
        .map(|(name, value)| (name, value.engine().to_variant()))
    }

    /// Of those that cast shadows on this sea. Only one can be made up for.
    fn brightest(&mut self, frame: &Frame) -> Option<Gd<DirectionalLight3D>> {
        let known = &mut self.0.bind_mut().known;
        known.retain(|&id| scene::in_tree::<Node>(id).is_some());
        let suns = known.iter().filter_map(|&id| scene::in_tree::<DirectionalLight3D>(id));
        let shining = suns.filter(|sun| {
            sun.has_shadow()
                && sun.is_visible_in_tree()
                && !sun.is_negative()
                && (scene::is_editor() || !sun.is_editor_only())
                && sun.get_sky_mode() != SkyMode::SKY_ONLY
                && sun.get_cull_mask() & frame.layers != 0
                && sun.get_world_3d() == frame.sea.get_world_3d()
                && frame.shares_room_with(sun)
        });
        shining.max_by(|a, b| light_of(a).element_sum().total_cmp(&light_of(b).element_sum()))
    }
}

fn light_of(sun: &DirectionalLight3D) -> Vec3 {
    linear(sun.get_color()) * sun.get_param(Param::ENERGY)
}

/// The light to add where the sun is not shadowed: to cloud that it lights fully, and by half.
fn additions(sun: Vec3, frame: &Frame) -> [Vec3; 2] {
    let world = frame.sea.get_world_3d();
    let environment = (frame.viewer.camera.as_ref().and_then(|camera| camera.get_environment()))
        .or_else(|| world.as_ref()?.get_environment())
        .or_else(|| world.as_ref()?.get_fallback_environment());
    let environment = environment.as_deref();
    let curve = environment.map_or(Curve::Linear, curve_of);
    let exposure = environment.map_or(1.0, |it| it.get_tonemap_exposure());
    let gain = (linear(frame.color) * exposure).max(Vec3::splat(1e-4));
    let ambient = ambient_light(environment);
    [(0, 1.0), (1, 0.5)].map(|(place, lit)| {
        let base = (ambient * AMBIENT_SHARES[place] + sun * REMAINING_SHARES[place]) * gain;
        let extra = sun * SHADOW_SHARE * lit * gain;
        Vec3::from([0, 1, 2].map(|it| curve.light_to_add(base[it], extra[it]))) / gain
    })
}

/// The tone mapping that Compatibility applies to each pass of light before it adds them up.
fn curve_of(environment: &Environment) -> Curve {
    let white = environment.get_tonemap_white().max(1.0);
    let is_mapped_later = environment.is_glow_enabled()
        || environment.is_ssao_enabled()
        || environment.is_adjustment_enabled();
    match environment.get_tonemapper() {
        _ if is_mapped_later => Curve::Linear,
        ToneMapper::REINHARDT => Curve::Reinhard { white },
        ToneMapper::FILMIC => Curve::Filmic { white },
        ToneMapper::ACES => Curve::Aces { white },
        ToneMapper::AGX => Curve::Agx {
            white: environment.get_tonemap_agx_white().max(2.0),
            contrast: environment.get_tonemap_agx_contrast(),
        },
        _ => Curve::Linear,
    }
}

fn ambient_light(environment: Option<&Environment>) -> Vec3 {
    let clear = linear(RenderingServer::singleton().get_default_clear_color());
    let Some(environment) = environment else { return clear };
    let background = match (environment.get_ambient_source(), environment.get_background()) {
        (AmbientSource::DISABLED, _) => Vec3::ZERO,
        (AmbientSource::COLOR, _) => {
            let color = linear(environment.get_ambient_light_color());
            return color * environment.get_ambient_light_energy();
        }
        (AmbientSource::SKY, _) | (_, BgMode::SKY) => Vec3::splat(SKY_LIGHT),
        (_, BgMode::COLOR) => linear(environment.get_bg_color()),
        _ => clear,
    };
    background * environment.get_bg_energy_multiplier()
}
