use glam::Vec3;
use godot::classes::{ResourceLoader, Texture2D};
use godot::prelude::*;
use shikake_core::mori::woods::{Bark, BarkPattern, Form, Habit, Leaf, LeafShape, Species};

use crate::support::convert::{ToCore, ToEngine};
use crate::support::idle::Topic;
use crate::support::properties::accessors;

/// A layout may come from anyone, so it names no file that could hold a script.
const PICTURES: [&str; 8] = ["png", "jpg", "jpeg", "webp", "svg", "tga", "bmp", "dds"];

/// How a kind of tree grows and looks. Set it on a MoriGenerator, on one tree's joint or crown, or in a
/// MoriForest. Eight are in `addons/shikake/species`, and a new one begins as the oak.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MoriSpecies {
    /// The outline of its crown.
    #[export_group(name = "Growth")]
    #[export(enum = (Spreading = 0, Round = 1, Pads = 2, Cone = 3, Column = 4, Weeping = 5, Vase = 6, Layered = 7))]
    #[var(set)]
    habit: i64,
    /// Multiplies the width and the height of its crowns.
    #[export(range = (0.2, 4.0, 0.01))]
    #[var(set)]
    #[init(val = Form::default().stretch.engine())]
    stretch: Vector2,
    /// How many masses of leaves a crown has. A bough leads to each.
    #[export(range = (1.0, 200.0))]
    #[var(set)]
    #[init(val = Form::default().clumps.into())]
    clumps: i64,
    /// A clump's radius, as a share of the crown's.
    #[export(range = (0.05, 0.6, 0.01))]
    #[var(set)]
    #[init(val = Form::default().clump_size)]
    clump_size: f32,
    /// A clump's height, as a share of its width.
    #[export(range = (0.1, 2.0, 0.01))]
    #[var(set)]
    #[init(val = Form::default().clump_height)]
    clump_height: f32,
    /// How far up the crown the trunk goes on. At 0 it forks at once.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    leader: f32,
    /// How much its boughs wander, and how uneven its outline is.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Form::default().crookedness)]
    crookedness: f32,
    /// From -1 for boughs that reach for the light to 1 for those that hang.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[var(set)]
    droop: f32,
    /// The length of the strands that hang from it, as a share of the crown's height.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    strands: f32,
    /// How far its roots show, in radii of the trunk. Below 1.5 there are none.
    #[export(range = (0.0, 6.0, 0.01))]
    #[var(set)]
    #[init(val = Form::default().root_spread)]
    root_spread: f32,
    /// The radius of its trunk in a MoriForest. In a village, the joints shape the trunk.
    #[export(range = (0.05, 3.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = Form::default().trunk.x)]
    trunk_radius: f32,
    /// The height at which its crown begins in a MoriForest.
    #[export(range = (0.5, 40.0, 0.1, suffix = "m"))]
    #[var(set)]
    #[init(val = Form::default().trunk.y)]
    trunk_height: f32,

    /// What its leaves are like.
    #[export_group(name = "Leaves")]
    #[export(enum = (Lobed = 0, Oval = 1, Needles = 2, Frond = 3, Toothed = 4, Narrow = 5, Blossom = 6, Palmate = 7))]
    #[var(set)]
    leaf_shape: i64,
    /// The length of a leaf. A crown that has too few `attractors` for its size has larger ones.
    #[export(range = (0.06, 0.5, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = Leaf::default().size)]
    leaf_size: f32,
    /// How thickly it bears leaves.
    #[export(range = (0.0, 3.0, 0.01))]
    #[var(set)]
    #[init(val = Form::default().leaf_density)]
    leaf_density: f32,
    /// Their colour in summer.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = to_color(Leaf::default().color))]
    leaf_color: Color,
    /// The colour that they turn in a MoriWeather's autumn.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = to_color(Leaf::default().autumn_color))]
    autumn_color: Color,
    /// Whether it stays the same all year.
    #[export]
    #[var(set)]
    evergreen: bool,
    /// A picture of one leaf on a transparent ground, with its stalk at the bottom. It takes the place
    /// of `leaf_shape` and `leaf_color`.
    #[export]
    #[var(set)]
    leaf_texture: Option<Gd<Texture2D>>,

    /// What its bark is like.
    #[export_group(name = "Bark")]
    #[export(enum = (Furrowed = 0, Plates = 1, Fibrous = 2, Papery = 3, Banded = 4, Smooth = 5))]
    #[var(set)]
    bark_pattern: i64,
    /// The bark's colour.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = to_color(Bark::default().color))]
    bark_color: Color,
    /// How much of it is overgrown, most of all where it faces up.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Bark::default().moss)]
    moss: f32,
    /// A picture of about a square metre of bark, which repeats both ways and whose grain runs up it. It
    /// takes the place of `bark_pattern` and `bark_color`.
    #[export]
    #[var(set)]
    bark_texture: Option<Gd<Texture2D>>,
    /// The normal map that goes with `bark_texture`.
    #[export]
    #[var(set)]
    bark_normal_texture: Option<Gd<Texture2D>>,
    base: Base<Resource>,
}

