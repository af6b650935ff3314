mod building;
mod growing;
mod saving;
mod style;
mod surveying;
mod tools;

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Material, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::mori::{Laid, MAX_TRIANGLES, Span, Surface};

use self::building::Trouble;
use super::ground::Ground;
use super::markers;
use super::output::Output;
use super::survey::Survey;
use super::weather::{self, MoriWeather};
use super::woods::{MoriSpecies, Painter, SpeciesMaterials};
use super::worker::Worker;
use crate::support::convert::ToEngine;
use crate::support::idle::{Topic, Until};
use crate::support::lifecycle::Lifecycle;
use crate::support::precompile;
use crate::support::properties::accessors;
use crate::support::{scene, signals, threads};

/// Grows a treetop village from the MoriFloor, MoriBridge, MoriHouse, MoriJoint and MoriCrown nodes below it.
///
/// The village is not saved in the scene: it is generated when the scene loads, and follows its
/// markers from then on. Select this node or a marker to get the Mori tools above the 3D view.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriGenerator {
    /// Calls `generate`.
    #[export_tool_button(fn = Self::press_generate, name = "Generate", icon = "Reload")]
    generate_button: PhantomVar<Callable>,
    /// Whether there is a village. Baking in the editor turns this off.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// Whether changes are built by themselves, in the background. Otherwise call `generate`.
    #[export]
    #[var(set)]
    #[init(val = true)]
    auto_update: bool,
    /// In a game, builds the first village over several frames too, instead of at once as this node becomes
    /// ready. That suits one that is added during play. There is nothing to stand on until `generated`.
    #[export]
    start_in_background: bool,
    /// The same markers and the same seed grow the same village.
    #[export]
    #[var(set)]
    seed: i64,
    /// A village that is estimated to cost more is refused. The default builds within 4 GB.
    #[export(range = (10_000.0, 12_000_000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = MAX_TRIANGLES as i64)]
    max_triangles: i64,

    /// The scale of a floor's rim, beam and boards.
    #[export_group(name = "Floors")]
    #[export(range = (0.02, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.3)]
    floor_thickness: f32,
    /// Floors that touch are united if their heights differ by no more than this.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.5)]
    merge_height: f32,
    /// Railings round the decks, which open where a way arrives.
    #[export]
    #[var(set)]
    #[init(val = true)]
    railings: bool,

    /// What railings and the handrails of stairs are made of.
    #[export(enum = (Rope = 0, Pickets = 1, Crosses = 2, Branches = 3))]
    #[var(set)]
    railing_style: i64,
    /// Joists, struts to the trunks, lashings, and planks and posts that differ.
    #[export]
    #[var(set)]
    #[init(val = true)]
    details: bool,

    /// How thickly barrels, benches, pots and banners are scattered. At 0 there are none.
    #[export_group(name = "Props")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    prop_density: f32,
    /// Stands in place of each barrel, with its -Z towards those who pass. It has 0.66 m of room.
    #[export]
    #[var(set)]
    barrel_scene: Option<Gd<PackedScene>>,
    /// Stands in place of each bench. It has 1.5 m of room along X, and 0.48 m along Z.
    #[export]
    #[var(set)]
    bench_scene: Option<Gd<PackedScene>>,
    /// Stands in place of each pot. It has 0.54 m of room.
    #[export]
    #[var(set)]
    pot_scene: Option<Gd<PackedScene>>,
    /// Stands at a deck's edge in place of each banner. It may be 3.5 m tall, and reach out along +Z.
    #[export]
    #[var(set)]
    banner_scene: Option<Gd<PackedScene>>,

    /// The species of the trees that have none of their own. Without one, they are grown by their crowns'
    /// presets, and have no roots or levels of detail.
    #[export_group(name = "Trees")]
    #[export]
    #[var(set)]
    species: Option<Gd<MoriSpecies>>,
    /// Whether the branches of crowns that are over 0.24 m thick have collision. The wind then leaves them still.
    #[export]
    #[var(set)]
    limb_collision: bool,
    /// From 0 for round trunks to 1 for fluted ones with buttresses.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.7)]
    gnarl: f32,
    /// Turn it off to see the decks from above while you edit. Games and bakes always have crowns.
    #[export]
    #[var(set)]
    #[init(val = true)]
    preview_crowns: bool,
    /// The height that crowns leave free above decks and bridges.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 3.0)]
    headroom: f32,

    /// Whether trees reach down to the terrain's collision, and decks that no trunk holds get posts.
    /// After the terrain has changed, call `generate`.
    #[export_group(name = "Ground")]
    #[export]
    #[var(set)]
    stand_on_terrain: bool,
    /// The physics layers that the terrain is on. Bodies that move are never taken for it.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    terrain_mask: u32,
    /// The local height at which the tools put the feet of trees, and of the ground where no terrain is found.
    #[export(range = (-100.0, 100.0, 0.1, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    #[init(val = -14.0)]
    ground_level: f32,

    /// The distance between street lamps along the edges of decks. At 0 there are none.
    #[export_group(name = "Lamps")]
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 14.0)]
    lamp_spacing: f32,
    /// Stands on the rim in place of each built lamp, with its -Z towards the deck.
    #[export]
    #[var(set)]
    lamp_scene: Option<Gd<PackedScene>>,
    /// Whether each built lamp has a real light as well as its glow.
    #[export]
    #[var(set)]
    lamp_lights: bool,

    /// Whether there is collision, and ladders can be climbed.
    #[export_group(name = "Collision")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    use_collision: bool,
    /// The physics layers that the village is on.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_layer: u32,

    /// Whether there is a navigation mesh, with links for ladders, railways and lifts.
    #[export_group(name = "Navigation")]
    #[export]
    #[var(set)]
    use_navigation: bool,
    /// The navigation layers that it is on.
    #[export(flags_3d_navigation)]
    #[var(set)]
    #[init(val = 1)]
    navigation_layers: u32,

    /// Wind, the season, snow and fog for the default materials.
    #[export_group(name = "Materials")]
    #[export]
    #[var(set = wear_weather)]
    pub weather: Option<Gd<MoriWeather>>,
    /// For the tops of floors. UVs are in metres, here and on all wood.
    #[export]
    #[var(set)]
    deck_material: Option<Gd<Material>>,
    /// For rims, beams, planks and posts.
    #[export]
    #[var(set)]
    trim_material: Option<Gd<Material>>,
    /// For the undersides of floors.
    #[export]
    #[var(set)]
    underside_material: Option<Gd<Material>>,
    /// For the ropes of bridges and railings.
    #[export]
    #[var(set)]
    rope_material: Option<Gd<Material>>,
    /// For trunks and branches.
    #[export]
    #[var(set)]
    bark_material: Option<Gd<Material>>,
    /// For sprays of leaves: square cards with UVs from 0 to 1, whose vertex colour is their shade.
    #[export]
    #[var(set)]
    leaf_material: Option<Gd<Material>>,
    /// For the paper of the lamps, and for windows.
    #[export]
    #[var(set)]
    lamp_material: Option<Gd<Material>>,
    /// For the outsides of walls, between their timbers.
    #[export]
    #[var(set)]
    wall_material: Option<Gd<Material>>,
    /// For roofs. U runs up the slope.
    #[export]
    #[var(set)]
    roof_material: Option<Gd<Material>>,
    /// For all wood inside houses. The default takes no snow.
    #[export]
    #[var(set)]
    interior_material: Option<Gd<Material>>,
    /// For banners and pots. The vertex colour is 1, 0.5 or 0, for three colours.
    #[export]
    #[var(set)]
    paint_material: Option<Gd<Material>>,

    #[init(val = Surface::ALL.map(|_| None))]
    defaults: [Option<Gd<ShaderMaterial>>; Surface::COUNT],
    species_materials: SpeciesMaterials,
    painter: Painter,
    ground: Ground,
    /// Physics ticks until it looks at the terrain again.
    ticks_to_ground: u8,
    worker: Worker,
    output: Output,
    /// What is being built, or was last.
    survey: Survey,
    /// The markers' count of edits at that survey, or 0 once this node's own settings have changed.
    seen_edits: u64,
    is_unannounced: bool,
    /// Whether `start_in_background` has yet to order its village.
    is_first_due: bool,
    faults: FxHashMap<InstanceId, Trouble>,
    spans: BTreeMap<InstanceId, Span>,
    stairs: BTreeMap<InstanceId, Laid>,
    base: Base<Node3D>,
}

