use super::*;

fn last(text: &str) -> Vec3 {
    let table = read_text(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    *table.points.positions.last().unwrap()
}

#[test]
fn a_header_gives_the_axes_and_the_unit() {
    for (text, expected) in [
        ("Index,X (mm),Y (mm)\n1,0,0\n2,1000,0\n3,1000,2000", vec3(1.0, 0.0, 2.0)),
        ("X (cm),Z (cm),Y (cm)\n0,0,0\n100,200,0", vec3(1.0, 0.0, 2.0)),
        ("X [cm] Z [cm] Y [cm]\n0 0 0\n100 200 0", vec3(1.0, 0.0, 2.0)),
        ("X,Y,Z (m)\n0,0,0\n1,2,3", vec3(1.0, 2.0, 3.0)),
        ("X,Y,Z (mm)\n0,0,0\n1000,2000,3000", vec3(1.0, 2.0, 3.0)),
        ("x_km,y_cm,z in ft\n0,0,0\n1,200,10", vec3(1000.0, 2.0, 3.048)),
        ("t;x;y;z\ns;mm;mm;mm\n0;0;0;0\n1;500;0;250", vec3(0.5, 0.0, 0.25)),
        ("X,Y,Height\n0,0,0\n1,2,3", vec3(1.0, 3.0, 2.0)),
        ("Northing,Easting,Elevation\n0,0,0\n1,2,3", vec3(2.0, 3.0, 1.0)),
        ("x,y,z,height\n0,0,0,9\n1,2,3,9", vec3(1.0, 2.0, 3.0)),
        ("X Position,Z Position,Y Position\n0,0,0\n1,2,3", vec3(1.0, 3.0, 2.0)),
        (
            "frame,cart_x,cart_y,cart_z,rot_x,rot_y,rot_z\n0,0,0,0,0,0,0\n9,1,2,3,7,7,7",
            vec3(1.0, 2.0, 3.0),
        ),
        ("# columns: x z y\n0 0 0\n1 2 3", vec3(1.0, 3.0, 2.0)),
        ("x_left,y_left,x_right,y_right\n0,1,0,3\n5,1,5,3", vec3(5.0, 0.0, 2.0)),
        (",0,1,2\n0,5,0,0\n1,6,1,2", vec3(6.0, 1.0, 2.0)),
        ("Baggage hall belt\n0 0 0\n1 2 3", vec3(1.0, 2.0, 3.0)),
        ("From the door at (0, 0)\n0,0,0\n1,2,3", vec3(1.0, 2.0, 3.0)),
        ("0\t0,5\t0\n1,200\t0\t0", vec3(1.2, 0.0, 0.0)),
        ("0;0;0\n1,125;0;0", vec3(1.125, 0.0, 0.0)),
    ] {
        assert!(last(text).abs_diff_eq(expected, 1e-6), "{text:?} gives {}", last(text));
    }
    let reading = read(b"x (mm),y (mm),z (mm),dist\n0,0,0,0\n500,0,0,500").unwrap();
    assert_eq!((reading.unit, reading.table.points.distances), (0.001, vec![0.0, 0.5]));
}

#[test]
fn column_numbers_are_a_header_only_where_they_are_written_unlike_the_rows() {
    let count = |text| read_text(text).unwrap().points.positions.len();
    assert_eq!(count("0,1,2\n5.0,0.0,0.0\n6.0,0.0,0.0"), 2);
    assert_eq!(count("0,1,2\n5,1,2\n6,1,2"), 3);
    assert_eq!(count("x,y,z\n0,1,2\n5.0,0.0,0.0\n6.0,0.0,0.0"), 3);
}

#[test]
fn a_doubt_is_named() {
    for (text, doubt) in [
        ("x,y,z\n0,0,0\n900,0,0\n\"1,200\",0,0", "line 4, column 1: \"1,200\" is ambiguous"),
        ("x\ty\tz\n0\t0\t0\n900\t0\t0\n1,200\t0\t0", "thousands"),
        ("0,5;0;0\n1.200;0;0", "thousands"),
        ("x,y,z\n900,0,0\n1,200,0,0", "the header names 3"),
        ("\"x\",\"y\",\"z\"\n\"1\",0,0,0\n\"2\",5,0,0", "the header names 3"),
        ("Nr,Rechts,Hoch\n1,0,0\n2,5,0", "looks like a header"),
        ("index a b\n1 0 0\n2 5 0", "looks like a header"),
        ("X (px),Y (px)\n0,0\n5,0", "\"px\", which is not a length"),
        ("X,Y,Height (mm)\n0,0,0\n5,0,0", "has no unit"),
        ("x,y,width,height\n0,0,1,1\n5,0,1,1", "a size or a place"),
        ("x,y,x,y\n0,0,1,1\n5,0,1,1", "a second column"),
        ("lat,lon,ele\n35,139,0\n36,139,0", "latitudes"),
        ("0,1,2\n0.5,1,2\n1,1,2", "may number the columns"),
        ("0,0,1,0,0,-1\n1,0,1,1,0,-1\n2,0,1,2,0,-1", "other edge"),
    ] {
        assert!(message(text).contains(doubt), "{text:?} gives {}", message(text));
    }
}

#[test]
fn bytes_of_another_encoding_matter_only_where_they_are_read() {
    assert_eq!(read_bytes(b"F\xF6rderband\n# H\xF6he\n0,0,0\n1,0,0"), read_text("0,0,0\n1,0,0"));
    assert_eq!(read_bytes(b"x,y,z,H\xF6he\n0,0,0,\xE4\n1,0,0,b"), read_text("0,0,0\n1,0,0"));
    for bytes in
        [&b"x (\xB5m),y (\xB5m)\n0,0\n1,0"[..], b"0,0,0\n\x961,0,0", b"0\0,\x000\0,\x000\0\n\0"]
    {
        assert!(read(bytes).unwrap_err().to_string().contains("as UTF-8"), "{bytes:?}");
    }
}
