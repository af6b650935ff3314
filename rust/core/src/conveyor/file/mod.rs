//! Reads curve files: tables of numbers, however they were saved.

mod columns;

use columns::Columns;
use glam::Vec3;

use super::source::Table;
use crate::curve::{CurvePoints, MAX_COORDINATE};
use crate::table::{self as text, Dialect};

pub const MAX_POINTS: usize = 1_000_000;
pub const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileError {
    #[error("line {line}, column {column}: {cause}")]
    Cell { line: usize, column: usize, cause: String },
    #[error("there is no row of numbers in it")]
    NoRows,
    #[error("it is over the limit of {MAX_POINTS} points or {} MiB", MAX_BYTES >> 20)]
    TooLarge,
}

/// A column, counted from 0, and what is wrong there.
type Fault = (usize, String);

fn at(line: usize) -> impl Fn(Fault) -> FileError {
    move |(column, cause)| FileError::Cell { line, column: column + 1, cause }
}

pub fn read_bytes(bytes: &[u8]) -> Result<Table, FileError> {
    if bytes.len() > MAX_BYTES {
        return Err(FileError::TooLarge);
    }
    read_text(&text::decode(bytes))
}

pub fn read_text(source: &str) -> Result<Table, FileError> {
    // The slack is for a header and titles.
    if source.len() > MAX_BYTES || text::rows(source).nth(MAX_POINTS + 100).is_some() {
        return Err(FileError::TooLarge);
    }
    let (first_line, dialect, columns) = find_table(source)?;
    let mut points = CurvePoints::default();
    let mut last_line = first_line;
    for (number, line) in text::rows(source).skip_while(|(number, _)| *number < first_line) {
        add_row(&mut points, &columns, dialect, line).map_err(at(number))?;
        last_line = number;
    }
    if points.positions.len() > MAX_POINTS {
        return Err(FileError::TooLarge);
    }
    if points.positions.iter().all(|&position| position == points.positions[0]) {
        return Err(at(last_line)((0, "a curve needs at least two different points".into())));
    }
    Ok(Table { points, is_map: columns.is_map })
}

/// Whether the start of a file is that of a curve, though there may be faults further on.
pub fn looks_like_curve(start: &[u8]) -> bool {
    let source = text::decode(start);
    find_table(&source).is_ok_and(|(first_line, dialect, columns)| {
        // Below a line that could be a header of other things, three numbers are not a position.
        let mut titles = text::rows(&source).take_while(|(number, _)| *number < first_line);
        let is_named_otherwise =
            titles.any(|(_, line)| Some(dialect.cells(line).len()) == columns.exact_count);
        let first_row = text::rows(&source).find(|(number, _)| *number == first_line);
        let reads =
            |(_, line)| add_row(&mut CurvePoints::default(), &columns, dialect, line).is_ok();
        !is_named_otherwise && first_row.is_some_and(reads)
    })
}

/// The line that the numbers start on, how they are written, and what they are.
fn find_table(source: &str) -> Result<(usize, Dialect, Columns), FileError> {
    let (first_line, first_row, dialect) = text::rows(source)
        .find_map(|(number, line)| Some((number, line, Dialect::of_row(line)?)))
        .ok_or(FileError::NoRows)?;

    let preamble: Vec<_> =
        text::lines(source).take_while(|(number, _)| *number < first_line).collect();
    let header = preamble
        .iter()
        .rev()
        .find_map(|&(number, line)| Some((number, Columns::from_header(&dialect.names(line))?)));
    let count = dialect.cells(first_row).len();
    let (header_line, columns) = header.unwrap_or_else(|| (0, Columns::from_count(count)));
    let columns = columns.map_err(at(if header_line > 0 { header_line } else { first_line }))?;

    // A first row so damaged that it passed for a title has to be reported, and not left out.
    let is_row = |&(number, line): &(usize, &str)| {
        number > header_line
            && dialect.has_number(line)
            && (header_line > 0 || (dialect.cells(line).len() == count && !dialect.is_spaced()))
    };
    let start = text::rows(source).take_while(|(number, _)| *number < first_line).find(is_row);
    Ok((start.map_or(first_line, |(number, _)| number), dialect, columns))
}

fn add_row(
    points: &mut CurvePoints,
    columns: &Columns,
    dialect: Dialect,
    line: &str,
) -> Result<(), Fault> {
    let cells = dialect.cells(line);
    if let Some(count) = columns.exact_count.filter(|&count| count != cells.len()) {
        let cause = format!("this row has {} columns, and the first has {count}", cells.len());
        return Err((count.min(cells.len()), cause));
    }
    let has_points =
        || cells.iter().any(|cell| cell.contains('.') && dialect.number(cell).is_some());
    let number = |column: usize| {
        let cell = cells.get(column).filter(|cell| !cell.is_empty());
        let cell = cell.ok_or_else(|| (column, "a number is missing".to_owned()))?;
        let fault =
            |cause| (column, format!("\"{}\" {cause}", cell.chars().take(40).collect::<String>()));
        match dialect.number(cell) {
            Some(_) if cell.contains(',') && has_points() => Err(fault(
                "is ambiguous beside numbers with a decimal point. Save it without thousands separators",
            )),
            Some(value) if value.abs() <= f64::from(MAX_COORDINATE) => Ok(value),
            Some(value) if value.is_finite() => Err(fault("is beyond the limit of 10,000 km")),
            _ => Err(fault("is not a finite number")),
        }
    };
    let vector = |axes: [Option<usize>; 3]| -> Result<Vec3, Fault> {
        let [x, y, z] = axes.map(|column| column.map_or(Ok(0.0), number));
        Ok(Vec3::new(x? as f32, y? as f32, z? as f32))
    };

    let position = vector(columns.position)?;
    points.forwards.extend(columns.forward.map(vector).transpose()?);
    points.ups.extend(columns.up.map(vector).transpose()?);
    if let Some(column) = columns.distance {
        let distance = number(column)?;
        let has_moved = points.positions.last().is_some_and(|last| last.distance(position) >= 1e-5);
        if let Some(last) = points.distances.last().filter(|&&last| has_moved && distance <= last) {
            return Err((
                column,
                format!("the distance has to grow, but goes from {last} to {distance}"),
            ));
        }
        points.distances.push(distance);
    }
    points.positions.push(position);
    Ok(())
}

#[cfg(test)]
mod tests;
