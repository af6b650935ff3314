//! Gives each room its own sky, fog and ambient light.
//!
//! The renderer has one environment, and that is made the one of the eye's room. The next room,
//! which is seen through the doorway, gets its fog and light from the twins of its materials, and
//! its sky from a backdrop.

mod backdrop;
mod reading;
mod sky;

use backdrop::Backdrop;
use godot::classes::{
    Camera3D, DirectionalLight3D, Environment, LightmapGi, RenderingServer, Shader, World3D,
    WorldEnvironment,
};
use godot::prelude::*;
use reading::Setting;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::View;
use shikake_core::turn_space::air::Air;
use sky::Skies;

use super::drawing::{AirUniforms, SharedUniforms};
use crate::support::scene;
use crate::turn_space::survey::marks::RoomMark;

/// The environment that the renderer has been given in place of the level's.
struct Override {
    world: Gd<World3D>,
    camera: Option<Gd<Camera3D>>,
    environment: Option<Gd<Environment>>,
    /// What the world and the camera had, since setting either overwrites ours.
    replaced: [Option<Gd<Environment>>; 2],
}

impl Override {
    fn write(&self, [of_world, of_camera]: [&Option<Gd<Environment>>; 2]) {
        let rid =
            |it: &Option<Gd<Environment>>| it.as_ref().map_or(Rid::Invalid, |it| it.get_rid());
        let mut server = RenderingServer::singleton();
        server.scenario_set_environment(self.world.get_scenario(), rid(of_world));
        if let Some(camera) = self.camera.as_ref().filter(|camera| camera.is_instance_valid()) {
            server.camera_set_environment(camera.get_camera_rid(), rid(of_camera));
        }
    }

    fn own(&self) -> [Option<Gd<Environment>>; 2] {
        let camera = self.camera.as_ref().filter(|camera| camera.is_instance_valid());
        [self.world.get_environment(), camera.and_then(|camera| camera.get_environment())]
    }
}

impl Drop for Override {
    fn drop(&mut self) {
        self.write(self.own().each_ref());
    }
}

#[derive(Default)]
pub struct Environments {
    /// The world's WorldEnvironments, suns and lightmaps, each with the group that it is below.
    nodes: FxHashMap<InstanceId, Option<InstanceId>>,
    /// By turn, modulo the period. `None` is for what is in no room.
    settings: FxHashMap<Option<i64>, Setting>,
    in_force: Option<Override>,
    skies: Skies,
    backdrop: Option<Backdrop>,
    backdrop_shader: Option<Gd<Shader>>,
}

impl Environments {
    pub fn notice(&mut self, node: &Gd<Node>, group: Option<InstanceId>) {
        self.nodes.insert(node.instance_id(), group);
    }

    /// Finds each room's environment. Returns whether any room has one.
    pub fn gather(&mut self, rooms: &FxHashMap<InstanceId, RoomMark>, period: i64) -> bool {
        self.settings.clear();
        let turn_of = |room: &RoomMark| room.turn.rem_euclid(period);
        self.nodes.retain(|&id, group| {
            let Some(node) = scene::in_tree::<Node>(id) else { return false };
            let turn = match group.map(|group| rooms.get(&group)) {
                Some(Some(room)) => Some(turn_of(room)),
                // It is in a room of another axis.
                Some(None) => return true,
                None => None,
            };
            let setting = self.settings.entry(turn).or_default();
            match_class! { node,
                holder @ WorldEnvironment => setting.environment = holder.get_environment(),
                sun @ DirectionalLight3D => setting.suns.push(sun.upcast()),
                lightmap @ LightmapGi => setting.has_lightmap |= lightmap.get_light_data().is_some(),
            }
            true
        });
        for room in rooms.values().filter(|room| room.environment.is_some()) {
            self.settings.entry(Some(turn_of(room))).or_default().environment =
                room.environment.clone();
        }
        self.settings.iter().any(|(turn, it)| turn.is_some() && it.environment.is_some())
    }

    pub fn precompile(&mut self, world: &Gd<World3D>) {
        self.backdrop_shader.get_or_insert_with(|| Backdrop::precompile(world));
    }

    /// Gives the renderer back the level's environment.
    pub fn stop(&mut self) {
        (self.in_force, self.backdrop) = (None, None);
    }

