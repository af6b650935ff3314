//! Finds where a table starts, below its titles and its header.

use super::columns::{Columns, Fault};
use super::header::Header;
use super::rows::Rows;
use super::{FileError, Reading, at};
use crate::table::{self, Dialect};
use crate::text;

/// How many lines above the numbers are searched for a header.
const HEADER_REACH: usize = 200;

type Line<'a> = (usize, &'a str);

struct Start {
    line: usize,
    dialect: Dialect,
    columns: Columns,
}

pub fn read(source: &str) -> Result<Reading, FileError> {
    let Start { line, dialect, columns } = find_start(source)?;
    let mut rows = Rows::new(source, dialect, columns);
    for (number, row) in table::rows(source).skip_while(|(number, _)| *number < line) {
        rows.add(number, &dialect.cells(row))?;
    }
    rows.finish()
}

/// Whether `source` starts as a curve does, though there may be faults further on.
pub fn starts_well(source: &str) -> bool {
    find_start(source).is_ok_and(|Start { line, dialect, columns }| {
        // Below a line that could be a header of other things, three numbers are not a position.
        let mut titles = table::rows(source).take_while(|(number, _)| *number < line);
        let is_named_otherwise = !columns.is_named
            && titles.any(|(_, title)| {
                dialect.cells(title).len() == columns.count && !dialect.has_number(title)
            });
        let first_row = table::rows(source).find(|(number, _)| *number == line);
        let mut rows = Rows::new(source, dialect, columns);
        !is_named_otherwise
            && first_row.is_some_and(|(_, row)| rows.add(line, &dialect.cells(row)).is_ok())
    })
}

fn find_start(source: &str) -> Result<Start, FileError> {
    let (first_line, first_row, dialect) = table::rows(source)
        .find_map(|(number, line)| Some((number, line, Dialect::of_row(line)?)))
        .ok_or(FileError::NoRows)?;
    let above: Vec<Line> =
        table::lines(source).take_while(|(number, _)| *number < first_line).collect();
    let count = dialect.cells(first_row).len();

    let (header_line, columns) = match find_header(&above, dialect) {
        Some((line, columns)) => (line, columns.map_err(at(line))?),
        None => {
            if let Some(start) = below_column_numbers(source, (first_line, first_row), dialect)? {
                return Ok(start);
            }
            if let Some(&(line, title)) = above.last() {
                check_is_title(title, dialect, count).map_err(at(line))?;
            }
            (0, Columns::from_count(count, 0).map_err(at(first_line))?)
        }
    };
    // A first row so damaged that it passed for a title has to be reported, and not left out.
    let is_row = |&&(number, line): &&Line| {
        number > header_line
            && !table::is_comment(line)
            && dialect.has_number(line)
            && (header_line > 0 || (dialect.cells(line).len() == count && !dialect.is_spaced()))
    };
    let line = above.iter().find(is_row).map_or(first_line, |(number, _)| *number);
    Ok(Start { line, dialect, columns })
}

fn find_header(above: &[Line], dialect: Dialect) -> Option<(usize, Result<Columns, Fault>)> {
    above.iter().enumerate().rev().take(HEADER_REACH).find_map(|(index, &(number, line))| {
        let names = dialect.names(line);
        let mut header = Header::new(&names);
        if let Some((_, below)) = above.get(index + 1) {
            header.take_units(&dialect.names(below));
        }
        Some((number, header.columns()?))
    })
}

/// A line with a word for each column is a header, and guessing what it says would misread the file.
fn check_is_title(line: &str, dialect: Dialect, count: usize) -> Result<(), Fault> {
    let names = dialect.names(line);
    // Any sentence splits at its spaces.
    let is_prose =
        (dialect.is_spaced() || table::is_comment(line) || dialect.cells(line).len() < 2)
            && !Header::new(&names).mentions_a_column();
    if names.len() != count || is_prose || dialect.has_number(line) {
        return Ok(());
    }
    let cause = match text::is_garbled(line) {
        true => text::GARBLED,
        false => {
            "looks like a header, but does not name x, y and z. \
             Rename its columns, or take it out if it is a title"
        }
    };
    Err((0, format!("\"{:.60}\" {cause}", line.trim())))
}

/// A data frame with no names is saved under the header `0,1,2`, which may also be a point.
fn below_column_numbers(
    source: &str,
    (line, row): Line,
    dialect: Dialect,
) -> Result<Option<Start>, FileError> {
    let cells = dialect.cells(row);
    let skipped = usize::from(cells[0].is_empty());
    let counts_up = cells[skipped..].iter().enumerate().all(|(i, cell)| *cell == i.to_string());
    let next = table::rows(source).find(|(number, _)| *number > line);
    let Some((next_line, next_row)) = next.filter(|_| counts_up) else { return Ok(None) };
    let below = dialect.cells(next_row);
    let fractions = below.iter().filter(|cell| cell.contains(['.', ',', 'e'])).count();
    if skipped == 0 && fractions == 0 {
        return Ok(None);
    }
    if skipped == 0 && fractions < below.len() {
        let cause = "this row may be a point or may number the columns. \
                     Put a header of x, y and z above it or in its place";
        return Err(at(line)((0, cause.into())));
    }
    let columns = Columns::from_count(cells.len(), skipped).map_err(at(line))?;
    Ok(Some(Start { line: next_line, dialect, columns }))
}
