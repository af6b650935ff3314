//! Another player, and all that they own, is shown a little in the past, so that there is always a
//! later state to move towards. One delay serves both, which is why a ball leaves the hand that throws it.

use std::collections::VecDeque;

use super::{Figure, Hand};

/// Three seconds of packets.
const REMEMBERED: usize = 60;
/// The share of packets that is in time. Waiting for the rest would delay them all.
const IN_TIME: f64 = 0.9;
const LONGEST_DELAY: f64 = 1.0;
/// Playback runs at most this much fast or slow while the delay changes.
const SLEW: f64 = 0.1;
/// A head that goes further than this between two states has teleported, in metres.
const TELEPORT: f32 = 1.5;

/// Something at a time on the common clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timed<T> {
    pub time: f64,
    pub value: T,
}

/// States in the order of their times.
pub struct Timeline<T>(VecDeque<Timed<T>>);

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy> Timeline<T> {
    /// It replaces any that are later: those are from an earlier owner, or from before a clock was set back.
    pub fn push(&mut self, state: Timed<T>) {
        self.0.retain(|earlier| earlier.time < state.time);
        if self.0.len() == 2 * REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(state);
    }

    /// Takes out all that are due, and returns the last of them.
    pub fn take_due(&mut self, is_due: impl Fn(&Timed<T>) -> bool) -> Option<Timed<T>> {
        std::iter::from_fn(|| self.0.pop_front_if(|state| is_due(state))).last()
    }

    pub fn newest(&self) -> Option<Timed<T>> {
        self.0.back().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Timeline<Figure> {
    /// Between two states, or at the nearest if there are not two.
    pub fn figure_at(&self, time: f64) -> Option<Figure> {
        let next = self.0.partition_point(|state| state.time <= time);
        let before = self.0.get(next.saturating_sub(1))?;
        let Some(after) = self.0.get(next).filter(|_| next > 0) else { return Some(before.value) };
        let share = ((time - before.time) / (after.time - before.time)) as f32;
        let (mut figure, goal) = (before.value, after.value);
        if figure.head.position.distance(goal.head.position) < TELEPORT {
            figure.head = figure.head.towards(goal.head, share);
            for (hand, goal) in figure.hands.iter_mut().zip(goal.hands) {
                if let (Some(Hand { pose, .. }), Some(goal)) = (hand, goal) {
                    *pose = pose.towards(goal.pose, share);
                }
            }
        }
        Some(figure)
    }
}

/// How far in the past one peer is shown.
#[derive(Default)]
pub struct Delay {
    pub seconds: f64,
    wanted: f64,
    newest: Option<f64>,
    /// As each state arrived, how old the newest before it had become.
    needs: VecDeque<f64>,
}

impl Delay {
    pub fn observe(&mut self, time: f64, now: f64) {
        let last = self.newest.replace(time).unwrap_or(time);
        if self.needs.len() == REMEMBERED {
            self.needs.pop_front();
        }
        self.needs.push_back((now - last).clamp(0.0, LONGEST_DELAY));
        let mut needs = Vec::from(self.needs.clone());
        needs.sort_by(f64::total_cmp);
        self.wanted = needs[(needs.len() as f64 * IN_TIME) as usize];
        if needs.len() < 5 {
            self.seconds = self.wanted;
        }
    }

    pub fn advance(&mut self, step: f64) {
        self.seconds += (self.wanted - self.seconds).clamp(-SLEW * step, SLEW * step);
    }
}
