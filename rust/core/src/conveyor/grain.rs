//! The patterns of a belt's surfaces. Both coordinates run from 0 to 1, and the second one repeats.

use std::f32::consts::TAU;

/// Both are from 0 to 1.
pub struct Texel {
    pub shade: f32,
    pub height: f32,
}

/// Crescents that bulge the way that the curve runs, each lying on the next.
pub fn slats(across: f32, along: f32) -> Texel {
    let within = ((along + (across - 0.5).powi(2) * 0.6) * 3.0).fract();
    let edge = (within.min(1.0 - within) / 0.035).min(1.0);
    Texel {
        shade: 0.08 + edge * (0.11 + 0.07 * within + 0.015 * scuffs(across)),
        height: edge * (0.4 + 0.6 * within),
    }
}

/// Chevrons between smooth edges.
pub fn rubber(across: f32, along: f32) -> Texel {
    let from_middle = (across - 0.5).abs();
    let wave = ((along + from_middle * 0.8) * 4.0 * TAU).sin();
    let rib = ((wave - 0.45) * 3.0).clamp(0.0, 1.0) * ((0.44 - from_middle) * 80.0).clamp(0.0, 1.0);
    Texel { shade: 0.15 + 0.05 * rib + 0.02 * scuffs(across), height: rib * 0.6 }
}

/// Once round a steel tube, with blotches that show it turning.
pub fn roller(across: f32, along: f32) -> Texel {
    let blotches = (along * TAU + (across * 9.0).sin() * 2.0).sin() * (across * 5.0 + 1.0).cos();
    let seam = (1.0 - (along - 0.5).abs() * 30.0).max(0.0);
    Texel { shade: 0.7 + 0.07 * blotches + 0.05 * scuffs(across) - 0.2 * seam, height: 0.0 }
}

/// Streaks along the belt, from -1 to 1.
fn scuffs(across: f32) -> f32 {
    [37.0, 101.0, 263.0].map(|rate: f32| (across * rate + rate).sin()).iter().sum::<f32>() / 3.0
}
