mod look;
mod queries;
mod visitors;

use glam::DVec2;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::cloud_sea::dents::{Dents, Owner};
use shikake_core::cloud_sea::hole::Hole;
use shikake_core::cloud_sea::shape::{Bank, Mound, Shape};
use shikake_core::cloud_sea::waves::{self, Waves};
use shikake_core::cloud_sea::wisps::Wake;

use super::drawing::Drawing;
use super::field::{self, Field};
use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::{self, accessors};
use crate::support::roster::Roster;
use crate::support::scene;

/// `depth_fade`, `puff_steps` and `cast_shadow` for each quality.
const QUALITIES: [(bool, i64, bool); 3] = [(false, 1, false), (false, 8, true), (true, 8, true)];

/// A soft, rolling sea of cloud. A CloudDent leaves dents in it, and what sinks into it fades away.
///
/// The sea is always level: it can be moved and turned about Y, but not tilted or scaled.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CloudSea {
    /// Reaches to the horizon, whatever `size` is.
    #[export]
    endless: bool,
    /// The extent along X and Z, centred on this node. Within it the sea is a mound with rounded sides.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(200.0, 200.0))]
    size: Vector2,
    /// How far the cloud reaches below this node. Lower down the air is clear, and nothing floats.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 20.0)]
    thickness: f32,

    /// The range of the waves, which lie within half of this above and below the node.
    #[export_group(name = "Waves")]
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 8.0)]
    wave_height: f32,
    /// How many of the largest waves there are to a metre.
    #[export(range = (0.001, 0.5, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 0.085)]
    noise_scale: f32,
    /// In waves per second: X and Z make them travel, and Y makes them change shape.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(0.03, 0.04, 0.02))]
    noise_speed: Vector3,
    /// How fast `time` runs.
    #[export(range = (0.0, 4.0, 0.01, or_greater, or_less))]
    #[var(set)]
    #[init(val = 1.0)]
    time_scale: f64,
    /// The waves' clock, in seconds. Players who are given the same time see the same waves. The
    /// editor's preview leaves it as it is.
    #[export]
    #[var(set)]
    time: f64,
    /// Whether the waves roll in the editor, which then redraws all the time.
    #[export]
    #[init(val = true)]
    roll_in_editor: bool,

    /// How far a dent lowers the surface.
    #[export_group(name = "Dents")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    dent_depth: f32,
    /// How long a dent takes to fill in halfway.
    #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 2.0)]
    dent_half_life: f32,

    /// The cloud's colour in white light.
    #[export_group(name = "Look")]
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.94, 0.95, 0.98))]
    color: Color,
    /// Tints the light that reaches hollows and shadows.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.8, 0.86, 1.0))]
    shade_color: Color,
    /// The opacity of cloud that is `max_distance` deep.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    density: f32,
    /// The depth of cloud, along the line of sight, beyond which it grows no more opaque.
    #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.5)]
    max_distance: f32,
    /// How deep the puffs below the surface are, and how frayed the crests.
    #[export(range = (0.0, 2.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    puffiness: f32,
    /// Scales the puffs. At 1 the largest are half as wide as the largest waves.
    #[export(range = (0.1, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    puff_size: f32,
    /// How blurred the puffs and crests are, and how gradually the head goes under.
    #[export(range = (0.0, 3.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    softness: f32,
    /// How thick the wisps are that drift off the surface and curl away behind movers.
    #[export(range = (0.0, 2.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    wisps: f32,
    /// Carries the puffs and the wisps along the world's X and Z, in metres per second.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(-0.3, -0.2))]
    wind: Vector2,
    /// How brightly thin edges glow, most of all against the light.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 0.7)]
    rim: f32,

    /// Sets `depth_fade`, `puff_steps` and `cast_shadow` together. Low suits a standalone headset.
    #[export_group(name = "Cost")]
    #[var(get, set, hint = ENUM, hint_string = "Low,Medium,High,Custom", usage_flags = [EDITOR])]
    quality: PhantomVar<i64>,
    /// Whether opaque things fade by the depth texture, which is exact, and costly on standalone
    /// headsets. Without it each that is in the cloud is drawn a second time.
    #[export]
    #[init(val = true)]
    depth_fade: bool,
    /// How closely each pixel looks into the puffs: 1 takes one sample, up to 8 two, and more three.
    #[export(range = (1.0, 16.0))]
    #[var(set)]
    #[init(val = 8)]
    puff_steps: i64,
    /// Whether the waves shade each other and what is below them, within 64 m of the camera.
    #[export]
    #[init(val = true)]
    cast_shadow: bool,
    /// The render layers that the sea is on.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,
    /// Things on these render layers are given copies of their materials that fade in the cloud.
    #[export(flags_3d_render)]
    #[init(val = (1 << 20) - 1)]
    fade_layers: u32,

    /// How long the editor's preview has run.
    preview_time: f64,
    /// Asking the engine would add a good part to each query.
    is_in_tree: bool,
    dents: Dents,
    /// The nearest to the camera first.
    banks: Vec<Bank>,
    holes: Vec<Hole>,
    hole_owners: Vec<Owner>,
    wake: Wake,
    /// How far the wind had blown by `blown_until`.
    blown: DVec2,
    blown_until: f64,
    drawing: Option<Drawing>,
    base: Base<Node3D>,
}

