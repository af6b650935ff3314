//! The tools that build trunks below floors.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use godot::prelude::*;
use shikake_core::mori::outline::Outline;
use shikake_core::mori::{Joint, Layout};

use super::markers::MoriJoint;
use super::planting;
use super::survey::{Survey, place_in};
use crate::support::convert::ToEngine;
use crate::support::scene;

/// A fork is this much thicker than the thicker of its limbs, and this far below them for each metre between.
const SWELLING: f32 = 1.22;
const FORK_DROP: f32 = 0.7;
/// Automatic forks stay at least this share of the way up from the ground.
const LOWEST_FORK: f32 = 0.25;

/// Gives a joint to each floor that no limb reaches, where the floor has the most room.
pub fn add_joints_under_floors(generator: &Gd<Node>, layout: &Layout) -> Vec<Gd<MoriJoint>> {
    let outlines: Vec<Option<Outline>> =
        layout.floors.iter().map(|floor| Outline::of_floor(floor).ok()).collect();
    let mut added = Vec::new();
    for (floor, outline) in layout.floors.iter().zip(&outlines) {
        let Some(outline) = outline else { continue };
        let height = floor.transform.translation.y;
        // Whether the joint's limb comes within a metre of the floor's height, inside its outline.
        let is_support = |joint: &Joint| {
            let below =
                joint.parent.map_or(joint.position, |parent| layout.joints[parent].position);
            let share = ((height - below.y) / (joint.position.y - below.y)).clamp(0.0, 1.0);
            let at =
                if share.is_nan() { joint.position } else { below.lerp(joint.position, share) };
            (at.y - height).abs() < 1.0 && outline.contains(at.xz())
        };
        if !layout.joints.iter().any(is_support) {
            let (center, room) = outline.heart();
            let position = Vec3::new(
                center.x,
                height - layout.settings.floor_thickness * 0.3 - 0.11,
                center.y,
            );
            let (name, radius) = (format!("{}Support", floor.name), (room * 0.2).clamp(0.15, 2.5));
            let joint =
                Joint { name, position, radius, handle: Some(Vec3::Y * 2.0), ..Joint::default() };
            added.push(planting::add_joint(generator, generator, &joint));
        }
    }
    added
}

pub fn root_of(joint: &Gd<MoriJoint>) -> Gd<MoriJoint> {
    scene::ancestors(joint)
        .filter_map(|node| node.try_cast().ok())
        .last()
        .unwrap_or_else(|| joint.clone())
}

fn describe(generator: &Gd<Node>, joint: &Gd<MoriJoint>) -> Joint {
    joint.bind().describe(place_in(generator, &joint.clone().upcast()), None)
}

fn fork_of([a, b]: [&Joint; 2]) -> Joint {
    let drop =
        (a.position.xz().distance(b.position.xz()) * FORK_DROP).max(3.0 * a.radius.max(b.radius));
    let position = a.position.midpoint(b.position).with_y(a.position.y.min(b.position.y) - drop);
    Joint {
        name: "Fork".into(),
        position,
        radius: a.radius.max(b.radius) * SWELLING,
        ..Joint::default()
    }
}

/// Adds a joint, and moves `limbs` below it in the tree while they stay where they are.
fn add_below(generator: &Gd<Node>, joint: &Joint, limbs: &[Gd<MoriJoint>]) -> Gd<MoriJoint> {
    let node = planting::add_joint(generator, generator, joint);
    for limb in limbs {
        planting::put(
            generator,
            &node.clone().upcast(),
            limb,
            place_in(generator, &limb.clone().upcast()),
        );
    }
    node
}

/// Takes the roots of two trees.
pub fn merge(generator: &Gd<Node>, roots: [Gd<MoriJoint>; 2]) -> Gd<MoriJoint> {
    add_below(
        generator,
        &fork_of(roots.each_ref().map(|root| describe(generator, root)).each_ref()),
        &roots,
    )
}

