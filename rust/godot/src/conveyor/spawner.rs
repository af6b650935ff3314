use godot::classes::notify::Node3DNotification;
use godot::classes::{
    BoxMesh, BoxShape3D, CollisionShape3D, MeshInstance3D, PhysicsShapeQueryParameters3D,
    RigidBody3D, SphereShape3D, StandardMaterial3D,
};
use godot::prelude::*;
use shikake_core::conveyor::line::Id;
use shikake_core::curve::Frame;

use super::belt_system;
use crate::support::authority;
use crate::support::convert::{self, ToCore, ToEngine, wide};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::resource_list::ResourceList;
use crate::support::{physics, scene, signals, threads};

pub const CARTON: Vector3 = Vector3::new(0.45, 0.25, 0.65);

/// Drops cargo at a steady rate. Added to a ConveyorBody in the editor, it goes to its start.
///
/// Cargo starts at the velocity of the belt below it. It becomes its children, and is not moved when it moves.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ConveyorSpawner {
    /// What to drop, each in its turn. With none, it drops cartons.
    #[export]
    #[var(set)]
    scenes: ResourceList<PackedScene>,
    /// Whether it drops anything by itself.
    #[export]
    #[var(set)]
    #[init(val = true)]
    running: bool,
    /// The time between one piece and the next.
    #[export(range = (0.05, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.5)]
    interval: f64,
    /// It waits while this many of its pieces exist.
    #[export(range = (1.0, 200.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 30)]
    limit: i64,
    /// It waits while a rigid body is within this distance.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.5)]
    clearance: f32,

    wait: f64,
    dropped: usize,
    pieces: Vec<Piece>,
    base: Base<Node3D>,
}

/// Something that a spawner has dropped.
#[derive(Clone, Copy)]
pub struct Piece {
    /// How many were dropped before it.
    pub number: usize,
    /// An index into `scenes`.
    pub scene: usize,
    id: InstanceId,
}

accessors! {
    ConveyorSpawner,
    set {
        set_scenes(scenes: ResourceList<PackedScene>);
        set_running(running: bool) => wake;
        set_interval(interval: f64) in 0.001..=1e6;
        set_limit(limit: i64) in 0.0..=100_000.0;
        set_clearance(clearance: f32) in 0.0..=100.0 => wake;
    }
    with {
        /// A piece has been added to the tree.
        #[signal]
        fn spawned(cargo: Gd<Node3D>);
    }
}

#[godot_api]
impl INode3D for ConveyorSpawner {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }
}

impl Lifecycle for ConveyorSpawner {
    const TICKS: bool = true;

    fn on_enter(&mut self) {
        super::body::put_at_end(&mut self.base_mut(), true, 0.6, 0.3);
    }

    fn on_exit(&mut self) {
        self.set_spot(false);
    }

    fn on_tick(&mut self, delta: f64) {
        self.set_spot(true);
        if !self.running {
            return self.rest(&[]);
        }
        if scene::is_editor() || delta <= 0.0 {
            return;
        }
        self.wait = (self.wait - delta).max(-delta);
        if self.wait > 1e-6 {
            return;
        }
        self.pieces.retain(|piece| piece.id.lookup_validity());
        if self.pieces.len() < self.limit as usize && self.is_clear() {
            self.wait += self.interval;
            self.drop_piece();
        }
    }
}

#[godot_api(secondary)]
impl ConveyorSpawner {
    /// Drops the next piece now, whatever the limit and the clearance, and returns it. On a guest of a
    /// ShikakeSession it returns null, since the host drops all cargo.
    #[func(gd_self)]
    fn spawn(mut this: Gd<Self>) -> Option<Gd<Node3D>> {
        threads::may_call(&this, "spawn").then(|| {
            signals::during_call(|| this.bind_mut().drop_piece()).filter(Gd::is_instance_valid)
        })?
    }
}

impl ConveyorSpawner {
    /// Those that it has dropped from number `first` on, and that are still in the tree.
    pub fn pieces_from(&self, first: usize) -> Vec<(Piece, Gd<Node3D>)> {
        let later = self.pieces.iter().filter(|piece| piece.number >= first);
        later.filter_map(|&piece| Some((piece, scene::in_tree(piece.id)?))).collect()
    }

    fn drop_piece(&mut self) -> Option<Gd<Node3D>> {
        (!authority::is_guest(&self.base())).then(|| self.drop_scene(self.dropped))?
    }

