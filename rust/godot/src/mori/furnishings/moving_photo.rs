use glam::Mat4;
use godot::classes::notify::Node3DNotification;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{
    Camera3D, DisplayServer, Image, MeshInstance3D, RenderingServer, StandardMaterial3D,
    SubViewport, Texture2D,
};
use godot::prelude::*;
use shikake_core::mori::raster::Raster;

use super::{Panel, scenery};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;

/// A still picture, facing +Z, in which one surface shows a moving pattern.
///
/// Set `camera` and `subject`, and press Capture.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriMovingPhoto {
    /// The picture's height. Its width follows from its proportions.
    #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.0)]
    height: f32,
    /// Multiplies the surface. When unset, it is waves of colour.
    #[export]
    #[var(set)]
    pattern: Option<Gd<Texture2D>>,
    /// Repeats of the pattern across the surface's UV map.
    #[export]
    #[var(set)]
    #[init(val = Vector2::ONE)]
    pattern_scale: Vector2,
    /// Repeats that it moves by in a second.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(0.0, 0.1))]
    scroll: Vector2,

    /// The picture, with the surface white.
    #[export_group(name = "Images")]
    #[export]
    #[var(set)]
    picture: Option<Gd<Texture2D>>,
    /// The high bytes of the surface's U and V, in red and green. Blue is 0 on the surface. An imported
    /// image has to be lossless, with no mipmaps.
    #[export]
    #[var(set)]
    coarse_uv: Option<Gd<Texture2D>>,
    /// The low bytes, likewise.
    #[export]
    #[var(set)]
    fine_uv: Option<Gd<Texture2D>>,

    /// The camera that takes the picture.
    #[export_group(name = "Capture")]
    #[export]
    #[var(get)]
    camera: Option<Gd<Camera3D>>,
    /// The mesh that is to show the pattern. It needs UVs, and is taken in its rest pose.
    #[export]
    #[var(get)]
    subject: Option<Gd<MeshInstance3D>>,
    /// The size of the three images.
    #[export]
    #[init(val = Vector2i::new(768, 1024))]
    resolution: Vector2i,
    /// Calls `capture`.
    #[export_tool_button(fn = Self::press_capture, name = "Capture", icon = "Camera3D")]
    capture_button: PhantomVar<Callable>,

    panel: Option<Panel>,
    base: Base<Node3D>,
}

accessors! {
    MoriMovingPhoto,
    set {
        set_height(height: f32) in 0.01..=1000.0 => send;
        set_pattern(pattern: Option<Gd<Texture2D>>) => send;
        set_pattern_scale(pattern_scale: Vector2) in -1e4..=1e4 => send;
        set_scroll(scroll: Vector2) in -1e3..=1e3 => send;
        set_picture(picture: Option<Gd<Texture2D>>) => send;
        set_coarse_uv(coarse_uv: Option<Gd<Texture2D>>) => send;
        set_fine_uv(fine_uv: Option<Gd<Texture2D>>) => send;
    }
    get {
        get_camera(camera: Camera3D);
        get_subject(subject: MeshInstance3D);
    }
}

#[godot_api]
impl INode3D for MoriMovingPhoto {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let sizes = [&self.picture, &self.coarse_uv, &self.fine_uv]
            .map(|image| image.as_ref().map(|image| image.get_size()));
        scene::warnings([
            (
                sizes.contains(&None),
                "Set camera and subject, and press Capture, or set all three images.",
            ),
            (sizes[1] != sizes[2], "The two UV images have to be of one size."),
        ])
    }
}

impl Lifecycle for MoriMovingPhoto {
    fn on_ready(&mut self) {
        let panel = self
            .panel
            .take()
            .unwrap_or_else(|| Panel::add(&mut self.base_mut(), "mori_moving_photo.gdshader"));
        self.panel = Some(panel);
        self.send();
    }
}

#[godot_api(secondary)]
impl MoriMovingPhoto {
    /// Takes the three images. Returns false, and keeps the last ones, if it cannot.
    #[func]
    fn capture(&mut self) -> bool {
        let node = self.to_gd().upcast();
        let images =
            self.shoot().map_err(|cause| scene::error(&node, format!("cannot capture: {cause}")));
        let Ok([picture, coarse, fine]) =
            images.map(|images| images.map(|image| scenery::lossless(&image).to_variant()))
        else {
            return false;
        };
        let _reentrant = self.base_mut();
        scenery::assign(
            node,
            "Capture",
            &[("picture", picture), ("coarse_uv", coarse), ("fine_uv", fine)],
        );
        true
    }
}

