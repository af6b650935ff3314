//! Gives each node the look that the world has worked out for it.

use godot::classes::{
    AudioStreamPlayer, AudioStreamPlayer3D, GridMap, Light3D, LightmapGi, OccluderInstance3D,
    VisualInstance3D, World3D,
};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::turn_space::world::{Key, Look};
use shikake_core::turn_space::{View, Visibility};
use slotmap::SecondaryMap;

use super::drawing::{self, Dimmer, Geometry, Grid, Hider, Lightmap, SharedUniforms, Twins};
use super::sound::{Music, Sound};

/// What being absent means for a node, apart from its collision.
enum Role {
    Geometry(Geometry),
    Grid(Grid),
    Light(Dimmer),
    Lightmap(Lightmap),
    Music(Music),
    /// It would hide other turns' objects beyond the seam, so it works only while wholly in view.
    Occluder(Hider),
    /// It cannot be cut: decals, probes and the like.
    Whole(Hider),
}

impl Role {
    fn of(node: &Gd<Node>, twins: &mut Twins) -> Option<Self> {
        if let Some(geometry) = Geometry::of(node, twins) {
            return Some(Self::Geometry(geometry));
        }
        Some(match_class! { node.clone(),
            light @ Light3D => Self::Light(Dimmer::new(light)),
            lightmap @ LightmapGi => Self::Lightmap(Lightmap::new(lightmap)),
            occluder @ OccluderInstance3D => Self::Occluder(Hider::new(occluder.upcast())),
            other @ VisualInstance3D => Self::Whole(Hider::new(other)),
            grid @ GridMap => Self::Grid(Grid::new(grid)),
            player @ AudioStreamPlayer => Self::Music(Music::new(player)),
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct Looks {
    /// Twins outlive the roles that wear them, so these are dropped first.
    roles: SecondaryMap<Key, (InstanceId, Role)>,
    twins: Twins,
    sounds: FxHashMap<Key, Sound>,
    /// The geometry that wears twins.
    cut: FxHashSet<Key>,
    /// The geometry at the seam that has no twins, and so comes and goes whole.
    uncut: FxHashSet<Key>,
    /// The roles that hold a borrowed property.
    borrowers: FxHashSet<Key>,
    /// Those whose twins have yet to be compiled, without air and with it.
    not_precompiled: [FxHashSet<Key>; 2],
    /// All the world's omni and spot lights, with the items of those that have one.
    lamps: FxHashMap<InstanceId, (Gd<Light3D>, Option<Key>)>,
    /// Where the eye was when the lamps' shadows were last drawn.
    shadowed: Option<View>,
}

impl Looks {
    pub fn admit(&mut self, key: Key, node: &Gd<Node>) {
        if let Ok(player) = node.clone().try_cast::<AudioStreamPlayer3D>() {
            self.sounds.insert(key, Sound::new(player));
        } else if let Some(role) = Role::of(node, &mut self.twins) {
            if matches!(role, Role::Grid(_) | Role::Music(_)) {
                self.borrowers.insert(key);
            }
            for keys in &mut self.not_precompiled {
                keys.insert(key);
            }
            self.roles.insert(key, (node.instance_id(), role));
        }
    }

    /// Undoes all that was done to a node.
    pub fn release(&mut self, key: Key) {
        self.roles.remove(key);
        self.sounds.remove(&key);
        for set in [&mut self.cut, &mut self.uncut, &mut self.borrowers]
            .into_iter()
            .chain(&mut self.not_precompiled)
        {
            set.remove(&key);
        }
    }

    pub fn add_lamp(&mut self, lamp: Gd<Light3D>, key: Option<Key>) {
        self.lamps.insert(lamp.instance_id(), (lamp, key));
    }

    pub fn cut(&self) -> impl Iterator<Item = Key> {
        self.cut.iter().copied()
    }

    pub fn uncut(&self) -> impl Iterator<Item = Key> {
        self.uncut.iter().copied()
    }

    pub fn show(&mut self, key: Key, look: Look) {
        // Showing one node may have run a script that freed another.
        let Some((_, role)) = self.roles.get_mut(key).filter(|(id, _)| id.lookup_validity()) else {
            return;
        };
        match role {
            Role::Geometry(geometry) => {
                geometry.show(look, &mut self.twins);
                if look.visibility == Visibility::Cut {
                    self.cut.insert(key);
                } else {
                    self.cut.remove(&key);
                }
                if look.visibility == Visibility::Cut && !geometry.can_be_cut() {
                    self.uncut.insert(key);
                } else {
                    self.uncut.remove(&key);
                }
            }
            Role::Grid(grid) => grid.show(look.anchor, &mut self.twins),
            Role::Light(dimmer) => dimmer.fade(look.strength),
            Role::Lightmap(lightmap) => lightmap.show(look),
            Role::Music(music) => music.fade(look.strength),
            Role::Occluder(hider) => hider.set_hidden(look.visibility != Visibility::Whole),
            Role::Whole(hider) => hider.set_hidden(!look.is_seen),
        }
    }

    /// Notices new meshes, materials and settings. `insists` also writes again what the user's own
    /// settings may have overwritten unseen.
    pub fn recheck(&mut self, key: Key, insists: bool) {
        match self.roles.get_mut(key).filter(|(id, _)| id.lookup_validity()) {
            Some((_, Role::Geometry(geometry))) => {
                geometry.recheck(&mut self.twins, insists);
                if !geometry.can_be_cut() && self.cut.contains(&key) {
                    self.uncut.insert(key);
                }
            }
            Some((_, Role::Grid(grid))) => grid.recheck(&mut self.twins),
            Some((_, Role::Light(dimmer))) if insists => dimmer.recheck(),
            _ => {}
        }
    }

    pub fn sounds(&mut self) -> impl Iterator<Item = (Key, &mut Sound)> {
        self.sounds.iter_mut().map(|(&key, sound)| (key, sound))
    }

    /// Gives back what can be, for a copy that is being made. Returns the items to show again.
    pub fn give_back(&mut self) -> Vec<Key> {
        for &key in &self.borrowers {
            match &mut self.roles[key].1 {
                Role::Grid(grid) => grid.give_back(),
                Role::Music(music) => music.give_back_if_silent(),
                _ => {}
            }
        }
        self.borrowers.iter().copied().collect()
    }

    /// Whether the twins have to give each pixel the air of its room.
    pub fn set_has_air(&mut self, has_air: bool) {
        if self.twins.set_has_air(has_air) {
            for key in self.cut.iter().chain(&self.borrowers).copied().collect::<Vec<_>>() {
                self.recheck(key, false);
            }
        }
    }

    /// Has the twins of all that has been admitted compiled, with air or without.
    pub fn precompile(&mut self, world: &Gd<World3D>, has_air: bool) {
        for key in std::mem::take(&mut self.not_precompiled[usize::from(has_air)]) {
            match self.roles.get_mut(key).filter(|(id, _)| id.lookup_validity()) {
                Some((_, Role::Geometry(it))) => it.precompile(world, &mut self.twins, has_air),
                Some((_, Role::Grid(grid))) => _ = grid.precompile(world, &mut self.twins, has_air),
                _ => {}
            }
        }
    }

    pub fn tidy(&mut self) {
        self.twins.tidy();
        self.lamps.retain(|_, (lamp, _)| lamp.is_instance_valid());
    }

    /// Tells the twins and the shadows where the eye is.
    pub fn prepare_to_draw(&mut self, shared_uniforms: SharedUniforms, view: &View) {
        self.twins.update(shared_uniforms);
        if self.shadowed.replace(*view) == Some(*view) {
            return;
        }
        for (lamp, key) in self.lamps.values_mut().filter(|(lamp, _)| lamp.is_instance_valid()) {
            drawing::redraw_shadow(lamp);
            if let Some((_, Role::Light(dimmer))) = key.and_then(|key| self.roles.get(key)) {
                dimmer.redraw_shadow();
            }
        }
    }
}
