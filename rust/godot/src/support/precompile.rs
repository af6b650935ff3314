//! Has the renderer compile what it needs for a material, before anything is drawn with it.
//!
//! A pipeline belongs to a shader and a layout of vertices. So the material is drawn for a moment on
//! one triangle of that layout, which has no area. The instance then stays, hidden, since Godot
//! compiles for its instances again when a setting such as MSAA changes.

use godot::classes::mesh::{ArrayFormat, PrimitiveType};
use godot::classes::rendering_server::{InstanceFlags, MultimeshTransformFormat};
use godot::classes::{
    ArrayMesh, DisplayServer, Engine, Material, Mesh, PrimitiveMesh, RenderingServer, Shader,
    ShaderMaterial, World3D,
};
use godot::obj::EngineBitfield;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::globals;
use super::{scene, shaders, threads};

const FRAMES_DRAWN: u64 = 2;
const FRAMES_PER_TIDY: u64 = 256;
/// A chain of next passes is followed no further than this.
pub const MAX_PASSES: usize = 8;

/// What a pipeline knows of a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout {
    format: u64,
    pub has_instances: bool,
}

impl Layout {
    fn of_flags(flags: ArrayFormat) -> Self {
        // The version of the format is in its high bits.
        Self { format: (flags | ArrayFormat::VERTEX).ord() | 1 << 35, has_instances: false }
    }

    /// That of a `BoxMesh` and the like.
    pub fn primitive() -> Self {
        Self::of_flags(ArrayFormat::NORMAL | ArrayFormat::TANGENT | ArrayFormat::TEX_UV)
    }

    /// That of a `Label3D` or a sprite.
    pub fn lettering() -> Self {
        Self::primitive().with(ArrayFormat::COLOR)
    }

    /// All that differ for a shader which reads only places and normals.
    pub fn usual() -> [Self; 3] {
        let imported = Self::primitive().with(ArrayFormat::FLAG_COMPRESS_ATTRIBUTES);
        [Self::primitive(), imported, Self::of_flags(ArrayFormat::NORMAL)]
    }

    fn with(self, flags: ArrayFormat) -> Self {
        Self { format: self.format | flags.ord(), ..self }
    }

    /// `None` for lines and points, and for a mesh that does not tell.
    pub fn of(mesh: &Gd<Mesh>, surface: i32) -> Option<Self> {
        match_class! { mesh.clone(),
            arrays @ ArrayMesh => (surface < arrays.get_surface_count()
                && arrays.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES)
                .then(|| Self::of_flags(arrays.surface_get_format(surface))),
            plain @ PrimitiveMesh => Some(match plain.get_add_uv2() {
                true => Self::primitive().with(ArrayFormat::TEX_UV2),
                false => Self::primitive(),
            }),
            _ => None,
        }
    }

    /// One vertex, which a triangle uses three times.
    fn mesh(self, server: &mut RenderingServer) -> Rid {
        let bits = self.format | ArrayFormat::INDEX.ord();
        let format = godot::classes::rendering_server::ArrayFormat::from_ord(bits);
        let zeros = |count: u32| PackedByteArray::from(vec![0; count as usize]);
        let vertex = server.mesh_surface_get_format_vertex_stride(format, 1)
            + server.mesh_surface_get_format_normal_tangent_stride(format, 1);
        let surface = vdict! {
            "format" => bits as i64,
            "primitive" => PrimitiveType::TRIANGLES,
            "vertex_count" => 1,
            "vertex_data" => &zeros(vertex),
            "attribute_data" => &zeros(server.mesh_surface_get_format_attribute_stride(format, 1)),
            "skin_data" => &zeros(server.mesh_surface_get_format_skin_stride(format, 1)),
            "index_count" => 3,
            "index_data" => &zeros(3 * size_of::<u16>() as u32),
            "aabb" => Aabb::new(Vector3::ZERO, Vector3::ONE),
        };
        let mesh = server.mesh_create();
        server.mesh_add_surface(mesh, &surface);
        mesh
    }
}

/// An empty triangle with the material on it, which the renderer has to compile for.
struct Precompile {
    instances: Vec<Rid>,
    /// In the order in which they can be freed.
    resources: Vec<Rid>,
}

impl Precompile {
    fn new(scenario: Rid, material: Rid, layout: Layout) -> Self {
        let mut server = RenderingServer::singleton();
        let mut resources = vec![layout.mesh(&mut server)];
        if layout.has_instances {
            let many = server.multimesh_create();
            server.multimesh_allocate_data(many, 1, MultimeshTransformFormat::TRANSFORM_3D);
            server.multimesh_set_mesh(many, resources[0]);
            server.multimesh_set_buffer(many, &[0.0; 12].into());
            resources.insert(0, many);
        }
        // Compatibility stops to compile for each mix of lights, so it is shown all of them and none.
        let everywhere = Aabb::new(Vector3::splat(-1e5), Vector3::splat(2e5));
        let nowhere =
            shaders::is_compatibility().then(|| Aabb::new(Vector3::splat(1e5), Vector3::ONE));
        let instance = |bounds: Aabb| {
            let instance = server.instance_create2(resources[0], scenario);
            server.instance_geometry_set_material_override(instance, material);
            server.instance_geometry_set_flag(instance, InstanceFlags::USE_BAKED_LIGHT, false);
            server.instance_set_custom_aabb(instance, bounds);
            server.instance_set_ignore_culling(instance, true);
            server.instance_set_layer_mask(instance, u32::MAX);
            instance
        };
        let instances = [everywhere].into_iter().chain(nowhere).map(instance).collect();
        Self { instances, resources }
    }
}

