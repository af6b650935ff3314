//! What holds a deck up: struts to its trunks, and posts to whatever is below.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::clearance::HEADROOM;
use super::deck::{Deck, lift};
use super::near::Near;
use super::piece::{Part, Piece};
use super::slab::BEAM_BOTTOM;
use super::tree::Trunk;
use crate::mesh::Ring;

/// How far from a trunk's bark struts hold a deck, in metres.
pub const STRUT_REACH: f32 = 8.0;
const POST_SPACING: f32 = 4.5;
const MOST_POSTS: usize = 200;

#[derive(Default, Serialize)]
pub struct Supports {
    /// Level, from a trunk outwards.
    bearers: Vec<[Vec3; 2]>,
    struts: Vec<[Vec3; 2]>,
    /// Each from its top to its foot.
    pub posts: Vec<[Vec3; 2]>,
}

/// Whether a timber would take room that people need.
fn is_in_the_way([from, to]: [Vec3; 2], near: &Near, may_stand: bool) -> bool {
    let steps = (from.distance(to) / 0.5).ceil().max(1.0);
    (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)).any(|point| {
        let is_over = |deck: &&Deck| {
            (-0.5..HEADROOM + 0.2).contains(&(point.y - deck.height))
                && deck.height < from.y.max(to.y)
                && deck.whole.depth(point.xz()) > -0.3
        };
        near.is_in_way(point, 0.25)
            || near.is_in_house(point, 0.15)
            || (!may_stand && near.decks.iter().any(is_over))
    })
}

impl Supports {
    /// `ground` is given where posts are wanted.
    pub fn find(
        deck: &Deck,
        near: &Near,
        has_struts: bool,
        ground: Option<&dyn Fn(Vec2) -> f32>,
    ) -> Self {
        let level = deck.height + BEAM_BOTTOM * near.floor_thickness;
        let is_below = |trunk: &Trunk| deck.whole.depth(trunk.center) > -trunk.radius;
        let trunks: Vec<Trunk> = near.trunks(level - 0.2).filter(is_below).collect();
        let mut supports = Self::default();
        for &trunk in trunks.iter().filter(|_| has_struts) {
            supports.add_struts(deck, near, trunk, level);
        }
        if let Some(ground) = ground {
            let inner = deck.whole.inset(0.9);
            let edge = inner.spots(POST_SPACING, MOST_POSTS).map(|(at, _)| at);
            let middle =
                inner.grid(POST_SPACING, 12).filter(|&at| inner.depth(at) > POST_SPACING * 0.7);
            // A deck that is too small to be inset stands on one post.
            let lone = inner.is_empty().then(|| deck.whole.heart().0);
            for at in inner.corners().chain(edge).chain(middle).chain(lone) {
                let is_held =
                    trunks.iter().any(|it| it.center.distance(at) < it.radius + STRUT_REACH)
                        || supports
                            .posts
                            .iter()
                            .any(|[top, _]| top.xz().distance(at) < POST_SPACING * 0.5);
                if !is_held && supports.posts.len() < MOST_POSTS {
                    supports.posts.extend(post(lift(at, level + 0.1), near, ground));
                }
            }
        }
        supports
    }

    /// Bearers run out from the trunk like spokes, to the deck's edge. A strut leads from each back
    /// down to the trunk.
    fn add_struts(&mut self, deck: &Deck, near: &Near, trunk: Trunk, level: f32) {
        let count = if trunk.radius > 1.2 { 8 } else { 6 };
        for index in 0..count {
            let outward = Vec2::from_angle(TAU * (index as f32 + 0.3) / count as f32);
            let [bark, end] = [trunk.radius * 0.8, trunk.radius + STRUT_REACH]
                .map(|it| trunk.center + outward * it);
            let edge = deck.whole.crossings(bark, end).min_by(f32::total_cmp).unwrap_or(1.0);
            let reach = edge * bark.distance(end) - 0.3;
            let bearer = [0.0, reach].map(|it| lift(bark + outward * it, level - 0.08));
            if reach < 1.2 || !deck.whole.contains(bark) || is_in_the_way(bearer, near, false) {
                continue;
            }
            self.bearers.push(bearer);
            // Over a lower deck or a stair, a shorter one may fit.
            let strut =
                [(0.8, 0.7), (0.55, 0.45), (0.35, 0.25)].into_iter().find_map(|(out, down)| {
                    let foot = level - reach * down;
                    // The trunk may lean or taper on the way down.
                    let below = near.follow(trunk, level, foot)?;
                    let strut = [
                        bearer[0].lerp(bearer[1], out),
                        lift(below.center + outward * below.radius * 0.8, foot),
                    ];
                    (!is_in_the_way(strut, near, false)).then_some(strut)
                });
            self.struts.extend(strut);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bearers.is_empty() && self.posts.is_empty()
    }

    pub fn build(&self) -> Piece {
        let mut piece = Piece::default();
        let wood = piece.mesh_mut(Part::Trim);
        for &[from, to] in &self.bearers {
            wood.add_beam(from, to, 0.2, 0.22);
        }
        for &[from, to] in &self.struts {
            wood.add_beam(from, to, 0.16, 0.18);
        }
        for &[top, foot] in &self.posts {
            let rings = Ring::along(&[foot, top], post_radius(top.y - foot.y));
            piece.collision.add_tube(&rings, 6, 1.0);
            let wood = piece.mesh_mut(Part::Trim);
            wood.add_log(&rings, 8);
            // Knee braces, where they are above people's heads.
            let knee = (top.y - foot.y - HEADROOM).min(0.7);
            for way in
                [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().filter(|_| knee > 0.3)
            {
                wood.add_beam(top - Vec3::Y * knee, top + way * knee + Vec3::Y * 0.2, 0.09, 0.09);
            }
        }
        piece
    }
}

fn post_radius(length: f32) -> f32 {
    (0.11 + 0.008 * length).min(0.35)
}

/// Down to the first deck, or else into the ground.
fn post(top: Vec3, near: &Near, ground: &dyn Fn(Vec2) -> f32) -> Option<[Vec3; 2]> {
    let is_below = |deck: &&&Deck| deck.height < top.y && deck.whole.depth(top.xz()) > -0.3;
    let below = near.decks.iter().filter(is_below).max_by(|a, b| a.height.total_cmp(&b.height));
    let foot = match below {
        // It cannot stand on the very edge of a deck, or in an opening.
        Some(deck) => (deck.outline.depth(top.xz()) > 0.1).then_some(deck.height - 0.05)?,
        None => ground(top.xz()) - 0.5,
    };
    let post = [top, top.with_y(foot)];
    ((0.3..100.0).contains(&(top.y - foot)) && !is_in_the_way(post, near, true)).then_some(post)
}
