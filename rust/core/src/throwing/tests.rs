use glam::vec3;
use proptest::prelude::*;

use super::*;

const METHODS: [Method; 2] = [Method::Adaptive, Method::PlaneFit];

fn swing_along(pose: impl Fn(f32) -> (Vec3, Quat)) -> Swing {
    let mut swing = Swing::default();
    for frame in 0..=90 {
        let time = f64::from(frame) / 90.0;
        let (position, rotation) = pose(time as f32);
        swing.add(Sample { time, position, rotation, grip: 1.0 });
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
fn the_adaptive_method_keeps_up_with_a_hand_that_speeds_up() {
    let swing = swing_along(|time| (Vec3::X * 4.0 * time * time, Quat::IDENTITY));
    let estimate = swing.linear_velocity(Method::Adaptive);
    assert!(estimate.abs_diff_eq(Vec3::X * 8.0, 0.1), "{estimate}");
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

fn releases_of(grips: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let (mut swing, mut time) = (Swing::default(), 0.0);
    let releases = |&grip: &f32| {
        time += 1.0 / 90.0;
        swing.add(Sample { time, position: Vec3::ZERO, rotation: Quat::IDENTITY, grip })
    };
    grips.into_iter().filter(releases).collect()
}

#[test]
fn a_grip_releases_once_and_not_for_wavering() {
    assert_eq!(
        releases_of([0.0, 0.6, 1.0, 0.9, 0.97, 0.85, 0.7, 0.5, 0.55, 0.3, 0.0, 0.3, 0.0, 0.9, 0.1]),
        [0.5, 0.1]
    );
}

#[test]
fn a_hand_that_relaxes_slowly_holds_on_until_it_is_nearly_open() {
    assert_eq!(releases_of((0..=100).rev().map(|percent| percent as f32 / 100.0)), [0.24]);
}

#[test]
fn the_throw_is_that_of_the_moment_when_the_grip_began_to_open() {
    let mut swing = Swing::default();
    for time in (0..200).map(|frame| f64::from(frame) / 90.0) {
        let position = Quat::from_rotation_x(time as f32 * 12.0) * Vec3::Y * 0.6;
        let grip = 1.0 - (time as f32 - 1.004).max(0.0) / 0.06;
        if swing.add(Sample { time, position, rotation: Quat::IDENTITY, grip }) {
            break;
        } else if grip < 0.7 {
            assert!(swing.release_time().unwrap() < time - 0.01, "asked before it is sure");
        }
    }
    approx::assert_abs_diff_eq!(swing.release_time().unwrap(), 1.004, epsilon = 0.004);
    let truth = Quat::from_rotation_x(1.004 * 12.0) * Vec3::Z * 7.2;
    assert!(swing.linear_velocity(Method::Adaptive).distance(truth) < 0.35);
}

/// An overarm arc of 0.35 seconds, which is fastest in the middle.
fn overarm(time: f64) -> Vec3 {
    let way = (time / 0.35).clamp(0.0, 1.0) as f32;
    let eased = way.powi(3) * (10.0 - 15.0 * way + 6.0 * way * way);
    Quat::from_rotation_x(1.4 - 2.0 * eased) * Vec3::Y * 0.6
}

/// The error of that throw as a share of its speed, if the fingers begin to open in the middle.
fn overarm_error(times: impl Iterator<Item = f64>, pose_lead: f64) -> f32 {
    let mut swing = Swing { pose_lead, ..Swing::default() };
    for time in times {
        let (position, grip) = (overarm(time + pose_lead), (1.0 - (time - 0.175) / 0.06) as f32);
        if swing.add(Sample { time, position, rotation: Quat::IDENTITY, grip }) {
            break;
        }
    }
    let meant = (overarm(0.1755) - overarm(0.1745)) / 0.001;
    swing.linear_velocity(Method::Adaptive).distance(meant) / meant.length()
}

#[test]
fn a_pose_that_leads_the_grip_gives_the_same_throw() {
    for lead in [0.0, 0.02, 0.038] {
        let error = overarm_error((-40..40).map(|frame| f64::from(frame) / 72.0), lead);
        assert!(error < 0.05, "{error} with a lead of {lead}");
    }
}

fn overarm_velocity(time: f64) -> Vec3 {
    (overarm(time + 0.0005) - overarm(time - 0.0005)) / 0.001
}

/// As `overarm_error`, for a runtime that reports this position and velocity with the grip of a time.
fn error_with(mut swing: Swing, report: impl Fn(f64) -> (Vec3, Vec3)) -> f32 {
    for time in (-40..40).map(|frame| f64::from(frame) / 90.0) {
        let ((position, velocity), grip) = (report(time), (1.0 - (time - 0.17) / 0.05) as f32);
        let grip = if swing.grip_is_click { grip.round() } else { grip };
        let sample = Sample { time, position, rotation: Quat::IDENTITY, grip };
        if swing.add_with_velocity(sample, Some(velocity)) {
            break;
        }
    }
    let meant = overarm_velocity(0.17);
    swing.linear_velocity(Method::Adaptive).distance(meant) / meant.length()
}

#[test]
fn a_runtimes_extrapolation_is_undone() {
    let swing = Swing { pose_lead: 0.038, ..Swing::default() };
    let flung = |time| (overarm(time) + overarm_velocity(time) * 0.038, overarm_velocity(time));
    let error = error_with(swing, flung);
    assert!(error < 0.06, "{error}");
}

#[test]
fn velocities_that_a_runtime_leaves_at_zero_do_no_harm() {
    let swing = Swing { pose_lead: 0.038, ..Swing::default() };
    let error = error_with(swing, |time| (overarm(time + 0.038), Vec3::ZERO));
    assert!(error < 0.08, "{error}");
}

#[test]
fn a_click_is_known_to_come_late() {
    let swing = Swing { grip_is_click: true, ..Swing::default() };
    let error = error_with(swing, |time| (overarm(time), overarm_velocity(time)));
    assert!(error < 0.1, "{error}");
}

#[test]
fn a_long_frame_costs_a_throw_little() {
    let errors: Vec<f32> = (0..14)
        .map(|hitch| {
            let frames = (-40..40).filter(|frame| !(hitch + 1..hitch + 8).contains(frame));
            overarm_error(frames.map(|frame| f64::from(frame) / 60.0), 0.0)
        })
        .collect();
    assert!(errors.iter().all(|&error| error < 0.25), "{errors:?}");
}

#[test]
fn glitches_stalls_and_snap_turns_leave_the_throw_as_it_was() {
    let (velocity, turn) = (vec3(0.0, 2.0, -4.0), Quat::from_rotation_y(0.5));
    let hand = |time: f32| Vec3::X * 0.6 + velocity * (time - 1.0);
    for moment in [0.95, 0.975, 0.985, 0.995] {
        let is_then = |time: f32| (moment..moment + 1.0 / 90.0).contains(&time);
        let glitch = swing_along(|time| {
            (hand(time) + Vec3::X * f32::from(is_then(time)) * 0.3, Quat::IDENTITY)
        });
        let stall = swing_along(|time| {
            (hand(((time * 90.0).round() - f32::from(is_then(time))) / 90.0), Quat::IDENTITY)
        });
        let snap = swing_along(|time| {
            if time < moment { (hand(time), Quat::IDENTITY) } else { (turn * hand(time), turn) }
        });
        for (swing, truth) in [(glitch, velocity), (stall, velocity), (snap, turn * velocity)] {
            let estimate = swing.linear_velocity(Method::Adaptive);
            assert!(estimate.distance(truth) < 0.1, "{estimate} at {moment}");
            assert!(swing.angular_velocity().length() < 0.1);
        }
    }
}

#[test]
fn a_carrier_tells_riding_from_teleporting() {
    let mut carrier = Carrier::default();
    for (speed, leap) in [(3.0, 0.0), (3.0, 2.0), (40.0, 0.0)] {
        carrier.clear();
        for frame in 0..30 {
            let x = speed * frame as f32 / 60.0 + if frame > 27 { leap } else { 0.0 };
            carrier.add(
                f64::from(frame) / 60.0,
                glam::Affine3A::from_translation(Vec3::X * x),
                Vec3::ZERO,
            );
        }
        assert!(
            carrier.velocity_at(Vec3::ONE).abs_diff_eq(Vec3::X * speed, 0.01),
            "{speed}, {leap}"
        );
    }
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
            swing.add(Sample { time, position: position.into(), rotation: Quat::IDENTITY, grip: position[0] });
            for method in METHODS {
                prop_assert!(swing.linear_velocity(method).length() <= MAX_SPEED + 0.01);
                prop_assert!(swing.angular_velocity().is_finite());
            }
        }
    }
}