accessors! {
    MoriSpecies,
    set {
        set_habit(habit: i64) in 0.0..=7.0 => changed;
        set_stretch(stretch: Vector2) in 0.2..=4.0 => changed;
        set_clumps(clumps: i64) in 1.0..=200.0 => changed;
        set_clump_size(clump_size: f32) in 0.05..=0.6 => changed;
        set_clump_height(clump_height: f32) in 0.1..=2.0 => changed;
        set_leader(leader: f32) in 0.0..=1.0 => changed;
        set_crookedness(crookedness: f32) in 0.0..=1.0 => changed;
        set_droop(droop: f32) in -1.0..=1.0 => changed;
        set_strands(strands: f32) in 0.0..=1.0 => changed;
        set_root_spread(root_spread: f32) in 0.0..=6.0 => changed;
        set_trunk_radius(trunk_radius: f32) in 0.05..=3.0 => changed;
        set_trunk_height(trunk_height: f32) in 0.5..=40.0 => changed;
        set_leaf_shape(leaf_shape: i64) in 0.0..=7.0 => changed;
        set_leaf_size(leaf_size: f32) in 0.06..=0.5 => changed;
        set_leaf_density(leaf_density: f32) in 0.0..=3.0 => changed;
        set_leaf_color(leaf_color: Color) in 0.0..=1.0 => changed;
        set_autumn_color(autumn_color: Color) in 0.0..=1.0 => changed;
        set_evergreen(evergreen: bool) => changed;
        set_leaf_texture(leaf_texture: Option<Gd<Texture2D>>) => changed;
        set_bark_pattern(bark_pattern: i64) in 0.0..=5.0 => changed;
        set_bark_color(bark_color: Color) in 0.0..=1.0 => changed;
        set_moss(moss: f32) in 0.0..=1.0 => changed;
        set_bark_texture(bark_texture: Option<Gd<Texture2D>>) => changed;
        set_bark_normal_texture(bark_normal_texture: Option<Gd<Texture2D>>) => changed;
    }
    with {
        /// A broad, uneven dome.
        #[constant]
        const HABIT_SPREADING: i64 = 0;
        /// A full ball.
        #[constant]
        const HABIT_ROUND: i64 = 1;
        /// A few separate clumps up a stem.
        #[constant]
        const HABIT_PADS: i64 = 2;
        /// It narrows evenly to a point.
        #[constant]
        const HABIT_CONE: i64 = 3;
        /// A slender spindle.
        #[constant]
        const HABIT_COLUMN: i64 = 4;
        /// A high dome for strands to hang from.
        #[constant]
        const HABIT_WEEPING: i64 = 5;
        /// A flat top on boughs that fan out.
        #[constant]
        const HABIT_VASE: i64 = 6;
        /// Level tiers.
        #[constant]
        const HABIT_LAYERED: i64 = 7;
        /// An oak's leaf.
        #[constant]
        const LEAF_LOBED: i64 = 0;
        /// A camphor's leaf.
        #[constant]
        const LEAF_OVAL: i64 = 1;
        /// A pine's tuft.
        #[constant]
        const LEAF_NEEDLES: i64 = 2;
        /// A cedar's sprig.
        #[constant]
        const LEAF_FROND: i64 = 3;
        /// A birch's leaf.
        #[constant]
        const LEAF_TOOTHED: i64 = 4;
        /// A willow's leaf.
        #[constant]
        const LEAF_NARROW: i64 = 5;
        /// A cherry's flowers.
        #[constant]
        const LEAF_BLOSSOM: i64 = 6;
        /// A maple's leaf.
        #[constant]
        const LEAF_PALMATE: i64 = 7;
        /// Deep ridges.
        #[constant]
        const BARK_FURROWED: i64 = 0;
        /// Flaking plates.
        #[constant]
        const BARK_PLATES: i64 = 1;
        /// Long strips.
        #[constant]
        const BARK_FIBROUS: i64 = 2;
        /// Smooth, with dark marks.
        #[constant]
        const BARK_PAPERY: i64 = 3;
        /// Smooth, with pale marks.
        #[constant]
        const BARK_BANDED: i64 = 4;
        /// Mottled, with fine cracks.
        #[constant]
        const BARK_SMOOTH: i64 = 5;

        /// A new copy of one that ships: "oak", "camphor", "pine", "cedar", "birch", "willow", "cherry" or "maple".
        #[func]
        fn named(name: GString) -> Option<Gd<MoriSpecies>> {
            let species = Species::named(&name.to_string());
            if species.is_none() {
                godot_error!("MoriSpecies: there is no \"{name}\". There are {}.", Species::NAMES.join(", "));
            }
            species.as_ref().map(Self::of)
        }
    }
}