impl Drop for Precompile {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        for &rid in self.instances.iter().chain(&self.resources) {
            server.free_rid(rid);
        }
    }
}

/// What is compiled only once. An id keeps nothing alive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    world: InstanceId,
    /// A shader, or a standard material.
    subject: InstanceId,
    layout: Layout,
}

/// A triangle that is being drawn.
struct Showing {
    key: Key,
    /// The frame at which it is hidden.
    until: u64,
    /// The renderer complains if a material goes before it has looked at it.
    _subject: Gd<Resource>,
}

/// All that has been compiled ahead, or is being.
#[derive(Default)]
struct Stage {
    done: FxHashMap<Key, Precompile>,
    showing: Vec<Showing>,
    /// The last frame in which anything was loading.
    busy_at: u64,
}

/// The editor compiles as it goes, and a headless game draws nothing.
pub fn is_wanted() -> bool {
    threads::is_main_thread()
        && !scene::is_editor()
        && DisplayServer::singleton().get_name() != "headless"
}

fn frames_drawn() -> u64 {
    Engine::singleton().get_frames_drawn() as u64
}

fn begin(
    world: &Gd<World3D>,
    subject: Gd<Resource>,
    layout: Layout,
    make: impl FnOnce() -> Precompile,
) {
    let key = Key { world: world.instance_id(), subject: subject.instance_id(), layout };
    if globals::read(|stage: &Stage| stage.done.contains_key(&key)) || !is_wanted() {
        return;
    }
    let precompile = make();
    globals::with(|stage: &mut Stage| {
        stage.done.insert(key, precompile);
        stage.showing.push(Showing {
            key,
            until: frames_drawn() + FRAMES_DRAWN,
            _subject: subject,
        });
    });
    note_loading();
}

/// What is compiled lasts for as long as the shader does, so the caller has to keep that.
pub fn of_shader(world: &Gd<World3D>, shader: &Gd<Shader>, layout: Layout) {
    begin(world, shader.clone().upcast(), layout, || {
        let mut server = RenderingServer::singleton();
        let material = server.material_create();
        server.material_set_shader(material, shader.get_rid());
        let mut precompile = Precompile::new(world.get_scenario(), material, layout);
        precompile.resources.push(material);
        precompile
    });
}

/// For one of our shader files. Returns the shader, to be kept.
pub fn of_own(world: &Gd<World3D>, name: &str, layouts: &[Layout]) -> Gd<Shader> {
    let shader = shaders::compile("", name);
    for &layout in layouts.iter() {
        of_shader(world, &shader, layout);
    }
    shader
}

pub fn of_material(world: &Gd<World3D>, material: &Gd<Material>, layout: Layout) {
    for pass in passes(material) {
        match pass.try_cast::<ShaderMaterial>() {
            Ok(custom) => {
                if let Some(shader) = custom.get_shader() {
                    of_shader(world, &shader, layout);
                }
            }
            Err(standard) => begin(world, standard.clone().upcast(), layout, || {
                Precompile::new(world.get_scenario(), standard.get_rid(), layout)
            }),
        }
    }
}

/// A material, its next pass, and so on.
pub fn passes(material: &Gd<Material>) -> impl Iterator<Item = Gd<Material>> {
    std::iter::successors(Some(material.clone()), |pass| pass.get_next_pass()).take(MAX_PASSES)
}

/// Keeps a loading screen up, for what is still making things that will have to be drawn.
pub fn note_loading() {
    globals::with(|stage: &mut Stage| stage.busy_at = Engine::singleton().get_process_frames());
}

/// How many frames ago anything was last loading.
pub fn quiet_frames() -> u64 {
    globals::read(|stage: &Stage| Engine::singleton().get_process_frames() - stage.busy_at)
}

/// For the end of each frame.
pub fn advance() {
    globals::with(|Stage { done, showing, busy_at }| {
        if done.is_empty() {
            return;
        }
        let (mut server, frame) =
            (RenderingServer::singleton(), Engine::singleton().get_process_frames());
        if !showing.is_empty() && server.is_render_loop_enabled() {
            *busy_at = frame;
        }
        for Showing { key, .. } in showing.extract_if(.., |it| frames_drawn() >= it.until) {
            let instances = done.get(&key).into_iter().flat_map(|it| &it.instances);
            for &instance in instances {
                server.instance_set_visible(instance, false);
            }
        }
        if frame.is_multiple_of(FRAMES_PER_TIDY) {
            done.retain(|Key { world, subject, .. }, _| {
                world.lookup_validity() && subject.lookup_validity()
            });
        }
    });
}

/// For when the main loop ends, after which the renderer cannot free anything.
pub fn forget() {
    globals::forget::<Stage>();
}
