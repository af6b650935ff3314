//! Plays random games in a [`World`] and in a plain, slow model of the rule, which have to agree.

mod game;
mod model;
mod physics;

use game::{Action, Game};
use proptest::prelude::*;

use super::*;

fn action() -> impl Strategy<Value = Action> {
    let (thing, step, laps) = (|| 0..model::THINGS, || -0.45..0.45, || -7..7i64);
    prop_oneof![
        4 => step().prop_map(Action::Walk),
        1 => laps().prop_map(Action::Teleport),
        4 => (thing(), step()).prop_map(|(thing, step)| Action::Move(thing, step)),
        1 => (thing(), laps()).prop_map(|(thing, laps)| Action::SetTurns(thing, laps)),
        1 => thing().prop_map(Action::Grab),
        1 => (thing(), thing()).prop_map(|(thing, holder)| Action::Give(thing, holder)),
        1 => thing().prop_map(Action::Drop),
        1 => thing().prop_map(Action::ReparentToRig),
        1 => thing().prop_map(Action::ReparentToLevel),
        1 => (thing(), 0..3i64).prop_map(|(thing, turn)| Action::ReparentToRoom(thing, turn)),
        1 => thing().prop_map(Action::Free),
        2 => (1..15usize).prop_map(Action::Wait),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_world_agrees_with_the_model(
        seed: u64,
        period in 1..5i64,
        actions in prop::collection::vec(action(), 1..80),
    ) {
        let mut game = Game::new(seed, period);
        for action in actions {
            game.play(action);
        }
    }
}

#[test]
fn what_stands_still_is_not_asked_for_its_pose() {
    let mut game = Game::new(1, 3);
    game.play(Action::Wait(15));
    let restless = game.model.things.iter().flatten().filter(|thing| thing.is_restless()).count();
    assert!(restless < model::THINGS);
    // The rig is awake too.
    assert_eq!(game.world.awake.len(), restless + 1);
}

#[test]
fn a_new_room_leaves_the_viewer_in_the_one_that_it_was_in() {
    let poses = slotmap::SlotMap::<Key, glam::Affine3A>::with_key();
    let mut world = World::default();
    let viewer = Some(glam::Vec3::NEG_X);
    let mut settings =
        Settings { period: 3, is_period_automatic: true, viewer, ..Settings::default() };
    world.step(Phase::Frame, settings, vec![Event::SetViewer(Some(Turns::new(4.5)))], &poses);
    settings.period = 4;
    world.step(Phase::Frame, settings, Vec::new(), &poses);
    assert_eq!(world.view().viewer.net(), 1.5);

    // A count that is set as the room is added is meant for the new period.
    settings.period = 5;
    world.step(Phase::Frame, settings, vec![Event::SetViewer(Some(Turns::new(4.5)))], &poses);
    assert_eq!(world.view().viewer.net(), 4.5);
}
