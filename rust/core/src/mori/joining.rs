//! Chooses what suits a place: the kind of a way, and the shape of a house.

use glam::{Affine3A, Quat, Vec3};

use super::builder::Builder;
use super::deck::lift;
use super::design::{Design, House, Roof, Stair, StairKind};
use super::layout::{Bridge, Kind, Shape};
use super::near;
use super::outline::Outline;
use super::stair::Laid;

/// The steepest that a bridge is chosen for, in metres up for each metre along.
const BRIDGE_SLOPE: f32 = 0.17;
/// Up to this height, a ramp comes before stairs.
const RAMP_HEIGHT: f32 = 1.0;

/// Any kind of way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Join {
    /// A bridge or a ladder.
    Span(Kind),
    /// Stairs, a ramp or a spiral.
    Stair(StairKind),
}

impl Design {
    pub(super) fn join(&mut self, join: Join, floors: [usize; 2], width: f32) {
        let word = match join {
            Join::Span(kind) => format!("{kind:?}"),
            Join::Stair(kind) => format!("{kind:?}"),
        };
        let [from, to] = floors.map(|floor| &self.layout.floors[floor].name);
        let (name, floors) = (format!("{from}{word}To{to}"), floors.map(Some));
        match join {
            Join::Span(kind) => {
                self.layout.bridges.push(Bridge { name, kind, floors, width, ..Bridge::default() })
            }
            Join::Stair(kind) => {
                self.stairs.push(Stair { name, kind, floors, width, ..Stair::default() })
            }
        }
    }

    /// The kinds that two floors' heights and their gap suggest, the best first.
    pub(super) fn joins(&self, floors: [usize; 2]) -> Vec<Join> {
        use StairKind::{Ramp, Spiral, Stairs};
        let [a, b] = floors.map(|floor| &self.layout.floors[floor]);
        let height = (a.transform.translation.y - b.transform.translation.y).abs();
        let [a, b] = [a, b].map(|floor| Outline::of_floor(floor).unwrap_or_default());
        let gap = |a: &Outline, b: &Outline| {
            a.edges().map(|[corner, _]| -b.depth(corner)).fold(f32::MAX, f32::min)
        };
        let gap = gap(&a, &b).min(gap(&b, &a));
        let [bridge, ladder] = [Kind::Bridge, Kind::Ladder].map(Join::Span);
        let [stairs, ramp, spiral] = [Stairs, Ramp, Spiral].map(Join::Stair);
        match () {
            _ if height <= (BRIDGE_SLOPE * gap).max(0.1) => vec![bridge, ramp, stairs],
            _ if height <= RAMP_HEIGHT => vec![ramp, stairs, bridge],
            _ if gap > 0.0 => vec![stairs, bridge, ladder],
            _ if height > 3.2 => vec![spiral, stairs, ladder],
            _ => vec![stairs, spiral, ladder],
        }
    }
}

impl Builder {
    /// The first kind that suits two of a design's floors and can be walked, or else the one that suits best.
    pub fn best_join(&mut self, design: &Design, floors: [usize; 2]) -> Join {
        let joins = design.joins(floors);
        let is_sound = |&&join: &&Join| {
            let mut trial = design.clone();
            trial.join(join, floors, Bridge::default().width);
            let plan = self.planner.plan(&trial);
            match join {
                Join::Span(_) => {
                    matches!(plan.spans.last(), Some(Some((span, _))) if span.hindrance().is_none())
                }
                Join::Stair(_) => {
                    matches!(plan.stairs.last(), Some(Ok(laid)) if laid.way.hindrance().is_none())
                }
            }
        };
        *joins.iter().find(is_sound).unwrap_or(&joins[0])
    }

    /// The same for a way from a floor down to the ground.
    pub fn best_descent(&mut self, design: &Design, floor: usize) -> StairKind {
        let mut trial = design.clone();
        let (kind, floors) = (StairKind::Spiral, [Some(floor), None]);
        trial.stairs.push(Stair { kind, floors, to_ground: true, ..Stair::default() });
        let plan = self.planner.plan(&trial);
        let is_sound = |laid: &Laid| laid.way.hindrance().is_none() && laid.way.is_round_trunk();
        if matches!(plan.stairs.last(), Some(Ok(laid)) if is_sound(laid)) {
            kind
        } else {
            StairKind::Stairs
        }
    }

    /// A house where a floor has most room, or round a trunk if there is no room beside it.
    pub fn best_house(&mut self, design: &Design, floor: usize) -> Result<House, &'static str> {
        let plan = self.planner.plan(design);
        let home = plan.home(Some(floor)).map_err(|_| "a house needs a sound floor")?;
        let (deck, marker) = (&plan.decks[home.deck], design.layout.floors[floor].transform);
        let near = plan.near(near::around(deck, 3.0, 3.0));
        let stairs = near
            .stairs
            .iter()
            .flat_map(|way| [way.footprint(deck.height, 1.0), way.opening.inset(-0.5)]);
        let taken: Vec<Outline> =
            near.houses.iter().map(|it| it.outline.inset(-1.0)).chain(stairs).collect();
        let free = home.floor.outline.without(&Outline::union(&taken));
        let (beside, room) = free.within(&deck.outline).heart();
        let (middle, whole_room) = free.heart();
        let (at, shape, roof) = match () {
            _ if room > 3.0 => (beside, House::default().shape, Roof::Gable),
            _ if room > 2.3 => (beside, Shape::Circle { radius: room - 0.7 }, Roof::Hip),
            _ => (middle, Shape::Circle { radius: (whole_room - 1.5).clamp(1.5, 3.2) }, Roof::Hip),
        };
        let heading = marker.transform_vector3(Vec3::X);
        let turn = Quat::from_rotation_y((-heading.z).atan2(heading.x));
        let transform = Affine3A::from_rotation_translation(turn, lift(at, deck.height));
        Ok(House { transform, shape, roof, ..House::default() })
    }
}
