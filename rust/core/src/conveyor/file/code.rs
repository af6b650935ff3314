//! Points copied from code or JSON: `Vector3(1, 2, 3)`, `(1f, 2f, 3f)`, `[1, 2, 3]` and the like.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::columns::{Columns, Fault};
use super::header::Header;
use super::rows::Rows;
use super::{FileError, MAX_POINTS, Reading, at};
use crate::table::{self, Dialect};

/// A list with no brackets inside it, or else a vector that is written some other way.
static LIST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x)
        (?: (?<key> [[:word:]]+ ) ["']? : [\ \t]* )?
        (?<minus> - )? (?<kind> [[:word:]]* ) [\ \t]*
        [(\[{] (?<items> [^()\[\]{}]* ) [)\]}]
        (?<operator> [\ \t]* [-+*/.] )?
        | (?-u:\b) F?Vec(?:tor)?[23]?[.(]"#,
    )
});
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?://|#)[^\n\r]*|/\*(?s:.*?)\*/"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

/// Whether the numbers at the start of a file are all in brackets.
pub fn is_code(start: &str) -> bool {
    let lines: Vec<_> = table::rows(start).take(200).map(|(_, line)| line).collect();
    let start = &lines.join("\n");
    let is_point = |found: Captures| List::new(&found).is_ok_and(|list| list.is_some());
    let rest = LIST.replace_all(start, "");
    // The last line may have been cut inside a list.
    let mut whole_lines = rest.lines().filter(|line| !line.contains(['(', '[', '{']));
    LIST.captures_iter(start).any(is_point)
        && whole_lines.all(|line| Dialect::of_row(line).is_none())
}

pub fn read(source: &str) -> Result<Reading, FileError> {
    // A comment's line breaks stay, so that errors name the right line.
    let keep_lines = |comment: &Captures| "\n".repeat(comment[0].matches('\n').count());
    let source = COMMENT.replace_all(source, keep_lines);
    if LIST.find_iter(&source).nth(2 * MAX_POINTS).is_some() {
        return Err(FileError::TooLarge);
    }
    let mut table: Option<(List, Rows)> = None;
    let mut lists_by_line: Vec<(usize, usize)> = Vec::new();
    let (mut line, mut read_to) = (1, 0);
    for found in LIST.captures_iter(&source) {
        let start = found.get_match().start();
        line += source[read_to..start].matches('\n').count();
        read_to = start;
        let Some(list) = List::new(&found).map_err(at(line))? else { continue };
        let (first, rows) = match &mut table {
            Some(table) => table,
            None => {
                let columns = list.columns().map_err(at(line))?;
                table.insert((list.clone(), Rows::new("", Dialect::COMMA, columns)))
            }
        };
        list.check_is_like(first).map_err(at(line))?;
        list.cells.chunks(list.width()).try_for_each(|cells| rows.add(line, cells))?;
        match lists_by_line.last_mut() {
            Some((last, count)) if *last == line => *count += 1,
            _ => lists_by_line.push((line, 1)),
        }
    }
    // The same two or three vectors on every line could be read in two ways, so it is refused.
    if let [(line, count @ (2 | 3)), _, ..] = lists_by_line[..]
        && lists_by_line.iter().all(|&(_, each)| each == count)
    {
        let cause = format!(
            "each line has {count} vectors, which may be points, or a point and its directions. \
             Put one point on each line"
        );
        return Err(at(line)((0, cause)));
    }
    table.ok_or(FileError::NoRows)?.1.finish()
}

#[derive(Clone)]
struct List<'a> {
    /// What stands before the bracket: a key and a type.
    key: &'a str,
    kind: &'a str,
    /// The `x` of `x: 1`, for each cell or for none.
    labels: Vec<Cow<'a, str>>,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> List<'a> {
    /// `None` for brackets that hold something else, such as an index.
    fn new(found: &Captures<'a>) -> Result<Option<Self>, Fault> {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        // So that "p1" and "p2" count as the same.
        let key = part("key").trim_end_matches(|c: char| c.is_ascii_digit());
        let mut list = Self { key, kind: part("kind"), labels: Vec::new(), cells: Vec::new() };
        for item in part("items").trim().trim_end_matches(',').split(',') {
            let (label, value) = item.split_once([':', '=']).unzip();
            list.labels.extend(label.map(|label| label.trim().trim_matches(['"', '\'']).into()));
            list.cells.push(value.unwrap_or(item).trim().trim_end_matches(['f', 'F']).into());
        }
        let has_numbers =
            list.cells.len() > 1 && list.cells.iter().any(|cell| cell.parse::<f64>().is_ok());
        let is_vector = found.name("items").is_none()
            || (list.kind.starts_with("Vec") && found[0].contains('('));
        // Such as -Vector3(1, 2, 3) or Vector3(1, 2, 3) * 2, which would be read wrongly.
        let is_sum =
            !part("minus").is_empty() && !list.kind.is_empty() || !part("operator").is_empty();
        match (has_numbers, is_vector) {
            (true, _) if !is_sum => Ok(Some(list)),
            (false, false) => Ok(None),
            _ => Err((0, format!("\"{:.40}\" has to be plain numbers", found[0].trim()))),
        }
    }

    /// A packed array runs its points together.
    fn width(&self) -> usize {
        match self.kind {
            "PackedVector2Array" => 2,
            "PackedVector3Array" => 3,
            _ => self.cells.len(),
        }
    }

    fn columns(&self) -> Result<Columns, Fault> {
        let names = match self.width() {
            _ if !self.labels.is_empty() => self.labels.clone(),
            2 => vec!["x".into(), "y".into()],
            3 | 6 | 7 | 9 | 10 => return Columns::from_count(self.width(), 0),
            width => return Err((0, format!("a point has 2 or 3 numbers, not {width}"))),
        };
        let columns = Header::new(&names).columns().filter(|_| names.len() == self.width());
        columns.unwrap_or_else(|| Err((0, "the numbers are not named x, y and z".into())))
    }

    fn check_is_like(&self, first: &Self) -> Result<(), Fault> {
        let shape = |list: &Self| (list.key, list.kind, list.width());
        if shape(self) == shape(first) && self.labels == first.labels {
            return Ok(());
        }
        let cause = "this list is not written like the first, so it may not be a point. \
                     Keep the points alone";
        Err((0, cause.into()))
    }
}
