use glam::vec3;
use proptest::prelude::*;

use super::*;

const METHODS: [Method; 2] = [Method::Adaptive, Method::PlaneFit];

fn swing_along(pose: impl Fn(f32) -> (Vec3, Quat)) -> Swing {
    let mut swing = Swing::default();
    for frame in 0..=90 {
        let time = f64::from(frame) / 90.0;
        let (position, rotation) = pose(time as f32);
        swing.add(Sample { time, position, rotation });
    }
    swing
}

#[test]
fn a_steady_hand_throws_at_its_own_velocity() {
    for velocity in [Vec3::ZERO, vec3(1.0, 2.0, -3.0)] {
        let swing = swing_along(|time| (velocity * time, Quat::IDENTITY));
        for method in METHODS {
            assert!(swing.linear_velocity(method).abs_diff_eq(velocity, 1e-3), "{method:?}");
        }
    }
}

#[test]
fn the_adaptive_method_does_not_lag() {
    let swing = swing_along(|time| (Vec3::X * 4.0 * time * time, Quat::IDENTITY));
    assert!(swing.linear_velocity(Method::Adaptive).abs_diff_eq(Vec3::X * 8.0, 1e-3));
}

#[test]
fn a_tracking_jump_does_not_become_speed() {
    let jump = |time: f32| if time > 0.97 { Vec3::Z * 5.0 } else { Vec3::ZERO };
    let swing = swing_along(|time| (Vec3::X * 2.0 * time + jump(time), Quat::IDENTITY));
    for method in METHODS {
        assert!(swing.linear_velocity(method).abs_diff_eq(Vec3::X * 2.0, 1e-2), "{method:?}");
    }
}

#[test]
fn a_fast_spin_keeps_its_sense() {
    let swing = swing_along(|time| (Vec3::ZERO, Quat::from_rotation_z(time * 200.0)));
    assert!(swing.angular_velocity().abs_diff_eq(Vec3::Z * 200.0, 0.1));
}

#[test]
fn power_leaves_a_drop_alone() {
    assert_eq!(amplify(Vec3::X * 0.8, 3.0), Vec3::X * 0.8);
    assert_eq!(amplify(Vec3::X * 5.0, 3.0), Vec3::X * 15.0);
}

#[test]
fn a_grip_releases_once_and_not_for_wavering() {
    let mut grip = Grip::default();
    let values = [0.0, 0.6, 1.0, 0.9, 0.97, 0.85, 0.7, 0.3, 0.0, 0.3, 0.0, 0.9, 0.1];
    let releases: Vec<_> = values.into_iter().filter(|&value| grip.update(value)).collect();
    assert_eq!(releases, [0.7, 0.1]);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn no_samples_give_an_absurd_throw(
        steps in prop::collection::vec(
            (-0.01f64..0.03, prop::array::uniform3(prop_oneof![9 => -1f32..1.0, 1 => prop::num::f32::ANY])),
            0..30,
        ),
    ) {
        let (mut swing, mut time) = (Swing::default(), 0.0);
        for (step, position) in steps {
            time += step;
            swing.add(Sample { time, position: position.into(), rotation: Quat::IDENTITY });
            for method in METHODS {
                prop_assert!(swing.linear_velocity(method).length() <= MAX_SPEED + 0.01);
            }
        }
    }
}