pub fn to_color(color: Vec3) -> Color {
    Color::from_rgb(color.x, color.y, color.z)
}

pub fn from_color(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

/// A species as it is at one moment, with the user's own textures.
#[derive(Clone, Default, PartialEq)]
pub struct SpeciesSnapshot {
    pub species: Species,
    pub leaf: Option<Gd<Texture2D>>,
    pub bark: Option<Gd<Texture2D>>,
    pub bark_normals: Option<Gd<Texture2D>>,
}

impl SpeciesSnapshot {
    /// Whether one of its textures has no file that a layout could name.
    pub fn has_unsaved_texture(&self) -> bool {
        [&self.leaf, &self.bark, &self.bark_normals]
            .into_iter()
            .any(|it| it.is_some() && path_of(it).is_empty())
    }
}

fn is_picture(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    path.starts_with("res://") && !path.contains("::") && PICTURES.contains(&&*extension)
}

fn path_of(texture: &Option<Gd<Texture2D>>) -> String {
    texture
        .as_ref()
        .map(|it| it.get_path().to_string())
        .filter(|it| is_picture(it))
        .unwrap_or_default()
}

fn texture_at(path: &str) -> Option<Gd<Texture2D>> {
    let is_there = is_picture(path) && ResourceLoader::singleton().exists(path);
    let texture = is_there.then(|| try_load(path).ok()).flatten();
    if texture.is_none() && !path.is_empty() {
        godot_warn!("MoriSpecies: \"{path}\" is not a picture in this project, so it is left out.");
    }
    texture
}

impl MoriSpecies {
    pub fn of(Species { name, form, leaf, bark }: &Species) -> Gd<Self> {
        let mut resource = Gd::from_init_fn(|base| Self {
            habit: form.habit as i64,
            stretch: form.stretch.engine(),
            clumps: form.clumps.into(),
            clump_size: form.clump_size,
            clump_height: form.clump_height,
            leader: form.leader,
            crookedness: form.crookedness,
            droop: form.droop,
            strands: form.strands,
            root_spread: form.root_spread,
            trunk_radius: form.trunk.x,
            trunk_height: form.trunk.y,
            leaf_shape: leaf.shape as i64,
            leaf_size: leaf.size,
            leaf_density: form.leaf_density,
            leaf_color: to_color(leaf.color),
            autumn_color: to_color(leaf.autumn_color),
            evergreen: leaf.evergreen,
            leaf_texture: texture_at(&leaf.texture),
            bark_pattern: bark.pattern as i64,
            bark_color: to_color(bark.color),
            moss: bark.moss,
            bark_texture: texture_at(&bark.texture),
            bark_normal_texture: texture_at(&bark.normal_texture),
            base,
        });
        resource.set_name(name);
        resource
    }

    pub fn species_snapshot(&self) -> SpeciesSnapshot {
        let form = Form {
            habit: Habit::ALL[self.habit as usize],
            stretch: self.stretch.core(),
            clumps: self.clumps as u32,
            clump_size: self.clump_size,
            clump_height: self.clump_height,
            leader: self.leader,
            crookedness: self.crookedness,
            droop: self.droop,
            strands: self.strands,
            leaf_density: self.leaf_density,
            root_spread: self.root_spread,
            trunk: glam::vec2(self.trunk_radius, self.trunk_height),
        };
        let leaf = Leaf {
            shape: LeafShape::ALL[self.leaf_shape as usize],
            size: self.leaf_size,
            color: from_color(self.leaf_color),
            autumn_color: from_color(self.autumn_color),
            evergreen: self.evergreen,
            texture: path_of(&self.leaf_texture),
        };
        let bark = Bark {
            pattern: BarkPattern::ALL[self.bark_pattern as usize],
            color: from_color(self.bark_color),
            moss: self.moss,
            texture: path_of(&self.bark_texture),
            normal_texture: path_of(&self.bark_normal_texture),
        };
        SpeciesSnapshot {
            species: Species { name: self.base().get_name().to_string(), form, leaf, bark },
            leaf: self.leaf_texture.clone(),
            bark: self.bark_texture.clone(),
            bark_normals: self.bark_normal_texture.clone(),
        }
    }

    fn changed(&mut self) {
        Topic::Village.note_change();
        self.base_mut().emit_changed();
    }
}
