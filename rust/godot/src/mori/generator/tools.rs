//! What the editor's buttons do. Scripts can do the same.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use shikake_core::mori::outline::Outline;
use shikake_core::mori::{Layout, starter};

use super::MoriGenerator;
use crate::mori::markers::{MoriBridge, MoriCrown, MoriFloor, MoriJoint};
use crate::mori::survey::place_in;
use crate::mori::{archive, planting, snapshot, trunks};
use crate::support::idle::Topic;
use crate::support::scene;

#[godot_api(secondary)]
impl MoriGenerator {
    /// Adds the markers of a small village, whose trees stand on `ground_level`.
    #[func]
    pub fn add_starter_village(&mut self) {
        let layout = starter::village((-self.ground_level).max(4.0));
        self.edit(|generator| archive::plant(generator, &layout.into()));
    }

    /// Adds a floor, clear of the others, or beside the one that is given.
    #[func]
    pub fn add_floor(&mut self, beside: Option<Gd<MoriFloor>>) -> Gd<MoriFloor> {
        let (survey, floor) = (self.resurvey(), planting::named::<MoriFloor>("", "Floor"));
        let start = survey.floors.iter().position(|floor| Some(floor) == beside.as_ref());
        let start = start.map_or(Vec3::ZERO, |index| {
            survey.design.layout.floors[index].transform.translation.into()
        });
        let taken: Vec<_> = survey
            .design
            .layout
            .floors
            .iter()
            .filter_map(|floor| Some(Outline::of_floor(floor).ok()?.bounds()))
            .collect();
        let spiral = (0..10_000).map(|step| {
            let offset = glam::Vec2::from_angle(step as f32 * 2.4) * (step as f32).sqrt() * 5.0;
            start + Vec3::new(offset.x, 0.0, offset.y).round()
        });
        let is_clear = |at: &Vec3| {
            let at = glam::Vec2::new(at.x, at.z);
            taken.iter().all(|(low, high)| at.clamp(*low, *high).distance(at) > 10.0)
        };
        let place = Affine3A::from_translation(spiral.into_iter().find(is_clear).unwrap_or(start));
        self.edit(|generator| planting::put(generator, generator, &floor, place));
        floor
    }

    /// Adds a MoriBridge of one of its `KIND_` constants.
    #[func]
    pub fn connect_floors(
        &mut self,
        from: Gd<MoriFloor>,
        to: Gd<MoriFloor>,
        kind: i64,
    ) -> Gd<MoriBridge> {
        let word = &MoriBridge::word_for(kind);
        let mut bridge = planting::named::<MoriBridge>(&format!("{word}To{}", to.get_name()), word);
        for (property, value) in [
            ("from_floor", from.to_variant()),
            ("to_floor", to.to_variant()),
            ("kind", kind.to_variant()),
        ] {
            bridge.set(property, &value);
        }
        self.edit(|generator| {
            let [from, to] =
                [from, to].map(|floor| place_in(generator, &floor.upcast()).translation);
            planting::put(
                generator,
                generator,
                &bridge,
                Affine3A::from_translation(from.midpoint(to).into()),
            );
        });
        bridge
    }

    /// Adds a whole tree, which comes up from `ground_level` through the middle of a floor.
    #[func]
    pub fn add_tree(&mut self, floor: Gd<MoriFloor>) {
        let survey = self.resurvey();
        let floor = survey
            .floors
            .iter()
            .position(|known| *known == floor)
            .map(|index| &survey.design.layout.floors[index]);
        let Some((floor, Ok(outline))) = floor.map(|floor| (floor, Outline::of_floor(floor)))
        else {
            return scene::error(
                &self.to_gd().upcast(),
                "a tree needs a sound floor of this generator",
            );
        };
        let ((center, room), height, mut tree) =
            (outline.heart(), floor.transform.translation.y, Layout::default());
        let (radius, depth) =
            ((room * 0.24).clamp(0.3, 3.0), (height - self.ground_level).max(3.0));
        // A species does its own branching.
        let add = if self.species.is_some() { starter::add_stem } else { starter::add_tree };
        add(
            &mut tree,
            Vec3::new(center.x, height, center.y),
            radius,
            depth,
            self.headroom + 1.0 + radius,
        );
        self.edit(|generator| archive::plant(generator, &tree.into()));
    }

