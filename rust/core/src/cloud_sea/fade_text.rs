//! Derives from any spatial shader one that fades as it sinks into cloud.
//!
//! The code has to have been through Godot's preprocessor, so that its macros and includes are
//! written out.

use std::ops::Range;

use crate::shader_outline::{self, Outline};

/// Goes in front of every name that is added, the uniforms' too, so that none is also the user's.
pub const PREFIX: &str = "cloud_fade_";

const TYPES: [&str; 14] = [
    "bool",
    "int",
    "uint",
    "float",
    "vec2",
    "vec3",
    "vec4",
    "ivec2",
    "ivec3",
    "uvec3",
    "mat3",
    "mat4",
    "sampler2D",
    "sampler2DArray",
];
/// Outputs that make a surface opaque, whatever its `ALPHA`.
const CUT_OUTS: [&str; 3] =
    ["ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE", "ALPHA_ANTIALIASING_EDGE"];
const BLEND_MODES: [&str; 4] = ["blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"];
const DEPTH_MODES: [&str; 3] = ["depth_draw_always", "depth_draw_opaque", "depth_prepass_alpha"];

#[derive(Debug, PartialEq)]
pub struct Faded {
    pub code: String,
    /// If so the code takes the shader's place. If not, it is a second pass for what has sunk.
    pub is_see_through: bool,
}

/// `include` is the text of `cloud_fade.gdshaderinc`. `None` for a shader that is best left alone:
/// one that is not spatial, or that settles for itself what it is drawn over.
pub fn derive(code: &str, include: &str) -> Option<Faded> {
    let code = shader_outline::without_marks(code);
    let outline = Outline::of(&code);
    let top = outline.spatial_header_end()?;
    let (vertex, fragment) = (outline.function("vertex")?, outline.function("fragment")?);
    if ["depth_test_disabled", "depth_test_inverted"].iter().any(|mode| outline.has_mode(mode))
        || outline.find(&["stencil_mode"]).is_some()
        || outline.mentions(&vertex, "POSITION")
        || outline.mentions(&vertex, "Z_CLIP_SCALE")
        || outline.mentions(&fragment, "DEPTH")
    {
        return None;
    }
    let writes = |output: &str| outline.mentions(&fragment, output);
    let is_see_through = (writes("ALPHA") && !CUT_OUTS.iter().any(|output| writes(output)))
        || BLEND_MODES.iter().any(|mode| outline.has_mode(mode))
        || ["hint_screen_texture", "hint_depth_texture"]
            .iter()
            .any(|it| outline.find(&[it]).is_some());

    let mut edits = vec![(top..top, format!("\n{}\n", prefixed(include)))];
    let mut first = format!(
        "vec2 {PREFIX}sunk = {PREFIX}sinking(VERTEX, EYE_OFFSET, FRAGCOORD.z, SCREEN_UV, \
         INV_VIEW_MATRIX, PROJECTION_MATRIX, {is_see_through}); if ({PREFIX}sunk.x <= 0.0) discard; \
         DEPTH = {PREFIX}sunk.y;"
    );
    let mut last = String::new();
    for output in CUT_OUTS.into_iter().filter(|output| writes(output)) {
        first += &format!(" float {PREFIX}{output} = 0.0;");
        edits.extend(outline.places_of(output).map(|at| (at, format!("{PREFIX}{output}"))));
    }
    if writes(CUT_OUTS[0]) {
        last += &format!("ALPHA = step({PREFIX}{}, ALPHA); ", CUT_OUTS[0]);
    }
    if !is_see_through {
        let places = DEPTH_MODES.iter().flat_map(|mode| outline.places_of(mode)).take(1);
        edits.extend(places.map(|at| (at, "depth_draw_never".to_owned())));
    }
    last += &if outline.has_mode("blend_mul") {
        format!("ALBEDO = mix(vec3(1.0), ALBEDO, {PREFIX}sunk.x);")
    } else if outline.has_mode("blend_premul_alpha") {
        format!("ALPHA *= {PREFIX}sunk.x; PREMUL_ALPHA_FACTOR *= {PREFIX}sunk.x;")
    } else {
        format!("ALPHA *= {PREFIX}sunk.x;")
    };
    edits.extend(outline.wrap("fragment", &fragment, &first, &last));
    Some(Faded { code: shader_outline::edited(&code, edits), is_see_through })
}

/// The code with [`PREFIX`] in front of every name that it declares.
fn prefixed(code: &str) -> String {
    let outline = Outline::of(code);
    let pairs = || outline.tokens.windows(2).map(|pair| (&pair[0], &pair[1]));
    let is_name = |text: &str| text.starts_with(char::is_alphabetic);
    let declared = pairs().filter(|(kind, name)| TYPES.contains(&kind.text) && is_name(name.text));
    let declared: rustc_hash::FxHashSet<&str> = declared.map(|(_, name)| name.text).collect();
    let uses = pairs().filter(|(before, name)| before.text != "." && declared.contains(name.text));
    let edits: Vec<(Range<usize>, String)> =
        uses.map(|(_, name)| (name.start..name.start, PREFIX.to_owned())).collect();
    shader_outline::edited(code, edits)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn faded(code: &str) -> Option<Faded> {
        derive(&format!("shader_type spatial; {code}"), "uniform vec3 color;")
    }

    #[test]
    fn added_names_cannot_be_the_users() {
        let code = prefixed("uniform vec2 x; float f(vec2 a) { return float(a.x + x.x) + PI; }");
        let wanted = "uniform vec2 @x; float @f(vec2 @a) { return float(@a.x + @x.x) + PI; }";
        assert_eq!(code, wanted.replace('@', PREFIX));
    }

    #[test]
    fn a_cut_out_is_opaque_and_its_second_pass_is_not() {
        let cut_out = faded("void fragment() { ALPHA = 0.5; ALPHA_SCISSOR_THRESHOLD = 0.3; }");
        let Faded { code, is_see_through } = cut_out.unwrap();
        assert!(!is_see_through && !code.contains(" ALPHA_SCISSOR_THRESHOLD"));
        assert!(faded("void fragment() { ALPHA = 0.5; }").unwrap().is_see_through);
        assert!(faded("render_mode blend_add;").unwrap().is_see_through);
        assert!(!faded("// ALPHA").unwrap().is_see_through);
    }

    #[test]
    fn what_is_drawn_over_everything_is_left_alone() {
        assert_eq!(faded("render_mode unshaded, depth_test_disabled;"), None);
        assert_eq!(faded("void vertex() { POSITION = vec4(VERTEX, 1.0); }"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn any_text_is_faded_or_left_alone(
            text in r#"(void |fragment|ALPHA_HASH_SCALE|depth_draw_always|[(){};"\\é\n ]|/\*|//){0,30}"#,
        ) {
            prop_assert!(faded(&text).is_none_or(|it| it.code.contains("discard;")));
        }
    }
}
