//! The search for each attractor's nearest node.

use std::hint::select_unpredictable;

use glam::{IVec3, Vec3};

use super::growth::{Attractor, Node, Search};

/// The grid's cells to an attractor's reach. They are short along X, where a run of them is one slice.
const CELLS: Vec3 = Vec3::new(8.0, 2.0, 2.0);
const LANES: usize = 8;
const MAX_CELLS: f32 = 2e6;
/// Attractors are ordered by cells up to this many along each axis. A crown's shape follows the order.
const ORDERING_CELLS: IVec3 = IVec3::new(256, 64, 64);

/// Only new nodes can be nearer than the last, and only to the attractors in the cells around them.
pub struct Grid {
    reach: f32,
    cells: Cells,
    /// Where each attractor is among the blocks' lanes.
    places: Vec<u32>,
    /// Where each cell's attractors start.
    starts: Vec<u32>,
    blocks: Vec<Block>,
}

/// Consecutive attractors, laid out so that a node is measured against all of them without a branch.
#[derive(Clone, Default)]
struct Block {
    axes: [[f32; LANES]; 3],
    gaps: [f32; LANES],
    nodes: [u32; LANES],
}

impl Block {
    fn set(&mut self, lane: usize, attractor: &Attractor) {
        for axis in 0..3 {
            self.axes[axis][lane] = attractor.position[axis];
        }
        (self.gaps[lane], self.nodes[lane]) = (attractor.gap, attractor.node);
    }

    fn offer(&mut self, node: u32, position: Vec3) {
        let [x, y, z] = &self.axes;
        for lane in 0..LANES {
            let gap = Vec3::new(x[lane], y[lane], z[lane]).distance_squared(position);
            let is_nearer = gap < self.gaps[lane];
            self.gaps[lane] = select_unpredictable(is_nearer, gap, self.gaps[lane]);
            self.nodes[lane] = select_unpredictable(is_nearer, node, self.nodes[lane]);
        }
    }
}

#[derive(Clone, Copy)]
struct Cells {
    origin: Vec3,
    /// The length that holds `CELLS`.
    span: f32,
    size: IVec3,
}

impl Cells {
    fn at(&self, position: Vec3) -> IVec3 {
        ((position - self.origin) * CELLS / self.span).as_ivec3().clamp(IVec3::ZERO, self.size - 1)
    }

    fn slot(&self, cell: IVec3) -> usize {
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    fn slot_of(&self, attractor: &Attractor) -> usize {
        self.slot(self.at(attractor.position))
    }
}

impl Search for Grid {
    fn new(attractors: &mut [Attractor], reach: f32) -> Self {
        let positions = || attractors.iter().map(|attractor| attractor.position);
        let (origin, far) =
            (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max));
        let size = |span: f32| ((far - origin) * CELLS / span + 1.0).as_ivec3().max(IVec3::ONE);
        let ordering = Cells { origin, span: reach, size: size(reach).min(ORDERING_CELLS) };
        let (mut span, most) = (reach, MAX_CELLS.min(100.0 * (attractors.len() + 1) as f32));
        while size(span).as_vec3().element_product() > most {
            span *= 1.25;
        }
        let cells = Cells { origin, span, size: size(span) };
        attractors.sort_by_cached_key(|attractor| ordering.slot_of(attractor));

        let mut starts = vec![0; cells.size.element_product() as usize + 1];
        for attractor in attractors.iter() {
            starts[cells.slot_of(attractor)] += 1;
        }
        for slot in 1..starts.len() {
            starts[slot] += starts[slot - 1];
        }
        // Each cell is filled from its end, which leaves its start.
        let mut blocks = vec![Block::default(); attractors.len().div_ceil(LANES)];
        let place = |attractor: &Attractor| {
            let start = &mut starts[cells.slot_of(attractor)];
            *start -= 1;
            blocks[*start as usize / LANES].set(*start as usize % LANES, attractor);
            *start
        };
        let places = attractors.iter().map(place).collect();
        Self { reach, cells, places, starts, blocks }
    }

    fn update(
        &mut self,
        attractors: &mut [Attractor],
        living: &[u32],
        nodes: &[Node],
        first_new: usize,
    ) {
        for (index, node) in nodes.iter().enumerate().skip(first_new) {
            let (low, high) = (
                self.cells.at(node.position - self.reach),
                self.cells.at(node.position + self.reach),
            );
            for z in low.z..high.z + 1 {
                for y in low.y..high.y + 1 {
                    let [start, end] = [low.x, high.x + 1]
                        .map(|x| self.starts[self.cells.slot(IVec3::new(x, y, z))] as usize);
                    for block in &mut self.blocks[start / LANES..end.div_ceil(LANES)] {
                        block.offer(index as u32, node.position);
                    }
                }
            }
        }
        for &index in living {
            let place = self.places[index as usize] as usize;
            let (block, lane) = (&self.blocks[place / LANES], place % LANES);
            let attractor = &mut attractors[index as usize];
            (attractor.gap, attractor.node) = (block.gaps[lane], block.nodes[lane]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn the_grid_finds_the_nearest_node_within_reach() {
        let mut random = Pcg32::seed_from_u64(1);
        let mut within =
            |half: Vec3| Vec3::from(half.to_array().map(|half| random.random_range(-half..half)));
        // The last has more cells than the grid, and none fills its last block.
        for (count, half) in [(3, Vec3::ONE), (999, Vec3::splat(4.0)), (999, Vec3::Y * 60.0 + 1.0)]
        {
            let unreached = |_| Attractor { position: within(half), node: u32::MAX, gap: 1.0 };
            let mut attractors: Vec<Attractor> = (0..count).map(unreached).collect();
            let (mut grid, living) = (Grid::new(&mut attractors, 1.0), Vec::from_iter(0..count));
            let node = |_| Node { parent: 0, position: within(half + 1.0), direction: Vec3::Y };
            let nodes: Vec<Node> = (0..300).map(node).collect();
            grid.update(&mut attractors, &living, &nodes[..100], 0);
            grid.update(&mut attractors, &living, &nodes, 100);
            for Attractor { position, node, gap } in attractors {
                let gaps = nodes.iter().map(|node| node.position.distance_squared(position));
                let nearest = (0..).zip(gaps).min_by(|a, b| a.1.total_cmp(&b.1));
                assert_eq!((node, gap), nearest.filter(|it| it.1 < 1.0).unwrap_or((u32::MAX, 1.0)));
            }
        }
    }
}
