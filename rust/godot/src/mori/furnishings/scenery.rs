//! Reads a scene's meshes as triangles, and keeps pictures made from them.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::image::Format;
use godot::classes::mesh::ArrayType;
use godot::classes::portable_compressed_texture_2d::CompressionMode;
use godot::classes::{
    CsgShape3D, EditorInterface, GeometryInstance3D, Image, Mesh, MeshInstance3D,
    PortableCompressedTexture2D, Texture2D,
};
use godot::prelude::*;
use shikake_core::mori::raster::Triangle;

use crate::support::convert::ToCore;
use crate::support::scene;

/// What is drawn in `node`'s scene, but for what the cloud and the lights draw by shader.
pub fn solids(node: &Node) -> Vec<(Gd<GeometryInstance3D>, Gd<Mesh>)> {
    let top = if node.is_part_of_edited_scene() {
        node.get_tree().get_edited_scene_root()
    } else {
        node.get_viewport().map(Gd::upcast)
    };
    let found = top
        .map(|top| top.find_children_ex("*").type_("GeometryInstance3D").owned(false).done())
        .unwrap_or_default();
    let with_mesh = |node: Gd<Node>| {
        let instance = node.clone().cast::<GeometryInstance3D>();
        let is_solid = instance.is_visible_in_tree()
            && instance.get_visibility_range_begin() == 0.0
            && instance.get_custom_aabb().size == Vector3::ZERO
            && instance.get_cast_shadows_setting() != ShadowCastingSetting::SHADOWS_ONLY;
        let mesh = match_class! { node,
            plain @ MeshInstance3D => plain.get_mesh(),
            shape @ CsgShape3D => shape.get_meshes().get(1).and_then(|mesh| mesh.try_to().ok()),
            _ => None,
        };
        mesh.filter(|_| is_solid).map(|mesh| (instance, mesh))
    };
    found.iter_shared().filter_map(with_mesh).collect()
}

/// One surface of a mesh. Reading it waits for the GPU, and the rest can be done on any thread.
pub struct Soup {
    positions: Vec<Vector3>,
    uvs: Option<Vec<Vector2>>,
    indices: Vec<i32>,
    place: Transform3D,
}

impl Soup {
    pub fn read(mesh: &Mesh, surface: i32, place: Transform3D, wants_uvs: bool) -> Self {
        let arrays = mesh.surface_get_arrays(surface);
        let slot = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
        let positions =
            slot(ArrayType::VERTEX).try_to::<PackedVector3Array>().unwrap_or_default().to_vec();
        let uvs = slot(ArrayType::TEX_UV).try_to::<PackedVector2Array>().ok().filter(|_| wants_uvs);
        let indices = slot(ArrayType::INDEX).try_to::<PackedInt32Array>();
        let indices =
            indices.map_or_else(|_| (0..positions.len() as i32).collect(), |it| it.to_vec());
        Self { positions, uvs: uvs.map(|uvs| uvs.to_vec()), indices, place }
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.indices.as_chunks().0.iter().map(|corners: &[i32; 3]| Triangle {
            corners: corners.map(|index| (self.place * self.positions[index as usize]).core()),
            uvs: self.uvs.as_ref().map(|uvs| corners.map(|index| uvs[index as usize].core())),
        })
    }
}

pub fn triangles(mesh: &Mesh, place: Transform3D, wants_uvs: bool) -> Vec<Triangle> {
    let soups = (0..mesh.get_surface_count()).map(|it| Soup::read(mesh, it, place, wants_uvs));
    soups.collect::<Vec<_>>().iter().flat_map(Soup::triangles).collect()
}

pub fn rgb_image([width, height]: [usize; 2], bytes: Vec<u8>) -> Gd<Image> {
    Image::create_from_data(width as i32, height as i32, false, Format::RGB8, &bytes.into())
        .expect("the bytes fill the image")
}

/// It is saved inside the scene without loss, so no import setting can spoil it.
pub fn lossless(image: &Gd<Image>) -> Gd<Texture2D> {
    let mut texture = PortableCompressedTexture2D::new_gd();
    texture.set_keep_compressed_buffer(true);
    texture.create_from_image(image, CompressionMode::LOSSLESS);
    texture.upcast()
}

/// Sets properties, in the editor as a step that can be undone.
pub fn assign(mut node: Gd<Node>, action: &str, values: &[(&str, Variant)]) {
    let history = (scene::is_editor() && node.is_part_of_edited_scene())
        .then(|| EditorInterface::singleton().get_editor_undo_redo());
    let Some(mut history) = history.flatten() else {
        for (name, value) in values {
            node.set(*name, value);
        }
        return;
    };
    history.create_action_ex(action).custom_context(&node).done();
    for (name, value) in values {
        history.add_undo_property(&node, *name, &node.get(*name));
        history.add_do_property(&node, *name, value);
    }
    history.commit_action();
}