accessors! {
    MoriGenerator,
    set {
        set_auto_update(auto_update: bool) => wake;
        set_enabled(enabled: bool) => outdate;
        set_seed(seed: i64) => outdate;
        set_max_triangles(max_triangles: i64) in 1.0..=1e9 => outdate;
        set_floor_thickness(floor_thickness: f32) in 0.02..=10.0 => outdate;
        set_merge_height(merge_height: f32) in 0.0..=100.0 => outdate;
        set_railings(railings: bool) => outdate;
        set_species(species: Option<Gd<MoriSpecies>>) => outdate;
        set_limb_collision(limb_collision: bool) => outdate;
        set_gnarl(gnarl: f32) in 0.0..=1.0 => outdate;
        set_preview_crowns(preview_crowns: bool) => outdate;
        set_headroom(headroom: f32) in 0.0..=100.0 => outdate;
        set_ground_level(ground_level: f32) in -10_000.0..=10_000.0 => outdate;
        set_railing_style(railing_style: i64) in 0.0..=3.0 => outdate;
        set_details(details: bool) => outdate;
        set_prop_density(prop_density: f32) in 0.0..=1.0 => outdate;
        set_barrel_scene(barrel_scene: Option<Gd<PackedScene>>) => outdate;
        set_bench_scene(bench_scene: Option<Gd<PackedScene>>) => outdate;
        set_pot_scene(pot_scene: Option<Gd<PackedScene>>) => outdate;
        set_banner_scene(banner_scene: Option<Gd<PackedScene>>) => outdate;
        set_wall_material(wall_material: Option<Gd<Material>>) => outdate;
        set_roof_material(roof_material: Option<Gd<Material>>) => outdate;
        set_interior_material(interior_material: Option<Gd<Material>>) => outdate;
        set_paint_material(paint_material: Option<Gd<Material>>) => outdate;
        set_stand_on_terrain(stand_on_terrain: bool) => forget_ground;
        set_terrain_mask(terrain_mask: u32) => forget_ground;
        set_use_navigation(use_navigation: bool) => outdate;
        set_navigation_layers(navigation_layers: u32) => outdate;
        set_lamp_spacing(lamp_spacing: f32) in 0.0..=1000.0 => outdate;
        set_lamp_scene(lamp_scene: Option<Gd<PackedScene>>) => outdate;
        set_lamp_lights(lamp_lights: bool) => outdate;
        set_use_collision(use_collision: bool) => outdate;
        set_collision_layer(collision_layer: u32) => outdate;
        set_deck_material(deck_material: Option<Gd<Material>>) => outdate;
        set_trim_material(trim_material: Option<Gd<Material>>) => outdate;
        set_underside_material(underside_material: Option<Gd<Material>>) => outdate;
        set_rope_material(rope_material: Option<Gd<Material>>) => outdate;
        set_bark_material(bark_material: Option<Gd<Material>>) => outdate;
        set_leaf_material(leaf_material: Option<Gd<Material>>) => outdate;
        set_lamp_material(lamp_material: Option<Gd<Material>>) => outdate;
    }
    with {
        /// Posts and a rail, with two ropes below it.
        #[constant]
        const RAILING_ROPE: i64 = 0;
        /// Upright bars between two rails.
        #[constant]
        const RAILING_PICKETS: i64 = 1;
        /// A cross in each bay.
        #[constant]
        const RAILING_CROSSES: i64 = 2;
        /// Crooked branches, tied together.
        #[constant]
        const RAILING_BRANCHES: i64 = 3;

        /// The village has caught up with its markers.
        #[signal]
        fn generated();

        #[func]
        fn wear_weather(&mut self, weather: Option<Gd<MoriWeather>>) {
            let defaults = self.defaults.iter().zip(Surface::ALL);
            let defaults = defaults.filter_map(|(it, surface)| Some((it.as_ref()?, surface != Surface::Interior)));
            weather::change(&mut self.weather, weather, defaults.chain(self.species_materials.materials().map(|it| (it, true))));
            // The lights follow.
            self.outdate();
        }
    }
}

