//! A village's navigation as the engine's nodes. The bindings leave their classes out, so they are made by name.

use glam::Vec3;
use godot::classes::ClassDb;
use godot::prelude::*;
use shikake_core::mori::Piece;
use shikake_core::mori::navigation::{self, AGENT_RADIUS};

use crate::support::convert::ToEngine;
use crate::support::names::Names;

/// It is `None` in a build of the engine without navigation.
fn make(class: &str, properties: &[(&str, Variant)]) -> Option<Gd<Object>> {
    let mut object: Gd<Object> = ClassDb::singleton().instantiate(class).try_to().ok()?;
    for (name, value) in properties.iter() {
        object.set(*name, value);
    }
    Some(object)
}

pub fn region(piece: &Piece, layers: u32) -> Option<Gd<Node3D>> {
    let (corners, triangles) = navigation::indexed(&piece.walkable);
    let clockwise = |triangle @ [a, b, c]: [u32; 3]| {
        let [first, second, third]: [Vec3; 3] = triangle.map(|index| corners[index as usize]);
        let order =
            if (second - first).cross(third - first).y < 0.0 { triangle } else { [a, c, b] };
        PackedInt32Array::from(order.map(|index| index as i32)).to_variant()
    };
    let mesh = [
        ("agent_radius", AGENT_RADIUS.to_variant()),
        (
            "vertices",
            PackedVector3Array::from_iter(corners.iter().map(|it| it.engine())).to_variant(),
        ),
        ("polygons", VarArray::from_iter(triangles.into_iter().map(clockwise)).to_variant()),
    ];
    let (mesh, layers) =
        (make("NavigationMesh", &mesh)?, ("navigation_layers", layers.to_variant()));
    let region =
        make("NavigationRegion3D", &[("navigation_mesh", mesh.to_variant()), layers.clone()])?;
    let (region, mut names) = (region.cast::<Node3D>(), Names::default());
    for link in &piece.links {
        let properties = [
            ("name", format!("{:?}", link.kind).to_variant()),
            ("metadata/kind", format!("{:?}", link.kind).to_lowercase().to_variant()),
            ("start_position", link.ends[0].engine().to_variant()),
            ("end_position", link.ends[1].engine().to_variant()),
            layers.clone(),
        ];
        names.add_child(&region, &make("NavigationLink3D", &properties)?.cast::<Node>());
    }
    Some(region)
}