/// The lowest joint of a tree that does not reach the ground yet.
struct Root {
    joint: Joint,
    node: Gd<MoriJoint>,
}

/// Merges the nearest roots for as long as their fork is well above the ground, then grounds the rest.
pub fn grow_down(generator: &Gd<Node>, survey: &Survey, ground: f32) {
    let mut roots = Vec::new();
    for (joint, node) in survey.design.layout.joints.iter().zip(&survey.joints) {
        if joint.parent.is_none() && joint.position.y > ground + 1.0 {
            roots.push(Root { joint: joint.clone(), node: node.clone() });
        }
    }
    let lowest = roots.iter().map(|root| root.joint.position.y).fold(f32::MAX, f32::min);
    let lowest_fork = ground + (lowest - ground) * LOWEST_FORK;
    loop {
        let pairs = nearest_pairs(&roots, lowest_fork);
        if pairs.is_empty() {
            break;
        }
        // A root may be in several pairs, and goes to the closest.
        let mut left: Vec<Option<Root>> = roots.into_iter().map(Some).collect();
        let mut forks = Vec::new();
        for pair in pairs {
            if pair.iter().all(|&index| left[index].is_some()) {
                let limbs = pair.map(|index| left[index].take().expect("checked above").node);
                let node = merge(generator, limbs);
                forks.push(Root { joint: describe(generator, &node), node });
            }
        }
        roots = left.into_iter().flatten().chain(forks).collect();
    }
    for Root { joint, node } in roots {
        // A little below the ground, so that no gap shows on a slope.
        let (position, radius) = (joint.position.with_y(ground - 0.3), joint.radius * 1.45);
        let trunk = Joint { name: "Trunk".into(), position, radius, ..Joint::default() };
        add_below(generator, &trunk, &[node]);
    }
}

/// Each root with the nearest of those before it, unless their fork would be too low. The closest come first.
fn nearest_pairs(roots: &[Root], lowest_fork: f32) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (later, root) in roots.iter().enumerate() {
        let gaps =
            roots[..later].iter().map(|other| root.joint.position.distance(other.joint.position));
        if let Some((earlier, gap)) = gaps.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b))
            && fork_of([&root.joint, &roots[earlier].joint]).position.y > lowest_fork
        {
            pairs.push((gap, [later, earlier]));
        }
    }
    pairs.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

/// Turns each joint with automatic handles so that its Y runs the way its limb does. Nothing moves.
pub fn orient(generator: &Gd<Node>, survey: &Survey) {
    let joints = &survey.design.layout.joints;
    // For each joint, the way that its limb arrives, and the ways onward, weighted by their
    // thickness.
    let mut ways = vec![[Vec3::ZERO; 2]; joints.len()];
    for (index, joint) in joints.iter().enumerate() {
        if let Some(parent) = joint.parent {
            ways[index][0] = (joint.position - joints[parent].position).normalize_or_zero();
            ways[parent][1] = ways[parent][1] + ways[index][0] * joint.radius.powi(2);
        }
    }
    for ((joint, node), [arriving, onward]) in joints.iter().zip(&survey.joints).zip(ways) {
        let Some(parent) =
            node.get_parent().filter(|_| joint.handle.is_none() && joint.radius > 0.0)
        else {
            continue;
        };
        let turn = Quat::from_rotation_arc(
            Vec3::Y,
            (arriving + onward.normalize_or_zero()).normalize_or(Vec3::Y),
        );
        let place = Affine3A::from_scale_rotation_translation(
            Vec3::splat(joint.radius),
            turn,
            joint.position,
        );
        let own = (place_in(generator, &parent).inverse() * place).engine();
        // Undoes the turn for its children, which would otherwise swing round with it.
        let amends = own.affine_inverse() * node.get_transform();
        node.clone().set_transform(own);
        for mut child in
            node.get_children().iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok())
        {
            let kept = amends * child.get_transform();
            child.set_transform(kept);
        }
    }
}
