//! What the name of one column says.

/// Each length in metres, with its spellings.
const UNITS: [(f64, &[&str]); 9] = [
    (1.0, &["m", "meter", "meters", "metre", "metres"]),
    (1e-6, &["um", "µm", "μm", "micron", "microns"]),
    (0.001, &["mm", "millimeter", "millimeters", "millimetre", "millimetres"]),
    (0.01, &["cm", "centimeter", "centimeters", "centimetre", "centimetres"]),
    (0.1, &["dm"]),
    (1000.0, &["km", "kilometer", "kilometers", "kilometre", "kilometres"]),
    (0.0254, &["in", "inch", "inches"]),
    (0.3048, &["ft", "foot", "feet"]),
    (0.9144, &["yd", "yard", "yards"]),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Unit {
    Unstated,
    Metres(f64),
    Unknown(String),
}

impl Unit {
    pub fn named(text: &str) -> Self {
        let word = text.trim_matches(|c: char| "()[] ".contains(c)).to_lowercase();
        let word = word.strip_prefix("in ").unwrap_or(&word);
        match UNITS.iter().find(|(_, spellings)| spellings.contains(&word)) {
            Some(&(metres, _)) => Self::Metres(metres),
            None if word.is_empty() => Self::Unstated,
            None => Self::Unknown(word.to_owned()),
        }
    }
}

pub struct Name {
    /// `"P.x"`, `P[x]`, `p_x_m` and `Px (mm)` all have the key `px`.
    pub key: String,
    pub unit: Unit,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let bracketed = text.strip_suffix([')', ']']).and_then(|text| text.rsplit_once(['(', '[']));
        let (text, mut unit) = match bracketed {
            Some((name, unit)) if !["x", "y", "z", "0", "1", "2"].contains(&unit) => {
                (name, Unit::named(unit))
            }
            _ => (text.as_str(), Unit::Unstated),
        };
        let mut words: Vec<_> =
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if let [_, .., last] = words[..]
            && unit == Unit::Unstated
            && let Unit::Metres(metres) = Unit::named(last)
        {
            unit = Unit::Metres(metres);
            words.pop();
            // As in "x in mm".
            words.pop_if(|word| *word == "in");
        }
        let key = match words.concat().as_str() {
            "east" | "easting" => "x".to_owned(),
            "north" | "northing" => "y".to_owned(),
            key => key.to_owned(),
        };
        Self { key, unit }
    }

    /// What is left of the name without the letter of an axis, which may be at either end.
    pub fn stem(&self, axis: usize) -> Option<&str> {
        let letter = ['x', 'y', 'z'][axis];
        self.key.strip_suffix(letter).or_else(|| self.key.strip_prefix(letter))
    }

    pub fn is_axis_of(&self, stem: &str, axis: usize) -> bool {
        self.stem(axis) == Some(stem) || self.key.strip_suffix(['0', '1', '2'][axis]) == Some(stem)
    }
}