#[godot_api]
impl INode3D for MoriGenerator {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_bare = self.base().get_child_count() == 0;
        let mut warnings = scene::warnings([(
            is_bare,
            "Press Grow Village or Floor above the 3D view, or add MoriFloor nodes below this one.",
        )]);
        warnings.extend(self.prop_warnings());
        warnings
    }
}

impl Lifecycle for MoriGenerator {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    /// Some terrain, such as CSG, has its collision only a moment after it enters the tree.
    fn on_enter(&mut self) {
        self.ticks_to_ground = 3;
    }

    fn on_tick(&mut self, _delta: f64) {
        self.ticks_to_ground = self.ticks_to_ground.saturating_sub(1);
        if self.ticks_to_ground == 0 {
            self.base_mut().set_physics_process_internal(false);
            self.look_at_ground();
        }
    }

    fn on_ready(&mut self) {
        if self.start_in_background {
            (self.is_first_due, self.seen_edits) = (true, 0);
        } else if !scene::is_editor() {
            self.build_now();
        }
    }

    fn on_frame(&mut self, _delta: f64) {
        self.work_in_background();
        if self.is_busy() {
            precompile::note_loading();
        } else {
            self.rest(&[Until::Change(Topic::Village)]);
        }
    }
}

#[godot_api(secondary)]
impl MoriGenerator {
    /// Builds whatever has changed, and finishes before it returns. A faulty marker is named in a
    /// warning, and the rest is still built. Returns false, and keeps the last village, only if
    /// the village is too large.
    #[func(gd_self)]
    fn generate(mut this: Gd<Self>) -> bool {
        threads::may_call(&this, "generate") && signals::during_call(|| this.bind_mut().build_now())
    }

