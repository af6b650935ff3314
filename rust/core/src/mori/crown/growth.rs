//! Space colonization (Runions, Lane and Prusinkiewicz, 2007).

use std::hint::select_unpredictable;

use glam::{IVec3, Quat, Vec3};
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use super::grid::Grid;

/// In twigs: how far an attractor pulls, and how near a node takes it away.
pub const INFLUENCE: f32 = 4.5;
const KILL: f32 = 1.3;
/// A twig keeps this much of its parent's direction.
const STIFFNESS: f32 = 0.45;
const MAX_ROUNDS: usize = 600;

/// The end of one step of growth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// The root is its own.
    pub parent: usize,
    /// In the generator's space.
    pub position: Vec3,
    /// The way that it was growing.
    pub direction: Vec3,
}

/// An attractor, with the node that it pulls and its squared distance from that.
#[derive(Clone, Copy)]
pub struct Attractor {
    /// Where branches are drawn to.
    pub position: Vec3,
    /// The index of the nearest node.
    pub node: u32,
    /// The squared distance to that.
    pub gap: f32,
}

/// Finds each attractor's nearest node within its reach. The earliest wins a tie.
pub trait Search {
    /// Starts a search in which attractors pull nodes that are within `reach` metres.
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

/// The rules by which branches grow.
pub struct Habit<'a> {
    /// The length of each step.
    pub twig: f32,
    /// Added to each step's direction.
    pub tropism: Vec3,
    /// If set, steps run only along these axes and half way between two of them.
    pub lattice: Option<Quat>,
    /// Whether a point is one that branches have to keep out of.
    pub is_blocked: &'a dyn Fn(Vec3) -> bool,
}

/// Parents come before their children.
pub fn grow<S: Search>(root: Vec3, direction: Vec3, points: &[Vec3], habit: &Habit) -> Vec<Node> {
    let direction = habit.lattice.map_or(direction, |lattice| lattice * Vec3::Y);
    grow_on::<S>(vec![Node { parent: 0, position: root, direction }], points, habit)
}

/// The same, from branches that are there already.
pub fn grow_on<S: Search>(nodes: Vec<Node>, points: &[Vec3], habit: &Habit) -> Vec<Node> {
    let reach = INFLUENCE * habit.twig;
    let unreached = |&position: &Vec3| Attractor { position, node: u32::MAX, gap: reach * reach };
    let mut attractors: Vec<Attractor> = points.iter().map(unreached).collect();
    let mut search = S::new(&mut attractors, reach);
    let mut living: Vec<u32> = (0..attractors.len() as u32).collect();
    let mut tree = Tree {
        nodes,
        taken: FxHashSet::with_capacity_and_hasher(points.len(), FxBuildHasher),
        habit,
    };
    let (mut first_new, mut pulls, mut pulled) = (0, Vec::new(), Vec::new());
    let mut is_reached = false;
    for _ in 0..MAX_ROUNDS {
        search.update(&mut attractors, &living, &tree.nodes, first_new);
        first_new = tree.nodes.len();
        pulls.resize(first_new, (Vec3::ZERO, 0, f32::MAX));
        living.retain(|&index| {
            let Attractor { position, node, gap } = attractors[index as usize];
            let is_alive = gap > (KILL * habit.twig).powi(2);
            if let Some((sum, nearest, least)) = pulls.get_mut(node as usize).filter(|_| is_alive) {
                let pull = (position - tree.nodes[node as usize].position) / gap.sqrt();
                if *least == f32::MAX {
                    pulled.push(node as usize);
                }
                *sum += pull;
                *nearest = select_unpredictable(gap < *least, index, *nearest);
                *least = gap.min(*least);
            }
            is_alive
        });
        is_reached |= !pulled.is_empty();
        pulled.sort_unstable();
        for parent in pulled.drain(..) {
            let (sum, nearest, _) =
                std::mem::replace(&mut pulls[parent], (Vec3::ZERO, 0, f32::MAX));
            let Attractor { position, gap, .. } = attractors[nearest as usize];
            let nearest = (position - tree.nodes[parent].position) / gap.sqrt();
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
