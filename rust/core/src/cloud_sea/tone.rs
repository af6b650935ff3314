//! Compatibility tone-maps a shadowing light by itself, and adds the result to the picture. On
//! something as bright as cloud the sum burns out, so the sea works out what light to add instead.

/// Godot's curves, for grey.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    Linear,
    Reinhard { white: f32 },
    Filmic { white: f32 },
    Aces { white: f32 },
    Agx { white: f32, contrast: f32 },
}

impl Curve {
    /// The light that, shown alone, is as bright as `extra` makes `base` brighter.
    pub fn light_to_add(self, base: f32, extra: f32) -> f32 {
        let wanted = self.shown(base + extra) - self.shown(base);
        let mut range = 0.0..base + extra;
        for _ in 0..24 {
            let middle = range.start.midpoint(range.end);
            range =
                if self.shown(middle) < wanted { middle..range.end } else { range.start..middle };
        }
        range.start
    }

    /// What the screen is sent for this much light.
    fn shown(self, light: f32) -> f32 {
        let linear = match self {
            Self::Linear => light,
            Self::Reinhard { white } => light * (1.0 + light / (white * white)) / (1.0 + light),
            Self::Filmic { white } => filmic(light) / filmic(white),
            Self::Aces { white } => aces(light) / aces(white),
            Self::Agx { white, contrast } => agx(light, white, contrast),
        };
        // Compatibility's sRGB has no straight part near black.
        (1.055 * linear.max(0.0).powf(1.0 / 2.4) - 0.055).max(0.0)
    }
}

fn filmic(x: f32) -> f32 {
    (x * (0.88 * x + 0.06) + 0.002) / (x * (0.88 * x + 0.6) + 0.06) - 1.0 / 30.0
}

fn aces(light: f32) -> f32 {
    let x = 1.8 * light;
    (x * (x + 0.024_578_6) - 0.000_090_537) / (x * (0.983_729 * x + 0.432_951) + 0.238_081)
}

fn agx(light: f32, white: f32, contrast: f32) -> f32 {
    const GREY: f32 = 0.18;
    let above = light - GREY;
    if above < 0.0 {
        return 1.0 / (1.0 + (1.0 / GREY - 1.0) * (GREY / light).powf(contrast));
    }
    let slope = contrast * (1.0 - GREY);
    let reach = (white - GREY).powi(2) * contrast;
    GREY + slope * above * (1.0 + above / reach) / (1.0 + contrast * above)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_parts_add_up_to_the_whole() {
        for curve in [
            Curve::Linear,
            Curve::Reinhard { white: 2.0 },
            Curve::Filmic { white: 1.0 },
            Curve::Aces { white: 6.0 },
            Curve::Agx { white: 16.29, contrast: 1.25 },
        ] {
            for base in [0.0, 0.1, 0.6] {
                let sum = curve.shown(base) + curve.shown(curve.light_to_add(base, 0.3));
                assert!(
                    approx::abs_diff_eq!(sum, curve.shown(base + 0.3), epsilon = 1e-3),
                    "{curve:?} on {base}"
                );
            }
        }
    }

    #[test]
    fn agx_keeps_middle_grey_and_reaches_white() {
        let values = [0.1799, 0.1801, 16.29].map(|light| agx(light, 16.29, 1.25));
        assert!(values.iter().zip([0.18, 0.18, 1.0]).all(|(&a, b)| approx::abs_diff_eq!(
            a,
            b,
            epsilon = 1e-3
        )));
    }
}
