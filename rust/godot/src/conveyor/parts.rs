//! The mesh and collision that a belt builds for itself, and the material that it scrolls.

use godot::classes::{
    ArrayMesh, BaseMaterial3D, CollisionObject3D, ConvexPolygonShape3D, Material, MeshInstance3D,
    PhysicsServer3D, ShaderMaterial, Shape3D,
};
use godot::prelude::*;
use shikake_core::conveyor::belt::Belt;

use super::materials::{self, Finish};
use crate::support::convert::ToEngine;
use crate::support::{meshes, scene};

/// Jolt has 32 bits to number both a body's shapes and their triangles, so a shape may have only so many.
const CHUNK: usize = 512;

/// The belt's settings that say which parts there should be.
pub struct Wanted {
    pub has_mesh: bool,
    pub has_collision: bool,
    pub belt_material: Option<Gd<Material>>,
    pub frame_material: Option<Gd<Material>>,
    pub finish: Finish,
}

pub struct Parts {
    mesh: Gd<MeshInstance3D>,
    shape_owners: Vec<u32>,
    scrolled: Option<Gd<Material>>,
    /// How far the surface has moved, in metres.
    travel: f64,
}

impl Parts {
    pub fn new(mut body: Gd<CollisionObject3D>) -> Self {
        let mesh = MeshInstance3D::new_alloc();
        scene::add_internal(&mut body, &mesh);
        Self { mesh, shape_owners: Vec::new(), scrolled: None, travel: 0.0 }
    }

    pub fn rebuild(
        &mut self,
        mut body: Gd<CollisionObject3D>,
        belt: &Belt,
        length: f64,
        wanted: Wanted,
    ) {
        // In a space, the engine would rebuild the body's whole shape for each slab.
        let (mut server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
        let space = server.body_get_space(rid);
        server.body_set_space(rid, Rid::Invalid);
        for owner in self.shape_owners.drain(..).rev() {
            body.remove_shape_owner(owner);
        }
        let (itself, shapes) = (body.clone(), wanted.has_collision.then(|| shapes(belt)));
        for (transform, shape) in shapes.into_iter().flatten() {
            let owner = body.create_shape_owner(&itself);
            body.shape_owner_set_transform(owner, transform);
            body.shape_owner_add_shape(owner, &shape);
            self.shape_owners.push(owner);
        }
        server.body_set_space(rid, space);
        if !wanted.has_mesh {
            // The user's own mesh wears this very material.
            self.scrolled = wanted.belt_material;
            return self.mesh.set_mesh(Gd::null_arg());
        }
        // A copy, since other belts may share the material and run at other speeds.
        let surface = (wanted.belt_material)
            .map_or_else(|| materials::surface(wanted.finish), |own| own.duplicate_resource());
        if let Ok(mut standard) = surface.clone().try_cast::<BaseMaterial3D>() {
            // A whole number of repeats, so that a loop shows no join.
            let mut scale = standard.get_uv1_scale();
            scale.y = ((length * f64::from(scale.y.abs())).round().max(1.0) / length) as f32
                * scale.y.signum();
            standard.set_uv1_scale(scale);
        }
        let mut mesh = ArrayMesh::new_gd();
        meshes::add_surface(&mut mesh, &belt.surface, Some(&surface));
        meshes::add_surface(
            &mut mesh,
            &belt.frame,
            Some(&wanted.frame_material.unwrap_or_else(materials::steel)),
        );
        self.mesh.set_mesh(&mesh);
        self.scrolled = Some(surface);
    }

    pub fn scroll(&mut self, metres: f64) {
        self.travel += metres;
        let Some(material) = self.scrolled.clone() else { return };
        match_class! { material,
            mut standard @ BaseMaterial3D => {
                let along = (-self.travel * f64::from(standard.get_uv1_scale().y)).rem_euclid(1.0) as f32;
                let offset = standard.get_uv1_offset();
                standard.set_uv1_offset(Vector3 { y: along, ..offset });
            },
            mut custom @ ShaderMaterial => custom.set_shader_parameter("travel", &self.travel.rem_euclid(1024.0).to_variant()),
        }
    }
}

fn shapes(belt: &Belt) -> impl Iterator<Item = (Transform3D, Gd<Shape3D>)> {
    let slabs = belt.slabs.iter().map(|slab| {
        let mut shape = ConvexPolygonShape3D::new_gd();
        shape.set_points(&slab.corners.iter().map(|corner| corner.engine()).collect());
        (slab.transform.engine(), shape.upcast())
    });
    let fittings =
        belt.fittings.triangles.chunks(CHUNK).map(|it| meshes::collision_part(&belt.fittings, it));
    slabs.chain(fittings.map(|shape| (Transform3D::IDENTITY, shape.upcast())))
}