    /// Adds a crown of a fitting size above a joint.
    #[func]
    pub fn add_crown(&mut self, joint: Gd<MoriJoint>) -> Gd<MoriCrown> {
        let mut crown = planting::named::<MoriCrown>("", "Crown");
        self.edit(|generator| {
            let joint = joint.upcast();
            let (scale, _, foot) = place_in(generator, &joint).to_scale_rotation_translation();
            let size = Vector3::new(1.0, 0.6, 1.0) * (4.0 + 16.0 * scale.y.abs()).min(100.0);
            crown.bind_mut().size = size;
            planting::put(
                generator,
                &joint,
                &crown,
                Affine3A::from_translation(foot + Vec3::Y * size.y * 0.4),
            );
        });
        crown
    }

    /// Adds joints for a crown's main branches, to be edited, and turns the crown off.
    #[func]
    pub fn convert_crown(&mut self, mut crown: Gd<MoriCrown>) -> bool {
        let survey = self.resurvey();
        let index = survey
            .crowns
            .iter()
            .position(|known| *known == crown)
            .ok_or("it is not an enabled crown of this generator");
        let grown = index.and_then(|index| {
            Ok((index, self.worker.builder().joints_of_crown_in(&survey.design, index)?))
        });
        self.outdate();
        let (index, joints) = match grown {
            Ok(grown) => grown,
            Err(cause) => {
                scene::error(
                    &crown.upcast(),
                    format!("cannot be turned into joints, because {cause}"),
                );
                return false;
            }
        };
        let foot = survey.joints[survey.design.layout.crowns[index].joint.unwrap_or_default()]
            .clone()
            .upcast();
        self.edit(|generator| {
            planting::add_joints(generator, &foot, &joints);
            crown.set("enabled", &false.to_variant());
        });
        true
    }

    /// Puts a joint under every floor that has no limb at it yet, and returns those.
    #[func]
    pub fn add_joints_under_floors(&mut self) -> Array<Gd<MoriJoint>> {
        let layout = self.resurvey().design.layout;
        self.edit(|generator| trunks::add_joints_under_floors(generator, &layout))
            .into_iter()
            .collect()
    }

    /// Joins the trees of two joints by a thicker fork below their roots, which is returned.
    #[func]
    pub fn merge_joints(
        &mut self,
        first: Gd<MoriJoint>,
        second: Gd<MoriJoint>,
    ) -> Option<Gd<MoriJoint>> {
        let roots = [first, second].map(|joint| trunks::root_of(&joint));
        if roots[0] == roots[1] || !roots.iter().all(|root| self.base().is_ancestor_of(root)) {
            scene::error(
                &self.to_gd().upcast(),
                "merging takes joints of two different trees below this generator",
            );
            return None;
        }
        Some(self.edit(|generator| trunks::merge(generator, roots)))
    }

    /// Turns each joint's Y along its limb, ready for manual handles. The trees stay as they are.
    #[func]
    pub fn orient_joints(&mut self) {
        let survey = self.resurvey();
        self.edit(|generator| trunks::orient(generator, &survey));
    }

    /// Puts joints under the floors, merges those that are near, brings them down to `ground_level`,
    /// and orients them.
    #[func]
    pub fn grow_trunks(&mut self) {
        self.add_joints_under_floors();
        let (survey, ground) = (self.resurvey(), self.ground_level);
        self.edit(|generator| trunks::grow_down(generator, &survey, ground));
        self.orient_joints();
    }

    #[func]
    fn _restore(&mut self, state: VarArray) {
        self.edit(|generator| snapshot::restore(generator, &state));
    }
}

impl MoriGenerator {
    /// Changing the tree has the editor ask markers for their warnings, and they ask this node.
    pub(super) fn edit<T>(&mut self, change: impl FnOnce(&Gd<Node>) -> T) -> T {
        Topic::Village.note_change();
        let generator = self.to_gd().upcast();
        let _reentrant = self.base_mut();
        change(&generator)
    }
}
