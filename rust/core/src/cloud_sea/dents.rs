//! The dents that movers leave: a field from 0 to 1, kept in tiles only where there are any.

use std::num::NonZeroU32;

use glam::{IVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

/// The distance between samples, in metres.
pub const CELL: f32 = 0.25;
/// Samples along a tile's side. Neighbouring tiles share their borders, so each stands alone.
pub const SIDE: usize = 33;
/// The side of a tile, in metres.
pub const TILE_SIZE: f32 = CELL * (SIDE - 1) as f32;
/// Past this many, the oldest tiles make way. They take 17 MiB, and three times that with claims.
pub const MAX_TILES: usize = 4096;
/// After this many half-lives a dent has gone.
const LIFETIME: f64 = 9.0;
/// A mover that goes further in one step was teleported, and leaves no furrow.
const LONGEST_STROKE: f32 = 50.0;

/// One square of the field.
pub struct Tile {
    /// Row by row along Z, as they were at `written`.
    pub samples: Box<[f32; SIDE * SIDE]>,
    /// Changes whenever the samples do.
    pub revision: u64,
    written: f64,
    /// Only where an owned stroke has been.
    claims: Option<Box<Claims>>,
}

/// Whose dent a stroke is, so that the field can be read without it.
pub type Owner = Option<NonZeroU32>;

/// Who pressed each sample deepest, and how deep anyone else did. All fade alike, so this stays true.
struct Claims {
    owners: [Owner; SIDE * SIDE],
    rivals: [f32; SIDE * SIDE],
}

impl Tile {
    /// `stroke` is measured from the tile's corner. Four samples are worked out at once.
    fn stamp(&mut self, stroke: &Stroke, strength: f32, half_step_fill: f32) {
        let (path, reach) = (stroke.to - stroke.from, stroke.radius * 3.0);
        let cell = |corner: Vec2| (corner / CELL).as_usizevec2().min([SIDE - 1; 2].into());
        let low = cell(stroke.from.min(stroke.to) - reach + CELL);
        let high = cell(stroke.from.max(stroke.to) + reach);
        let backward = -path / path.length_squared().max(1e-9);
        let steepness = 0.5 / stroke.radius;
        for column in (low.x..=high.x).step_by(4).map(|column| column.min(SIDE - 4)) {
            let x = (Vec4::new(0.0, 1.0, 2.0, 3.0) + column as f32) * CELL - stroke.to.x;
            let mut z = low.y as f32 * CELL - stroke.to.y;
            for row in low.y..high.y + 1 {
                let age = (x * backward.x + z * backward.y).max(Vec4::ZERO).min(Vec4::ONE);
                let (aside_x, aside_z) = (x + age * path.x, z + age * path.y);
                let distance = (aside_x * aside_x + aside_z * aside_z).sqrt();
                let ease = (1.5 - distance * steepness).max(Vec4::ZERO).min(Vec4::ONE);
                // The start of the stroke has had the whole step to refill.
                let left = ease * (1.0 - age * half_step_fill);
                let depths = left * left * (3.0 * strength - 2.0 * strength * ease);
                self.press(row * SIDE + column, depths, stroke.owner);
                z += CELL;
            }
        }
    }

    /// Presses four samples in a row. Doing so twice changes nothing.
    fn press(&mut self, first: usize, depths: Vec4, owner: Owner) {
        let four = first..first + 4;
        let samples = Vec4::from_slice(&self.samples[four.clone()]);
        if let Some(claims) = &mut self.claims {
            let (owners, rivals) =
                (&mut claims.owners[four.clone()], &mut claims.rivals[four.clone()]);
            for (lane, (claimant, rival)) in owners.iter_mut().zip(rivals).enumerate() {
                if *claimant != owner {
                    *rival = rival.max(depths[lane].min(samples[lane]));
                    *claimant = if depths[lane] > samples[lane] { owner } else { *claimant };
                }
            }
        }
        samples.max(depths).write_to_slice(&mut self.samples[four]);
    }

    fn sample(&self, index: usize, ignored: Owner) -> f32 {
        match &self.claims {
            Some(claims) if ignored.is_some() && claims.owners[index] == ignored => {
                claims.rivals[index]
            }
            _ => self.samples[index],
        }
    }
}

/// A mover's path over the last step.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Where it started, in the sea's X and Z.
    pub from: Vec2,
    /// Where it ended.
    pub to: Vec2,
    /// Half of the furrow's width, in metres.
    pub radius: f32,
    /// Lets a floating body ignore its own dent, into which it would otherwise sink for ever.
    pub owner: Owner,
}

