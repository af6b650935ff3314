use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{ArrayMesh, CylinderShape3D, StaticBody3D};
use godot::prelude::*;
use shikake_core::mori::woods::forest::{self, Detail, MAX_TREES, Planted, Quotas};
use shikake_core::mori::woods::{Form, MAX_SPECIES, Species};

use super::nodes;
use super::species::{MoriSpecies, SpeciesSnapshot};
use super::stand::Stand;
use super::tree_look::SpeciesMaterials;
use crate::mori::ground::{BODY_MARK, Ground, SKY};
use crate::mori::weather::{self, MoriWeather};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::idle::{Topic, Until};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::resource_list::ResourceList;
use crate::support::{meshes, scene, threads};

/// At a `detail` of 1.
const QUOTAS: [f32; 3] = [4.0, 56.0, 80.0];

/// A form and a seed, and the levels of the tree that they give.
type Grown = ((Form, i64), [Gd<ArrayMesh>; 4]);

/// A ring of trees round a clearing, standing on the terrain, in a few draw calls.
///
/// The trees that are nearest to the camera are drawn finely, and the others ever more coarsely.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriForest {
    /// What grows here. Without any there are oaks, cedars and birches. One that is listed twice has two shapes.
    #[export]
    #[var(get, set)]
    species: ResourceList<MoriSpecies>,
    /// How many trees there are.
    #[export(range = (0.0, 20_000.0))]
    #[var(set)]
    #[init(val = 1000)]
    count: i64,
    /// How far from this node they reach.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 180.0)]
    radius: f32,
    /// The radius of the open ground in the middle.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 65.0)]
    clearing: f32,
    /// Multiplies the size of every tree, leaves and all.
    #[export(range = (0.25, 4.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    tree_scale: f32,
    /// Another seed plants another forest.
    #[export]
    #[var(set)]
    seed: i64,
    /// Multiplies how many trees are drawn finely and cast shadows. 1 suits a Quest.
    #[export(range = (0.0, 16.0, 0.1))]
    #[var(set)]
    #[init(val = 1.0)]
    detail: f32,
    /// Its wind, season, snow and fog.
    #[export]
    #[var(set = wear_weather)]
    weather: Option<Gd<MoriWeather>>,

    /// The physics layers that the terrain is on. Where there is none, trees stand at this node's height.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    terrain_mask: u32,
    /// The physics layers that the trunks are on. With none, they have no collision.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_layer: u32,

    /// `species`, as it was last grown.
    listed: Array<Option<Gd<MoriSpecies>>>,
    species_materials: SpeciesMaterials,
    /// For each species.
    grown: Vec<Grown>,
    trees: Vec<Planted>,
    stands: Vec<Stand>,
    holder: Option<Gd<Node3D>>,
    levels: Detail,
    is_outdated: bool,
    seen_edits: u64,
    /// Physics ticks until it looks at the terrain again.
    ticks_to_ground: u8,
    base: Base<Node3D>,
}

accessors! {
    MoriForest,
    set {
        set_species(species: ResourceList<MoriSpecies>) => outdate;
        set_count(count: i64) in 0.0..=MAX_TREES as f64 => outdate;
        set_radius(radius: f32) in 1.0..=10_000.0 => outdate;
        set_clearing(clearing: f32) in 0.0..=10_000.0 => outdate;
        set_tree_scale(tree_scale: f32) in 0.25..=4.0 => outdate;
        set_seed(seed: i64) => outdate;
        set_detail(detail: f32) in 0.0..=16.0 => forget_levels;
        set_terrain_mask(terrain_mask: u32) => outdate;
        set_collision_layer(collision_layer: u32) => outdate;
    }
    with {
        /// A script that asks for the list may be about to add to it.
        #[func]
        fn get_species(&self) -> ResourceList<MoriSpecies> {
            if !threads::is_off_main(&self.base()) {
                self.wake();
            }
            self.species.clone()
        }

        #[func]
        fn wear_weather(&mut self, weather: Option<Gd<MoriWeather>>) {
            weather::change(&mut self.weather, weather, self.species_materials.materials().map(|it| (it, true)));
        }
    }
}

#[godot_api]
impl INode3D for MoriForest {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        scene::warnings([
            (self.clearing >= self.radius, "The clearing is as large as the forest. Raise radius."),
            (self.species.0.len() > MAX_SPECIES, "Only the first 32 species are planted."),
        ])
    }
}

impl Lifecycle for MoriForest {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    /// Some terrain, such as CSG, has its collision only a moment after it enters the tree.
    fn on_enter(&mut self) {
        self.ticks_to_ground = 3;
    }

    fn on_ready(&mut self) {
        self.plant();
    }

    fn on_tick(&mut self, _delta: f64) {
        self.ticks_to_ground = self.ticks_to_ground.saturating_sub(1);
        if self.ticks_to_ground == 0 {
            self.base_mut().set_physics_process_internal(false);
            let (trees, _) = self.places();
            if trees != self.trees {
                self.plant();
            }
        }
    }

    fn on_frame(&mut self, delta: f64) {
        let is_edited =
            std::mem::replace(&mut self.seen_edits, Topic::Village.count()) != self.seen_edits;
        // A script may add to the list without setting it.
        let is_listed = self.species.0 == self.listed;
        if self.is_outdated || ((is_edited || !is_listed) && self.grow()) {
            self.plant();
        }
        if !self.follow_camera(delta as f32) {
            self.rest(&[Until::Change(Topic::Village), Until::CameraMoves(0.5)]);
        }
    }
}

