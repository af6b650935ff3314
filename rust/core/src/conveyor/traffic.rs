//! How fast each piece of cargo may go, so that it queues without pressing and merges by turns.
//!
//! Places are in metres along the way that a belt runs, whichever way its curve does.

use std::ops::Range;

/// In m/s². Well within friction, so that stacks stay stacks.
pub const BRAKING: f32 = 3.0;
/// Between pieces in a queue, and between pieces of two streams that merge, in metres.
pub const GAP: f32 = 0.1;
const MERGING_GAP: f32 = 0.45;
/// A piece whose front is further than this past a line cannot be held behind it.
const OVERSHOOT: f32 = 0.15;

/// A belt, measured along its flow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// In metres.
    pub length: f64,
    /// Whether it is a loop.
    pub is_closed: bool,
    /// Whether it runs from its curve's finish to its start.
    pub is_reversed: bool,
}

impl Flow {
    /// From an offset on the curve to a place, and back.
    pub fn flip(&self, offset: f64) -> f64 {
        if self.is_reversed { self.length - offset } else { offset }
    }

    /// Turns a stretch of offsets into one of places, or back.
    pub fn flip_range(&self, range: Range<f64>) -> Range<f64> {
        let (a, b) = (self.flip(range.start), self.flip(range.end));
        a.min(b)..a.max(b)
    }

    /// The same place within the first lap of a loop.
    pub fn wrap(&self, place: f64) -> f64 {
        if self.is_closed { place.rem_euclid(self.length) } else { place }
    }

    /// How far `to` is ahead of `from`. On a loop, it is never more than `behind` behind.
    pub fn ahead(&self, from: f64, to: f64, behind: f32) -> f32 {
        let (way, behind) = (to - from, f64::from(behind));
        (if self.is_closed { (way + behind).rem_euclid(self.length) - behind } else { way }) as f32
    }
}

/// One piece of cargo in a queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// The caller's name for it.
    pub id: i64,
    /// The place of its middle.
    pub at: f64,
    /// Half of its length.
    pub reach: f32,
    /// What it is allowed.
    pub speed: f32,
}

/// The speed from which a piece can still slow to `final_speed` in `room` metres.
pub fn approach(room: f32, final_speed: f32) -> f32 {
    let braking = (final_speed * final_speed + 2.0 * BRAKING * room.max(0.0)).sqrt();
    // The last few centimetres are eased, or the piece would overshoot in one step.
    braking.min(final_speed + (room - 0.002) * 10.0).max(0.0)
}

/// From how far away a piece at `speed` has to heed what is in its way.
pub fn horizon(speed: f32) -> f32 {
    speed * speed / (2.0 * BRAKING) + speed * 0.1 + 0.4
}

/// Whether it is too late to hold a piece whose front is `room` metres before a line.
pub fn is_past_line(room: f32) -> bool {
    room < -OVERSHOOT
}

impl Piece {
    /// The limit that `leader` sets, `ahead` metres on. Cargo that nothing holds back may touch.
    pub fn behind(&self, leader: &Piece, ahead: f32, belt_speed: f32) -> f32 {
        if leader.speed >= belt_speed - 1e-3 {
            return f32::INFINITY;
        }
        approach(ahead - self.reach - leader.reach - GAP, leader.speed)
    }
}

/// A line that pieces pass only when they are let through.
#[derive(Debug, Default)]
pub struct Gate {
    /// Whether all may pass.
    pub is_open: bool,
    /// How many more may pass while it is closed.
    pub credit: usize,
    /// Whether a piece is about to cross it or is across it, since this was last reset.
    pub is_busy: bool,
    /// Those that have been let through, since this was last emptied.
    pub released: Vec<i64>,
    passes: Vec<i64>,
}

impl Gate {
    /// The limit on a piece whose middle is `ahead` metres before the gate. The foremost asks first.
    pub fn limit(&mut self, piece: &Piece, ahead: f32, belt_speed: f32) -> f32 {
        let (room, has_pass) = (ahead - piece.reach - 0.06, self.passes.contains(&piece.id));
        if ahead + piece.reach < -0.03 {
            self.passes.retain(|&id| id != piece.id);
            return f32::INFINITY;
        }
        if !has_pass && room > -OVERSHOOT {
            if room > horizon(belt_speed) || (!self.is_open && self.credit == 0) {
                return approach(room, 0.0);
            }
            self.credit = self.credit.saturating_sub(1);
            self.released.push(piece.id);
            // Pieces that were taken off the belt never hand theirs in.
            self.passes.drain(..self.passes.len().saturating_sub(32));
            self.passes.push(piece.id);
        }
        self.is_busy = true;
        f32::INFINITY
    }
}

/// A stretch where streams merge. Pieces enter it in the order of their tickets.
#[derive(Debug)]
pub struct Crossing {
    /// The place at which it begins.
    pub start: f64,
    /// In metres.
    pub length: f32,
    tickets: Vec<Ticket>,
}

/// A piece that is bound for a crossing.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// Its `at` is from the crossing's start, as if it were on the main belt.
    pub piece: Piece,
    /// The belt that it is on.
    pub stream: i64,
    /// From its front to the line that it waits behind.
    pub room: f32,
}

#[derive(Debug)]
struct Ticket {
    claim: Claim,
    age: u8,
}

impl Claim {
    /// Whether the piece is past the line that it would wait at.
    pub fn has_entered(&self) -> bool {
        is_past_line(self.room)
    }
}

impl Crossing {
    /// An empty crossing.
    pub fn new(start: f64, length: f32) -> Self {
        Self { start, length, tickets: Vec::new() }
    }

