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

/// A name, or one character of anything else. Comments and strings are not among them.
struct Token<'a> {
    text: &'a str,
    start: usize,
}

fn tokens(code: &str) -> Vec<Token<'_>> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(first) = code[start..].chars().next() {
        let rest = &code[start..];
        let until = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        start += match first {
            '/' if rest.starts_with("//") => until("\n", 2),
            '/' if rest.starts_with("/*") => until("*/", 2),
            '"' => {
                let mut is_escaped = false;
                let closes = |letter: char| {
                    let was_escaped = is_escaped;
                    is_escaped = letter == '\\' && !was_escaped;
                    letter == '"' && !was_escaped
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let name = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len());
                let length = name.max(first.len_utf8());
                found.push(Token { text: &rest[..length], start });
                length
            }
        };
    }
    found
}

/// What matters of one shader's code.
struct Outline<'a> {
    tokens: Vec<Token<'a>>,
}

impl Outline<'_> {
    fn find(&self, pattern: &[&str]) -> Option<usize> {
        let matches =
            |window: &[Token]| window.iter().map(|it| it.text).eq(pattern.iter().copied());
        self.tokens.windows(pattern.len()).position(matches)
    }

    fn mentions(&self, range: &Range<usize>, name: &str) -> bool {
        self.tokens[range.clone()].iter().any(|token| token.text == name)
    }

    fn has_mode(&self, mode: &str) -> bool {
        let mut statements = self.tokens.split(|token| token.text == ";");
        statements.any(|statement| {
            let mut names = statement.iter().map(|token| token.text);
            names.any(|name| name == "render_mode") && names.any(|name| name == mode)
        })
    }

    /// The tokens of a function from `void` to its closing brace, or an empty range without one.
    fn function(&self, name: &str) -> Result<Range<usize>, Uncuttable> {
        let Some(start) = self.find(&["void", name, "("]) else { return Ok(0..0) };
        let mut depth = 0;
        for (index, token) in self.tokens.iter().enumerate().skip(start) {
            match token.text {
                "{" => depth += 1,
                "}" if depth == 1 => return Ok(start..index + 1),
                "}" => depth -= 1,
                _ => {}
            }
        }
        Err(Uncuttable::Unbalanced)
    }

    /// Where in the code a function's statements begin and end.
    fn body(&self, function: &Range<usize>) -> Option<Range<usize>> {
        let tokens = &self.tokens[function.clone()];
        Some(tokens.iter().find(|token| token.text == "{")?.start + 1..tokens.last()?.start)
    }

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
    // The preprocessor marks where each included file begins and ends, and refuses those marks.
    let is_mark = |line: &str| ["@@", "#pragma"].iter().any(|it| line.trim_start().starts_with(it));
    let lines = code.lines().filter(|line| !is_mark(line));
    let mut code: String = lines.flat_map(|line| [line, "\n"]).collect();

    let outline = Outline { tokens: tokens(&code) };
    let header = outline.find(&["shader_type", "spatial", ";"]).ok_or(Uncuttable::NotSpatial)?;
    let (vertex, fragment) = (outline.function("vertex")?, outline.function("fragment")?);
    let mut additions: Vec<(usize, String)> = Vec::new();
    // They go first, since Godot lets no local name repeat a global one that comes before it.
    let top = outline.tokens[header + 2].start + 1;
    // A shader may have the include, and the calls, already.
    let cull = outline.find(&["angle_cull_world_to_axis"]).is_none().then_some(includes.cull);
    additions.extend(cull.into_iter().chain(includes.air).map(|text| (top, format!("\n{text}\n"))));

    let mut add = |name: &str, function: &Range<usize>, first: &str, last: &str| match outline
        .body(function)
    {
        Some(body) => additions.extend([(body.start, first.into()), (body.end, last.into())]),
        None => additions.push((code.len(), format!("void {name}() {{ {first} {last} }}\n"))),
    };
    if !outline.mentions(&vertex, "angle_cull_starts") {
        let position = outline.world_position(&vertex);
        let place = format!(
            "angle_cull_position = angle_cull_flatten({position}); angle_cull_starts = \
             angle_cull_find_starts(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, MODEL_MATRIX);"
        );
        add("vertex", &vertex, "", &place);
    }
    let cut = if outline.mentions(&fragment, "angle_cull_is_absent") {
        ""
    } else {
        "if (angle_cull_is_absent(angle_cull_position, angle_cull_starts)) discard;"
    };
    let air = includes.air.map(|_| outline.air_statements(&fragment)).unwrap_or_default();
    add("fragment", &fragment, cut, &air);

    // From the end, so that the places before stay as they are.
    additions.sort_by_key(|(at, _)| *at);
    for (at, text) in additions.iter().rev() {
        code.insert_str(*at, text);
    }
    Ok(code)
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
