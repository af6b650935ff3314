//! Draws triangles without a GPU, for pictures whose every texel has to be exact.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles, vec2};

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub uvs: Option<[Vec2; 3]>,
}

#[derive(Clone, Copy)]
struct Texel {
    depth: f32,
    normal: Vec3,
    uv: Option<Vec2>,
}

/// A triangle's corner, after projection.
#[derive(Clone, Copy)]
struct Corner {
    point: Vec4,
    uv: Vec2,
}

/// What is left of a triangle in front of the near plane: no corners, three or four.
fn clip_to_near_plane(corners: [Corner; 3]) -> Vec<Corner> {
    let mut clipped = Vec::with_capacity(4);
    for (from, to) in [0, 1, 2].map(|at| (corners[at], corners[(at + 1) % 3])) {
        let [here, there] = [from, to].map(|corner| corner.point.z + corner.point.w);
        if here >= 0.0 {
            clipped.push(from);
        }
        if here * there < 0.0 {
            let share = here / (here - there);
            clipped.push(Corner {
                point: from.point.lerp(to.point, share),
                uv: from.uv.lerp(to.uv, share),
            });
        }
    }
    clipped
}

/// The nearest surface at each texel.
pub struct Raster {
    size: [usize; 2],
    texels: Vec<Texel>,
}

impl Raster {
    /// `projection` is as OpenGL's.
    pub fn of(triangles: &[Triangle], projection: Mat4, size: [usize; 2]) -> Self {
        let mut raster = Self {
            size,
            texels: vec![Texel { depth: 1.0, normal: Vec3::ZERO, uv: None }; size[0] * size[1]],
        };
        for triangle @ Triangle { corners: [a, b, c], uvs } in triangles {
            let clipped = clip_to_near_plane([0, 1, 2].map(|at| Corner {
                point: projection * triangle.corners[at].extend(1.0),
                uv: uvs.unwrap_or_default()[at],
            }));
            for at in 2..clipped.len() {
                raster.fill(
                    [clipped[0], clipped[at - 1], clipped[at]],
                    (*b - *a).cross(*c - *a).normalize_or_zero(),
                    uvs.is_some(),
                );
            }
        }
        raster
    }

    fn fill(&mut self, corners: [Corner; 3], normal: Vec3, has_uv: bool) {
        let size = vec2(self.size[0] as f32, self.size[1] as f32);
        let [a, b, c] = corners
            .map(|Corner { point, .. }| (point.xy() / point.w * vec2(0.5, -0.5) + 0.5) * size);
        let (low, high) =
            (a.min(b).min(c).as_usizevec2(), (a.max(b).max(c) + 1.0).min(size).as_usizevec2());
        let each = |value: fn(&Corner) -> f32| Vec3::from(corners.each_ref().map(value));
        let (depths, nearness) = (
            each(|Corner { point, .. }| point.z / point.w),
            each(|Corner { point, .. }| 1.0 / point.w),
        );
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let at = vec2(x as f32, y as f32) + 0.5;
            // The texel's barycentric coordinates. One is negative if it is outside.
            let shares = Vec3::from(
                [(b, c), (c, a), (a, b)].map(|(from, to)| (from - at).perp_dot(to - at)),
            ) / (b - a).perp_dot(c - a);
            let texel = &mut self.texels[y * self.size[0] + x];
            if shares.min_element() >= 0.0 && shares.dot(depths) < texel.depth {
                // Dividing by w corrects the UV for perspective.
                let weights = shares * nearness / shares.dot(nearness);
                let uv = has_uv.then(|| {
                    vec2(weights.dot(each(|it| it.uv.x)), weights.dot(each(|it| it.uv.y)))
                });
                *texel = Texel { depth: shares.dot(depths), normal, uv };
            }
        }
    }

    /// The high bytes of each texel's UV as RGB, and the low bytes. Blue is 0 where there is a UV.
    pub fn uv_pictures(&self) -> [Vec<u8>; 2] {
        let bytes = |texel: &Texel, byte: usize| {
            // A UV that tiles is wrapped, but exactly 1 has to stay at the far edge.
            let code = |value: f32| {
                ((if (0.0..=1.0).contains(&value) { value } else { value.rem_euclid(1.0) }
                    * 65535.0)
                    .round() as u16)
                    .to_be_bytes()[byte]
            };
            texel.uv.map_or([0, 0, 255], |uv| [code(uv.x), code(uv.y), 0])
        };
        [0, 1].map(|byte| self.texels.iter().flat_map(|texel| bytes(texel, byte)).collect())
    }

    /// Contours as RGB: their ink, then the cosine and the sine of twice their direction.
    pub fn contours(&self) -> Vec<u8> {
        let [width, height] = self.size.map(|side| side as isize);
        let index =
            |x: isize, y: isize| (y.clamp(0, height - 1) * width + x.clamp(0, width - 1)) as usize;
        let places = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let is_edge = |(x, y): (isize, isize)| {
            [(1, 0), (0, 1)].into_iter().any(|(dx, dy)| {
                let [before, this, after] =
                    [-1, 0, 1].map(|step| self.texels[index(x + dx * step, y + dy * step)]);
                let is_crease =
                    this.normal != after.normal && this.normal.dot(after.normal).abs() < 0.8;
                // A slope changes the depth evenly. Only a jump gives a large second difference.
                is_crease || (before.depth + after.depth - 2.0 * this.depth).abs() > 0.012
            })
        };
        let edges: Vec<bool> = places().map(is_edge).collect();
        let texel = |(x, y): (isize, isize)| {
            let near = (0..49)
                .map(|at| (at % 7 - 3, at / 7 - 3))
                .filter(|(dx, dy)| edges[index(x + dx, y + dy)]);
            let offsets: Vec<Vec2> = near.map(|(dx, dy)| vec2(dx as f32, dy as f32)).collect();
            let middle = offsets.iter().sum::<Vec2>() / offsets.len() as f32;
            // A line has no sense, so angles are doubled before they are summed. Opposite ones
            // then agree.
            let doubled: Vec2 =
                offsets.iter().map(|offset| (*offset - middle).rotate(*offset - middle)).sum();
            // Where edges crowd, as among leaves, full lines would run into a blot.
            let is_open = |(dx, dy)| self.texels[index(x + dx, y + dy)].normal == Vec3::ZERO;
            let is_outline = [(-2, 0), (2, 0), (0, -2), (0, 2)].into_iter().any(is_open);
            let crowding = if is_outline { 0.0 } else { offsets.len() as f32 };
            let clarity = ((36.0 - crowding) / 18.0).clamp(0.3, 1.0);
            let weight: f32 =
                offsets.iter().map(|offset| (-offset.length_squared() / 1.2).exp()).sum();
            let ink = (weight / 1.6).min(1.0) * clarity;
            let direction = doubled.normalize_or(Vec2::X) / 2.0 + 0.5;
            [ink, direction.x, direction.y].map(|value| (value * 255.0) as u8)
        };
        places().flat_map(texel).collect()
    }
}