    /// `index` counts round its scenes.
    pub fn drop_scene(&mut self, index: usize) -> Option<Gd<Node3D>> {
        let scenes: Vec<_> = self.scenes.0.iter_shared().flatten().collect();
        let index = index % scenes.len().max(1);
        let next = scenes.get(index);
        self.dropped += 1;
        let mut piece = match next
            .map_or_else(|| Some(carton().upcast()), |scene| scene.instantiate())?
            .try_cast::<Node3D>()
        {
            Ok(piece) => piece,
            Err(other) => {
                scene::error(
                    &self.to_gd().upcast(),
                    format!(
                        "a scene's root is a {}, and not a Node3D, so it stopped",
                        other.get_class()
                    ),
                );
                self.running = false;
                other.free();
                return None;
            }
        };
        self.pieces.push(Piece { number: self.dropped - 1, scene: index, id: piece.instance_id() });
        let place = if self.base().is_inside_tree() {
            self.base().get_global_transform()
        } else {
            self.base().get_transform()
        };
        piece.set_as_top_level(true);
        let rotation =
            Some(convert::rotation_of(&place.core())).filter(|rotation| rotation.is_finite());
        piece.set_transform(
            Frame { position: place.origin.core(), rotation: rotation.unwrap_or_default() }
                .engine(),
        );
        let belt = self.start_moving(&piece, place.origin);
        self.base_mut().add_child(&piece);
        if let Some(belt) = belt.filter(|_| piece.is_instance_valid()) {
            belt_system::with(|belt_system| belt_system.admit(piece.clone(), belt));
        }
        signals::send_with(self.base().instance_id(), "spawned", &piece);
        Some(piece).filter(Gd::is_instance_valid)
    }

    /// Gives a piece the velocity of the belt below it, and returns that belt.
    fn start_moving(&self, piece: &Gd<Node3D>, position: Vector3) -> Option<Id> {
        let mut body = piece.clone().try_cast::<RigidBody3D>().ok()?;
        let world = self.base().is_inside_tree().then(|| self.base().get_world_3d())??;
        let (world, reach) = (world.get_space().to_u64(), CARTON.z / 2.0);
        let (belt, velocity) =
            belt_system::with(|belt_system| belt_system.below(world, wide(position), reach))?;
        let own = body.get_linear_velocity();
        body.set_linear_velocity(own + velocity.engine());
        Some(belt)
    }

    fn set_spot(&self, is_present: bool) {
        let spot =
            is_present.then(|| (wide(self.base().get_global_position()), self.clearance + 1.0));
        belt_system::with(|belt_system| {
            belt_system.set_spot(self.base().instance_id().to_i64(), spot)
        });
    }

    fn is_clear(&self) -> bool {
        let space = physics::space_of(&self.base());
        let Some(mut space) = space.filter(|_| self.clearance > 0.0) else { return true };
        let (mut sphere, mut query) =
            (SphereShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
        sphere.set_radius(self.clearance);
        query.set_shape(&sphere);
        query.set_transform(Transform3D::new(Basis::IDENTITY, self.base().get_global_position()));
        // A belt has so many shapes that it could crowd all else out of the results.
        let mut passed = Array::new();
        while let Some(hit) = space.intersect_shape_ex(&query).max_results(1).done().front() {
            if physics::field::<Gd<RigidBody3D>>(&hit, "collider").is_some() {
                return false;
            }
            let Some(body) = physics::field::<Rid>(&hit, "rid") else { break };
            passed.push(body);
            query.set_exclude(&passed);
        }
        true
    }
}

fn carton() -> Gd<RigidBody3D> {
    let (mut mesh, mut shape, mut material) =
        (BoxMesh::new_gd(), BoxShape3D::new_gd(), StandardMaterial3D::new_gd());
    material.set_albedo(Color::from_rgb(0.72, 0.55, 0.36));
    mesh.set_size(CARTON);
    mesh.set_material(&material);
    shape.set_size(CARTON);
    let (mut body, mut instance, mut collision) =
        (RigidBody3D::new_alloc(), MeshInstance3D::new_alloc(), CollisionShape3D::new_alloc());
    instance.set_mesh(&mesh);
    collision.set_shape(&shape);
    body.add_child(&instance);
    body.add_child(&collision);
    body
}
