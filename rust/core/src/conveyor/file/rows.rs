//! From rows of cells to the points of a curve.

use std::borrow::Cow;

use glam::Vec3;

use super::columns::{Axes, Column, Columns, Fault};
use super::{FileError, MAX_POINTS, Reading, at};
use crate::conveyor::source::Table;
use crate::curve::{CurvePoints, MAX_COORDINATE};
use crate::table::{Dialect, Numbers};

pub struct Rows<'a> {
    columns: Columns,
    dialect: Dialect,
    numbers: Numbers<'a>,
    points: CurvePoints,
    last_line: usize,
}

impl<'a> Rows<'a> {
    pub fn new(source: &'a str, dialect: Dialect, columns: Columns) -> Self {
        let numbers = Numbers::new(source, dialect);
        Self { columns, dialect, numbers, points: CurvePoints::default(), last_line: 1 }
    }

    pub fn add(&mut self, line: usize, cells: &[Cow<str>]) -> Result<(), FileError> {
        if self.points.positions.len() == MAX_POINTS {
            return Err(FileError::TooLarge);
        }
        self.last_line = line;
        self.check_length(cells).and_then(|()| self.add_point(cells)).map_err(at(line))
    }

    pub fn finish(self) -> Result<Reading, FileError> {
        let Self { columns, points, last_line, .. } = self;
        if points.positions.iter().all(|&position| position == points.positions[0]) {
            return Err(at(last_line)((0, "a curve needs at least two different points".into())));
        }
        if !columns.is_named && looks_like_edges(&points) {
            let cause = "the second three columns run beside the first, like a track's other edge, \
                         and not along them like a direction. Add a header: x, y, z, then dir_x \
                         and so on, or left_x and right_x and so on";
            return Err(at(last_line)((3, cause.into())));
        }
        Ok(Reading { table: Table { points, is_map: columns.is_map }, unit: columns.unit() })
    }

    fn check_length(&self, cells: &[Cow<str>]) -> Result<(), Fault> {
        let count = self.columns.count;
        if self.columns.is_named {
            return self.dialect.unnamed_number(cells, count).map_or(Ok(()), Err);
        }
        if cells.len() != count {
            let cause = format!("this row has {} columns, and the first has {count}", cells.len());
            return Err((count.min(cells.len()), cause));
        }
        Ok(())
    }

    fn add_point(&mut self, cells: &[Cow<str>]) -> Result<(), Fault> {
        let Self { columns, numbers, points, .. } = self;
        let number = |Column { index, scale }: Column| {
            let value = numbers.read(cells, index).map_err(|cause| (index, cause))? * scale;
            if value.abs() > f64::from(MAX_COORDINATE) {
                let cause = format!("\"{:.40}\" is beyond the limit of 10,000 km", cells[index]);
                return Err((index, cause));
            }
            Ok(value)
        };
        let vector = |axes: Axes| -> Result<Vec3, Fault> {
            let [x, y, z] = axes.map(|column| column.map_or(Ok(0.0), number));
            Ok(Vec3::new(x? as f32, y? as f32, z? as f32))
        };

        let mut position = vector(columns.position)?;
        if let Some(edge) = columns.other_edge {
            position = position.midpoint(vector(edge)?);
        }
        points.forwards.extend(columns.forward.map(vector).transpose()?);
        points.ups.extend(columns.up.map(vector).transpose()?);
        if let Some(column) = columns.distance {
            let distance = number(column)?;
            let has_moved =
                points.positions.last().is_some_and(|last| last.distance(position) >= 1e-5);
            if let Some(last) =
                points.distances.last().filter(|&&last| has_moved && distance <= last)
            {
                let cause = format!("the distance has to grow, but goes from {last} to {distance}");
                return Err((column.index, cause));
            }
            points.distances.push(distance);
        }
        points.positions.push(position);
        Ok(())
    }
}

/// Whether what was read as directions keeps step with the positions, off to one side.
fn looks_like_edges(points: &CurvePoints) -> bool {
    let steps = points.positions.windows(2).zip(points.forwards.windows(2));
    let beside = steps.filter(|(one, other)| {
        let along = (one[1] - one[0]).normalize_or_zero();
        (other[1] - other[0]).normalize_or_zero().dot(along) > 0.9
            && (other[0] - one[0]).normalize_or(along).dot(along).abs() < 0.5
    });
    beside.count() * 5 > points.positions.len().saturating_sub(1) * 4
}
