//! From the names in a header to the columns of a curve.

use std::borrow::Cow;

use super::columns::{Axes, Column, Columns, Fault};
use super::name::{Name, Unit};
use crate::text;

// A stem is what is left of a name without its axis: "pos" of "PosX", and "" of "x".
const POSITION: [&str; 12] = [
    "",
    "p",
    "pos",
    "position",
    "point",
    "location",
    "loc",
    "coord",
    "coordinate",
    "center",
    "centre",
    "world",
];
const FORWARD: [&str; 8] =
    ["n", "front", "forward", "fwd", "tangent", "tangentu", "dir", "direction"];
const UP: [&str; 1] = ["up"];
/// Triples that are never a position, even where there is no other.
const NOT_PLACES: [&str; 10] =
    ["rot", "rotation", "scale", "normal", "vel", "velocity", "acc", "left", "right", "q"];
const EDGES: [[&str; 2]; 3] = [["left", "right"], ["inner", "outer"], ["l", "r"]];
const HEIGHT: [&str; 6] = ["height", "elevation", "elev", "ele", "altitude", "alt"];
const DISTANCE: [&str; 5] = ["s", "dist", "distance", "arclength", "offset"];
/// No header is wider, which bounds the search for its stems.
const MAX_NAMES: usize = 1000;

/// The columns of x, y and z.
type Indices = [Option<usize>; 3];

pub struct Header<'a> {
    cells: &'a [Cow<'a, str>],
    names: Vec<Name>,
}

