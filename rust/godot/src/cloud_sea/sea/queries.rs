//! What scripts can ask of a sea.

use godot::prelude::*;

use super::CloudSea;

#[godot_api(secondary)]
impl CloudSea {
    /// The world Y of the surface above or below a point, dents and banks included. In or over a
    /// hole it is the hole's floor. It needs no camera or GPU.
    #[func]
    fn get_height(&self, world_position: Vector3) -> f32 {
        self.field().height(world_position)
    }

    /// The surface's upward normal above or below a point, in world space.
    #[func]
    fn get_normal(&self, world_position: Vector3) -> Vector3 {
        self.field().normal(world_position)
    }

    /// `get_height` for many points at once, which is several times faster.
    #[func]
    fn get_heights(&self, world_positions: PackedVector3Array) -> PackedFloat32Array {
        let field = self.field();
        world_positions.as_slice().iter().map(|&at| field.height(at)).collect::<Vec<_>>().into()
    }

    /// `get_normal` for many points at once.
    #[func]
    fn get_normals(&self, world_positions: PackedVector3Array) -> PackedVector3Array {
        let field = self.field();
        world_positions.as_slice().iter().map(|&at| field.normal(at)).collect::<Vec<_>>().into()
    }

    /// Whether a point is in the cloud: below its surface, above its underside, and in no hole.
    #[func]
    fn has_point(&self, world_position: Vector3) -> bool {
        let field = self.field();
        field.immersion(field.to_sea(world_position)) > 0.0
    }

    /// The bytes that the dents take in main memory.
    #[func]
    fn get_dent_memory(&self) -> i64 {
        self.dents.bytes() as i64
    }

    /// The bytes of dents that went to the GPU in the last frame.
    #[func]
    fn get_dent_upload(&self) -> i64 {
        self.drawing.as_ref().map_or(0, |drawing| drawing.uploaded_bytes as i64)
    }
}