accessors! {
    CloudSea,
    set {
        set_size(size: Vector2) in 0.1..=100_000.0;
        set_thickness(thickness: f32) in 0.0..=10_000.0;
        set_puffiness(puffiness: f32) in 0.0..=2.0;
        set_rim(rim: f32) in 0.0..=100.0;
        set_puff_steps(puff_steps: i64) in 1.0..=16.0;
        set_wave_height(wave_height: f32) in 0.0..=1000.0;
        set_noise_scale(noise_scale: f32) in 0.0..=10.0;
        set_noise_speed(noise_speed: Vector3) in -100.0..=100.0;
        set_time_scale(time_scale: f64) in -1000.0..=1000.0;
        set_time(time: f64) in -1e12..=1e12;
        set_dent_depth(dent_depth: f32) in 0.0..=1000.0;
        set_dent_half_life(dent_half_life: f32) in 0.01..=1e6;
        set_color(color: Color) in 0.0..=100.0;
        set_density(density: f32) in 0.0..=100.0;
        set_max_distance(max_distance: f32) in 0.01..=1000.0;
        set_shade_color(shade_color: Color) in 0.0..=100.0;
        set_puff_size(puff_size: f32) in 0.01..=100.0;
        set_softness(softness: f32) in 0.0..=3.0;
        set_wisps(wisps: f32) in 0.0..=2.0;
        set_wind(wind: Vector2) in -1000.0..=1000.0;
    }
    with {
        /// No depth texture, no shadow of its own, and flat puffs.
        #[constant]
        const QUALITY_LOW: i64 = 0;
        /// No depth texture.
        #[constant]
        const QUALITY_MEDIUM: i64 = 1;
        /// The default.
        #[constant]
        const QUALITY_HIGH: i64 = 2;
        /// What `quality` reads as when the three settings match no other. Setting it changes nothing.
        #[constant]
        const QUALITY_CUSTOM: i64 = 3;

        #[func]
        fn get_quality(&self) -> i64 {
            let settings = (self.depth_fade, self.puff_steps, self.cast_shadow);
            QUALITIES.iter().position(|it| *it == settings).map_or(Self::QUALITY_CUSTOM, |it| it as i64)
        }

        #[func]
        fn set_quality(&mut self, value: i64) {
            if properties::accepts(&self.to_gd().upcast(), "quality", value, 0.0..=3.0)
                && let Some(&settings) = QUALITIES.get(value as usize)
            {
                (self.depth_fade, self.puff_steps, self.cast_shadow) = settings;
            }
        }

        /// Has the inspector undo a change of quality to the settings that there were.
        #[func]
        fn _get_linked_undo_properties(&self, property: GString, _value: Variant) -> PackedStringArray {
            let linked = ["depth_fade", "puff_steps", "cast_shadow"].into_iter();
            linked.filter(|_| property == "quality").map(GString::from).collect()
        }
    }
}

