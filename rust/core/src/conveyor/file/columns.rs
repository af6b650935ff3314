//! Which column holds what.

use std::borrow::Cow;

use super::Fault;

/// The columns of X, Y and Z. A missing one reads as 0.
type Axes = [Option<usize>; 3];

const POSITION: [&str; 7] = ["", "p", "pos", "position", "point", "location", "loc"];
const FORWARD: [&str; 8] =
    ["n", "front", "forward", "fwd", "tangent", "tangentu", "dir", "direction"];
const UP: [&str; 1] = ["up"];
const DISTANCE: [&str; 5] = ["s", "dist", "distance", "arclength", "offset"];

pub struct Columns {
    pub position: Axes,
    pub forward: Option<Axes>,
    pub up: Option<Axes>,
    pub distance: Option<usize>,
    pub is_map: bool,
    /// Without a header, a row of another length cannot be trusted.
    pub exact_count: Option<usize>,
}

impl Columns {
    pub fn from_count(count: usize) -> Result<Self, Fault> {
        if ![3, 6, 7, 9, 10].contains(&count) {
            let cause = format!(
                "a table with no header has 3, 6, 7, 9 or 10 columns, not {count}. \
                 Add a header that names x, y and z"
            );
            return Err((count - 1, cause));
        }
        let from = |first: usize| [first, first + 1, first + 2].map(Some);
        Ok(Self {
            position: from(0),
            forward: (count >= 6).then(|| from(3)),
            up: (count >= 9).then(|| from(6)),
            distance: (count % 3 == 1).then_some(count - 1),
            is_map: false,
            exact_count: Some(count),
        })
    }

    /// `None` if these are not the names of a position's columns, but a title or the like.
    pub fn from_header(names: &[Cow<str>]) -> Option<Result<Self, Fault>> {
        let names: Vec<String> = names.iter().map(|name| simplify(name)).collect();
        let axes = |prefixes: &[&str]| -> Axes {
            [['x', '0'], ['y', '1'], ['z', '2']].map(|suffixes| {
                let is_it = |name: &String| {
                    name.strip_suffix(suffixes).is_some_and(|stem| prefixes.contains(&stem))
                };
                names.iter().position(is_it)
            })
        };
        let position = axes(&POSITION);
        if position.iter().flatten().count() < 2 {
            return None;
        }
        // With x and y alone the curve lies on the ground, and y is its Z.
        let is_map = position[2].is_none();
        let complete = |[x, y, z]: Axes, what: &str| match (x, y, z) {
            (None, None, None) => Ok(None),
            (Some(_), Some(_), None) if is_map => Ok(Some([x, None, y])),
            (Some(_), _, Some(_)) if y.is_some() || position[1].is_none() => Ok(Some([x, y, z])),
            _ => Err((x.or(y).or(z).unwrap_or(0), format!("the header names only part of {what}"))),
        };
        let columns = || {
            Ok(Self {
                position: complete(position, "the position")?.unwrap_or_default(),
                forward: complete(axes(&FORWARD), "the forward direction")?,
                up: complete(axes(&UP), "the up direction")?,
                distance: names.iter().position(|name| DISTANCE.contains(&name.as_str())),
                is_map,
                exact_count: None,
            })
        };
        Some(columns())
    }
}

/// `"P.x"`, `P[x]`, `p_x_m` and `Px (m)` all become `px`.
fn simplify(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    match &words[..] {
        [name @ .., "m"] if !name.is_empty() => name.concat(),
        name => name.concat(),
    }
}