    /// Whether it is building in the background.
    #[func]
    pub fn is_busy(&self) -> bool {
        self.is_first_due || self.is_working()
    }

    /// How far that has got, from 0 to 1.
    #[func]
    pub fn get_progress(&self) -> f32 {
        self.worker.progress().unwrap_or(if self.is_first_due || self.painter.is_busy() {
            0.0
        } else {
            1.0
        })
    }

    /// Points along the middle of a way, from its `from_floor` on, in this node's space.
    #[func]
    fn get_bridge_points(&self, bridge: Gd<markers::MoriBridge>) -> PackedVector3Array {
        self.points_of(bridge.instance_id()).into_iter().map(ToEngine::engine).collect()
    }
}

impl MoriGenerator {
    fn build_now(&mut self) -> bool {
        self.forget_ground();
        let order = self.order();
        let outcome = self.worker.run(&order, |prepared| self.output.stage(prepared));
        let is_built = self.accept(outcome);
        if is_built {
            self.show(Duration::MAX);
        }
        is_built
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.spans.values().copied()
    }

    pub fn span_of(&self, bridge: InstanceId) -> Option<Span> {
        self.spans.get(&bridge).copied()
    }

    pub fn stairs(&self) -> impl Iterator<Item = &Laid> {
        self.stairs.values()
    }

    pub fn stair_of(&self, bridge: InstanceId) -> Option<&Laid> {
        self.stairs.get(&bridge)
    }

    pub fn points_of(&self, bridge: InstanceId) -> Vec<Vec3> {
        let stair = || self.stair_of(bridge).map(Laid::points);
        self.span_of(bridge).map(|span| span.points()).or_else(stair).unwrap_or_default()
    }

    fn outdate(&mut self) {
        self.seen_edits = 0;
        self.wake();
    }

    fn press_generate(&mut self) {
        self.build_now();
    }
}