#[godot_api(secondary)]
impl MoriForest {
    /// Plants it again at once. Call it after the terrain has changed, or this node has moved.
    #[func(gd_self)]
    fn generate(mut this: Gd<Self>) {
        if threads::may_call(&this, "generate") {
            this.bind_mut().plant();
        }
    }

    /// The foot of each tree, in this node's space.
    #[func]
    fn get_tree_positions(&self) -> PackedVector3Array {
        meshes::packed(self.trees.iter().map(|tree| tree.foot.engine()))
    }
}

impl MoriForest {
    fn outdate(&mut self) {
        self.is_outdated = true;
        self.wake();
        self.base_mut().update_configuration_warnings();
    }

    fn forget_levels(&mut self) {
        self.levels = Detail::default();
        self.wake();
    }

    fn species_snapshots(&self) -> Vec<SpeciesSnapshot> {
        let own = self.species.0.iter_shared().flatten().take(MAX_SPECIES);
        let own: Vec<SpeciesSnapshot> =
            own.map(|species| species.bind().species_snapshot()).collect();
        let usual = ["oak", "cedar", "birch"].into_iter().filter_map(Species::named);
        let usual = usual.map(|species| SpeciesSnapshot { species, ..SpeciesSnapshot::default() });
        if own.is_empty() { usual.collect() } else { own }
    }

    /// Brings the materials and the meshes up to date. Returns whether any mesh is new.
    fn grow(&mut self) -> bool {
        let (species_snapshots, old) = (self.species_snapshots(), std::mem::take(&mut self.grown));
        self.listed = self.species.0.duplicate_shallow();
        let tree_looks = self.species_materials.tree_looks(&species_snapshots, &self.weather);
        for (index, (species_snapshot, tree_look)) in
            species_snapshots.iter().zip(&tree_looks).enumerate()
        {
            let source @ (form, seed) =
                (species_snapshot.species.form, self.seed.wrapping_add(index as i64));
            let kept = old.get(index).filter(|(grown_from, _)| *grown_from == source).cloned();
            self.grown.push(kept.unwrap_or_else(|| {
                let tree = form.forest_tree(seed);
                let frame = nodes::Frame::default();
                let [near, middle, far] =
                    [0, 1, 2].map(|level| nodes::mesh(&tree, level, tree_look, frame));
                (source, [near, middle, far, nodes::shadow(&tree, 1, tree_look, frame)])
            }));
        }
        self.grown != old
    }

    /// With whether physics could not be asked for the ground.
    fn places(&self) -> (Vec<Planted>, bool) {
        let count = if self.clearing < self.radius { self.count as usize } else { 0 };
        let mut trees =
            forest::plant(count, [self.clearing, self.radius], self.grown.len().max(1), self.seed);
        let mut ground = Ground::default();
        let mut probe = ground.probe(&self.to_gd().upcast(), self.terrain_mask);
        for tree in &mut trees {
            tree.foot.y = probe(tree.foot.with_y(SKY)).unwrap_or(0.0);
            tree.scale *= self.tree_scale;
        }
        drop(probe);
        (trees, ground.has_gaps)
    }

    fn plant(&mut self) {
        self.is_outdated = false;
        self.grow();
        let (trees, has_gaps) = self.places();
        if has_gaps {
            self.base_mut().set_physics_process_internal(true);
        }
        let mut holder = Node3D::new_alloc();
        let stand = |(species, (_, meshes)): (usize, &(_, _))| {
            let own = trees.iter().enumerate().filter(|(_, tree)| tree.species == species);
            Stand::new(&mut holder, meshes, own)
        };
        self.stands = self.grown.iter().enumerate().map(stand).collect();
        self.trees = trees;
        if self.collision_layer != 0 && !scene::is_editor() {
            holder.add_child(&self.trunks());
        }
        let old = self.holder.replace(holder.clone());
        let mut base = self.base_mut();
        if let Some(old) = old {
            scene::discard(old);
        }
        scene::add_internal(&mut base, &holder);
        drop(base);
        self.forget_levels();
        self.follow_camera(0.0);
    }

    fn trunks(&self) -> Gd<StaticBody3D> {
        let mut body = StaticBody3D::new_alloc();
        body.set_meta(BODY_MARK, &true.to_variant());
        body.set_collision_layer(self.collision_layer);
        for tree in &self.trees {
            let ((form, _), _) = self.grown[tree.species];
            let (size, mut shape) = (form.trunk * tree.scale, CylinderShape3D::new_gd());
            shape.set_radius(size.x);
            shape.set_height(size.y + 2.0);
            let (object, middle) = (body.clone(), tree.foot + Vec3::Y * size.y / 2.0);
            let owner = body.create_shape_owner(&object);
            body.shape_owner_set_transform(
                owner,
                Transform3D::IDENTITY.translated(middle.engine()),
            );
            body.shape_owner_add_shape(owner, &shape);
        }
        body
    }

    /// Returns whether any tree is changing its level.
    fn follow_camera(&mut self, step: f32) -> bool {
        let camera = self.base().is_inside_tree().then(|| scene::camera_of(&self.base())).flatten();
        let viewer =
            camera.map_or(Vec3::ZERO, |it| self.base().to_local(it.get_global_position()).core());
        let [near, middle, shadows] = QUOTAS.map(|count| (count * self.detail).round() as usize);
        let is_changing =
            self.levels.advance(&self.trees, Quotas { near, middle, shadows }, viewer, step);
        if is_changing {
            for stand in &mut self.stands {
                stand.show(&self.levels);
            }
        }
        is_changing
    }
}
