//! Triangle meshes as plain buffers.
//!
//! ```
//! use shikake_core::glam::{Quat, Vec2, Vec3};
//! use shikake_core::mesh::Mesh;
//!
//! let mut mesh = Mesh::default();
//! mesh.add_box(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE, Vec2::ZERO);
//! assert_eq!(mesh.faces().count(), 12);
//! ```

mod solids;

use glam::{Vec2, Vec3, Vec4};
pub use solids::Ring;

/// Front faces wind counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// One for each vertex, of unit length.
    pub normals: Vec<Vec3>,
    /// One for each vertex.
    pub uvs: Vec<Vec2>,
    /// How much light reaches each vertex. Empty if all does.
    pub shades: Vec<f32>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Whether it has no triangles.
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Returns the new vertex's index.
    pub fn add_vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) -> u32 {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs.push(uv);
        self.positions.len() as u32 - 1
    }

    /// Leaves out a triangle that has no area.
    pub fn add_triangle(&mut self, corners: [u32; 3]) {
        let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
        if (b - a).cross(c - a).length_squared() > 0.0 {
            self.triangles.push(corners);
        }
    }

    /// Adds two triangles, for four vertices that run counter-clockwise.
    pub fn add_quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.add_triangle([a, b, c]);
        self.add_triangle([a, c, d]);
    }

    /// A flat quad whose U runs along its first edge, in metres from `uv_origin`.
    pub fn add_face(&mut self, corners: [Vec3; 4], uv_origin: Vec2) {
        let [a, b, c, d] = corners;
        let Some(normal) = (c - a).cross(d - b).try_normalize() else { return };
        let along = (b - a).normalize_or_zero();
        let across = along.cross(normal);
        let indices = corners.map(|corner| {
            let uv = Vec2::new((corner - a).dot(along), (corner - a).dot(across));
            self.add_vertex(corner, normal, uv_origin + uv)
        });
        self.add_quad(indices);
    }

    /// A quad that faces both ways.
    pub fn add_sheet(&mut self, [a, b, c, d]: [Vec3; 4]) {
        self.add_face([a, b, c, d], Vec2::ZERO);
        // With the same diagonal, or the back of a twisted quad would stand out of its front.
        self.add_face([a, d, c, b], Vec2::ZERO);
    }

    /// Level triangles from corners in X and Z, which are also their UVs. Those given have positive area.
    pub(crate) fn add_level(
        &mut self,
        (corners, indices): &(Vec<Vec2>, Vec<u32>),
        height: f32,
        is_top: bool,
    ) {
        let (first, normal) =
            (self.positions.len() as u32, if is_top { Vec3::Y } else { Vec3::NEG_Y });
        for &corner in corners {
            self.add_vertex(Vec3::new(corner.x, height, corner.y), normal, corner);
        }
        for &[a, b, c] in indices.as_chunks().0 {
            // Positive area in X and Z faces down.
            self.add_triangle(
                (if is_top { [a, c, b] } else { [a, b, c] }).map(|index| first + index),
            );
        }
    }

    /// Gives a shade to the vertices that have none yet.
    pub(crate) fn shade_rest(&mut self, shade: f32) {
        self.shades.resize(self.positions.len(), shade);
    }

    /// Outer leaves are the brightest. Drawn first, they spare the GPU most of those behind them.
    pub fn put_brightest_first(&mut self) {
        let shade =
            |corners: &[u32; 3]| self.shades.get(corners[0] as usize).copied().unwrap_or(1.0);
        self.triangles.sort_by_cached_key(|corners| u8::MAX - (shade(corners) * 255.0) as u8);
    }

    /// Joins the vertices added since `first`, in rows of `columns`, into a sheet. Seen from the
    /// front, the columns run right and the rows run up.
    pub fn stitch_rows(&mut self, first: usize, columns: usize) {
        for corner in first..self.positions.len().saturating_sub(columns) {
            if (corner - first) % columns + 1 < columns {
                let quad = [corner, corner + 1, corner + columns + 1, corner + columns];
                self.add_quad(quad.map(|index| index as u32));
            }
        }
    }

    /// Adds a copy of another mesh.
    pub fn append(&mut self, other: &Mesh) {
        let first = self.positions.len() as u32;
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.uvs.extend(&other.uvs);
        if !(self.shades.is_empty() && other.shades.is_empty()) {
            self.shades.resize(first as usize, 1.0);
            self.shades.extend(&other.shades);
            self.shade_rest(1.0);
        }
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|i| i + first)));
    }

    /// `append` for many, with each buffer allocated once.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Mesh> + Clone) -> Self {
        let total = |count: fn(&Mesh) -> usize| parts.clone().map(count).sum();
        let vertices = total(|part| part.positions.len());
        let mut whole = Self {
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            uvs: Vec::with_capacity(vertices),
            shades: Vec::with_capacity(total(|part| part.shades.len())),
            triangles: Vec::with_capacity(total(|part| part.triangles.len())),
        };
        for part in parts {
            whole.append(part);
        }
        whole
    }

    /// The corners of each triangle.
    pub fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|i| self.positions[i as usize]))
    }

    /// Tangents along U, for normal maps whose green points towards lower V, as in glTF.
    pub fn tangents(&self) -> Vec<Vec4> {
        let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); self.positions.len()];
        for (corners, [a, b, c]) in self.triangles.iter().zip(self.faces()) {
            let [uv_a, uv_b, uv_c] = corners.map(|i| self.uvs[i as usize]);
            let (first, second) = (uv_b - uv_a, uv_c - uv_a);
            let sign = first.perp_dot(second).signum();
            for &corner in corners {
                sums[corner as usize].0 += ((b - a) * second.y - (c - a) * first.y) * sign;
                sums[corner as usize].1 += ((c - a) * first.x - (b - a) * second.x) * sign;
            }
        }
        let tangent = |(&normal, (along_u, along_v)): (&Vec3, (Vec3, Vec3))| {
            let tangent = along_u.reject_from_normalized(normal).try_normalize();
            let tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector());
            tangent.extend(-normal.cross(tangent).dot(along_v).signum())
        };
        self.normals.iter().zip(sums).map(tangent).collect()
    }

    /// Of a closed mesh: positive if it faces outward.
    pub fn volume(&self) -> f32 {
        self.faces().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    /// Panics unless every vertex is finite and every normal is on its triangle's front.
    #[cfg(test)]
    pub(crate) fn assert_sound(&self) {
        assert!(self.positions.iter().all(|position| position.is_finite()));
        assert!(self.normals.iter().all(|normal| normal.is_normalized()));
        assert!(self.tangents().iter().all(|tangent| tangent.is_finite()));
        for (corners, [a, b, c]) in self.triangles.iter().zip(self.faces()) {
            let normal: Vec3 = corners.iter().map(|&i| self.normals[i as usize]).sum();
            assert!((b - a).cross(c - a).dot(normal) > -1e-5, "{a} {b} {c} faces inward");
        }
    }
}
