//! Space colonization (Runions, Lane and Prusinkiewicz, 2007).

use glam::{IVec3, Quat, Vec3};
use rustc_hash::FxHashSet;

/// In twigs: how far an attractor pulls, and how near a node takes it away.
pub const INFLUENCE: f32 = 4.5;
const KILL: f32 = 1.3;
/// A twig keeps this much of its parent's direction.
const STIFFNESS: f32 = 0.45;
/// The grid's cells to an attractor's reach. They are short along X, where a run of them is one slice.
const CELLS: Vec3 = Vec3::new(8.0, 2.0, 2.0);
const MAX_ROUNDS: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// The root is its own.
    pub parent: usize,
    pub position: Vec3,
    pub direction: Vec3,
}

/// An attractor, with the node that it pulls and its squared distance from that.
#[derive(Clone, Copy)]
pub struct Attractor {
    pub position: Vec3,
    pub node: u32,
    pub gap: f32,
}

/// Finds each attractor's nearest node within its reach. The earliest wins a tie.
pub trait Search {
    fn new(attractors: &mut [Attractor], reach: f32) -> Self;
    /// `nodes[first_new..]` have grown since the last call. Only the `living` attractors matter.
    fn update(
        &mut self,
        attractors: &mut [Attractor],
        living: &[u32],
        nodes: &[Node],
        first_new: usize,
    );
}

/// Only new nodes can be nearer than the last, and only to the attractors in the cells around them.
pub struct Grid {
    origin: Vec3,
    reach: f32,
    size: IVec3,
    /// Where each cell's attractors start.
    starts: Vec<u32>,
}

impl Grid {
    fn cell(&self, position: Vec3) -> IVec3 {
        ((position - self.origin) * CELLS / self.reach).as_ivec3().clamp(IVec3::ZERO, self.size - 1)
    }

    fn slot(&self, cell: IVec3) -> usize {
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }
}

impl Search for Grid {
    fn new(attractors: &mut [Attractor], reach: f32) -> Self {
        let positions = || attractors.iter().map(|attractor| attractor.position);
        let (origin, far) =
            (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max));
        let size = ((far - origin) * CELLS / reach + 1.0)
            .as_ivec3()
            .clamp(IVec3::ONE, IVec3::new(256, 64, 64));
        let mut grid =
            Self { origin, reach, size, starts: vec![0; size.element_product() as usize + 1] };
        attractors.sort_by_cached_key(|attractor| grid.slot(grid.cell(attractor.position)));
        for attractor in attractors.iter() {
            let slot = grid.slot(grid.cell(attractor.position));
            grid.starts[slot + 1] += 1;
        }
        (1..grid.starts.len()).for_each(|slot| grid.starts[slot] += grid.starts[slot - 1]);
        grid
    }

    fn update(
        &mut self,
        attractors: &mut [Attractor],
        _living: &[u32],
        nodes: &[Node],
        first_new: usize,
    ) {
        for (index, node) in nodes.iter().enumerate().skip(first_new) {
            let (low, high) =
                (self.cell(node.position - self.reach), self.cell(node.position + self.reach));
            for row in
                (low.z..=high.z).flat_map(|z| (low.y..=high.y).map(move |y| IVec3::new(0, y, z)))
            {
                // Only the part of the row that the sphere passes through. The outermost cells have no bounds.
                let corner = self.origin + row.as_vec3() * self.reach / CELLS;
                let far =
                    Vec3::select(row.cmpeq(self.size - 1), Vec3::MAX, corner + self.reach / CELLS);
                let aside =
                    (node.position.clamp(corner, far) - node.position).with_x(0.0).length_squared();
                let half = (self.reach * self.reach * 1.001 - aside).max(0.0).sqrt();
                let [first, last] =
                    [-half, half].map(|along| self.cell(node.position + Vec3::X * along).x);
                let [start, end] =
                    [first, last + 1].map(|x| self.starts[self.slot(row.with_x(x))] as usize);
                for attractor in &mut attractors[start..end] {
                    let gap = attractor.position.distance_squared(node.position);
                    if gap < attractor.gap {
                        (attractor.gap, attractor.node) = (gap, index as u32);
                    }
                }
            }
        }
    }
}

pub struct Habit<'a> {
    /// The length of each step.
    pub twig: f32,
    /// Added to each step's direction.
    pub tropism: Vec3,
    /// If set, steps run only along these axes and half way between two of them.
    pub lattice: Option<Quat>,
    pub is_blocked: &'a dyn Fn(Vec3) -> bool,
}

