//! The dents that movers leave: a field from 0 to 1, kept in tiles only where there are any.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

/// The distance between samples, in metres.
pub const CELL: f32 = 0.25;
/// Samples along a tile's side. Neighbouring tiles share their borders, so each stands alone.
pub const SIDE: usize = 33;
pub const TILE_SIZE: f32 = CELL * (SIDE - 1) as f32;
/// Past this many, the oldest tiles make way. They take 17 MiB.
pub const MAX_TILES: usize = 4096;
/// After this many half-lives a dent has gone.
const LIFETIME: f64 = 9.0;
/// A mover that goes further in one step was teleported, and leaves no furrow.
const LONGEST_STROKE: f32 = 50.0;

pub struct Tile {
    /// Row by row along Z, as they were at `written`.
    pub samples: Box<[f32; SIDE * SIDE]>,
    /// Changes whenever the samples do.
    pub revision: u64,
    written: f64,
}

/// A mover's path over the last step.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

/// A mover's radius at `height` above the undented waves: its dent opens as it comes down.
pub fn radius_at(radius: f32, height_base: f32, height: f32) -> f32 {
    radius * ((height_base - height) / height_base).clamp(0.0, 1.0)
}

pub fn tile_at(position: Vec2) -> IVec2 {
    (position / TILE_SIZE).floor().as_ivec2()
}

/// Tiles are not faded one by one: each remembers when it was written, in half-lives.
#[derive(Default)]
pub struct Dents {
    tiles: HashMap<IVec2, Tile>,
    clock: f64,
    last_step: f32,
    revision: u64,
}

impl Dents {
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (IVec2, &Tile)> {
        self.tiles.iter().map(|(&key, tile)| (key, tile))
    }

    /// What a tile's samples have to be multiplied by now.
    pub fn fade(&self, tile: &Tile) -> f32 {
        (tile.written - self.clock).exp2() as f32
    }

    pub fn advance(&mut self, half_lives: f32) {
        self.clock += f64::from(half_lives);
        self.last_step = half_lives;
        self.tiles.retain(|_, tile| self.clock - tile.written < LIFETIME);
    }

    pub fn at(&self, position: Vec2) -> f32 {
        let key = tile_at(position);
        let Some(tile) = self.tiles.get(&key) else { return 0.0 };
        let place = (position - key.as_vec2() * TILE_SIZE) / CELL;
        let cell = place.floor().clamp(Vec2::ZERO, Vec2::splat((SIDE - 2) as f32));
        let (first, weight) = (cell.y as usize * SIDE + cell.x as usize, place - cell);
        let row = |start: usize| {
            tile.samples[start] + (tile.samples[start + 1] - tile.samples[start]) * weight.x
        };
        (row(first) + (row(first + SIDE) - row(first)) * weight.y) * self.fade(tile)
    }

    /// Presses in 1 within the stroke's radius, easing to 0 at three times that.
    pub fn stamp(&mut self, mut stroke: Stroke) {
        if !(stroke.radius > 0.0 && stroke.to.length() < 1e6) {
            return;
        }
        if !(0.0..=LONGEST_STROKE).contains(&stroke.from.distance(stroke.to)) {
            stroke.from = stroke.to;
        }
        let reach = stroke.radius * 3.0;
        let (low, high) = (stroke.from.min(stroke.to) - reach, stroke.from.max(stroke.to) + reach);
        for z in tile_at(low).y..=tile_at(high).y {
            for x in tile_at(low).x..=tile_at(high).x {
                self.stamp_tile(IVec2::new(x, z), &stroke, low, high);
            }
        }
    }

    fn stamp_tile(&mut self, key: IVec2, stroke: &Stroke, low: Vec2, high: Vec2) {
        if self.tiles.len() >= MAX_TILES && !self.tiles.contains_key(&key) {
            let oldest = self.tiles().min_by_key(|(_, tile)| tile.revision).map(|(key, _)| key);
            self.tiles.remove(&oldest.unwrap_or_default());
        }
        let blank =
            || Tile { samples: Box::new([0.0; SIDE * SIDE]), revision: 0, written: self.clock };
        let tile = self.tiles.entry(key).or_insert_with(blank);
        if tile.written < self.clock {
            let fade = (tile.written - self.clock).exp2() as f32;
            tile.samples.iter_mut().for_each(|sample| *sample *= fade);
        }
        self.revision += 1;
        (tile.written, tile.revision) = (self.clock, self.revision);

        let origin = key.as_vec2() * TILE_SIZE;
        let cell =
            |corner: Vec2| ((corner - origin) / CELL).as_usizevec2().min([SIDE - 1; 2].into());
        let path = stroke.to - stroke.from;
        for z in cell(low).y..=cell(high).y {
            for x in cell(low).x..=cell(high).x {
                let from_end = origin + Vec2::new(x as f32, z as f32) * CELL - stroke.to;
                let age = (-from_end.dot(path) / path.length_squared().max(1e-9)).clamp(0.0, 1.0);
                let ease =
                    (1.5 - (from_end + path * age).length() / stroke.radius / 2.0).clamp(0.0, 1.0);
                // The start of the stroke has had the whole step to refill.
                let depth = ease * ease * (3.0 - 2.0 * ease) * (-age * self.last_step).exp2();
                tile.samples[z * SIDE + x] = tile.samples[z * SIDE + x].max(depth);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(at: Vec2, radius: f32) -> Stroke {
        Stroke { from: at, to: at, radius }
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
                dents.stamp(Stroke { from: place(frame), to: place(frame + 1), radius: 0.5 });
            }
            (0..300).map(|i| dents.at(Vec2::X * i as f32 / 10.0)).collect::<Vec<_>>()
        };
        for (slow, fast) in furrow(30).into_iter().zip(furrow(144)) {
            assert!(slow >= 0.499 && (slow / fast - 1.0).abs() < 0.02, "{slow} against {fast}");
        }
    }

    #[test]
    fn memory_is_bounded_and_the_newest_dents_stay() {
        let mut dents = Dents::default();
        let place = |index: usize| Vec2::new(index as f32 * TILE_SIZE + 4.0, 4.0);
        (0..MAX_TILES + 10).for_each(|index| dents.stamp(press(place(index), 0.3)));
        assert_eq!(dents.tiles().len(), MAX_TILES);
        assert_eq!((dents.at(place(9)), dents.at(place(10))), (0.0, 1.0));
    }
}