    /// Once a tick. A piece that no longer asks loses its turn.
    pub fn age(&mut self) {
        self.tickets.retain_mut(|ticket| {
            ticket.age += 1;
            ticket.age < 3
        });
    }

    /// How fast a piece that wants to cross may go. It is given a ticket when its time comes.
    pub fn limit(&mut self, claim: Claim) -> f32 {
        let at_line = if claim.has_entered() { 0.0 } else { approach(claim.room, 0.0) };
        let Some(index) = self.ticket_for(claim) else { return at_line };
        self.tickets[index] = Ticket { claim, age: 0 };
        let Claim { piece, .. } = claim;
        let behind = |Claim { piece: leader, .. }: Claim| {
            let room = (leader.at - piece.at) as f32 - leader.reach - piece.reach - MERGING_GAP;
            let may_follow = room > 0.0 || claim.has_entered();
            at_line.max(if may_follow { approach(room, leader.speed) } else { 0.0 })
        };
        // Mouths may lie far apart, so the last ticket need not be that of the hindmost piece.
        let before = self.tickets[..index].iter().map(|ticket| ticket.claim);
        before.filter(|it| it.stream != claim.stream).map(behind).fold(f32::INFINITY, f32::min)
    }

    fn ticket_for(&mut self, claim: Claim) -> Option<usize> {
        let claims = || self.tickets.iter().map(|ticket| ticket.claim);
        if let Some(index) = claims().position(|it| it.piece.id == claim.piece.id) {
            // Cargo can be pushed out of order, and would then wait for a piece that it blocks.
            let is_blocked = |it: Claim| {
                it.piece.at < claim.piece.at && (it.stream == claim.stream || claim.has_entered())
            };
            let earlier = claims().take(index).position(is_blocked).unwrap_or(index);
            self.tickets[earlier..=index].rotate_right(1);
            return Some(earlier);
        }
        let waiting = || claims().filter(|it| !it.has_entered());
        let is_behind = |it: Claim| it.stream == claim.stream && it.piece.at < claim.piece.at;
        let index = if claim.has_entered() {
            claims().take_while(|it| it.has_entered() && it.piece.at > claim.piece.at).count()
        } else if let Some(index) = claims().position(is_behind) {
            // It was put down in front of one whose turn it would otherwise block.
            index
        } else if waiting().any(|it| it.stream == claim.stream)
            && waiting().any(|it| it.stream != claim.stream)
        {
            // While another stream waits, each has one turn at a time.
            return None;
        } else {
            self.tickets.len()
        };
        self.tickets.insert(index, Ticket { claim, age: 0 });
        Some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: f32 = 1.0 / 60.0;

    fn row(first_id: i64, count: i64) -> Vec<Piece> {
        let piece =
            |index| Piece { id: first_id + index, at: -4.0 - index as f64, reach: 0.3, speed: 2.0 };
        (0..count).map(piece).collect()
    }

    /// Moves a row for one step, at 2 m/s or as `limit` and the piece in front allow.
    fn advance(row: &mut [Piece], mut limit: impl FnMut(&Piece) -> f32) {
        for index in 0..row.len() {
            let piece = row[index];
            let leader = row[..index].last();
            let following =
                leader.map_or(2.0, |it| piece.behind(it, (it.at - piece.at) as f32, 2.0));
            row[index].speed = limit(&piece).min(following).min(2.0);
            row[index].at += f64::from(row[index].speed * STEP);
        }
    }

    #[test]
    fn a_gate_queues_pieces_apart_and_lets_through_as_many_as_it_is_told() {
        let (mut gate, mut pieces) = (Gate::default(), row(0, 6));
        for (credit, past) in [(0, 0), (1, 1), (3, 4)] {
            gate.credit = credit;
            for _ in 0..600 {
                advance(&mut pieces, |it| gate.limit(it, -it.at as f32, 2.0));
            }
            assert_eq!(pieces.iter().filter(|piece| piece.at > -0.3).count(), past);
            assert!(pieces.windows(2).all(|pair| pair[0].at - pair[1].at > 0.69));
        }
        assert_eq!(gate.released, [0, 1, 2, 3]);
    }

    #[test]
    fn a_piece_that_is_pushed_in_out_of_turn_goes_first() {
        let mut crossing = Crossing::new(0.0, 2.0);
        let claim = |id, at: f32| Claim {
            piece: Piece { id, at: at.into(), reach: 0.3, speed: 0.0 },
            stream: id,
            room: -at - 0.3,
        };
        assert!(crossing.limit(claim(0, -0.5)) > 0.0);
        assert_eq!(crossing.limit(claim(1, -0.3)), 0.0);
        assert!(crossing.limit(claim(1, 0.5)) > 0.0);
    }

    #[test]
    fn two_full_streams_take_turns() {
        let (mut crossing, mut streams) = (Crossing::new(0.0, 2.0), [row(0, 9), row(100, 9)]);
        for _ in 0..2400 {
            crossing.age();
            for (stream, pieces) in (0..).zip(&mut streams) {
                advance(pieces, |&piece| match -piece.at as f32 - piece.reach {
                    room if (-3.0..horizon(2.0)).contains(&room) => {
                        crossing.limit(Claim { piece, stream, room })
                    }
                    _ => f32::INFINITY,
                });
            }
        }
        let mut all = streams.concat();
        all.sort_by(|a, b| b.at.total_cmp(&a.at));
        assert!(all[17].at > 3.0);
        for pair in all.windows(2) {
            assert!(
                pair[0].at - pair[1].at > 0.9 && pair[0].id / 100 != pair[1].id / 100,
                "{pair:?}"
            );
        }
    }
}
