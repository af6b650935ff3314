//! What a space knows of one node.

use glam::Affine3A;
use godot::classes::{Area3D, GridMap, Light3D, LightmapGi, OccluderInstance3D, VisualInstance3D};
use godot::prelude::*;
use shikake_core::turn_space::{Bounds, Extent, Span, Turns, Visibility, angle_of};

use super::membership::Context;
use super::probe::AngleProbe;
use crate::support::convert::ToCore;
use crate::support::scene;
use crate::turn_space::drawing::grid::Grid;
use crate::turn_space::drawing::{Dimmer, Geometry, Twins, Veil};
use crate::turn_space::measure;
use crate::turn_space::physics::Sensor;
use crate::turn_space::sound::Sound;

/// Where an item's count of laps comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Lead {
    /// It counts its own.
    Itself,
    /// It stays within half a turn of another item, so that the parts of a thing never part.
    Item(InstanceId),
    Viewer,
    /// It is a body outside turn space, and so on all turns.
    Nothing,
}

/// What being absent means for a node, apart from its collision.
pub enum Role {
    None,
    Geometry(Geometry),
    Grid(Grid),
    Light(Dimmer),
    Sound(Sound),
    Area(Sensor),
    /// It would hide other turns' objects beyond the seam, so it works only while wholly in view.
    Occluder(Veil),
    /// It cannot be cut: particles, decals, probes and the like.
    Whole(Veil),
}

impl Role {
    pub fn of(node: &Gd<Node>, is_drawn: bool, twins: &mut Twins) -> Self {
        let is_game = !scene::is_editor();
        if let Some(area) = node.clone().try_cast::<Area3D>().ok().filter(|_| is_game) {
            return Self::Area(Sensor::new(area));
        }
        if !is_drawn {
            return Self::None;
        }
        if let Some(geometry) = Geometry::of(node, twins) {
            return Self::Geometry(geometry);
        }
        match_class! { node.clone(),
            light @ Light3D => Self::Light(Dimmer::new(light)),
            occluder @ OccluderInstance3D => Self::Occluder(Veil::new(occluder.upcast())),
            _ @ LightmapGi => Self::None,
            other @ VisualInstance3D => Self::Whole(Veil::new(other)),
            // These two borrow a property, which the editor would save.
            grid @ GridMap => if is_game { Self::Grid(Grid::new(grid)) } else { Self::None },
            other => is_game.then(|| Sound::of(&other)).flatten().map_or(Self::None, Self::Sound),
        }
    }
}

pub struct Item {
    pub node: Gd<Node>,
    pub spatial: Option<Gd<Node3D>>,
    pub role: Role,
    /// What it hands down to the nodes below it.
    pub context: Context,
    pub lead: Lead,
    pub followers: Vec<InstanceId>,
    /// It was moved out of its group, as into a hand, and keeps its place in turn space.
    pub is_carried: bool,
    pub is_tracked: bool,
    pub has_body: bool,
    /// It is looked at every frame, because a notice of its moving would come too late.
    pub is_restless: bool,

    /// Set by hand, in place of the centre of its bounds.
    pub anchor: Option<Gd<Node3D>>,
    pub bounds: Bounds,
    /// Whether the bounds hold its descendants too.
    pub is_assembly: bool,
    pub transform: Affine3A,
    pub extent: Extent,
    pub turns: Turns,
    pub span: Span,

    /// Frames since it last moved, while it is awake.
    pub still_for: Option<u8>,
    pub probe: Option<Gd<AngleProbe>>,
    /// Its probe will tell if it is shown, hidden or removed, so there is no need to ask.
    pub is_guarded: bool,
    pub is_touched: bool,
    /// As it was last shown, leaving `show_all` aside.
    pub visibility: Visibility,
    /// Whether it is in the space's sets `cut` and `watched`.
    pub memberships: [bool; 2],
    /// The turn and the presence that its trackers last told of.
    pub announced: Option<(i64, bool)>,
}

