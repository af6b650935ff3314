//! How much of the sky each place in a crown sees, and in which direction.

use glam::{IVec3, Vec3, Vec4, ivec3};

const SIDE: i32 = 16;
/// The share of a card's area that stops light, from any one side.
const OPACITY: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct Lighting {
    /// From 0 to 1.
    pub openness: f32,
    /// Where most light comes from. Leaves that take it for their normal look like one soft mass.
    pub outward: Vec3,
}

/// A grid over the leaves.
pub struct Light {
    low: Vec3,
    cell: Vec3,
    /// The way outward, and the openness.
    cells: Vec<Vec4>,
}

fn index(cell: IVec3) -> usize {
    (cell.x + SIDE * (cell.y + SIDE * cell.z)) as usize
}

fn all_cells() -> impl DoubleEndedIterator<Item = IVec3> {
    (0..SIDE.pow(3)).map(|it| ivec3(it % SIDE, it / SIDE % SIDE, it / SIDE / SIDE))
}

impl Light {
    /// From the middle and the area of each card.
    pub fn among(cards: &[(Vec3, f32)]) -> Self {
        let first = cards.first().map_or(Vec3::ZERO, |card| card.0);
        let (low, high) =
            cards.iter().fold((first, first), |(low, high), it| (low.min(it.0), high.max(it.0)));
        let cell = (high - low + 0.5) / (SIDE - 3) as f32;
        let mut light =
            Self { low: low - cell, cell, cells: vec![Vec4::ZERO; SIDE.pow(3) as usize] };
        let mut densities = vec![0.0; light.cells.len()];
        for &(center, area) in cards {
            let at = ((center - light.low) / cell).round().as_ivec3();
            densities[index(at.clamp(IVec3::ZERO, IVec3::splat(SIDE - 1)))] +=
                area * OPACITY / cell.element_product();
        }
        let steps = (0..27).map(|it| ivec3(it % 3, it / 3 % 3, it / 9) - 1);
        let mut total = 0.0;
        for step in steps.filter(|step| step.length_squared() % 2 == 1) {
            let way = step.as_vec3().normalize();
            let weight = 1.2 + way.y;
            total += weight;
            let clear = clearness(&densities, step, (step.as_vec3() * cell).length());
            for (sum, it) in light.cells.iter_mut().zip(clear) {
                *sum += way.extend(weight) * it;
            }
        }
        for sum in &mut light.cells {
            sum.w /= total;
        }
        light
    }

    /// Of the leaves' bounds, with a margin.
    pub fn size(&self) -> Vec3 {
        self.cell * (SIDE - 3) as f32 + 0.5
    }

    pub fn at(&self, point: Vec3) -> Lighting {
        let at =
            ((point - self.low) / self.cell).clamp(Vec3::ZERO, Vec3::splat(SIDE as f32 - 1.001));
        let (corner, within) = (at.as_ivec3(), at.fract());
        let row = |y: i32, z: i32| {
            let first = index(corner + ivec3(0, y, z));
            self.cells[first].lerp(self.cells[first + 1], within.x)
        };
        let [front, back] = [0, 1].map(|z| row(0, z).lerp(row(1, z), within.y));
        let sum = front.lerp(back, within.z);
        Lighting {
            openness: sum.w,
            outward: (sum.truncate().normalize_or_zero() + Vec3::Y * 0.5).normalize(),
        }
    }
}

/// For each cell, the share of the light from one direction that reaches it.
fn clearness(densities: &[f32], step: IVec3, length: f32) -> Vec<f32> {
    let mut depths = vec![0.0; densities.len()];
    let deepen = |cell: IVec3| {
        let next = cell + step;
        if next.min_element() >= 0 && next.max_element() < SIDE {
            let density = densities[index(next)].midpoint(densities[index(cell)]);
            depths[index(cell)] = depths[index(next)] + density * length;
        }
    };
    // Each cell comes after its neighbour towards the light.
    if step.dot(ivec3(1, SIDE, SIDE * SIDE)) > 0 {
        all_cells().rev().for_each(deepen);
    } else {
        all_cells().for_each(deepen);
    }
    depths.into_iter().map(|depth| (-depth).exp()).collect()
}
