//! What floors and houses have in common: `shape`, and the properties that size it.

/// `$class` has the fields `shape`, `radius`, `size`, `angle` and `polygon`, and the `SHAPE_` constants.
macro_rules! has_shape {
    ($class:ident) => {
        impl $class {
            pub fn set_outline(&mut self, shape: &Shape) {
                match *shape {
                    Shape::Circle { radius } => {
                        (self.shape, self.radius) = (Self::SHAPE_CIRCLE, radius)
                    }
                    Shape::Rectangle { size } => {
                        (self.shape, self.size) = (Self::SHAPE_RECTANGLE, size.engine())
                    }
                    Shape::Sector { radius, angle } => {
                        (self.shape, self.radius, self.angle) = (Self::SHAPE_SECTOR, radius, angle)
                    }
                    Shape::Polygon(ref corners) => {
                        self.shape = Self::SHAPE_POLYGON;
                        self.polygon = corners.iter().map(|corner| corner.engine()).collect();
                    }
                }
            }

            pub fn outline(&self) -> Shape {
                match self.shape {
                    Self::SHAPE_RECTANGLE => Shape::Rectangle { size: self.size.core() },
                    Self::SHAPE_SECTOR => Shape::Sector { radius: self.radius, angle: self.angle },
                    Self::SHAPE_POLYGON => {
                        Shape::Polygon(self.polygon.as_slice().iter().map(|it| it.core()).collect())
                    }
                    _ => Shape::Circle { radius: self.radius },
                }
            }

            fn reshape(&mut self) {
                // So that there are corners to drag.
                if self.shape == Self::SHAPE_POLYGON
                    && self.polygon.is_empty()
                    && self.base().is_part_of_edited_scene()
                {
                    let angles = (0..5u8).map(|it| f32::from(it) * std::f32::consts::TAU / 5.0);
                    self.polygon = angles.map(|it| Vector2::from_angle(it) * self.radius).collect();
                }
                self.base_mut().notify_property_list_changed();
                self.changed();
            }

            fn is_unused(&self, property: &str) -> bool {
                match property {
                    "radius" => !matches!(self.shape, Self::SHAPE_CIRCLE | Self::SHAPE_SECTOR),
                    "size" => self.shape != Self::SHAPE_RECTANGLE,
                    "angle" => self.shape != Self::SHAPE_SECTOR,
                    "polygon" => self.shape != Self::SHAPE_POLYGON,
                    _ => false,
                }
            }
        }
    };
}

pub(super) use has_shape;
