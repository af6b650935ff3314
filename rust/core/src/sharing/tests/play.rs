use proptest::prelude::*;

use super::network::*;
use crate::sharing::smoothing::{Correction, News, RestWatch};
use crate::sharing::*;

#[test]
fn a_late_guest_finds_the_clock_and_sees_others_move_evenly() {
    let mut network = Network::new(1, 0, 1);
    network.join(2);
    network.run(5.0);
    let now = network.of(HOST).now();
    approx::assert_abs_diff_eq!(network.of(2).now(), now, epsilon = 0.012);
    let mut uneven = 0;
    for _ in 0..600 {
        let before = network.of(2).figure_of(1, 0.0).unwrap().head.position.x;
        network.tick();
        let stride = network.of(2).figure_of(1, 0.0).unwrap().head.position.x - before;
        uneven += u32::from((f64::from(stride) / STEP - 1.0).abs() > 0.25);
    }
    assert!(uneven < 45, "{uneven}");
    assert!((0.2..0.36).contains(&network.of(2).delay_of(1)));
}

#[test]
fn a_guests_clock_follows_a_host_that_has_stalled() {
    let mut network = Network::new(1, 0, 1);
    network.of(1).advance(3.0);
    network.run(1.5);
    approx::assert_abs_diff_eq!(network.of(1).now(), network.of(HOST).now(), epsilon = 0.03);
}

#[test]
fn of_two_who_grab_together_exactly_one_keeps_it() {
    for seed in 0..40 {
        let mut network = Network::new(3, 1, seed);
        for seat in [(seed % 2) as Seat, 2] {
            network.of(seat).claim(key(0), Cause::Grab);
            assert!(network.of(seat).leads(key(0)));
            network.put(seat, key(0), at(0.0, HELD));
        }
        network.run(1.5);
        let leaders = network.leaders(key(0));
        assert!(leaders.iter().all(|&it| it == leaders[0] && it != 3), "{leaders:?}");
    }
}

#[test]
fn what_is_held_can_be_taken_by_a_hand_but_not_by_a_hit() {
    for can_be_snatched in [true, false] {
        let mut network = Network::new(2, 1, 3);
        network.of(HOST).add_body(key(0), can_be_snatched);
        network.of(1).claim(key(0), Cause::Grab);
        network.put(1, key(0), at(0.0, HELD));
        for (cause, is_taken) in [(Cause::Hit, false), (Cause::Grab, can_be_snatched)] {
            network.run(1.0);
            network.of(2).claim(key(0), cause);
            network.run(1.0);
            assert_eq!(network.leaders(key(0)), [if is_taken { 2 } else { 1 }; 3]);
        }
    }
}

#[test]
fn resting_bodies_cost_nothing_and_moving_ones_stay_within_the_bandwidth() {
    let kilobits = |bodies: usize, moving: usize| {
        let mut network = Network::new(7, bodies, 5);
        network.run(6.0);
        for index in 0..moving {
            network.put(HOST, key(index), at(30.0, MOVING));
        }
        let before = network.peers[&1].received_bytes;
        network.run(5.0);
        assert!((0..moving).all(|index| network.peers[&1].shown[&key(index)] == at(30.0, MOVING)));
        (network.peers[&1].received_bytes - before) as f64 * 8.0 / 5e3
    };
    approx::assert_abs_diff_eq!(kilobits(1000, 0) / kilobits(0, 0), 1.0, epsilon = 0.05);
    assert!((90.0..115.0).contains(&kilobits(200, 64)));
}

#[test]
fn a_late_guest_is_told_of_settings_and_of_what_was_spawned_or_freed() {
    let (mut network, origin) = (Network::new(0, 2, 1), Origin { spawner: key(7), scene: 1 });
    let host = network.of(HOST);
    host.set_setting(key(8), Value::Number(2.5));
    host.remove_body(key(0), true);
    host.add_body(key(9), true);
    host.set_origin(key(9), origin);
    host.report(key(9), at(1.0, RESTING));
    network.join(1);
    network.run(1.5);
    for event in [
        Event::Joined(HOST),
        Event::Setting(key(8), Value::Number(2.5)),
        Event::Gone(key(0)),
        Event::Spawned(key(9), origin),
        Event::CaughtUp,
    ] {
        assert_eq!(
            network.peers[&1].events.iter().filter(|it| **it == event).count(),
            1,
            "{event:?}"
        );
    }
}

#[test]
fn a_correction_eases_all_the_way_and_a_creeping_body_is_not_at_rest_for_long() {
    let wanted = Pose { position: glam::Vec3::ONE, rotation: glam::Quat::from_rotation_x(2.0) };
    let (mut pose, mut correction) =
        (Pose::default(), Correction::between(Pose::default(), wanted));
    while !correction.is_done() {
        let next = correction.apply(pose, STEP as f32);
        assert!(next.gap(pose) < 0.45 && correction.short_of(wanted).gap(next) < 1e-4);
        pose = next;
    }
    assert!(pose.gap(wanted) < 1e-3);

    let (mut watch, mut told) = (RestWatch::default(), pose);
    for _ in 0..1000 {
        pose.position.x += 2e-5;
        told = if watch.observe(pose, STEP as f32) == News::Nothing { told } else { pose };
        assert!(told.gap(pose) < 0.004);
    }
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn after_any_game_all_agree_on_every_body(
        seed: u64,
        moves in prop::collection::vec((0..4u8, 0..2usize, 0..7u8, 0..12u32), 1..60),
    ) {
        let mut network = Network::new(3, 2, seed);
        for (turn, (seat, body, action, ticks)) in moves.into_iter().enumerate() {
            let (key, x) = (key(body), turn as f32);
            match action {
                0 | 1 => {
                    network.of(seat).claim(key, [Cause::Grab, Cause::Hit][usize::from(action)]);
                    network.put(seat, key, at(x, if action == 0 { HELD } else { MOVING }));
                }
                2 => network.put(seat, key, at(x, MOVING)),
                3 | 4 => network.put(seat, key, at(x, RESTING)),
                5 => network.of(seat).give_back(key),
                _ if seat != HOST => {
                    network.leave(seat);
                    network.run(0.7);
                    network.join(seat);
                }
                _ => {}
            }
            for _ in 0..ticks {
                network.tick();
            }
        }
        network.run(2.0);
        for key in [key(0), key(1)] {
            let leader = network.leaders(key)[0];
            if !network.peers[&leader].shown[&key].is_resting() {
                network.put(leader, key, at(99.0, RESTING));
            }
            network.run(2.0);
            prop_assert_eq!(network.leaders(key), [leader; 4]);
            for peer in network.peers.values() {
                prop_assert_eq!(peer.shown[&key], network.peers[&leader].shown[&key]);
            }
        }
    }
}
