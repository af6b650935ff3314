//! Ready-made trees, and a small village to begin with.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::layout::{Bridge, Crown, Floor, Joint, Kind, Layout, Shape};

/// Adds a tree that stands `depth` below `at` and comes up through it, `radius` thick there.
pub fn add_tree(layout: &mut Layout, at: Vec3, radius: f32, depth: f32, clear_height: f32) {
    let number = layout.joints.iter().filter(|joint| joint.parent.is_none()).count();
    let turn = Quat::from_rotation_y(number as f32 * 2.4 + at.x);
    let mut add = |name: &str, parent: Option<usize>, offset: Vec3, share: f32| {
        let position = at + turn * offset;
        layout.joints.push(Joint {
            name: name.into(),
            parent,
            position,
            radius: radius * share,
            ..Joint::default()
        });
        Some(layout.joints.len() - 1)
    };
    let root = add("Tree", None, vec3(0.9 * radius, -depth, 0.4 * radius), 1.6);
    let trunk = add("Trunk", root, Vec3::NEG_Y * 1.5f32.min(depth / 2.0), 1.05);
    let fork = add("Fork", trunk, vec3(0.3 * radius, clear_height, -0.2 * radius), 0.9);
    let reach = 3.0 + 3.3 * radius;
    let limbs = if radius > 1.6 { 4 } else { 3 };
    let mut tips =
        vec![(add("Leader", fork, vec3(-0.3, clear_height + reach * 1.25, 0.4), 0.52), Vec3::ZERO)];
    for limb in 0..limbs {
        let outward = Quat::from_rotation_y(
            std::f32::consts::TAU * limb as f32 / limbs as f32 + 0.3 * limb as f32,
        ) * Vec3::X;
        let rise = clear_height + reach * (0.45 + 0.14 * limb as f32);
        tips.push((
            add("Limb", fork, outward * reach * 0.85 + Vec3::Y * rise, 0.45),
            turn * outward,
        ));
    }
    for (joint, outward) in tips {
        let radii = vec3(1.25, 0.72, 1.25) * reach;
        let center = layout.joints[joint.unwrap_or(0)].position
            + outward * reach * 0.45
            + Vec3::Y * radii.y * 0.72;
        let transform = Affine3A::from_scale_rotation_translation(radii, Quat::IDENTITY, center);
        layout.crowns.push(Crown { name: "Crown".into(), joint, transform, ..Crown::default() });
    }
}

/// The same as a bare stem with one crown, for a species to branch in its own way.
pub fn add_stem(layout: &mut Layout, at: Vec3, radius: f32, depth: f32, clear_height: f32) {
    let (fork, crowns) = (layout.joints.len() + 2, layout.crowns.len());
    add_tree(layout, at, radius, depth, clear_height);
    layout.joints.truncate(fork + 1);
    layout.crowns.truncate(crowns);
    let radii = vec3(1.0, 0.54, 1.0) * (7.5 + 5.0 * radius);
    let center = layout.joints[fork].position + Vec3::Y * radii.y * 0.7;
    let transform = Affine3A::from_scale_rotation_translation(radii, Quat::IDENTITY, center);
    layout.crowns.push(Crown {
        name: "Crown".into(),
        joint: Some(fork),
        transform,
        attractors: 2_800,
        ..Crown::default()
    });
}

/// Four trees, with decks `height` above the ground.
pub fn village(height: f32) -> Layout {
    let circle = |radius| Shape::Circle { radius };
    let floors = [
        ("Plaza", vec3(0.0, 0.0, 0.0), circle(7.5)),
        ("Jetty", vec3(1.0, 0.0, 8.5), Shape::Rectangle { size: vec2(4.0, 7.0) }),
        ("Lookout", vec3(0.0, 4.2, 0.0), Shape::Sector { radius: 4.6, angle: 3.9 }),
        ("East", vec3(23.0, 1.5, -3.0), circle(5.5)),
        (
            "West",
            vec3(-22.0, -1.2, 2.0),
            Shape::Polygon(
                [(-5.0, -4.0), (3.0, -5.5), (5.5, -2.0), (5.5, 3.0), (-1.0, 5.5), (-6.0, 2.0)]
                    .map(Vec2::from)
                    .into(),
            ),
        ),
        ("North", vec3(5.0, 0.8, -24.0), circle(5.0)),
    ];
    let mut layout = Layout::default();
    for (name, position, shape) in floors {
        let transform = Affine3A::from_translation(position);
        layout.floors.push(Floor { name: name.into(), transform, shape, ..Floor::default() });
    }
    for (from, to, kind) in [
        (0, 3, Kind::Bridge),
        (0, 4, Kind::Bridge),
        (0, 5, Kind::Bridge),
        (3, 5, Kind::Bridge),
        (0, 2, Kind::Ladder),
    ] {
        let name = format!("{kind:?}To{}", layout.floors[to].name);
        layout.bridges.push(Bridge {
            name,
            kind,
            floors: [Some(from), Some(to)],
            ..Bridge::default()
        });
    }
    for (floor, radius, clear_height) in
        [(0, 1.8, 9.0), (3, 1.15, 5.0), (4, 1.3, 5.0), (5, 1.0, 6.0)]
    {
        let at = Vec3::from(layout.floors[floor].transform.translation);
        add_tree(&mut layout, at, radius, height + at.y, clear_height);
    }
    layout
}
