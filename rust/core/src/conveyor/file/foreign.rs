//! Names the formats that curves come in and that are not read.

const AS_TABLE: &str = "Save it as CSV";
const AS_OBJ: &str = "Export the curve as OBJ";
const AS_SVG: &str = "Export the curve as SVG";
const AS_LENGTHS: &str = "Project it to x and y, and save that as CSV";
const AS_PATH: &str = "Give its Curve3D to a Path3D under the belt";

/// How a file starts, what that makes it, and what to do.
const STARTS: [(&[u8], &str, &str); 23] = [
    (b"PK\x03\x04", "a spreadsheet or another ZIP archive", AS_TABLE),
    (b"\xD0\xCF\x11\xE0", "an Excel, 3ds Max or other compound document", AS_TABLE),
    (b"\x93NUMPY", "a NumPy array", AS_TABLE),
    (b"{\\rtf", "rich text", "Save it as plain text"),
    (b"\x1F\x8B", "compressed with gzip", "Unpack it"),
    (b"\x28\xB5\x2F\xFD", "a Blender file, or compressed with Zstandard", AS_OBJ),
    (b"BLENDER", "a Blender file", AS_OBJ),
    (b"Kaydara FBX", "FBX", AS_OBJ),
    (b"; FBX", "FBX", AS_OBJ),
    (b"glTF", "glTF", AS_OBJ),
    (b"Ogawa", "Alembic", AS_OBJ),
    (b"PXR-USDC", "USD", AS_OBJ),
    (b"#usda", "USD", AS_OBJ),
    (b"ISO-10303", "STEP", AS_OBJ),
    (b"3D Geometry File", "a Rhino file", AS_OBJ),
    (b"AC10", "DWG", AS_SVG),
    (b"AutoCAD Binary DXF", "DXF", AS_SVG),
    (b"%PDF", "PDF", AS_SVG),
    (b"%!PS", "PostScript", AS_SVG),
    (b"\x89PNG", "a PNG picture", "Trace it, and save that as SVG"),
    (b"\xFF\xD8\xFF", "a JPEG picture", "Trace it, and save that as SVG"),
    (b"[gd_", "a Godot resource or scene", AS_PATH),
    (b"RSRC", "a Godot resource or scene", AS_PATH),
];

/// For text: how it starts, a word that it has early on, and the same two.
const TEXTS: [(&str, &str, &str, &str); 12] = [
    ("<", "<gpx", "GPX", AS_LENGTHS),
    ("<", "<kml", "KML", AS_LENGTHS),
    ("<", "<COLLADA", "COLLADA", AS_OBJ),
    ("<", "</", "XML or HTML", AS_TABLE),
    ("{", "\"coordinates\"", "GeoJSON", AS_LENGTHS),
    ("{", "\"asset\"", "glTF", AS_OBJ),
    ("[", "\"fileversion\"", "Houdini geometry", AS_OBJ),
    ("0", "SECTION", "DXF", AS_SVG),
    ("999", "SECTION", "DXF", AS_SVG),
    ("ply", "element vertex", "PLY", AS_OBJ),
    ("solid", "facet normal", "STL", AS_OBJ),
    ("%YAML", "unity3d", "a Unity asset", "Export the points as rows of x, y and z"),
];

pub fn by_bytes(bytes: &[u8]) -> Option<String> {
    let (_, name, advice) = STARTS.iter().find(|(start, ..)| bytes.starts_with(start))?;
    Some(refusal(name, advice))
}

pub fn by_text(start: &str) -> Option<String> {
    let (.., name, advice) = TEXTS
        .iter()
        .find(|(first, word, ..)| start.trim_start().starts_with(first) && start.contains(word))?;
    Some(refusal(name, advice))
}

fn refusal(name: &str, advice: &str) -> String {
    format!("it is {name}, which is not read as a curve. {advice}")
}
