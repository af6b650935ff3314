//! A saved village keeps its look. The hashes are those of version 0.1.0.

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::mori::{Crown, Joint, Layout, Part, Village, file, starter};

/// FNV-1a, of the triangles of the wood and the leaves, with their corners to a decimetre.
fn look_of(layout: &Layout) -> u64 {
    let village = Village::grow(layout).unwrap().merged();
    let faces = [Part::Bark, Part::Leaves].into_iter().flat_map(|part| village.mesh(part).faces());
    let numbers = faces.flatten().flat_map(|corner| (corner * 10.0).round().as_ivec3().to_array());
    numbers.flat_map(i32::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

#[test]
fn released_villages_grow_the_crowns_that_they_always_have() {
    let released = file::read(include_bytes!("../../../../../tests/released/layout-1.json"));
    let mut seeded = starter::village(14.0);
    (seeded.settings.seed, seeded.crowns[1].seed, seeded.joints[2].foliage) = (-77, 1 << 40, 2.0);
    let flat = Crown {
        joint: Some(1),
        transform: Affine3A::from_scale_rotation_translation(
            vec3(100.0, 0.25, 100.0),
            Quat::IDENTITY,
            Vec3::Y * 9.0,
        ),
        attractors: 20_000,
        ..Crown::default()
    };
    let top = Joint { parent: Some(0), position: Vec3::Y * 8.0, ..Joint::default() };
    let flat =
        Layout { joints: vec![Joint::default(), top], crowns: vec![flat], ..Layout::default() };
    assert_eq!(
        [&released.unwrap(), &seeded, &flat].map(look_of),
        [0x63e0_baf0_6dea_e191, 0x2600_7d8c_9506_355d, 0x3a15_90dd_c882_d27d]
    );
}
