//! From another tool's axes and unit to Godot's.

use glam::{Vec3, vec3};

use crate::curve::CurvePoints;

/// The axes of the tool that wrote a file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Axes {
    /// Also Houdini's: right-handed, with Y up.
    #[default]
    Godot,
    /// Right-handed, with Z up.
    Blender,
    /// Left-handed, with Y up.
    Unity,
}

/// The points of a file, as it has them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// In the file's own axes and unit.
    pub points: CurvePoints,
    /// It has only x and y, which are kept as X and Z: it lies on the ground whichever axis is up.
    pub is_map: bool,
}

impl Table {
    /// `unit` is the source's, in metres.
    pub fn convert(&self, axes: Axes, unit: f32) -> CurvePoints {
        let turn = |&Vec3 { x, y, z }: &Vec3| match axes {
            Axes::Godot => vec3(x, y, z),
            Axes::Blender if !self.is_map => vec3(x, z, -y),
            Axes::Blender | Axes::Unity => vec3(x, y, -z),
        };
        CurvePoints {
            positions: self.points.positions.iter().map(|position| turn(position) * unit).collect(),
            forwards: self.points.forwards.iter().map(turn).collect(),
            ups: self.points.ups.iter().map(turn).collect(),
            distances: self
                .points
                .distances
                .iter()
                .map(|distance| distance * f64::from(unit))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conveyor::file::read_text;

    #[test]
    fn each_tools_up_stays_up_and_a_map_stays_on_the_ground() {
        let last = |text: &str, axes| read_text(text).unwrap().convert(axes, 0.5).positions[1];
        assert_eq!(last("0 0 0\n2 4 6", Axes::Godot), vec3(1.0, 2.0, 3.0));
        assert_eq!(last("0 0 0\n2 4 6", Axes::Blender), vec3(1.0, 3.0, -2.0));
        assert_eq!(last("0 0 0\n2 4 6", Axes::Unity), vec3(1.0, 2.0, -3.0));
        assert_eq!(last("x y\n0 0\n2 4", Axes::Blender), vec3(1.0, 0.0, -2.0));
    }
}
