use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use godot::classes::Texture2D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::mori::House;
use shikake_core::mori::outline::Outline;
use shikake_core::mori::raster::Raster;

use super::scenery;
use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;
use crate::support::scene;

const SIDE: usize = 384;

thread_local! {
    static BUILDINGS: Roster<MoriBuilding> = const { Roster::new() };
}

/// The smallest building in `node`'s world that a point is in.
pub fn around(node: &Node3D, world_position: Vector3) -> Option<Gd<MoriBuilding>> {
    let all = BUILDINGS.with(|buildings| buildings.in_world_of(node, |_| true));
    let bulk = |building: &Gd<MoriBuilding>| building.bind().size.length();
    all.into_iter()
        .filter(|building| building.bind().has_point(world_position))
        .min_by(|a, b| bulk(a).total_cmp(&bulk(b)))
}

/// A box round a building. A MoriSignBoard names it, and draws it, while the player is inside.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriBuilding {
    /// The building's name, as plain text. When empty, it is this node's.
    #[export]
    pub title: GString,
    /// Who built it, as plain text.
    #[export]
    pub builder: GString,
    /// The box, centred on this node.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(8.0, 6.0, 8.0))]
    pub size: Vector3,
    /// Calls `make_drawing`.
    #[export_tool_button(fn = Self::press_draw, name = "Make Drawing", icon = "Edit")]
    draw_button: PhantomVar<Callable>,
    /// Its contours, with the direction of each. A game makes one when it is first needed, if there is none.
    #[export]
    pub drawing: Option<Gd<Texture2D>>,
    /// The walls of the MoriHouse that it stands for.
    walls: Option<Outline>,
    base: Base<Node3D>,
}

accessors! {
    MoriBuilding,
    set {
        set_size(size: Vector3) in 0.1..=10_000.0 => redraw;
    }
}

#[godot_api]
impl INode3D for MoriBuilding {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for MoriBuilding {
    fn on_enter(&mut self) {
        BUILDINGS.with(|buildings| buildings.set_member(self.to_gd(), true));
    }

    fn on_exit(&mut self) {
        BUILDINGS.with(|buildings| buildings.set_member(self.to_gd(), false));
    }
}

#[godot_api(secondary)]
impl MoriBuilding {
    /// Whether a point is in the box.
    #[func]
    pub fn has_point(&self, world_position: Vector3) -> bool {
        let point = self.base().to_local(world_position).core();
        point.abs().cmple(self.size.core() / 2.0).all()
            && self.walls.as_ref().is_none_or(|walls| walls.contains(point.xz()))
    }

    /// Sets `drawing` from the depth and the normals of the meshes in the box, seen from +Z and a little
    /// from the side and above. It needs no GPU. Returns false if there are none.
    #[func]
    pub fn make_drawing(&mut self) -> bool {
        let (half, mut triangles) = (self.size.core() / 2.0, Vec::new());
        if self.base().is_inside_tree() {
            let inward = self.base().get_global_transform().affine_inverse();
            for (instance, mesh) in scenery::solids(&self.base()) {
                let place = inward * instance.get_global_transform();
                if (place * instance.get_aabb()).intersects(Aabb::new(-self.size / 2.0, self.size))
                {
                    triangles.extend(scenery::triangles(&mesh, place, false));
                }
            }
        }
        triangles.retain(|triangle| {
            triangle.corners.iter().all(|corner| corner.abs().cmple(half + 0.01).all())
        });
        if triangles.is_empty() {
            scene::error(&self.to_gd().upcast(), "there is no mesh inside its box to draw");
            return false;
        }
        let view = Mat4::look_to_rh(Vec3::ZERO, Vec3::new(-0.6, -0.3, -1.0).normalize(), Vec3::Y);
        let seen = || {
            triangles
                .iter()
                .flat_map(|triangle| triangle.corners)
                .map(|corner| view.transform_point3(corner))
        };
        let (low, high) = (seen().fold(Vec3::MAX, Vec3::min), seen().fold(Vec3::MIN, Vec3::max));
        let side = (high - low).truncate().max_element().max(0.01) * 0.54;
        let fit = Mat4::from_scale(Vec3::new(1.0 / side, 1.0 / side, -0.9 / half.length()))
            * Mat4::from_translation(-low.midpoint(high));
        let contours = Raster::of(&triangles, fit * view, [SIDE; 2]).contours();
        let (node, drawing) =
            (self.to_gd().upcast(), scenery::lossless(&scenery::rgb_image([SIDE; 2], contours)));
        let _reentrant = self.base_mut();
        scenery::assign(node, "Make Drawing", &[("drawing", drawing.to_variant())]);
        true
    }
}

impl MoriBuilding {
    /// Makes it stand for a house, and returns where its middle has to be in the house's space.
    pub fn fit(&mut self, house: &House, title: GString, builder: GString) -> Vector3 {
        let corners: Vec<Vec2> = house
            .shape
            .wall_corners()
            .into_iter()
            .take(200)
            .filter(|it| it.length() < 1e3)
            .collect();
        let [low, high] = [Vec2::min, Vec2::max]
            .map(|pick| corners.iter().copied().reduce(pick).unwrap_or_default());
        let (middle, extent) = (low.midpoint(high), high - low + 2.0 * house.eaves + 0.6);
        let height = house.peak((high - low).min_element().max(0.1)) + 0.3;
        self.walls = Some(Outline::of_polygon(corners.iter().map(|corner| corner - middle)));
        (self.title, self.builder, self.drawing) = (title, builder, None);
        self.size = Vector3::new(extent.x, height, extent.y);
        Vector3::new(middle.x, height / 2.0 - 0.05, middle.y)
    }

    fn press_draw(&mut self) {
        self.make_drawing();
    }

    fn redraw(&mut self) {
        self.base_mut().update_gizmos();
    }
}
