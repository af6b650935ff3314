//! Tables of numbers as people save them: from bytes to lines, cells and numbers.

use std::borrow::Cow;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        // Other encodings differ from UTF-8 only in titles and comments.
        _ => String::from_utf8_lossy(bytes),
    }
}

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

fn is_comment(line: &str) -> bool {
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
        let dialects = [self, Self(b','), Self(b' ')];
        dialects
            .into_iter()
            .map(|dialect| dialect.cells(line))
            .find(|names| names.len() > 1)
            .unwrap_or_default()
    }

    /// Whether any line of words splits into cells.
    pub fn is_spaced(self) -> bool {
        self.0 == b' '
    }

    pub fn has_number(self, line: &str) -> bool {
        self.cells(line).iter().any(|cell| self.number(cell).is_some())
    }

    pub fn number(self, cell: &str) -> Option<f64> {
        cell.parse().ok().or_else(|| cell.replace(',', ".").replace('\u{2212}', "-").parse().ok())
    }
}
