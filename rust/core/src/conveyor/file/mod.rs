//! Reads curve files: tables of numbers however they were saved, points from code, OBJ and SVG.

mod code;
mod columns;
mod foreign;
mod header;
mod name;
mod obj;
mod rows;
mod svg;
mod table;

use glam::Vec3;

use super::source::Table;
use crate::curve::{CurvePoints, MAX_COORDINATE};
use crate::text;

/// A file with more is refused.
pub const MAX_POINTS: usize = 1_000_000;
/// A longer file is refused before it is read.
pub const MAX_BYTES: usize = 256 << 20;
/// No line of a table is longer.
const MAX_LINE: usize = 64 << 10;

/// Why a table of points cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileError {
    /// Something at one place in it is wrong.
    #[error("line {line}, column {column}: {cause}")]
    Cell {
        /// Counted from 1.
        line: usize,
        /// Counted from 1.
        column: usize,
        /// What is wrong there, for the user to read.
        cause: String,
    },
    /// It holds no points.
    #[error("there is no row of numbers in it")]
    NoRows,
    /// It is past [`MAX_POINTS`] or [`MAX_BYTES`].
    #[error("it is over the limit of {MAX_POINTS} points or {} MiB", MAX_BYTES >> 20)]
    TooLarge,
}

/// Why a curve file of any format cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// A fault that a table could have too.
    #[error(transparent)]
    File(#[from] FileError),
    /// A fault of the file as a whole, which has no line and column.
    #[error("{0}")]
    Content(String),
}

impl ReadError {
    fn content(cause: impl Into<String>) -> Self {
        Self::Content(cause.into())
    }

    fn placed(self) -> FileError {
        match self {
            Self::File(error) => error,
            Self::Content(cause) => at(1)((0, cause)),
        }
    }
}

/// What a curve file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// In metres, if the file states its unit.
    pub table: Table,
    /// The length in metres of the unit that the file states, or 1.
    pub unit: f64,
}

impl Reading {
    fn of_positions(positions: Vec<Vec3>, is_map: bool, unit: f64) -> Result<Self, ReadError> {
        if !positions.iter().all(|point| point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()) {
            return Err(ReadError::content("a point is not finite, or is beyond 10,000 km"));
        }
        if positions.iter().all(|&point| point == positions[0]) {
            return Err(ReadError::content("a curve needs at least two different points"));
        }
        Ok(Self { table: Table { points: CurvePoints::from_positions(positions), is_map }, unit })
    }
}

fn at(line: usize) -> impl Fn(columns::Fault) -> FileError {
    move |(column, cause)| FileError::Cell { line, column: column + 1, cause }
}

/// Reads a file of any format, which is told from its contents.
pub fn read(bytes: &[u8]) -> Result<Reading, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(FileError::TooLarge.into());
    }
    if let Some(refusal) = foreign::by_bytes(bytes) {
        return Err(ReadError::Content(refusal));
    }
    let source = text::decode(bytes);
    let start = &source[..source.floor_char_boundary(MAX_LINE)];
    if text::is_wide(start) {
        Err(ReadError::content(text::WIDE))
    } else if svg::is_svg(start) {
        svg::read(&source)
    } else if let Some(refusal) = foreign::by_text(start) {
        Err(ReadError::Content(refusal))
    } else if obj::is_obj(start) {
        obj::read(&source)
    } else if code::is_code(start) {
        Ok(code::read(&source)?)
    } else {
        check_size(&source)?;
        Ok(table::read(&source)?)
    }
}

fn check_size(source: &str) -> Result<(), FileError> {
    for (count, (line, row)) in crate::table::rows(source).enumerate() {
        // The slack is for a header and titles.
        if count > MAX_POINTS + 100 {
            return Err(FileError::TooLarge);
        }
        if row.len() > MAX_LINE {
            return Err(at(line)((0, "a row is over the limit of 64 KiB".into())));
        }
    }
    Ok(())
}

/// As `read`, for the points alone.
pub fn read_bytes(bytes: &[u8]) -> Result<Table, FileError> {
    read(bytes).map(|reading| reading.table).map_err(ReadError::placed)
}

/// Reads the text of a curve file.
pub fn read_text(source: &str) -> Result<Table, FileError> {
    read_bytes(source.as_bytes())
}

/// Whether the start of a file is that of a curve, though there may be faults further on.
pub fn looks_like_curve(start: &[u8]) -> bool {
    table::starts_well(&text::decode(start))
}

/// Whether the start of an OBJ file has segments, which Godot's own importer drops, and no faces.
pub fn looks_like_polyline(start: &[u8]) -> bool {
    let source = text::decode(start);
    let has = |keyword| source.lines().any(|line| line.starts_with(keyword));
    obj::is_obj(&source) && has("l ") && !has("f ")
}

#[cfg(test)]
mod tests;
