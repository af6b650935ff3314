use std::task::Poll;

use glam::{Vec2, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::classes::{ImageTexture, Texture2D};
use godot::prelude::*;
use shikake_core::mori::House;
use shikake_core::mori::outline::Outline;

use super::scenery;
use super::sketch::Sketch;
use crate::support::convert::ToCore;
use crate::support::idle::Topic;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::roster::Roster;
use crate::support::scene;

const NOTHING_TO_DRAW: &str = "there is no mesh inside its box to draw";

/// The smallest building in `node`'s world that a point is in.
pub fn around(node: &Node3D, world_position: Vector3) -> Option<Gd<MoriBuilding>> {
    let all = Roster::<MoriBuilding>::in_world_of(node, |_| true);
    let bulk = |building: &Gd<MoriBuilding>| building.bind().size.length();
    all.into_iter()
        .filter(|building| building.bind().has_point(world_position))
        .min_by(|a, b| bulk(a).total_cmp(&bulk(b)))
}

/// How far a point in `node`'s world can go without entering or leaving a building.
pub fn clearance(node: &Node3D, world_position: Vector3) -> f32 {
    let gap = |building: Gd<MoriBuilding>| {
        let reach = (building.get_global_basis().get_scale() * building.bind().size).length() / 2.0;
        building.get_global_position().distance_to(world_position) - reach
    };
    let all = Roster::<MoriBuilding>::in_world_of(node, |_| true);
    all.into_iter().map(gap).fold(1e6, f32::min).max(0.0)
}

/// A box round a building. A MoriSignBoard names it, and draws it, while the player is inside.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriBuilding {
    /// The building's name, as plain text. When empty, it is this node's.
    #[export]
    #[var(set)]
    pub title: GString,
    /// Who built it, as plain text.
    #[export]
    #[var(set)]
    pub builder: GString,
    /// The box, centred on this node.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(8.0, 6.0, 8.0))]
    pub size: Vector3,
    /// Calls `make_drawing`.
    #[export_tool_button(fn = Self::press_draw, name = "Make Drawing", icon = "Edit")]
    draw_button: PhantomVar<Callable>,
    /// Its contours, with the direction of each. If there is none, a game makes one in the background
    /// when it is first needed.
    #[export]
    pub drawing: Option<Gd<Texture2D>>,
    /// The walls of the MoriHouse that it stands for.
    walls: Option<Outline>,
    /// The drawing that is being made, and the blank texture that it will go into.
    sketch: Option<(Sketch, Gd<ImageTexture>)>,
    base: Base<Node3D>,
}

accessors! {
    MoriBuilding,
    set {
        set_builder(builder: GString) => changed;
        set_title(title: GString) => changed;
        set_size(size: Vector3) in 0.1..=10_000.0 => changed;
    }
}

#[godot_api]
impl INode3D for MoriBuilding {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification::*;
        if matches!(what, ENTER_TREE | EXIT_TREE | TRANSFORM_CHANGED | PATH_RENAMED) {
            Topic::Buildings.note_change();
        }
        self.dispatch(what);
    }
}

impl Lifecycle for MoriBuilding {
    const FRAMES: bool = true;

    fn on_frame(&mut self, _delta: f64) {
        let Some((sketch, texture)) = &mut self.sketch else { return self.rest(&[]) };
        let Poll::Ready(image) = sketch.advance() else { return };
        match image {
            Some(image) => texture.update(&image),
            None => {
                self.drawing.take_if(|drawing| drawing.instance_id() == texture.instance_id());
                scene::error(&self.to_gd().upcast(), NOTHING_TO_DRAW);
            }
        }
        self.sketch = None;
    }

    fn on_enter(&mut self) {
        self.base_mut().set_notify_transform(true);
        Roster::<MoriBuilding>::set_member(self.to_gd(), true);
    }

    fn on_exit(&mut self) {
        Roster::<MoriBuilding>::set_member(self.to_gd(), false);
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
        let Some(image) = Sketch::of(&self.base(), self.size).finish() else {
            scene::error(&self.to_gd().upcast(), NOTHING_TO_DRAW);
            return false;
        };
        let (node, drawing) = (self.to_gd().upcast(), scenery::lossless(&image));
        let _reentrant = self.base_mut();
        scenery::assign(node, "Make Drawing", &[("drawing", drawing.to_variant())]);
        true
    }
}

impl MoriBuilding {
    /// If it has none, this is blank for as long as `is_sketching`.
    pub fn drawing_to_show(&mut self) -> Option<Gd<Texture2D>> {
        if self.drawing.is_none() && !scene::is_editor() {
            let (sketch, blank) = (Sketch::of(&self.base(), self.size), Sketch::blank()?);
            (self.drawing, self.sketch) = (Some(blank.clone().upcast()), Some((sketch, blank)));
            self.wake();
        }
        self.drawing.clone()
    }

    pub fn is_sketching(&self) -> bool {
        self.sketch.is_some()
    }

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
        Topic::Buildings.note_change();
        Vector3::new(middle.x, height / 2.0 - 0.05, middle.y)
    }

    fn press_draw(&mut self) {
        self.make_drawing();
    }

    fn changed(&mut self) {
        Topic::Buildings.note_change();
        self.base_mut().update_gizmos();
    }
}