#[godot_api]
impl INode3D for CloudSea {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let base = self.base();
        let is_tilted = base.is_inside_tree()
            && base.get_global_basis().col_b().normalized_or_zero().y < 0.9999;
        scene::warnings([
            (is_tilted, "A sea is always level, so its tilt is ignored."),
            (
                scene::is_scaled(&base),
                "A sea's scale is ignored. Change size and the waves instead.",
            ),
        ])
    }
}

impl Lifecycle for CloudSea {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        self.is_in_tree = true;
        Roster::<CloudSea>::set_member(self.to_gd(), true);
    }

    fn on_exit(&mut self) {
        self.is_in_tree = false;
        if let Some(drawing) = &mut self.drawing {
            drawing.let_go();
        }
        Roster::<CloudSea>::set_member(self.to_gd(), false);
    }

    fn on_ready(&mut self) {
        // After the movers and the camera have moved.
        scene::set_priority(&mut self.base_mut(), 1000);
        if self.drawing.is_none() {
            let drawing = Drawing::new(&mut self.base_mut());
            self.drawing = Some(drawing);
        }
        let viewer = self.viewer();
        self.gather_shapes(viewer.eye);
        self.draw(&viewer);
    }

    fn on_frame(&mut self, delta: f64) {
        if !scene::is_editor() {
            self.time += delta * self.time_scale;
        } else if self.roll_in_editor {
            self.preview_time += delta * self.time_scale;
        }
        self.dents.advance(delta as f32 / self.dent_half_life);
        self.wake.advance(delta as f32);
        let viewer = self.viewer();
        self.gather_shapes(viewer.eye);
        self.press_dents(viewer.eye);
        self.draw(&viewer);
    }
}

/// The seas that `node` may be over or in, the nearest to `height` first: `chosen`, or else all.
pub fn candidates(node: &Node3D, chosen: Option<Gd<CloudSea>>, height: f32) -> Vec<Gd<CloudSea>> {
    let all = || Roster::<CloudSea>::in_world_of(node, |_| true);
    let mut seas = chosen.map_or_else(all, |sea| vec![sea]);
    seas.retain(|sea| sea.is_inside_tree() && sea.can_process());
    let gap = |sea: &Gd<CloudSea>| (sea.get_global_position().y - height).abs();
    seas.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    seas
}

impl CloudSea {
    /// The cloud, if a point is over this sea or in it.
    pub fn field_at(&self, world_position: Vector3) -> Option<Field<'_>> {
        Some(self.field())
            .filter(|field| field.column_under(field.to_sea(world_position)).is_some())
    }

    pub fn holes_without(&self, ignored: Owner) -> Vec<Hole> {
        let others =
            self.holes.iter().zip(&self.hole_owners).filter(|(_, owner)| **owner != ignored);
        others.map(|(hole, _)| *hole).collect()
    }

    fn field(&self) -> Field<'_> {
        let base = self.base();
        let transform =
            if self.is_in_tree { base.get_global_transform() } else { base.get_transform() };
        let drift = waves::drift(self.noise_speed.core(), self.clock());
        // The underside lies below the deepest trough, whatever `thickness` is.
        let depth = self.thickness.max(self.wave_height / 2.0 + self.dent_depth).max(0.01);
        let shape = Shape {
            waves: Waves { height: self.wave_height, scale: self.noise_scale, drift },
            depth,
            mound: (!self.endless).then(|| Mound::new(self.size.core() / 2.0, depth)),
            banks: &self.banks,
            holes: &self.holes,
        };
        let to_world = field::levelled(transform);
        Field { to_world, shape, dents: &self.dents, dent_depth: self.dent_depth, ignored: None }
    }

    fn clock(&self) -> f64 {
        self.time + self.preview_time
    }
}
