//! Tables of numbers as people save them: from text to lines, cells and numbers.

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::text;

/// The lines that hold anything, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{1a}');
    let lines = text.trim_start_matches('\u{feff}').lines();
    let lines = lines.flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines).filter(move |(_, line)| !line.chars().all(is_filler))
}

/// The lines that are not comments.
pub fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| !is_comment(line))
}

pub fn is_comment(line: &str) -> bool {
    let starts_with_any =
        |marks: &[&str]| marks.iter().any(|mark| line.trim_start().starts_with(mark));
    // A spreadsheet's error in the first cell must not make its row vanish.
    starts_with_any(&["#", "//", "%"])
        && !starts_with_any(&["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"])
}

/// What separates the cells. A space stands for any run of white space.
#[derive(Clone, Copy)]
pub struct Dialect(u8);

impl Dialect {
    pub const ALL: [Self; 5] = [Self(b'\t'), Self(b';'), Self(b'|'), Self(b','), Self(b' ')];

    pub const COMMA: Self = Self(b',');

    /// The dialect in which `line` is a row of numbers, if there is one.
    pub fn of_row(line: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| {
            let cells = dialect.cells(line);
            let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
            let numbers = cells.iter().filter(|cell| dialect.number(cell).is_some()).count();
            // A title may hold a date, so words with spaces between them have to be mostly numbers.
            let is_mostly_numbers = numbers * 2 > filled;
            let is_splittable = dialect.0 == b',' && cells.iter().any(|cell| cell.contains(' '));
            numbers >= 2 && (is_mostly_numbers || (dialect.0 != b' ' && !is_splittable))
        })
    }

    /// The cells of a row, without empty ones at its end.
    pub fn cells(self, line: &str) -> Vec<Cow<'_, str>> {
        let mut cells: Vec<Cow<str>> = if self.0 == b' ' {
            line.split_whitespace().map(|cell| cell.trim_matches('"').into()).collect()
        } else if line.contains('"') {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(self.0).has_headers(false).buffer_capacity(256);
            let record = reader.from_reader(line.as_bytes()).records().next().and_then(Result::ok);
            let unquote = |cell: &str| cell.trim().trim_matches('"').to_owned().into();
            record.iter().flatten().map(unquote).collect()
        } else {
            line.split(char::from(self.0)).map(|cell| cell.trim().into()).collect()
        };
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }

    /// The cells of a header, which in a comment may be spaced out whatever the rows use.
    pub fn names(self, line: &str) -> Vec<Cow<'_, str>> {
        let line =
            if is_comment(line) { line.trim_start_matches(['#', '/', '%', ' ']) } else { line };
        let mut splits = [self, Self::COMMA].into_iter().filter(|dialect| !dialect.is_spaced());
        let names =
            splits.find_map(|dialect| Some(dialect.cells(line)).filter(|names| names.len() > 1));
        names.unwrap_or_else(|| spaced_names(line))
    }

    /// Whether any line of words splits into cells.
    pub fn is_spaced(self) -> bool {
        self.0 == b' '
    }

    pub fn has_number(self, line: &str) -> bool {
        self.cells(line).iter().any(|cell| self.number(cell).is_some())
    }

    /// The column of a number beyond those that a header names, and why that is a fault.
    pub fn unnamed_number(self, cells: &[Cow<str>], named: usize) -> Option<(usize, String)> {
        self.number(cells.get(named)?)?;
        let cause = format!(
            "this row has {} columns and the header names {named}, so they may not line up. \
             Name every column, and put no separator inside a number",
            cells.len()
        );
        Some((named, cause))
    }

    pub fn number(self, cell: &str) -> Option<f64> {
        cell.parse().ok().or_else(|| cell.replace(',', ".").replace('\u{2212}', "-").parse().ok())
    }
}

/// A word in brackets is the unit of the name before it, and a first word with a colon is a label.
fn spaced_names(line: &str) -> Vec<Cow<'_, str>> {
    let mut names: Vec<Cow<str>> = Vec::new();
    for word in Dialect(b' ').cells(line) {
        match names.last_mut() {
            Some(name) if word.starts_with(['(', '[']) => name.to_mut().push_str(&word),
            None if word.ends_with(':') => {}
            _ => names.push(word),
        }
    }
    names
}

/// Reads the numbers of one table, where `1,200` may be twelve hundred or one and a fifth.
pub struct Numbers<'a> {
    source: &'a str,
    dialect: Dialect,
    has_decimal_commas: OnceCell<bool>,
}

impl<'a> Numbers<'a> {
    pub fn new(source: &'a str, dialect: Dialect) -> Self {
        Self { source, dialect, has_decimal_commas: OnceCell::new() }
    }

    /// The finite number in a column of a row, or why there is none.
    pub fn read(&self, cells: &[Cow<str>], column: usize) -> Result<f64, String> {
        let cell = cells.get(column).filter(|cell| !cell.is_empty());
        let cell = cell.ok_or("a number is missing")?;
        let cause = match self.dialect.number(cell) {
            Some(_) if self.is_ambiguous(cell, cells) => {
                "is ambiguous: its mark may separate thousands or decimals. \
                 Save the file with decimal points and no thousands separators"
            }
            Some(value) if value.is_finite() => return Ok(value),
            _ if text::is_garbled(cell) => text::GARBLED,
            _ => "is not a finite number",
        };
        Err(format!("\"{cell:.40}\" {cause}"))
    }

    fn is_ambiguous(&self, cell: &str, row: &[Cow<str>]) -> bool {
        if !cell.contains(',') {
            return could_be_thousands(cell, '.') && self.has_decimal_commas();
        }
        // Where decimals have commas, spreadsheets put semicolons between cells and drop final zeros.
        let is_spreadsheets = self.dialect.0 == b';' && !cell.ends_with('0');
        row.iter().any(|cell| cell.contains('.') && self.dialect.number(cell).is_some())
            || (could_be_thousands(cell, ',') && !is_spreadsheets && !self.has_decimal_commas())
    }

    fn has_decimal_commas(&self) -> bool {
        let is_proof = |cell: &Cow<str>| {
            cell.contains(',')
                && !could_be_thousands(cell, ',')
                && self.dialect.number(cell).is_some()
        };
        let mark = if self.dialect.0 == b',' { '"' } else { ',' };
        *self.has_decimal_commas.get_or_init(|| {
            rows(self.source)
                .filter(|(_, line)| line.contains(mark) && Dialect::of_row(line).is_some())
                .any(|(_, line)| self.dialect.cells(line).iter().any(is_proof))
        })
    }
}

fn could_be_thousands(cell: &str, mark: char) -> bool {
    let digits = cell.trim_start_matches(['-', '+', '\u{2212}']);
    digits.split_once(mark).is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len())
            && !head.starts_with('0')
            && tail.len() == 3
            && tail.bytes().all(|byte| byte.is_ascii_digit())
    })
}