/// A mover's radius at `height` above the undented waves: its dent opens as it comes down.
pub fn radius_at(radius: f32, height_base: f32, height: f32) -> f32 {
    radius * ((height_base - height) / height_base).clamp(0.0, 1.0)
}

/// The tile that a point is in.
pub fn tile_at(position: Vec2) -> IVec2 {
    (position / TILE_SIZE).floor().as_ivec2()
}

/// Tiles are not faded one by one: each remembers when it was written, in half-lives.
#[derive(Default)]
pub struct Dents {
    tiles: FxHashMap<IVec2, Tile>,
    clock: f64,
    /// The share of a dent that half of the last step has filled in.
    half_step_fill: f32,
    revision: u64,
}

impl Dents {
    /// The tiles that have a dent in them.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (IVec2, &Tile)> {
        self.tiles.iter().map(|(&key, tile)| (key, tile))
    }

    /// What a tile's samples have to be multiplied by now.
    pub fn fade(&self, tile: &Tile) -> f32 {
        (tile.written - self.clock).exp2() as f32
    }

    /// Lets every dent fill in for a time, which is given in half-lives.
    pub fn advance(&mut self, half_lives: f32) {
        self.clock += f64::from(half_lives);
        self.half_step_fill = 1.0 - (-half_lives / 2.0).exp2();
        self.tiles.retain(|_, tile| self.clock - tile.written < LIFETIME);
    }

    /// The memory that the tiles take.
    pub fn bytes(&self) -> usize {
        let claimed = self.tiles.values().filter(|tile| tile.claims.is_some()).count();
        self.tiles.len() * size_of::<[f32; SIDE * SIDE]>() + claimed * size_of::<Claims>()
    }

    /// How deeply a point is dented, from 0 to 1.
    pub fn at(&self, position: Vec2) -> f32 {
        self.at_without(position, None)
    }

    /// Interpolates over the same two triangles to a cell that are drawn.
    pub fn at_without(&self, position: Vec2, ignored: Owner) -> f32 {
        let key = tile_at(position);
        let Some(tile) = self.tiles.get(&key) else { return 0.0 };
        let place = (position - key.as_vec2() * TILE_SIZE) / CELL;
        let cell = place.floor().clamp(Vec2::ZERO, Vec2::splat((SIDE - 2) as f32));
        let (first, within) = (cell.y as usize * SIDE + cell.x as usize, place - cell);
        let [start, side, end] = [0, if within.x > within.y { 1 } else { SIDE }, SIDE + 1]
            .map(|step| tile.sample(first + step, ignored));
        let depth =
            start + (side - start) * within.max_element() + (end - side) * within.min_element();
        depth * self.fade(tile)
    }

    /// Presses in 1 within the stroke's radius, easing to 0 at three times that.
    pub fn stamp(&mut self, stroke: Stroke) {
        self.stamp_to(stroke, 1.0);
    }

    /// As [`Self::stamp`], but only as deep as `strength`, from 0 to 1.
    pub fn stamp_to(&mut self, mut stroke: Stroke, strength: f32) {
        if !(stroke.radius > 0.0 && strength > 0.0 && stroke.to.length() < 1e6) {
            return;
        }
        if !(0.0..=LONGEST_STROKE).contains(&stroke.from.distance(stroke.to)) {
            stroke.from = stroke.to;
        }
        let reach = stroke.radius * 3.0;
        let (low, high) = (stroke.from.min(stroke.to) - reach, stroke.from.max(stroke.to) + reach);
        for z in tile_at(low).y..=tile_at(high).y {
            for x in tile_at(low).x..=tile_at(high).x {
                let (key, fill) = (IVec2::new(x, z), self.half_step_fill);
                let origin = key.as_vec2() * TILE_SIZE;
                let local = Stroke { from: stroke.from - origin, to: stroke.to - origin, ..stroke };
                self.freshen(key, stroke.owner).stamp(&local, strength, fill);
            }
        }
    }

    /// The tile as it is now, ready to be written.
    fn freshen(&mut self, key: IVec2, owner: Owner) -> &mut Tile {
        if self.tiles.len() >= MAX_TILES && !self.tiles.contains_key(&key) {
            let oldest = self.tiles().min_by_key(|(_, tile)| tile.revision).map(|(key, _)| key);
            self.tiles.remove(&oldest.unwrap_or_default());
        }
        let blank = || Tile {
            samples: Box::new([0.0; SIDE * SIDE]),
            revision: 0,
            written: self.clock,
            claims: None,
        };
        let tile = self.tiles.entry(key).or_insert_with(blank);
        if tile.written < self.clock {
            let fade = (tile.written - self.clock).exp2() as f32;
            for sample in tile.samples.iter_mut() {
                *sample *= fade;
            }
            let rivals = tile.claims.iter_mut().flat_map(|claims| &mut claims.rivals);
            for rival in rivals {
                *rival *= fade;
            }
        }
        if owner.is_some() && tile.claims.is_none() {
            let unclaimed = Claims { owners: [None; SIDE * SIDE], rivals: [0.0; SIDE * SIDE] };
            tile.claims = Some(Box::new(unclaimed));
        }
        self.revision += 1;
        (tile.written, tile.revision) = (self.clock, self.revision);
        tile
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(at: Vec2, radius: f32) -> Stroke {
        Stroke { from: at, to: at, radius, owner: None }
    }

    #[test]
    fn a_dent_is_full_within_its_radius_and_gone_at_three() {
        let mut dents = Dents::default();
        dents.stamp(press(Vec2::ZERO, 1.0));
        for direction in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            assert_eq!(
                [1.0, 2.0, 3.0].map(|distance| dents.at(direction * distance)),
                [1.0, 0.5, 0.0]
            );
        }
        dents.advance(2.0);
        assert_eq!(dents.at(Vec2::ZERO), 0.25);
        dents.advance(8.0);
        assert_eq!(dents.tiles().len(), 0);
    }

    #[test]
    fn a_furrow_is_unbroken_and_the_same_at_any_frame_rate() {
        let furrow = |rate: u32| {
            let mut dents = Dents::default();
            for frame in 0..rate {
                let place = |frame: u32| Vec2::X * 30.0 * frame as f32 / rate as f32;
                dents.advance(1.0 / rate as f32);
                dents.stamp(Stroke { from: place(frame), ..press(place(frame + 1), 0.5) });
            }
            (0..300).map(|i| dents.at(Vec2::X * i as f32 / 10.0)).collect::<Vec<_>>()
        };
        for (slow, fast) in furrow(30).into_iter().zip(furrow(144)) {
            assert!(
                slow >= 0.499 && approx::abs_diff_eq!(slow / fast, 1.0, epsilon = 0.02),
                "{slow} against {fast}"
            );
        }
    }

    #[test]
    fn a_weak_stroke_is_as_wide_and_less_deep() {
        let mut dents = Dents::default();
        dents.stamp_to(press(Vec2::ZERO, 1.0), 0.25);
        assert_eq!([0.0, 2.0, 3.0].map(|x| dents.at(Vec2::X * x)), [0.25, 0.125, 0.0]);
    }

    #[test]
    fn an_owner_reads_all_dents_but_its_own() {
        let (mut dents, [boat, buoy]) = (Dents::default(), [1, 2].map(NonZeroU32::new));
        dents.stamp(press(Vec2::ONE, 1.0));
        dents.advance(2.0);
        dents.stamp(Stroke { owner: boat, ..press(Vec2::ONE, 1.0) });
        assert_eq!(dents.at_without(Vec2::ONE, boat), 0.25);
        dents.stamp(Stroke { owner: buoy, ..press(Vec2::new(3.0, 1.0), 1.0) });
        assert_eq!([boat, buoy, None].map(|who| dents.at_without(Vec2::ONE, who)), [0.5, 1.0, 1.0]);
    }

    #[test]
    fn memory_is_bounded_and_the_newest_dents_stay() {
        let mut dents = Dents::default();
        let place = |index: usize| Vec2::new(index as f32 * TILE_SIZE + 4.0, 4.0);
        for index in 0..MAX_TILES + 10 {
            dents.stamp(press(place(index), 0.3));
        }
        assert_eq!(dents.tiles().len(), MAX_TILES);
        assert_eq!((dents.at(place(9)), dents.at(place(10))), (0.0, 1.0));
    }
}
