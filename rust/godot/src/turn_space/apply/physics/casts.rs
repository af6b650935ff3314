//! Has RayCast3D and ShapeCast3D nodes hit what is within half a turn of them, wherever the viewer is.
//!
//! A cast is made with the absent layer in its mask. Whatever it hits wrongly is made an exception,
//! and it is made again. Those cannot be among the user's own exceptions, so they are safe to remove.

use godot::classes::{RayCast3D, ShapeCast3D};
use godot::prelude::*;
use shikake_core::turn_space::sectors::Sector;
use shikake_core::turn_space::world::Key;
use shikake_core::turn_space::{Turns, View};

use super::Physics;
use crate::support::convert::ToCore;
use crate::turn_space::lent::{Loan, Property};

/// Does the same to either class, which share their methods' names but no base.
macro_rules! either {
    ($node:expr, $cast:ident => $action:expr) => {
        match $node {
            CastNode::Ray($cast) => $action,
            CastNode::Shape($cast) => $action,
        }
    };
}

enum CastNode {
    Ray(Gd<RayCast3D>),
    Shape(Gd<ShapeCast3D>),
}

struct Hit {
    node: InstanceId,
    rid: Rid,
    point: Vector3,
}

pub struct Cast {
    node: CastNode,
    mask: Loan,
    /// `None` while it goes with the viewer, and so works as it is.
    pub turns: Option<Turns>,
    excepted: Vec<Rid>,
    /// Whether its own casting in every tick has been switched off.
    is_taken_over: bool,
    /// Where it was when it was last cast.
    cast_from: Transform3D,
}

impl Cast {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let (node, mask) = match_class! { node.clone(),
            ray @ RayCast3D => (CastNode::Ray(ray.clone()), Property::RayMask(ray)),
            shape @ ShapeCast3D => (CastNode::Shape(shape.clone()), Property::ShapeMask(shape)),
            _ => return None,
        };
        Some(Self {
            node,
            mask: Loan::new(mask),
            turns: None,
            excepted: Vec::new(),
            is_taken_over: false,
            cast_from: Transform3D::IDENTITY,
        })
    }

    fn is_enabled(&self) -> bool {
        either!(&self.node, cast => cast.is_enabled() && cast.can_process())
    }

    fn transform(&self) -> Transform3D {
        either!(&self.node, cast => cast.get_global_transform())
    }

    fn hits(&mut self) -> Vec<Hit> {
        let hit = |node: Option<Gd<Object>>, rid, point| {
            Some(Hit { node: node?.instance_id(), rid, point })
        };
        match &mut self.node {
            CastNode::Ray(ray) => {
                ray.force_raycast_update();
                let node = ray.get_collider().filter(|_| ray.is_colliding());
                hit(node, ray.get_collider_rid(), ray.get_collision_point()).into_iter().collect()
            }
            CastNode::Shape(shape) => {
                shape.force_shapecast_update();
                let nth = |n| {
                    hit(
                        shape.get_collider(n),
                        shape.get_collider_rid(n),
                        shape.get_collision_point(n),
                    )
                };
                (0..shape.get_collision_count()).filter_map(nth).collect()
            }
        }
    }

    fn except(&mut self, rid: Rid) {
        either!(&mut self.node, cast => cast.add_exception_rid(rid));
        self.excepted.push(rid);
    }

    fn admit(&mut self, is_admitted: impl Fn(Rid) -> bool) {
        for rid in self.excepted.extract_if(.., |rid| is_admitted(*rid)) {
            either!(&mut self.node, cast => cast.remove_exception_rid(rid));
        }
    }

    fn hand_back(&mut self) {
        self.mask.give_back();
        self.admit(|_| true);
        if std::mem::take(&mut self.is_taken_over) {
            either!(&mut self.node, cast => {
                let is_on = cast.is_enabled() && cast.is_inside_tree();
                cast.set_physics_process_internal(is_on);
            });
        }
    }
}

impl Drop for Cast {
    fn drop(&mut self) {
        if either!(&self.node, cast => cast.is_instance_valid()) {
            self.hand_back();
        }
    }
}

impl Physics {
    /// Makes every cast that is enabled, in place of the engine.
    pub fn begin_casts(&mut self, view: View) {
        let mut casts = std::mem::take(&mut self.casts);
        for cast in casts.values_mut() {
            let Some(turns) = cast.turns.filter(|_| cast.is_enabled()) else {
                cast.hand_back();
                continue;
            };
            cast.is_taken_over = true;
            either!(&mut cast.node, node => node.set_physics_process_internal(false));
            self.make(cast, View { viewer: turns, ..view });
            // A script may cast again in this tick, and an absent cast would then miss its own room.
            if view.is_present(turns) {
                cast.mask.give_back();
            }
        }
        self.casts = casts;
    }

    /// Makes those casts again that the tick's scripts have moved.
    pub fn end_casts(&mut self, view: View) {
        let mut casts = std::mem::take(&mut self.casts);
        for cast in casts.values_mut() {
            if let Some(turns) = cast.turns
                && cast.is_enabled()
                && cast.transform() != cast.cast_from
            {
                self.make(cast, View { viewer: turns, ..view });
            }
            cast.mask.give_back();
        }
        self.casts = casts;
    }

    pub fn give_back_masks(&mut self) {
        for cast in self.casts.values_mut() {
            cast.mask.give_back();
        }
    }

    /// Makes one cast now. Returns false if it is not one that turn space has to help.
    pub fn cast_now(&mut self, key: Key, view: View) -> bool {
        let Some(turns) = self.casts.get(&key).and_then(|cast| cast.turns) else { return false };
        if let Some(mut cast) = self.casts.remove(&key) {
            self.make(&mut cast, View { viewer: turns, ..view });
            cast.mask.give_back();
            self.casts.insert(key, cast);
        }
        true
    }

    /// `view` is turn space as the cast has it.
    fn make(&self, cast: &mut Cast, view: View) {
        let own_mask = cast.mask.own() as u32;
        cast.mask.borrow_for((own_mask | self.conditions.reserved.absent).into());
        cast.admit(|_| true);
        cast.cast_from = cast.transform();
        // The bodies round the axis that were hit on the wrong side of the doorway. One of their
        // halves may still be hit further on.
        let mut split: Vec<InstanceId> = Vec::new();
        loop {
            let mut is_right = true;
            for hit in cast.hits() {
                let Some((collider, part)) = self.identify(hit.node, hit.rid) else { continue };
                let sector = collider.parts()[part];
                let point = self.conditions.world_to_axis.transform_point3(hit.point.core());
                let is_there = collider.turns.is_none_or(|it| view.shows(sector.anchor(it), point));
                let is_spare = sector.is_half() && !split.contains(&hit.node);
                let is_wanted = is_there && !is_spare && collider.layer & own_mask != 0;
                if is_wanted || cast.excepted.contains(&hit.rid) {
                    continue;
                }
                if sector == Sector::Whole && !split.contains(&hit.node) {
                    split.push(hit.node);
                    cast.admit(|rid| self.identify(hit.node, rid).is_some());
                }
                cast.except(hit.rid);
                is_right = false;
            }
            if is_right {
                return;
            }
        }
    }
}
