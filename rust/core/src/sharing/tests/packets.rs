use glam::{Quat, Vec3};
use proptest::prelude::*;

use super::network::*;
use crate::sharing::greeting::{self, Greeting, Refusal};
use crate::sharing::wire::{self, Fault, Header, Item, MARK};
use crate::sharing::*;

fn packet(items: &[Item]) -> Vec<u8> {
    let header = wire::encode(&Header { number: 1 << 20, ..Header::default() });
    [MARK].into_iter().chain(header).chain(items.iter().flat_map(wire::encode)).collect()
}

fn every_item() -> Vec<Item> {
    vec![
        Item::Figure { seat: 2, age: 0, figure: Figure::default() },
        Item::Body { key: key(0), owner: 2, epoch: 50, age: 0, state: at(7.0, MOVING) },
        Item::Setting { key: key(0), value: Value::Number(1.0) },
        Item::GiveBack { key: key(0) },
        Item::Owner { key: key(0), owner: 1, epoch: 50, is_answer: true },
        Item::Joined { seat: 9, peer: 9, name: "Nobody".into() },
        Item::Left { seat: 2 },
        Item::Spawned { key: key(5), origin: Origin { spawner: key(6), scene: 0 } },
        Item::Gone { key: key(0) },
        Item::CaughtUp,
        Item::Claim { key: key(0), epoch: 1, cause: Cause::Hit },
    ]
}

#[test]
fn a_guest_cannot_move_what_is_anothers_or_speak_for_them_or_for_the_host() {
    let mut network = Network::new(2, 1, 1);
    network.of(2).claim(key(0), Cause::Grab);
    network.put(2, key(0), at(3.0, HELD));
    network.run(1.0);
    let events = network.peers[&HOST].events.len();
    network.of(HOST).receive(1, &packet(&every_item())).unwrap();
    for _ in 0..60 {
        network.tick();
        let host = &network.peers[&HOST];
        assert_eq!((host.shown[&key(0)], host.events.len()), (at(3.0, HELD), events));
        assert_eq!(host.replica.figure_of(2, 0.0).unwrap().head.position.y, 20.0);
    }
    assert_eq!(network.leaders(key(0)), [2; 3]);
}

#[test]
fn nan_oversized_and_too_frequent_packets_are_dropped() {
    let mut network = Network::new(1, 1, 1);
    let host = network.of(HOST);
    let nan = Item::Setting { key: key(0), value: Value::Color([0.0, f32::NAN, 0.0, 0.0]) };
    assert_eq!(host.receive(1, &packet(&[nan])), Err(Fault::NotFinite));
    assert_eq!(host.receive(1, &packet(&vec![Item::CaughtUp; 1200])), Err(Fault::TooLarge));
    let read = (0..5000).filter(|_| host.receive(1, &packet(&[])) != Err(Fault::TooFrequent));
    assert!((700..=750).contains(&read.count()));
    host.advance(0.1);
    assert_eq!(host.receive(1, &packet(&[])), Ok(()));
}

#[test]
fn names_are_one_short_line_and_other_versions_are_known() {
    assert_eq!(greeting::plain(" [b]Zoë\n\u{202e}\0 森 "), "[b]Zoë 森");
    assert_eq!(greeting::plain(&"森".repeat(999)).chars().count(), greeting::MAX_NAME);
    let mut bytes = Greeting::Challenge([3; 16]).to_bytes();
    assert_eq!(Greeting::from_bytes(&bytes), Ok(Greeting::Challenge([3; 16])));
    bytes[0] += 1;
    assert_eq!(Greeting::from_bytes(&bytes), Err(Refusal::Protocol));
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn a_pose_arrives_within_a_millimetre_and_a_quarter_of_a_degree(
        position in prop::array::uniform3(-500f32..500.0),
        axis in prop::array::uniform3(-7f32..7.0),
    ) {
        let pose = Pose { position: position.into(), rotation: Quat::from_scaled_axis(axis.into()) };
        let read: Pose = postcard::from_bytes(&wire::encode(&Pose::of(&pose.transform()))).unwrap();
        prop_assert!(read.position.distance(pose.position) < 1e-3);
        let turned = Pose { position: pose.position, ..read };
        prop_assert!(turned.gap(pose) < 0.125f32.to_radians());
    }

    #[test]
    fn whatever_is_sent_or_damaged_arrives_finite(
        position: [f32; 3],
        wild in prop::sample::select(vec![f32::NAN, f32::INFINITY, 0.0]),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..6),
    ) {
        let pose = Pose { position: position.into(), rotation: Quat::from_array([wild; 4]) };
        let motion = Motion::Moving { velocity: Vec3::splat(wild), spin: position.into(), is_falling: true };
        let state = BodyState { pose, motion, turn: Some(Turn::new(0, wild.into())) };
        let mut bytes = packet(&[vec![Item::Body { key: key(1), owner: 0, epoch: 0, age: 0, state }], every_item()].concat());
        for (index, byte) in damage {
            *index.get_mut(&mut bytes) = byte;
        }
        let (mut host, mut guest) = (Replica::host(), Replica::guest(1));
        host.admit(1, 2, "");
        for (replica, from) in [(&mut host, 1), (&mut guest, HOST)] {
            for index in 0..2 {
                replica.add_body(key(index), true);
            }
            _ = replica.receive(from, &bytes);
            replica.advance(2.0);
            for Due { state, late, .. } in replica.take_due() {
                prop_assert!(state.pose.transform().is_finite() && state.pose.rotation.is_normalized() && late >= 0.0);
            }
            for parcel in replica.take_parcels() {
                prop_assert!(wire::decode(&parcel.bytes).is_ok());
            }
        }
    }
}