impl<'a> Header<'a> {
    pub fn new(cells: &'a [Cow<'a, str>]) -> Self {
        Self { cells, names: cells.iter().take(MAX_NAMES).map(|cell| Name::new(cell)).collect() }
    }

    /// Takes the units from a row of their own, if `cells` is one.
    pub fn take_units(&mut self, cells: &[Cow<str>]) {
        let units: Vec<_> = cells.iter().map(|cell| Unit::named(cell)).collect();
        if units.iter().filter(|unit| matches!(unit, Unit::Metres(_))).count() >= 2 {
            for (name, unit) in self.names.iter_mut().zip(units) {
                name.unit = unit;
            }
        }
    }

    /// Whether it is plainly meant as a header, even if it names no position.
    pub fn mentions_a_column(&self) -> bool {
        let words = ["x", "y", "z", "index", "id", "t", "time", "frame"];
        self.names.iter().any(|name| words.contains(&name.key.as_str()))
    }

    /// `None` if these are not the names of a position's columns, but a title or the like.
    pub fn columns(&self) -> Option<Result<Columns, Fault>> {
        let places = self.places();
        if places.is_empty() {
            let latitude = self.named(&["lat", "latitude"])?;
            self.named(&["lon", "lng", "long", "longitude"])?;
            let cause = "latitudes and longitudes are not lengths. Project them to x and y first";
            return Some(Err((latitude, cause.into())));
        }
        Some(self.columns_of(&places))
    }

    /// The columns of the position, or of two edges.
    fn places(&self) -> Vec<Indices> {
        let mut stems: Vec<&str> = self.names.iter().filter_map(|name| name.stem(0)).collect();
        stems.retain(|stem| is_vector(&self.triple(stem)));
        let edges = || {
            EDGES.iter().find_map(|[one, other]| {
                stems.iter().find_map(|stem| {
                    let twin = stem.replacen(one, other, 1);
                    (twin != *stem && stems.contains(&twin.as_str()))
                        .then(|| vec![self.triple(stem), self.triple(&twin)])
                })
            })
        };
        let only_stem = || {
            let known = [&FORWARD[..], &UP, &NOT_PLACES].concat();
            let mut unknown = stems.iter().filter(|stem| !known.contains(stem));
            let stem = unknown.next().filter(|_| unknown.next().is_none())?;
            Some(vec![self.triple(stem)])
        };
        // A known name comes first, then a pair of edges. An unknown stem is taken only if it is
        // the only one.
        let position = self.first_triple(&POSITION).filter(is_vector).map(|triple| vec![triple]);
        position.or_else(edges).or_else(only_stem).unwrap_or_default()
    }

    fn triple(&self, stem: &str) -> Indices {
        [0, 1, 2].map(|axis| self.names.iter().position(|name| name.is_axis_of(stem, axis)))
    }

    /// The fullest, and then the leftmost, of the triples with these stems.
    fn first_triple(&self, stems: &[&str]) -> Option<Indices> {
        let triples = stems.iter().map(|stem| self.triple(stem));
        let rank = |triple: &Indices| {
            (3 - triple.iter().flatten().count(), triple.iter().flatten().min().copied())
        };
        triples.filter(|triple| *triple != [None; 3]).min_by_key(rank)
    }

    fn named(&self, keys: &[&str]) -> Option<usize> {
        self.names.iter().position(|name| keys.contains(&name.key.as_str()))
    }

    fn columns_of(&self, places: &[Indices]) -> Result<Columns, Fault> {
        let [_, y, z] = places[0];
        let height = self.named(&HEIGHT).filter(|_| y.is_none() || z.is_none());
        if let Some(height) = height.filter(|_| self.named(&["width"]).is_some())
            && self.names[height].key == "height"
        {
            let cause = "beside a width, this height may be a size or a place. \
                         Call it elevation if the curve climbs by it, or else take it out";
            return Err((height, cause.into()));
        }
        // With x and y alone the curve lies on the ground, and y is its Z.
        let is_plan = z.is_none();
        // A plan needs x and y. Otherwise it needs all three, unless the position itself has no y.
        let complete = |[x, y, z]: Indices, what: &str| match (x, y, z) {
            (Some(_), Some(_), None) if is_plan => Ok([x, None, y]),
            (Some(_), _, Some(_)) if y.is_some() || places[0][1].is_none() => Ok([x, y, z]),
            _ => Err((x.or(y).or(z).unwrap_or(0), format!("the header names only part of {what}"))),
        };
        let place = |triple: &Indices| {
            let [x, y, z] = complete(*triple, "the position")?;
            self.lengths([x, y.or(height), z], height)
        };
        let direction = |stems: &[&str], what| {
            let triple = self.first_triple(stems).map(|triple| complete(triple, what));
            Ok::<_, Fault>(triple.transpose()?.map(|triple| triple.map(|i| i.map(Column::plain))))
        };
        let mut columns = Columns {
            position: place(&places[0])?,
            other_edge: places.get(1).map(place).transpose()?,
            forward: direction(&FORWARD, "the forward direction")?,
            up: direction(&UP, "the up direction")?,
            distance: None,
            is_map: is_plan || height.is_some(),
            count: self.cells.len(),
            is_named: true,
        };
        if let Some(index) = self.named(&DISTANCE) {
            let scale = self.scale(index)?.unwrap_or(columns.unit());
            columns.distance = Some(Column { index, scale });
        }
        Ok(columns)
    }

    /// Gives the columns of a position their units.
    fn lengths(&self, indices: Indices, height: Option<usize>) -> Result<Axes, Fault> {
        let mut stated = Vec::new();
        for &index in indices.iter().flatten() {
            self.check_is_only(index)?;
            stated.extend(self.scale(index)?.map(|scale| (index, scale)));
        }
        let last = indices.iter().flatten().max().copied();
        // The unit of the axes that state none, if that can be told.
        let shared = match stated[..] {
            // As in "X, Y, Z (mm)".
            [(index, scale)] if Some(index) == last && last != height => Some(scale),
            _ => stated.iter().all(|&(_, scale)| scale == 1.0).then_some(1.0),
        };
        let column = |index: usize| match self.scale(index)?.or(shared) {
            Some(scale) => Ok(Column { index, scale }),
            None => Err(self.fault(index, "has no unit, though another axis has. Give each one")),
        };
        let [x, y, z] = indices.map(|index| index.map(column).transpose());
        Ok([x?, y?, z?])
    }

    fn check_is_only(&self, index: usize) -> Result<(), Fault> {
        match self.names.iter().rposition(|name| name.key == self.names[index].key) {
            Some(last) if last != index => {
                Err(self.fault(last, "names a second column, so either may be the curve's"))
            }
            _ => Ok(()),
        }
    }

    /// Metres to the unit that a column states, if it does.
    fn scale(&self, index: usize) -> Result<Option<f64>, Fault> {
        match &self.names[index].unit {
            Unit::Unstated => Ok(None),
            Unit::Metres(metres) => Ok(Some(*metres)),
            Unit::Unknown(unit) if text::is_garbled(unit) => Err(self.fault(index, text::GARBLED)),
            Unit::Unknown(unit) => Err(self.fault(
                index,
                &format!(
                    "is in \"{unit:.20}\", which is not a length such as m, cm, mm, in or ft. \
                     Take it out of the header, and set source_unit"
                ),
            )),
        }
    }

    fn fault(&self, index: usize, cause: &str) -> Fault {
        (index, format!("\"{:.40}\" {cause}", self.cells[index]))
    }
}

fn is_vector(triple: &Indices) -> bool {
    triple.iter().flatten().count() >= 2
}
