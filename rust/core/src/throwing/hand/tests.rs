use std::collections::HashSet;

use glam::vec3;

use super::*;

const SIDES: [Side; 2] = [Side::Left, Side::Right];

#[test]
fn a_fist_grips_and_a_relaxed_or_pointing_hand_is_told_from_it() {
    for side in SIDES {
        assert_eq!(Joints::relaxed(side).grip(), 0.0);
        assert_eq!(Joints::curled(side, [0.0, 1.0, 0.2, 0.2, 0.2]).grip(), 0.0);
        assert_eq!(Joints::curled(side, [1.0; 5]).grip(), 1.0);
        assert_eq!(Joints::curled(side, [1.0, 0.0, 1.0, 1.0, 1.0]).grip(), 1.0);
    }
}

#[test]
fn a_pinch_takes_hold_at_the_fingertips() {
    let mut joints = Joints::relaxed(Side::Right);
    let tip = joints.finger_end(1)[1];
    joints.0[FINGERS[0].end - 1] = tip + Vec3::X * 0.014;
    assert_eq!(joints.grip(), 1.0);
    assert!(joints.focus().distance(tip) < 0.01);
}

#[test]
fn the_fingers_close_round_the_grip_as_openxr_defines_it() {
    for (side, palm_faces) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
        let fist = Joints::curled(side, [1.0; 5]);
        assert!(fist.knuckle(2).x * palm_faces < 0.0 && fist.finger_end(2)[0].x * palm_faces > 0.0);
        assert!(fist.knuckle(1).z < fist.knuckle(4).z);
    }
}

#[test]
fn a_tracked_hand_gives_its_pose_back() {
    let pose = Affine3A::from_rotation_translation(Quat::from_rotation_z(2.0), vec3(1.0, 2.0, 3.0));
    for side in SIDES {
        let own = Joints::curled(side, [0.3, 0.9, 0.5, 0.1, 0.7]);
        let tracked = Joints(own.0.map(|joint| pose.transform_point3(joint)));
        let (found, joints) = tracked.into_grip_space(side).unwrap();
        assert!(found.abs_diff_eq(pose, 1e-4) && joints.0[25].abs_diff_eq(own.0[25], 1e-4));
    }
    assert_eq!(Joints([Vec3::ONE; JOINT_COUNT]).into_grip_space(Side::Left), None);
}

#[test]
fn the_bones_take_a_relaxed_hand_to_a_fist() {
    let (rest, fist) = (Joints::relaxed(Side::Left), Joints::curled(Side::Left, [1.0; 5]));
    let bones = fist.bones_from(&rest);
    for joint in FINGERS.into_iter().flat_map(|finger| finger.start..finger.end - 1) {
        let end = bones[joint].transform_point3(rest.0[joint + 1]);
        assert!(end.abs_diff_eq(fist.0[joint + 1], 1e-5), "joint {joint}");
    }
}

#[test]
fn the_glove_is_closed_faces_outward_and_suits_a_headset() {
    for side in SIDES {
        let Glove { mesh, weights } = Glove::new(side);
        let edges = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let edges: HashSet<_> = edges.collect();
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
        let litres = mesh.faces().map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>() / 6.0 * 1000.0;
        assert!((0.25..0.45).contains(&litres), "{litres} litres");
        assert!(mesh.triangles.len() < 8000, "{} triangles", mesh.triangles.len());
        let total = |shares: &[(usize, f32); 4]| shares.iter().map(|(_, share)| share).sum::<f32>();
        assert!(weights.iter().all(|shares| approx::abs_diff_eq!(
            total(shares),
            1.0,
            epsilon = 1e-4
        )));
    }
}
