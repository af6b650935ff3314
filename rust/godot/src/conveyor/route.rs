//! Where a belt's curve comes from, and whether it has changed.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::classes::{Curve3D, Path3D};
use godot::prelude::*;
use shikake_core::curve::{Curve, CurvePoints};

use crate::support::convert::ToCore;

pub enum Route {
    Straight,
    Curve(Arc<Curve>),
    /// With the transform from the path's space to the belt's.
    Path(Gd<Curve3D>, Affine3A),
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Straight, Self::Straight) => true,
            (Self::Curve(a), Self::Curve(b)) => Arc::ptr_eq(a, b),
            (Self::Path(a, at_a), Self::Path(b, at_b)) => a == b && at_a.abs_diff_eq(*at_b, 1e-3),
            _ => false,
        }
    }
}

impl Route {
    pub fn of_path(path: &Gd<Path3D>, to_belt: Affine3A) -> Option<Self> {
        let curve = path.get_curve().filter(|_| path.is_inside_tree())?;
        Some(Self::Path(curve, to_belt * path.get_global_transform().core()))
    }

    /// `None` for a path that makes no curve.
    pub fn curve(&self) -> Option<Arc<Curve>> {
        let (positions, tilts) = match self {
            Self::Curve(curve) => return Some(curve.clone()),
            Self::Straight => (vec![Vec3::Z * 2.0, Vec3::NEG_Z * 2.0], PackedFloat32Array::new()),
            Self::Path(path, to_belt) => {
                let points = path.get_baked_points();
                (
                    points
                        .as_slice()
                        .iter()
                        .map(|point| to_belt.transform_point3(point.core()))
                        .collect(),
                    path.get_baked_tilts(),
                )
            }
        };
        Curve::tilted(CurvePoints::from_positions(positions), tilts.as_slice()).ok().map(Arc::new)
    }
}
