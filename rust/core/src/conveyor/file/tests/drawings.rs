use std::f64::consts::TAU;

use super::*;
use crate::curve::Curve;

fn positions(text: &str) -> Vec<Vec3> {
    read_text(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).points.positions
}

fn svg(attributes: &str, body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" {attributes}>{body}</svg>"
    )
}

#[test]
fn points_from_code_read_like_a_table() {
    for text in [
        "Vector3(0,0,0)\nVector3(1,-2.5,3)",
        "(0f, 0f, 0f)\r\n(1f, -2.5f, 3f)",
        "var points: Array[Vector3] = [\n\tVector3(0, 0, 0), # (9, 9, 9)\n\tVector3(1, -2.5, 3),\n]",
        "Vector3[] p = { new Vector3(0f, 0f, 0f), /* (9, 9) */ new Vector3(1f, -2.5f, 3f) };",
        "p[0] = Vector3(0, 0, 0); // first\np[1] = Vector3(1, -2.5, 3);",
        "PackedVector3Array(0, 0, 0, 1, -2.5, 3)",
        "[[0, 0, 0], [1, -2.5, 3]]",
        "{\"points\": [\n[\n0,\n0,\n0\n],\n[\n1,\n-2.5,\n3e0\n]\n]}",
        "[{\"z\": 0, \"y\": 0, \"x\": 0}, {\"z\": 3, \"y\": -2.5, \"x\": 1}]",
        "(X=0,Y=0,Z=0)\n(X=1,Y=-2.5,Z=3)",
        "- {x: 0, y: 0, z: 0}\n- {x: 1, y: -2.5, z: 3}",
    ] {
        assert_eq!(positions(text), [Vec3::ZERO, vec3(1.0, -2.5, 3.0)], "{text}");
    }
    assert_eq!(positions("Vector2(0, 0)\nVector2(1, 2)")[1], vec3(1.0, 0.0, 2.0));
}

#[test]
fn code_that_is_not_plain_points_is_refused() {
    for (third, cause) in [
        ("Vector3.ZERO", "plain numbers"),
        ("Vector3(1, sin(2), 3)", "plain numbers"),
        ("Vector3(a, b, c)", "plain numbers"),
        ("Vector3(1, 2, 3) * 2", "plain numbers"),
        ("-Vector3(1, 2, 3)", "plain numbers"),
        ("Vector3(1, high, 3)", "not a finite number"),
        ("Color(1, 0, 0)", "not written like the first"),
    ] {
        let message = message(&format!("Vector3(0, 0, 0),\nVector3(1, 0, 0),\n{third}"));
        assert!(message.starts_with("line 3") && message.contains(cause), "{message}");
    }
    assert!(message("(0,0,0), (1,0,0)\n(5,0,0), (1,0,0)").contains("its directions"));
    assert!(message("{\"at\": [0,0,0], \"to\": [1,0,0]}").contains("not written like"));
}

#[test]
fn an_obj_is_followed_from_end_to_end() {
    let along = |lines: &str| -> Vec<f32> {
        let vertices = "# Blender\nmtllib a.mtl\no A\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 4 0 0\nvt 0 0\n";
        positions(&format!("{vertices}{lines}")).iter().map(|point| point.x).collect()
    };
    assert_eq!(along("l 3 4\nl 2 1\nl 3 2"), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(along("l 4 3 2 1"), [4.0, 3.0, 2.0, 1.0]);
    assert_eq!(along("l 1 2 3"), [1.0, 2.0, 3.0]);
    assert_eq!(along("l 1/1 2/1\nl -3/1 -2/1"), [1.0, 2.0, 3.0]);
    assert_eq!(along("l 4 1\nl 3 2\nl 3 4\nl 1 2"), [1.0, 2.0, 3.0, 4.0, 1.0]);
    assert_eq!(along("l 1 2\no B\nv 2 0 0\nl 5 3"), [1.0, 2.0, 2.0, 3.0]);
    for (lines, cause) in [
        ("l 1 2\nl 3 4", "separate curves"),
        ("l 1 2\nl 2 3\nl 2 4", "fork at [2, 0, 0]"),
        ("f 1 2 3", "it is a mesh"),
        ("curv 0 1 1 2 3", "NURBS"),
        ("l 1 9", "damaged"),
        ("", "no \"l\" lines"),
    ] {
        let message = message(&format!("v 1 0 0\nv 2 0 0\nv 3 0 0\nv 4 0 0\n{lines}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_svg_is_a_plan_at_its_true_size() {
    let line = "<g transform=\"translate(10 0)\"><path d=\"m0 0 h20 v30\" stroke=\"red\"/></g>";
    let corner = |text: &str| positions(text)[2];
    let near = |a: Vec3, b: Vec3| a.abs_diff_eq(b, 1e-4);
    assert!(near(
        corner(&svg("viewBox=\"0 0 50 50\" width=\"800\" height=\"800\"", line)),
        vec3(30.0, 0.0, 30.0)
    ));
    let page = "width=\"500cm\" height=\"500cm\" viewBox=\"0 0 50 50\"";
    let on_paper = format!(
        "<rect width=\"50\" height=\"50\"/>{line}<path d=\"M0 0H9\" stroke=\"red\" display=\"none\"/>"
    );
    assert!(near(corner(&svg(page, &on_paper)), vec3(3.0, 0.0, 3.0)));

    let ring = read_text(&svg("", "<circle cx=\"9\" cy=\"9\" r=\"5\"/>")).unwrap().points;
    assert!(ring.ends_where_it_starts());
    approx::assert_abs_diff_eq!(
        Curve::new(&ring, true).unwrap().length(),
        5.0 * TAU,
        epsilon = 0.01
    );

    assert!(message(&svg("", &line.repeat(2))).contains("2 separate paths"));
    assert!(message(&svg("", "<text>Belt</text>")).contains("no visible path"));
    assert!(message("<svg><path").contains("damaged SVG"));
}

#[test]
fn another_format_is_named() {
    for (bytes, name) in [
        (&b"PK\x03\x04\x14\0"[..], "spreadsheet"),
        (b"Kaydara FBX Binary  \0", "FBX"),
        (b"  0\r\nSECTION\r\n  2\r\nHEADER", "DXF"),
        (b"ply\nformat ascii 1.0\nelement vertex 2\nend_header\n0 0 0\n1 0 0", "PLY"),
        (b"<?xml version=\"1.0\"?><gpx></gpx>", "GPX"),
        (b"{\"type\": \"LineString\", \"coordinates\": [[139, 35], [140, 35]]}", "GeoJSON"),
        (b"[gd_resource type=\"Curve3D\"]\npoints = PackedVector3Array(0,0,0,1,1,1)", "Godot"),
    ] {
        let message = read(bytes).unwrap_err().to_string();
        assert!(message.contains(name) && !message.contains("column"), "{message}");
    }
}
