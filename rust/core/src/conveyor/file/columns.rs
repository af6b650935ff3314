//! Which column holds what, and in which unit.

/// A column, counted from 0, and what is wrong there.
pub type Fault = (usize, String);

#[derive(Clone, Copy)]
pub struct Column {
    pub index: usize,
    /// Turns its numbers into metres.
    pub scale: f64,
}

impl Column {
    pub fn plain(index: usize) -> Self {
        Self { index, scale: 1.0 }
    }
}

/// The columns of X, Y and Z. A missing one reads as 0.
pub type Axes = [Option<Column>; 3];

#[derive(Default)]
pub struct Columns {
    pub position: Axes,
    /// With this, `position` is one edge of a track, and the curve runs between the two.
    pub other_edge: Option<Axes>,
    pub forward: Option<Axes>,
    pub up: Option<Axes>,
    pub distance: Option<Column>,
    pub is_map: bool,
    pub count: usize,
    /// Without names, a row of another length cannot be trusted.
    pub is_named: bool,
}

impl Columns {
    /// For a table of `count` columns with no header, of which the first `skipped` are row numbers.
    pub fn from_count(count: usize, skipped: usize) -> Result<Self, Fault> {
        let used = count - skipped;
        if ![3, 6, 7, 9, 10].contains(&used) {
            let cause = format!(
                "a table with no header has 3, 6, 7, 9 or 10 columns, not {used}. \
                 Add a header that names x, y and z"
            );
            return Err((count.saturating_sub(1), cause));
        }
        let from = |first| [0, 1, 2].map(|axis| Some(Column::plain(skipped + first + axis)));
        Ok(Self {
            position: from(0),
            forward: (used >= 6).then(|| from(3)),
            up: (used >= 9).then(|| from(6)),
            distance: (used % 3 == 1).then(|| Column::plain(count - 1)),
            count,
            ..Self::default()
        })
    }

    /// The length of the unit of x, in metres.
    pub fn unit(&self) -> f64 {
        self.position.iter().flatten().next().map_or(1.0, |column| column.scale)
    }
}
