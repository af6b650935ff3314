//! Derives from any spatial shader one that is cut at the seam.
//!
//! The code has to have been through Godot's preprocessor, so that its macros and includes are
//! written out. A few statements are added to its `vertex` and `fragment` functions.
//!
//! ```
//! use shikake_core::turn_space::shader_text::{Includes, derive};
//!
//! let includes = Includes { cull: "/* angle_cull */", air: None };
//! let twin = derive("shader_type spatial; void fragment() { ALBEDO = vec3(1.0); }", includes);
//! assert!(twin.unwrap().contains("discard; ALBEDO = vec3(1.0);"));
//! ```

use std::ops::Range;

use crate::shader_outline::{self, Outline};

/// A variable of this name in `vertex` is the world position by which a vertex is cut.
const CHOSEN_POINT: &str = "angle_cull_point";

/// The text of the files that the added statements need.
#[derive(Clone, Copy)]
pub struct Includes<'a> {
    /// `angle_cull.gdshaderinc`.
    pub cull: &'a str,
    /// `angle_air.gdshaderinc`, if rooms have fog and ambient light of their own.
    pub air: Option<&'a str>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Uncuttable {
    #[error("its shader is not a spatial one")]
    NotSpatial,
    #[error("its shader has a bracket that is never closed")]
    Unbalanced,
}

impl Outline<'_> {
    /// The world position of a vertex, once `vertex` has done with it.
    fn world_position(&self, vertex: &Range<usize>) -> &'static str {
        if self.mentions(vertex, CHOSEN_POINT) {
            CHOSEN_POINT
        } else if self.mentions(vertex, "POSITION") {
            "angle_cull_unproject(INV_VIEW_MATRIX * INV_PROJECTION_MATRIX, POSITION)"
        } else if self.has_mode("skip_vertex_transform") {
            "(INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz"
        } else if self.has_mode("world_vertex_coords") {
            "VERTEX"
        } else if self.mentions(vertex, "MODELVIEW_MATRIX") {
            "(INV_VIEW_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0))).xyz"
        } else {
            "(MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz"
        }
    }

    /// The statements that give a pixel its room's fog and light, unless the shader sees to that.
    fn air_statements(&self, fragment: &Range<usize>) -> String {
        let is_lit = !self.has_mode("unshaded") && !self.has_mode("ambient_light_disabled");
        let has_map = self.mentions(fragment, "NORMAL_MAP");
        let normal = if has_map { "ANGLE_AIR_MAPPED_NORMAL" } else { "NORMAL" };
        let mut statements = format!("{{ ANGLE_AIR_BEGIN({normal});");
        let outputs =
            [("FOG", !self.has_mode("fog_disabled")), ("IRRADIANCE", is_lit), ("RADIANCE", is_lit)];
        for (output, applies) in outputs {
            if applies && !self.mentions(fragment, output) {
                statements += &format!(" ANGLE_AIR_{output};");
            }
        }
        statements + " }"
    }
}

/// The code of a shader's twin.
pub fn derive(code: &str, includes: Includes) -> Result<String, Uncuttable> {
    let code = shader_outline::without_marks(code);
    let outline = Outline::of(&code);
    let top = outline.spatial_header_end().ok_or(Uncuttable::NotSpatial)?;
    let function = |name| outline.function(name).ok_or(Uncuttable::Unbalanced);
    let (vertex, fragment) = (function("vertex")?, function("fragment")?);
    // A shader may have the include, and the calls, already.
    let cull = outline.find(&["angle_cull_world_to_axis"]).is_none().then_some(includes.cull);
    let texts = cull.into_iter().chain(includes.air);
    let mut edits: Vec<_> = texts.map(|text| (top..top, format!("\n{text}\n"))).collect();

    if !outline.mentions(&vertex, "angle_cull_starts") {
        let position = outline.world_position(&vertex);
        let place = format!(
            "angle_cull_position = angle_cull_flatten({position}); angle_cull_starts = \
             angle_cull_find_starts(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, MODEL_MATRIX);"
        );
        edits.extend(outline.wrap("vertex", &vertex, "", &place));
    }
    let cut = if outline.mentions(&fragment, "angle_cull_is_absent") {
        ""
    } else {
        "if (angle_cull_is_absent(angle_cull_position, angle_cull_starts)) discard;"
    };
    let air = includes.air.map(|_| outline.air_statements(&fragment)).unwrap_or_default();
    edits.extend(outline.wrap("fragment", &fragment, cut, &air));
    Ok(shader_outline::edited(&code, edits))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const INCLUDES: Includes = Includes { cull: "CULL", air: Some("AIR") };

    #[test]
    fn comments_and_strings_are_not_code() {
        let code = r#"/* void vertex() { */ shader_type spatial; // render_mode unshaded;
            uniform int a : hint_enum("\"} void fragment() {");
            void fragment ( ) { if (true) { FOG = vec4(0.0); } /* } */ }"#;
        let twin = derive(code, INCLUDES).unwrap();
        assert!(twin.contains("spatial;\nCULL\n\nAIR\n"));
        assert!(twin.contains("void fragment ( ) {if (angle_cull_is_absent"));
        assert!(twin.contains("/* } */ { ANGLE_AIR_BEGIN(NORMAL); ANGLE_AIR_IRRADIANCE;"));
        assert!(twin.contains("}\nvoid vertex() {  angle_cull_position = "));
    }

    #[test]
    fn what_cannot_be_cut_says_why() {
        assert_eq!(derive("shader_type sky;", INCLUDES), Err(Uncuttable::NotSpatial));
        let open = "shader_type spatial; void vertex() { {}";
        assert_eq!(derive(open, INCLUDES), Err(Uncuttable::Unbalanced));
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn any_text_gets_a_twin_or_a_reason(
            text in r#"(void |vertex|fragment|[(){};"\\é\n]|/\*|\*/|//|@@){0,30}"#,
        ) {
            if let Ok(twin) = derive(&format!("shader_type spatial;{text}"), INCLUDES) {
                prop_assert!(twin.contains("CULL") && twin.contains("discard;"));
            }
        }
    }
}
