//! Draws a sea, and fades what is in it.

mod dent_textures;
mod fading;
pub mod frame;
mod layers;
mod sun;
mod twins;
mod uniforms;

use glam::{Mat4, Vec4};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use shikake_core::cloud_sea::puffs;

use self::dent_textures::DentTextures;
use self::fading::Fading;
use self::frame::{BANKS, Frame, HOLES};
use self::layers::Layers;
use self::sun::Suns;
use self::uniforms::Uniforms;
use crate::support::convert::ToEngine;
use crate::support::{meshes, shaders, shared};

pub struct Drawing {
    /// Where the cloud is and what it hides, which the things in it need to know too.
    pub shape: Uniforms,
    /// What only the cloud itself is drawn with.
    pub look: Uniforms,
    /// Of dents, in the last frame.
    pub uploaded_bytes: usize,
    layers: Layers,
    fading: Fading,
    dent_textures: Option<DentTextures>,
    suns: Option<Suns>,
}

impl Drawing {
    pub fn new(sea: &mut Node) -> Self {
        let mut look = Uniforms::default();
        look.set([("puffs", shared::resource("cloud puffs", puff_texture).to_variant())]);
        Self {
            shape: Uniforms::default(),
            look,
            uploaded_bytes: 0,
            layers: Layers::new(sea),
            fading: Fading::default(),
            dent_textures: None,
            suns: None,
        }
    }

    pub fn draw(&mut self, frame: &Frame) {
        let has_fog = frame.has_fog();
        self.describe_shape(frame, has_fog);
        self.describe_dents(frame);
        self.describe_wake(frame);
        if shaders::is_compatibility() {
            self.look.set(self.suns.get_or_insert_with(|| Suns::new(frame.sea)).uniforms(frame));
        }
        self.layers.draw(frame, has_fog, [&self.shape, &self.look]);
        self.fading.update(frame, has_fog, &self.shape);
        self.shape.settle();
        self.look.settle();
    }

    /// For when the sea leaves the tree.
    pub fn let_go(&mut self) {
        (self.fading, self.suns) = (Fading::default(), None);
    }

    fn describe_shape(&mut self, frame: &Frame, has_fog: bool) {
        let (field, shape) = (frame.field, &frame.field.shape);
        let (shore, equator) = shape.mound.map_or((0.0, 0.0), |it| (it.shore, it.equator));
        let (banks, holes) = (shape.banks.iter().take(BANKS), shape.holes.iter().take(HOLES));
        let eye_immersion = if has_fog { field.immersion(frame.viewer.eye) } else { 0.0 };
        self.shape.set([
            ("world_to_sea", field.to_world.inverse().engine().to_variant()),
            ("focus", frame.focus().engine().to_variant()),
            ("half_size", frame.half_size().engine().to_variant()),
            ("thickness", shape.depth.to_variant()),
            ("shore", shore.to_variant()),
            ("equator", equator.to_variant()),
            ("highest", frame.top_range().y.to_variant()),
            ("wave_height", shape.waves.height.to_variant()),
            ("noise_scale", shape.waves.scale.to_variant()),
            ("drift", shape.waves.drift.engine().to_variant()),
            ("mist", frame.mist.to_variant()),
            ("has_fog", has_fog.to_variant()),
            ("eye_immersion", eye_immersion.to_variant()),
            ("bank_count", (banks.len() as i64).to_variant()),
            ("hole_count", (holes.len() as i64).to_variant()),
        ]);
        if banks.len() > 0 {
            let axes = banks.clone().map(|bank| bank.to_unit.matrix2.to_cols_array().into());
            let places = banks.map(|it| it.to_unit.translation.extend(it.height).extend(it.seed));
            self.shape.set([("bank_axes", array(axes)), ("bank_places", array(places))]);
        }
        if holes.len() > 0 {
            // Three rows make each hole's transform, whose fourth is always the same.
            let rows = holes
                .clone()
                .flat_map(|hole| [0, 1, 2].map(|row| Mat4::from(hole.to_unit).row(row)));
            let forms = holes.map(|hole| hole.form.round_axes().extend(0.0));
            self.shape.set([("hole_rows", array(rows)), ("hole_forms", array(forms))]);
        }
    }

    fn describe_dents(&mut self, frame: &Frame) {
        let has_dents = frame.field.dents.tiles().len() > 0;
        // A depth of 0 keeps the shaders from showing textures that are out of date.
        let depth = if has_dents { frame.field.dent_depth } else { 0.0 };
        self.shape.set([("dent_depth", depth.to_variant())]);
        self.uploaded_bytes = 0;
        if has_dents {
            let textures = self.dent_textures.get_or_insert_with(DentTextures::new);
            self.shape.set(textures.update(frame.field.dents, frame.focus()));
            self.uploaded_bytes = textures.uploaded_bytes;
        }
    }

    /// Each wisp that a mover has thrown up takes two vectors.
    fn describe_wake(&mut self, frame: &Frame) {
        let wisps = frame.wake.wisps().iter();
        let values = wisps
            .flat_map(|it| [it.born_at.extend(it.age), it.heading.extend(it.curl).extend(0.0)]);
        self.look.set([("stirred", array(values))]);
    }
}

fn array(values: impl Iterator<Item = Vec4>) -> Variant {
    meshes::packed(values.map(|value| Vector4::from_array(value.to_array()))).to_variant()
}

fn puff_texture() -> Gd<ImageTexture> {
    let (side, bytes) = (puffs::SIDE as i32, PackedByteArray::from(puffs::picture()));
    let mut image = Image::create_from_data(side, side, false, Format::RGBA8, &bytes)
        .expect("the bytes fill the image");
    image.generate_mipmaps();
    let mut texture = ImageTexture::new_gd();
    texture.set_image(&image);
    texture
}
