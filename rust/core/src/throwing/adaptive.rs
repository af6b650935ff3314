//! The slope, at the newest pose, of a parabola through the last few. Unlike an average, it does
//! not lag behind a hand that is speeding up or turning.

use std::collections::VecDeque;

use glam::{DMat3, DVec3, Vec3};

use super::Sample;

/// A throw is near its peak speed for about this long, in seconds.
const WINDOW: f64 = 0.05;
const LEAST_SAMPLES: usize = 4;

pub fn estimate(samples: &VecDeque<Sample>) -> Vec3 {
    let mut newest_first = samples.iter().rev();
    let (Some(newest), Some(previous)) = (newest_first.next(), newest_first.next()) else {
        return Vec3::ZERO;
    };
    let outer = |a: DVec3, b: DVec3| DMat3::from_cols(a * b.x, a * b.y, a * b.z);
    let (mut normal, mut moments) = (DMat3::ZERO, DMat3::ZERO);
    for (count, sample) in samples.iter().rev().enumerate() {
        let time = (sample.time - newest.time) / WINDOW;
        if time < -1.0 && count >= LEAST_SAMPLES {
            break;
        }
        let powers = DVec3::new(1.0, time, time * time);
        normal += outer(powers, powers);
        moments += outer(powers, (sample.position - newest.position).as_dvec3());
    }
    if samples.len() < 3 || normal.determinant() < 1e-9 {
        return (newest.position - previous.position) / (newest.time - previous.time) as f32;
    }
    ((normal.inverse() * moments).row(1) / WINDOW).as_vec3()
}