/// Parents come before their children.
pub fn grow<S: Search>(root: Vec3, direction: Vec3, points: &[Vec3], habit: &Habit) -> Vec<Node> {
    let reach = INFLUENCE * habit.twig;
    let unreached = |&position: &Vec3| Attractor { position, node: u32::MAX, gap: reach * reach };
    let mut attractors: Vec<Attractor> = points.iter().map(unreached).collect();
    let mut search = S::new(&mut attractors, reach);
    let mut living: Vec<u32> = (0..attractors.len() as u32).collect();
    let direction = habit.lattice.map_or(direction, |lattice| lattice * Vec3::Y);
    let mut tree = Tree {
        nodes: vec![Node { parent: 0, position: root, direction }],
        taken: FxHashSet::default(),
        habit,
    };
    let (mut first_new, mut pulls, mut pulled) = (0, Vec::new(), Vec::new());
    let mut is_reached = false;
    for _ in 0..MAX_ROUNDS {
        search.update(&mut attractors, &living, &tree.nodes, first_new);
        first_new = tree.nodes.len();
        pulls.resize(first_new, (Vec3::ZERO, Vec3::ZERO, f32::MAX));
        living.retain(|&index| {
            let Attractor { position, node, gap } = attractors[index as usize];
            let is_alive = gap > (KILL * habit.twig).powi(2);
            if let Some((sum, nearest, least)) = pulls.get_mut(node as usize).filter(|_| is_alive) {
                let pull = (position - tree.nodes[node as usize].position) / gap.sqrt();
                pulled.extend((*least == f32::MAX).then_some(node as usize));
                *sum += pull;
                if gap < *least {
                    (*nearest, *least) = (pull, gap);
                }
            }
            is_alive
        });
        is_reached |= !pulled.is_empty();
        pulled.sort_unstable();
        for parent in pulled.drain(..) {
            let (sum, nearest, _) =
                std::mem::replace(&mut pulls[parent], (Vec3::ZERO, Vec3::ZERO, f32::MAX));
            // Between balanced pulls the same twig would sprout for ever, so the nearest then decides.
            let _ = tree.sprout(parent, sum.normalize_or(nearest)) || tree.sprout(parent, nearest);
        }
        if !is_reached {
            let tip = tree.nodes[first_new - 1].position;
            let goal = points
                .iter()
                .min_by(|a, b| a.distance_squared(tip).total_cmp(&b.distance_squared(tip)));
            goal.map(|goal| tree.sprout(first_new - 1, (*goal - tip).normalize_or_zero()));
        }
        if tree.nodes.len() == first_new {
            break;
        }
    }
    tree.nodes
}

struct Tree<'a> {
    nodes: Vec<Node>,
    /// Cells too small for two nodes.
    taken: FxHashSet<IVec3>,
    habit: &'a Habit<'a>,
}

impl Tree<'_> {
    fn sprout(&mut self, parent: usize, pull: Vec3) -> bool {
        let (from, habit) = (self.nodes[parent], self.habit);
        let direction = match habit.lattice {
            Some(lattice) => {
                lattice * snap(lattice.inverse() * pull, lattice.inverse() * from.direction)
            }
            None => (pull + from.direction * STIFFNESS + habit.tropism).normalize_or(pull),
        };
        let position = from.position + direction * habit.twig;
        // A branch that starts where it should not be may find its way out.
        let is_barred = (habit.is_blocked)(position) && !(habit.is_blocked)(from.position);
        // Each step has to gain on what pulls it, so no branch curls.
        let is_sound = direction.dot(pull) > 0.3 && !is_barred;
        let has_grown =
            is_sound && self.taken.insert((position / habit.twig * 1.8).floor().as_ivec3());
        self.nodes.extend(has_grown.then_some(Node { parent, position, direction }));
        has_grown
    }
}

/// The lattice's direction nearest to `pull` that is straight on, 45° or 90° from `previous`.
fn snap(pull: Vec3, previous: Vec3) -> Vec3 {
    let ways = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
    let ways = ways
        .filter(|way| (1..=2).contains(&way.length_squared()))
        .map(|way| way.as_vec3().normalize());
    let is_allowed = |way: &Vec3| {
        [1.0, 0.5f32.sqrt(), 0.0].iter().any(|cosine| (way.dot(previous) - cosine).abs() < 0.01)
    };
    let score = |way: &Vec3| way.dot(pull + previous * 0.15);
    ways.filter(is_allowed).max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(previous)
}
