//! Flat regions, in X and Z, and the operations on them.

mod mitre;
mod places;

use std::f32::consts::TAU;
use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use i_triangle::float::triangulatable::Triangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::float::simplify::SimplifyShape;
use i_triangle::i_overlay::float::single::SingleFloatOverlay;
use i_triangle::i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_triangle::i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use rstar::primitives::Line;
use rstar::{AABB, RTree};

use crate::mori::layout::{Floor, MAX_CORNERS, OUT_OF_RANGE, Shape, is_in_range};

type Contour = Vec<[f64; 2]>;

/// Contours that do not cross: outer ones with positive area, and holes with negative.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    contours: Vec<Contour>,
    /// Made when it is first needed, and only for many edges.
    index: OnceLock<Option<RTree<Line<[f32; 2]>>>>,
}

/// Fewer are faster tried one by one.
const INDEXED_EDGES: usize = 256;

fn point(corner: [f64; 2]) -> Vec2 {
    vec2(corner[0] as f32, corner[1] as f32)
}

fn ends(line: &Line<[f32; 2]>) -> [Vec2; 2] {
    [line.from.into(), line.to.into()]
}

fn closest_on([from, to]: [Vec2; 2], target: Vec2) -> Vec2 {
    let share = (target - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    from.lerp(to, share.clamp(0.0, 1.0))
}

pub(super) fn distance_to_segment(point: Vec2, segment: [Vec2; 2]) -> f32 {
    closest_on(segment, point).distance(point)
}

impl Shape {
    /// Its outline, with arcs divided into short sides.
    pub fn corners(&self) -> Vec<Vec2> {
        let arc = |radius: f32, angle: f32| {
            // Enough corners to stay within about a centimetre of the true arc.
            let steps = (angle * (radius.abs() / 0.08).sqrt().clamp(3.0, 40.0)).ceil().max(1.0);
            (0..=steps as u32)
                .map(move |step| Vec2::from_angle(-angle * step as f32 / steps) * radius.max(0.0))
        };
        match *self {
            Shape::Sector { radius, angle } if angle < TAU - 1e-4 => {
                arc(radius, angle.max(0.0)).chain([Vec2::ZERO]).collect()
            }
            Shape::Circle { radius } | Shape::Sector { radius, .. } => {
                arc(radius, TAU).skip(1).collect()
            }
            Shape::Rectangle { size } => [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
                .map(|(x, z)| size * vec2(x, z))
                .into(),
            Shape::Polygon(ref corners) => corners.clone(),
        }
    }
}

impl Outline {
    fn new(contours: Vec<Contour>) -> Self {
        Self { contours, index: OnceLock::new() }
    }

    fn index(&self) -> Option<&RTree<Line<[f32; 2]>>> {
        let build = || {
            let lines = self.edges().map(|[from, to]| Line::new(from.into(), to.into()));
            (self.contours.iter().map(Vec::len).sum::<usize>() > INDEXED_EDGES)
                .then(|| RTree::bulk_load(lines.collect()))
        };
        self.index.get_or_init(build).as_ref()
    }

    /// A polygon that may wind either way, and cross itself.
    pub fn of_polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let contour: Contour = corners.into_iter().map(|corner| corner.as_dvec2().into()).collect();
        if contour.len() < 3 {
            return Self::default();
        }
        Self::new(contour.simplify_shape(FillRule::NonZero).concat())
    }

    pub(super) fn of_disc(center: Vec2, radius: f32) -> Self {
        Self::of_polygon(
            (0..12u8).map(|side| center + Vec2::from_angle(f32::from(side) * TAU / 12.0) * radius),
        )
    }

    /// What a floor covers in the generator's space, or why it covers nothing.
    pub fn of_floor(floor: &Floor) -> Result<Self, &'static str> {
        let corners = floor.shape.corners();
        if corners.len() > MAX_CORNERS {
            return Err("its polygon has over 10,000 corners");
        }
        let place =
            |corner: &Vec2| floor.transform.transform_point3(Vec3::new(corner.x, 0.0, corner.y));
        if !corners.iter().map(place).all(is_in_range) {
            return Err(OUT_OF_RANGE);
        }
        let outline = Self::of_polygon(corners.iter().map(|corner| place(corner).xz()));
        if outline.area() < 1e-4 { Err("it has no area") } else { Ok(outline) }
    }

    /// All that any of them covers.
    pub fn union<'a>(outlines: impl IntoIterator<Item = &'a Self>) -> Self {
        let outlines: Vec<&Self> = outlines.into_iter().filter(|it| !it.is_empty()).collect();
        if outlines.len() < 2 {
            return outlines.first().map_or_else(Self::default, |&only| only.clone());
        }
        let contours: Vec<Contour> = outlines.iter().flat_map(|it| it.contours.clone()).collect();
        Self::new(contours.simplify_shape(FillRule::NonZero).concat())
    }

    /// What is left of it outside `other`.
    pub fn without(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return self.clone();
        }
        Self::new(
            self.contours
                .overlay(&other.contours, OverlayRule::Difference, FillRule::NonZero)
                .concat(),
        )
    }

    /// What the two have in common.
    pub(super) fn within(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::default();
        }
        Self::new(
            self.contours
                .overlay(&other.contours, OverlayRule::Intersect, FillRule::NonZero)
                .concat(),
        )
    }

    /// `without`, for an outline that lies wholly inside this one.
    pub fn around(&self, inner: &Self) -> Self {
        let holes = inner.contours.iter().map(|contour| contour.iter().rev().copied().collect());
        Self::new(self.contours.iter().cloned().chain(holes).collect())
    }

    /// Whether a point is inside it, and not in a hole.
    pub fn contains(&self, target: Vec2) -> bool {
        let is_crossed = |[from, to]: &[Vec2; 2]| {
            (from.y > target.y) != (to.y > target.y)
                && ((*to - *from).perp_dot(target - *from) > 0.0) == (to.y > from.y)
        };
        let Some(index) = self.index() else {
            return self.edges().filter(is_crossed).count() % 2 == 1;
        };
        let ray = AABB::from_corners(target.into(), [f32::MAX, target.y]);
        index.locate_in_envelope_intersecting(ray).map(ends).filter(is_crossed).count() % 2 == 1
    }

    /// The shares of the way from `start` to `end` at which it crosses the boundary.
    pub fn crossings(&self, start: Vec2, end: Vec2) -> impl Iterator<Item = f32> {
        let reach = AABB::from_corners(start.into(), end.into());
        let near = self.index().map(|index| index.locate_in_envelope_intersecting(reach).map(ends));
        let all = near.is_none().then(|| self.edges());
        near.into_iter().flatten().chain(all.into_iter().flatten()).filter_map(move |[from, to]| {
            let slant = (end - start).perp_dot(to - from);
            let [share, along] =
                [to - from, end - start].map(|way| (from - start).perp_dot(way) / slant);
            ((0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&along)).then_some(share)
        })
    }

    /// Outer boundaries and holes alike.
    pub fn contours(&self) -> impl ExactSizeIterator<Item = Vec<Vec2>> {
        self.contours.iter().map(|contour| contour.iter().copied().map(point).collect())
    }

    /// With every edge moved `distance` inwards, or outwards if that is negative.
    pub fn inset(&self, distance: f32) -> Self {
        if self.is_empty() || distance == 0.0 {
            return self.clone();
        }
        if let Some(mitred) = self.mitred(distance.into()) {
            return mitred;
        }
        self.inset_in_general(distance)
    }

    /// Its contours start at the corners that saved villages count their lamps from.
    pub(super) fn inset_in_general(&self, distance: f32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let style = OutlineStyle::new(-f64::from(distance))
            .line_join(LineJoin::Miter(std::f64::consts::FRAC_PI_3));
        Self::new(self.contours.outline(&style).concat())
    }

    /// The pieces that do not touch one another, each with its holes.
    pub fn parts(&self) -> Vec<Self> {
        let turn = |contour: &&Contour| Self::new(vec![(*contour).clone()]).area() > 0.0;
        if self.contours.iter().filter(turn).count() < 2 {
            return Vec::from_iter((!self.is_empty()).then(|| self.clone()));
        }
        self.contours.simplify_shape(FillRule::NonZero).into_iter().map(Self::new).collect()
    }

    /// Whether they overlap or share an edge.
    pub fn touches(&self, other: &Self) -> bool {
        // Floors that meet in a point, such as tangent circles, stay apart.
        let grown = self.inset(-1e-3);
        grown.without(other).area() < grown.area() - 1e-4
    }

    /// Whether it covers nothing.
    pub fn is_empty(&self) -> bool {
        self.contours.is_empty()
    }

    /// In square metres, without its holes.
    pub fn area(&self) -> f64 {
        let steps = self
            .contours
            .iter()
            .flat_map(|contour| contour.iter().zip(contour.iter().cycle().skip(1)));
        steps.map(|(from, to)| (from[0] * to[1] - from[1] * to[0]) / 2.0).sum()
    }

    /// The lowest corner and the highest.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        self.edges().fold((Vec2::MAX, Vec2::MIN), |(low, high), [corner, _]| {
            (low.min(corner), high.max(corner))
        })
    }

    /// The region lies on the side that `perp` turns each edge to.
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.contours.iter().flat_map(|contour| {
            contour
                .iter()
                .zip(contour.iter().cycle().skip(1))
                .map(|(&from, &to)| [point(from), point(to)])
        })
    }

    /// The point of the boundary that is closest to `target`.
    pub fn closest(&self, target: Vec2) -> Option<Vec2> {
        let on_edge = |edge| closest_on(edge, target);
        if let Some(index) = self.index().filter(|_| target.is_finite()) {
            return index.nearest_neighbor(target.into()).map(ends).map(on_edge);
        }
        self.edges()
            .map(on_edge)
            .min_by(|a, b| a.distance_squared(target).total_cmp(&b.distance_squared(target)))
    }

    /// A point well inside, and its distance from the boundary. It is the middle unless that is cramped.
    pub fn heart(&self) -> (Vec2, f32) {
        let (low, high) = self.bounds();
        let grid = (0..81).map(|index| {
            low + (high - low) * vec2((index % 9 + 1) as f32, (index / 9 + 1) as f32) / 10.0
        });
        let rooms = grid
            .filter(|&at| self.contains(at))
            .filter_map(|at| Some((at, self.closest(at)?.distance(at))));
        let score = |(at, room): &(Vec2, f32)| room - 0.05 * at.distance(low.midpoint(high));
        rooms.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or((low.midpoint(high), 0.0))
    }

    /// The corners, and triangles of them with positive area.
    pub fn triangulate(&self) -> (Vec<Vec2>, Vec<u32>) {
        if self.is_empty() {
            return Default::default();
        }
        if let Some(ring) = self.zipped() {
            return ring;
        }
        let mesh = self.contours.triangulate().to_triangulation::<u32>();
        (mesh.points.into_iter().map(point).collect(), mesh.indices)
    }

    /// The same with as few slivers as can be, which takes longer.
    pub(super) fn triangulate_evenly(&self) -> (Vec<Vec2>, Vec<u32>) {
        if self.is_empty() {
            return Default::default();
        }
        let mesh = self.contours.triangulate().into_delaunay().to_triangulation::<u32>();
        (mesh.points.into_iter().map(point).collect(), mesh.indices)
    }
}
