//! Reads NavigationRegion3D and NavigationLink3D nodes. gdext has no bindings for them, so they
//! are reached by name.

use glam::{Affine3A, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use shikake_core::turn_space::navigation::{Link, Region};

use crate::support::convert::ToCore;

pub fn read<T: FromGodot + Default>(object: &Object, property: &str) -> T {
    object.get(property).try_to().unwrap_or_default()
}

pub fn ask<T: FromGodot>(object: &mut Object, method: &str, arguments: &[Variant]) -> Option<T> {
    object.call(method, arguments).try_to().ok()
}

/// A region or a link, as it is now. If two of these are equal, so are their polygons.
#[derive(PartialEq)]
pub struct Source {
    pub node: Gd<Node3D>,
    turn: Option<i64>,
    to_axis: Affine3A,
    mesh: Option<Gd<Resource>>,
    /// Goes up when the server takes in a new bake, or new settings.
    version: i64,
    pub rid: Rid,
    pub is_link: bool,
}

impl Source {
    /// `None` while it is switched off.
    pub fn of(mut node: Gd<Node3D>, turn: Option<i64>, world_to_axis: &Affine3A) -> Option<Self> {
        if !read::<bool>(&node, "enabled") {
            return None;
        }
        let (rid, is_link) =
            (ask::<Rid>(&mut node, "get_rid", &[])?, node.is_class("NavigationLink3D"));
        let mut server = Engine::singleton().get_singleton("NavigationServer3D")?;
        let method = if is_link { "link_get_iteration_id" } else { "region_get_iteration_id" };
        Some(Self {
            turn,
            to_axis: *world_to_axis * node.get_global_transform().core(),
            mesh: read(&node, "navigation_mesh"),
            version: ask(&mut server, method, &[rid.to_variant()])?,
            rid,
            is_link,
            node,
        })
    }

    /// How far its mesh keeps from walls.
    pub fn agent_radius(&self) -> f32 {
        self.mesh.as_ref().map_or(0.0, |mesh| read(mesh, "agent_radius"))
    }

    pub fn is_open_to(&self, map: Option<Rid>, layers: u32) -> bool {
        read::<u32>(&self.node, "navigation_layers") & layers != 0
            && ask(&mut self.node.clone(), "get_navigation_map", &[]) == map
    }

    pub fn region(&self) -> Region {
        let end = |property| self.place(read(&self.node, property));
        let link = self.is_link.then(|| Link {
            ends: [end("start_position"), end("end_position")],
            is_two_way: read(&self.node, "bidirectional"),
        });
        Region {
            turn: self.turn,
            polygons: self.polygons().unwrap_or_default(),
            link,
            travel_cost: read(&self.node, "travel_cost"),
            enter_cost: read(&self.node, "enter_cost"),
        }
    }

    fn place(&self, point: Vector3) -> Vec3 {
        self.to_axis.transform_point3(point.core())
    }

    fn polygons(&self) -> Option<Vec<Vec<Vec3>>> {
        let mut mesh = self.mesh.clone()?;
        let vertices: PackedVector3Array = ask(&mut mesh, "get_vertices", &[])?;
        let mut polygons = Vec::new();
        for index in 0..ask::<i32>(&mut mesh, "get_polygon_count", &[])? {
            let corners: PackedInt32Array = ask(&mut mesh, "get_polygon", &[index.to_variant()])?;
            let corners = corners.as_slice().iter().filter_map(|&it| vertices.get(it as usize));
            polygons.push(corners.map(|corner| self.place(corner)).collect());
        }
        Some(polygons)
    }
}