impl Item {
    pub fn new(node: &Gd<Node>, context: Context, role: Role) -> Self {
        Self {
            node: node.clone(),
            spatial: node.clone().try_cast().ok(),
            role,
            context,
            lead: Lead::Itself,
            followers: Vec::new(),
            is_carried: false,
            is_tracked: false,
            has_body: false,
            is_restless: false,
            anchor: None,
            bounds: Bounds::default(),
            is_assembly: false,
            transform: Affine3A::IDENTITY,
            extent: Extent::Surrounding,
            turns: Turns::default(),
            span: Span::default(),
            still_for: None,
            probe: None,
            is_guarded: false,
            is_touched: false,
            visibility: Visibility::Cut,
            memberships: [false; 2],
            announced: None,
        }
    }

    pub fn is_in_tree(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// Measures its bounds, and returns how many nodes that took.
    pub fn measure(&mut self) -> usize {
        let count;
        (self.bounds, count) = if self.is_assembly {
            measure::with_descendants(&self.node)
        } else {
            (measure::own(&self.node), 1)
        };
        count
    }

    pub fn current_transform(&self) -> Affine3A {
        self.spatial.as_ref().map_or(Affine3A::IDENTITY, |node| node.get_global_transform().core())
    }

    pub fn locate(&mut self, transform: Affine3A, world_to_axis: &Affine3A) {
        self.transform = transform;
        self.extent = Extent::of(self.bounds, &(*world_to_axis * self.transform));
    }

    /// The angle of the anchor that was set by hand, if there is one.
    fn chosen_angle(&self, world_to_axis: &Affine3A) -> Option<f64> {
        let anchor = self
            .anchor
            .as_ref()
            .filter(|anchor| anchor.is_instance_valid() && anchor.is_inside_tree())?;
        angle_of(world_to_axis.transform_point3(anchor.get_global_position().core()))
    }

    /// Its first angle, as part of a piece whose anchor is `piece`.
    pub fn start(&self, piece: Turns, world_to_axis: &Affine3A) -> Turns {
        match (self.chosen_angle(world_to_axis), self.extent) {
            (Some(angle), _) => Turns::start(piece.whole, angle),
            (None, Extent::Surrounding) => Turns::middle(piece.whole),
            (None, extent) => extent.follow(piece),
        }
    }

    /// Its angle that is nearest to `from`.
    pub fn follow(&self, from: Turns, world_to_axis: &Affine3A) -> Turns {
        let chosen =
            self.chosen_angle(world_to_axis).map(|angle| Extent::Aside { angle, reach: [0.0; 2] });
        chosen.unwrap_or(self.extent).follow(from)
    }

    /// The angle from which its extent is measured, which a chosen anchor may be some way from.
    pub fn center(&self) -> Turns {
        self.extent.follow(self.turns)
    }

    /// How far from its centre it has to be looked after, in turns.
    pub fn reach(&self, fade: f32) -> [f32; 2] {
        let is_surrounding = self.extent == Extent::Surrounding;
        let extra = match &self.role {
            Role::Light(_) | Role::Sound(_) => fade,
            // Instances are anchored singly, so those in the doorway reach past it.
            Role::Geometry(geometry) if is_surrounding && geometry.has_instances() => 0.25,
            _ => 0.0,
        };
        let [before, after] = self.extent.reach();
        [before - extra, after + extra]
    }

    /// Whether it changes with every move of the viewer while it is near the seam. Geometry does
    /// not: its shader follows the camera.
    pub fn needs_watching(&self) -> bool {
        self.is_tracked
            || self.has_body
            || match &self.role {
                Role::None | Role::Grid(_) | Role::Occluder(_) => false,
                Role::Geometry(geometry) => !geometry.can_be_cut(),
                Role::Light(_) | Role::Sound(_) | Role::Area(_) | Role::Whole(_) => true,
            }
    }
}

impl Drop for Item {
    fn drop(&mut self) {
        if let Some(mut probe) = self.probe.take().filter(Gd::is_instance_valid) {
            probe.queue_free();
        }
    }
}