    /// Puts the environment of the eye's room in force, and returns the air of the rooms in view.
    pub fn update(
        &mut self,
        world: Gd<World3D>,
        camera: Option<Gd<Camera3D>>,
        view: &View,
    ) -> AirUniforms {
        let level = self.of_level(&world, camera.as_ref());
        let own = view.viewer.whole;
        let onward = if view.viewer.fraction < 0.5 { -1 } else { 1 };
        let setting_of = |turn: i64| self.setting_of(turn.rem_euclid(view.period), &level);
        // The rooms in view come first, and then those that are nearest to coming into it.
        let steps =
            (0..view.period.max(2)).map(|it| if it % 2 == 1 { it / 2 + 1 } else { -it / 2 });
        let nearby: Vec<Setting> =
            steps.take(sky::MAX_SKIES).map(|step| setting_of(own + step * onward)).collect();
        self.skies.keep(&nearby);

        let [here, there] = [&nearby[0], &nearby[1]];
        let far = camera.as_ref().map_or(0.0, |camera| camera.get_far());
        let air_of = |setting: &Setting| {
            let sky_light = self.skies.of(setting).map(|sky| sky.light).unwrap_or_default();
            reading::air(setting, sky_light, far)
        };
        let by_engine = |air: Air| Air { ambient: None, reflects_sky: None, ..air };
        let is_same = here.environment == there.environment;
        let airs = [by_engine(air_of(here)), air_of(there)];
        let airs = [airs[0], if is_same { by_engine(airs[1]) } else { airs[1] }];
        let rows = airs.iter().flat_map(Air::rows).map(|row| Vector4::from_array(row.into()));
        let sky = self.skies.of(there);
        let uniforms = AirUniforms {
            rows: rows.collect(),
            turn: own.rem_euclid(view.period),
            sky: sky.map(|sky| sky.cube.clone()),
            to_sky: sky
                .zip(there.environment.as_ref())
                .map_or(Basis::IDENTITY, |(sky, it)| sky.lookup(it)),
        };

        let scenario = world.get_scenario();
        self.backdrop.take_if(|backdrop| backdrop.scenario != scenario);
        self.backdrop.get_or_insert_with(|| Backdrop::new(scenario)).set_visible(!is_same);
        self.put_in_force(world, camera, here.environment.clone());
        uniforms
    }

    pub fn tell_backdrop(&mut self, shared_uniforms: &SharedUniforms) {
        if let Some(backdrop) = &mut self.backdrop {
            backdrop.tell(shared_uniforms);
        }
    }

    /// The environment of rooms that have none of their own.
    fn of_level(
        &self,
        world: &Gd<World3D>,
        camera: Option<&Gd<Camera3D>>,
    ) -> Option<Gd<Environment>> {
        // The world takes the first WorldEnvironment in the tree, which may be a room's.
        let is_of_level = |environment: &Gd<Environment>| {
            self.settings.values().all(|setting| setting.environment.as_ref() != Some(environment))
        };
        (camera.and_then(|camera| camera.get_environment()))
            .or_else(|| self.settings.get(&None)?.environment.clone())
            .or_else(|| world.get_environment().filter(is_of_level))
            .or_else(|| world.get_fallback_environment())
    }

    /// A turn's own surroundings, with those that all turns share.
    fn setting_of(&self, turn: i64, level: &Option<Gd<Environment>>) -> Setting {
        let own = self.settings.get(&Some(turn));
        let both = || own.into_iter().chain(self.settings.get(&None));
        let suns = both().flat_map(|setting| &setting.suns).filter(|sun| sun.is_visible_in_tree());
        Setting {
            environment: own.and_then(|own| own.environment.clone()).or(level.clone()),
            suns: suns.cloned().collect(),
            has_lightmap: both().any(|setting| setting.has_lightmap),
        }
    }

    fn put_in_force(
        &mut self,
        world: Gd<World3D>,
        camera: Option<Gd<Camera3D>>,
        environment: Option<Gd<Environment>>,
    ) {
        // In the editor, any call to the renderer has the view drawn again.
        let is_current = |it: &Override| {
            (&it.world, &it.camera, &it.environment) == (&world, &camera, &environment)
                && it.replaced == it.own()
        };
        if !self.in_force.as_ref().is_some_and(is_current) {
            self.in_force = None;
            let mut new = Override { world, camera, environment, replaced: [None, None] };
            new.replaced = new.own();
            new.write([&new.environment; 2]);
            self.in_force = Some(new);
        }
    }
}
