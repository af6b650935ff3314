use glam::{Quat, Vec2, Vec3, vec3};
use godot::classes::Label3D;
use godot::classes::node::AutoTranslateMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::text_server::AutowrapMode;
use godot::prelude::*;
use shikake_core::mesh::Mesh;
use shikake_core::mori::Part;

use super::Panel;
use super::building::{self, MoriBuilding};
use crate::mori::materials;
use crate::support::idle::{Topic, Until};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{meshes, scene, signals};

/// Shows who built the MoriBuilding that the player is in, with a line drawing that draws itself.
///
/// The board is 1.5 by 0.8 m, centred on this node, and faces +Z.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriSignBoard {
    /// Shown while the player is in no building.
    #[export]
    #[var(set)]
    #[init(val = "Welcome".into())]
    idle_text: GString,
    /// The line below the building's name, in which {builder} stands for its builder.
    #[export]
    #[var(set)]
    #[init(val = "built by {builder}".into())]
    credit: GString,
    /// How long the drawing takes.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 2.5)]
    drawing_time: f32,

    parts: Option<(Panel, [Gd<Label3D>; 2])>,
    shown: Option<InstanceId>,
    progress: f32,
    base: Base<Node3D>,
}

accessors! {
    MoriSignBoard,
    set {
        set_credit(credit: GString) => wake;
        set_idle_text(idle_text: GString) => wake;
        set_drawing_time(drawing_time: f32) in 0.01..=1000.0;
    }
    with {
        /// The player has gone into a building, or into none.
        #[signal]
        fn building_changed(building: Option<Gd<MoriBuilding>>);
    }
}

#[godot_api]
impl INode3D for MoriSignBoard {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for MoriSignBoard {
    const FRAMES: bool = true;

    fn on_frame(&mut self, delta: f64) {
        if self.parts.is_none() {
            let parts = add_parts(&mut self.base_mut());
            self.parts = Some(parts);
        }
        let building = self.get_building();
        self.write(building.as_ref());
        let id = building.as_ref().map(Gd::instance_id);
        if std::mem::replace(&mut self.shown, id) != id {
            self.start_drawing(building.clone());
            signals::send_with_nullable(
                self.base().instance_id(),
                "building_changed",
                building.clone(),
            );
        }
        if building.is_some_and(|building| building.bind().is_sketching()) {
            return;
        }
        if let Some((panel, _)) = self.parts.as_mut().filter(|_| self.progress < 1.0) {
            self.progress += delta as f32 / self.drawing_time;
            panel.set(&[("progress", self.progress.to_variant())]);
        } else {
            let eye = scene::camera_of(&self.base()).map(|eye| eye.get_global_position());
            let clearance = eye.map_or(0.0, |eye| building::clearance(&self.base(), eye));
            self.rest(&[Until::Change(Topic::Buildings), Until::CameraMoves(clearance)]);
        }
    }
}

#[godot_api(secondary)]
impl MoriSignBoard {
    /// The smallest building that the camera is in, or null.
    #[func]
    fn get_building(&self) -> Option<Gd<MoriBuilding>> {
        let eye = scene::camera_of(&self.base())?.get_global_position();
        building::around(&self.base(), eye)
    }
}

impl MoriSignBoard {
    fn write(&mut self, building: Option<&Gd<MoriBuilding>>) {
        let Some((_, [title, credit])) = &mut self.parts else { return };
        let (name, builder) = building.map_or((self.idle_text.clone(), GString::new()), |node| {
            let building = node.bind();
            let own_name = || GString::from(&node.get_name());
            let title = Some(building.title.clone()).filter(|title| !title.is_empty());
            (title.unwrap_or_else(own_name), building.builder.clone())
        });
        title.set_text(&name);
        credit.set_text(&if builder.is_empty() {
            builder
        } else {
            self.credit.replace("{builder}", &builder)
        });
    }

    fn start_drawing(&mut self, building: Option<Gd<MoriBuilding>>) {
        let drawing = building.and_then(|mut building| building.bind_mut().drawing_to_show());
        self.progress = 0.0;
        if let Some((panel, _)) = &mut self.parts {
            panel.set(&[("drawing", drawing.to_variant())]);
        }
    }
}

fn add_parts(board: &mut Node) -> (Panel, [Gd<Label3D>; 2]) {
    let mut wood = Mesh::default();
    wood.add_box(Vec3::NEG_Z * 0.03, Quat::IDENTITY, vec3(1.5, 0.8, 0.05), Vec2::ZERO);
    meshes::add_instance(board, "Board", &wood, &materials::default_for(Part::Trim).upcast());
    let mut panel = Panel::add(board, "mori_drawing.gdshader");
    panel.instance.set_transform(Transform3D::new(
        Basis::from_scale(Vector3::splat(0.7)),
        Vector3::LEFT * 0.35,
    ));
    let labels = [("Title", 0.12, 48), ("Credit", -0.17, 30)].map(|(name, height, font_size)| {
        let mut label = Label3D::new_alloc();
        label.set_name(name);
        label.set_position(Vector3::new(0.37, height, 0.0));
        label.set_pixel_size(0.002);
        label.set_font_size(font_size);
        label.set_outline_size(0);
        label.set_width(330.0);
        label.set_autowrap_mode(AutowrapMode::WORD_SMART);
        label.set_modulate(Color::from_rgb(1.0, 0.93, 0.8));
        // A person's name is not a key to be translated.
        label.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        scene::add_internal(board, &label);
        label
    });
    (panel, labels)
}
