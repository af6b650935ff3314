//! Photographs of the rooms' skies. The renderer draws only one sky, and the code of its own sky
//! materials cannot be read, so each is drawn once onto the six faces of a cube.

use glam::Vec3;
use godot::classes::image::{Format, Interpolation};
use godot::classes::rendering_server::{EnvironmentBg, ViewportUpdateMode};
use godot::classes::{Cubemap, Environment, Image, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::air::{CUBE_FACES, SkyLight};

use super::reading::Setting;
use crate::support::convert::{self, ToEngine};
use crate::support::shaders;
use crate::turn_space::apply::drawing::LightCopy;

/// The skies of this many rooms round the eye are kept, at 8 MB each.
pub const MAX_SKIES: usize = 8;
const FACE_PIXELS: i32 = 512;
/// The light of a sky is worked out from faces of this size.
const LIGHT_PIXELS: usize = 16;
/// A sky's material is looked at for edits this often.
const FRAMES_PER_CHECK: u32 = 20;

/// One room's photograph.
pub struct Sky {
    pub cube: Gd<Cubemap>,
    pub light: SkyLight,
    /// The environment's `sky_rotation` when it was photographed.
    rotation: Basis,
    fingerprint: u32,
}

impl Sky {
    /// Turns a direction in the world into one in the cube, which is left-handed.
    pub fn lookup(&self, environment: &Gd<Environment>) -> Basis {
        let mirror = Basis::from_scale(Vector3::new(1.0, 1.0, -1.0));
        mirror * self.rotation * rotation_of(environment).transposed()
    }
}

fn rotation_of(environment: &Gd<Environment>) -> Basis {
    Basis::from_euler(EulerOrder::YXZ, environment.get_sky_rotation())
}

/// Changes with the sky's material and its suns. Neither gives notice of an edit.
fn fingerprint(setting: &Setting) -> Option<u32> {
    let material = setting.environment.as_ref()?.get_sky()?.get_material()?;
    let mut values = varray![&material];
    for property in material.get_property_list().iter_shared() {
        values.push(&material.get(&property.at("name").to_string()));
    }
    for sun in &setting.suns {
        for property in ["global_basis", "light_color", "light_energy"] {
            values.push(&sun.get(property));
        }
    }
    Some(values.hash_u32())
}

#[derive(Default)]
pub struct Skies {
    /// By their environments.
    skies: FxHashMap<InstanceId, Sky>,
    /// The fingerprint of each at the last check.
    last_seen: FxHashMap<InstanceId, u32>,
    photographs: Vec<Photograph>,
    frame: u32,
}

impl Skies {
    pub fn of(&self, setting: &Setting) -> Option<&Sky> {
        self.skies.get(&setting.environment.as_ref()?.instance_id())
    }

    /// Call it once for each frame that is drawn, with the rooms whose skies are wanted.
    pub fn keep(&mut self, wanted: &[Setting]) {
        for photograph in std::mem::take(&mut self.photographs) {
            self.skies.extend(photograph.develop().map(|sky| (photograph.environment, sky)));
        }
        self.frame = self.frame.wrapping_add(1);
        let mut kept = Vec::new();
        for setting in wanted {
            let Some(environment) = &setting.environment else { continue };
            let id = environment.instance_id();
            let is_due =
                !self.last_seen.contains_key(&id) || self.frame.is_multiple_of(FRAMES_PER_CHECK);
            if kept.contains(&id) {
                continue;
            }
            kept.push(id);
            let Some(now) = is_due.then(|| fingerprint(setting).unwrap_or(0)) else { continue };
            // A sky that is being animated is photographed again only once it has come to rest.
            let is_at_rest = self.last_seen.insert(id, now).is_none_or(|last| last == now);
            if now == 0 {
                self.skies.remove(&id);
            } else if is_at_rest && self.skies.get(&id).is_none_or(|sky| sky.fingerprint != now) {
                self.photographs.push(Photograph::new(environment, setting, now));
            }
        }
        self.skies.retain(|id, _| kept.contains(id));
        self.last_seen.retain(|id, _| kept.contains(id));
    }
}

/// Six cameras in a world of their own, which has nothing but a sky and its suns.
struct Photograph {
    environment: InstanceId,
    rotation: Basis,
    fingerprint: u32,
    viewports: Vec<Rid>,
    /// The scenario, its environment and the cameras.
    others: Vec<Rid>,
    suns: Vec<LightCopy>,
}

impl Photograph {
    fn new(environment: &Gd<Environment>, setting: &Setting, fingerprint: u32) -> Self {
        let mut server = RenderingServer::singleton();
        let (scenario, bare) = (server.scenario_create(), server.environment_create());
        let rotation = rotation_of(environment);
        server.environment_set_background(bare, EnvironmentBg::SKY);
        server.environment_set_sky(
            bare,
            environment.get_sky().map_or(Rid::Invalid, |it| it.get_rid()),
        );
        server.environment_set_sky_orientation(bare, rotation);
        server.scenario_set_environment(scenario, bare);
        let mut suns = Vec::new();
        for sun in &setting.suns {
            let mut copy = LightCopy::new(sun, scenario);
            copy.shine(sun, 1.0);
            suns.push(copy);
        }

        let (mut viewports, mut others) = (Vec::new(), vec![scenario, bare]);
        for (forward, up) in CUBE_FACES {
            let (camera, viewport) = (server.camera_create(), server.viewport_create());
            let basis =
                Basis::from_cols(forward.cross(up).engine(), up.engine(), -forward.engine());
            server.camera_set_perspective(camera, 90.0, 0.1, 10.0);
            server.camera_set_transform(camera, Transform3D::new(basis, Vector3::ZERO));
            server.viewport_set_size(viewport, FACE_PIXELS, FACE_PIXELS);
            server.viewport_set_use_hdr_2d(viewport, is_linear());
            server.viewport_attach_camera(viewport, camera);
            server.viewport_set_scenario(viewport, scenario);
            server.viewport_set_update_mode(viewport, ViewportUpdateMode::ONCE);
            server.viewport_set_active(viewport, true);
            viewports.push(viewport);
            others.push(camera);
        }
        Self {
            environment: environment.instance_id(),
            rotation,
            fingerprint,
            viewports,
            others,
            suns,
        }
    }

    /// Call it once a frame has been drawn.
    fn develop(&self) -> Option<Sky> {
        let server = RenderingServer::singleton();
        let (mut faces, mut thumbnails) = (Array::<Gd<Image>>::new(), Vec::new());
        for &viewport in &self.viewports {
            let mut face = server.texture_2d_get(server.viewport_get_texture(viewport))?;
            let mut thumbnail = face.duplicate_resource();
            thumbnail
                .resize_ex(LIGHT_PIXELS as i32, LIGHT_PIXELS as i32)
                .interpolation(Interpolation::TRILINEAR)
                .done();
            thumbnails.push(thumbnail);
            face.generate_mipmaps();
            if is_linear() {
                face.convert(Format::RGBE9995);
            }
            faces.push(&face);
        }
        let is_linear = is_linear();
        let light = SkyLight::of_cube(LIGHT_PIXELS, |face, column, row| {
            let color = thumbnails[face].get_pixel(column as i32, row as i32);
            if is_linear { Vec3::new(color.r, color.g, color.b) } else { convert::linear(color) }
        });
        let mut cube = Cubemap::new_gd();
        cube.create_from_images(&faces);
        Some(Sky { cube, light, rotation: self.rotation, fingerprint: self.fingerprint })
    }
}

/// Compatibility draws in sRGB, and the other renderers can draw linear light.
fn is_linear() -> bool {
    !shaders::is_compatibility()
}

impl Drop for Photograph {
    fn drop(&mut self) {
        self.suns.clear();
        for &rid in self.viewports.iter().chain(&self.others) {
            RenderingServer::singleton().free_rid(rid);
        }
    }
}