impl MoriMovingPhoto {
    fn press_capture(&mut self) {
        self.capture();
    }

    fn send(&mut self) {
        let Some(panel) = &mut self.panel else { return };
        let aspect = self
            .picture
            .as_ref()
            .map_or(0.75, |picture| picture.get_size().x / picture.get_size().y.max(1.0));
        panel.instance.set_scale(Vector3::new(aspect.max(0.01), 1.0, 1.0) * self.height);
        panel.set(&[
            ("picture", self.picture.to_variant()),
            ("coarse_uv", self.coarse_uv.to_variant()),
            ("fine_uv", self.fine_uv.to_variant()),
            ("pattern", self.pattern.to_variant()),
            ("has_pattern", self.pattern.is_some().to_variant()),
            ("pattern_scale", self.pattern_scale.to_variant()),
            ("scroll", self.scroll.to_variant()),
        ]);
        self.base_mut().update_configuration_warnings();
    }

    fn shoot(&mut self) -> Result<[Gd<Image>; 3], &'static str> {
        let both = self
            .get_camera()
            .zip(self.get_subject())
            .filter(|(camera, subject)| camera.is_inside_tree() && subject.is_inside_tree());
        let (camera, subject) = both
            .filter(|_| self.base().is_inside_tree())
            .ok_or("it needs a camera and a subject in the scene")?;
        if !self.resolution.to_array().iter().all(|side| (2..=4096).contains(side)) {
            return Err("resolution has to be from 2 to 4096");
        }
        if DisplayServer::singleton().get_name() == "headless" {
            return Err("nothing is drawn in a headless run");
        }
        let (mut view, mut lens) = (SubViewport::new_alloc(), Camera3D::new_alloc());
        view.set_size(self.resolution);
        view.set_world_3d(camera.get_world_3d().as_ref());
        view.set_update_mode(UpdateMode::ALWAYS);
        for property in [
            "projection",
            "fov",
            "size",
            "near",
            "far",
            "keep_aspect",
            "cull_mask",
            "environment",
            "attributes",
        ] {
            lens.set(property, &camera.get(property));
        }
        lens.set_transform(camera.get_camera_transform());
        view.add_child(&lens);
        scene::add_internal(&mut self.base_mut(), &view);
        lens.force_update_transform();
        let solids = scenery::solids(&camera);
        // What has moved in this frame has not yet told the renderer.
        for (instance, _) in solids.iter() {
            instance.clone().force_update_transform();
        }

        let (mut server, white) = (RenderingServer::singleton(), StandardMaterial3D::new_gd());
        server.instance_geometry_set_material_override(subject.get_instance(), white.get_rid());
        {
            let _reentrant = self.base_mut();
            server.force_draw_ex().swap_buffers(false).done();
        }
        server.instance_geometry_set_material_override(
            subject.get_instance(),
            subject.get_material_override().map_or(Rid::Invalid, |own| own.get_rid()),
        );
        let picture = view.get_texture().and_then(|texture| texture.get_image());
        let projection = Mat4::from_cols_array_2d(
            &lens.get_camera_projection().cols.map(|column| column.to_array()),
        );
        self.base_mut().remove_child(&view);
        view.free();

        // The GPU's own bytes would have been through tone mapping and sRGB.
        let inward = camera.get_camera_transform().affine_inverse();
        let seen = solids
            .into_iter()
            .filter(|(instance, _)| instance.get_layer_mask() & camera.get_cull_mask() != 0);
        let triangles: Vec<_> = seen
            .flat_map(|(instance, mesh)| {
                scenery::triangles(
                    &mesh,
                    inward * instance.get_global_transform(),
                    instance.instance_id() == subject.instance_id(),
                )
            })
            .collect();
        if triangles.iter().all(|triangle| triangle.uvs.is_none()) {
            return Err("its subject is hidden, or has no UVs");
        }
        let size = self.resolution.to_array().map(|side| side as usize);
        let [coarse, fine] = Raster::of(&triangles, projection, size)
            .uv_pictures()
            .map(|bytes| scenery::rgb_image(size, bytes));
        let mut picture = picture.ok_or("the renderer gave no picture")?;
        picture.generate_mipmaps();
        Ok([picture, coarse, fine])
    }
}
