use glam::vec3;
use proptest::prelude::*;

use super::*;

mod drawings;
mod headers;

const CLEAN: &str = "0\t1.5\t0\t1\t0\t0\t0\t1\t0\t0\n2.5\t1.5\t0\t1\t0\t0\t0\t1\t0\t2.5\n";

fn message(text: &str) -> String {
    read_text(text).unwrap_err().to_string()
}

#[test]
fn ten_columns_are_position_forward_up_and_distance() {
    let expected = CurvePoints {
        positions: vec![vec3(0.0, 1.5, 0.0), vec3(2.5, 1.5, 0.0)],
        forwards: vec![Vec3::X; 2],
        ups: vec![Vec3::Y; 2],
        distances: vec![0.0, 2.5],
    };
    assert_eq!(read_text(CLEAN).unwrap().points, expected);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let header = "P.x\tP.y\tP.z\tN.x\tN.y\tN.z\tup.x\tup.y\tup.z\tdist";
    for text in [
        CLEAN.replace('\t', ","),
        CLEAN.replace('\t', ", "),
        CLEAN.replace('\t', "   "),
        CLEAN.replace('.', ","),
        CLEAN.replace('.', ",").replace('\t', ";"),
        CLEAN.replace('.', ",").replace('\t', " "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\t\t\n\n\t\t\n# a remark\n"),
        format!("\u{feff}Belt 2 of hall 3, saved 2026\n\n{CLEAN}"),
        format!("# {header}\n{CLEAN}"),
        format!("{header}\n{CLEAN}").to_uppercase(),
    ] {
        assert_eq!(read_text(&text), read_text(CLEAN), "{text:?}");
    }
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(encode).collect();
        assert_eq!(read_bytes(&bytes), read_text(CLEAN));
    }
}

#[test]
fn a_header_picks_columns_in_any_order() {
    let table = read_text("\"No.\",\"PosZ\",name,PosX,PosY\n1,3,\"a, b\",1,2\n2,6,c,4,5").unwrap();
    assert_eq!(table.points.positions, [vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)]);
    let flat = read_text("# x_m,y_m,width_m\n1,2,9\n3,4,9").unwrap();
    assert_eq!(flat.points.positions, [vec3(1.0, 0.0, 2.0), vec3(3.0, 0.0, 4.0)]);
}

#[test]
fn every_layout_gives_the_same_curve() {
    let curve = |text: &str| {
        let curve = crate::curve::Curve::new(&read_text(text).unwrap().points, false).unwrap();
        (curve.length(), curve.sample(1.0))
    };
    let only = |columns: &[usize]| {
        let pick = |line: &str| {
            columns.iter().map(|&i| line.split('\t').nth(i).unwrap()).collect::<Vec<_>>().join("\t")
        };
        CLEAN.lines().map(pick).collect::<Vec<_>>().join("\n")
    };
    let names = ["Pos", "Front", "Left", "Up"]
        .map(|name| format!("\t\"{name}X\"\t\"{name}Y\"\t\"{name}Z\""));
    let no_limits =
        format!("\"No.\"{}\n{}", names.concat(), only(&[1, 0, 1, 2, 3, 4, 5, 2, 2, 3, 6, 7, 8]));
    let layouts =
        [&[0, 1, 2][..], &[0, 1, 2, 3, 4, 5], &[0, 1, 2, 3, 4, 5, 9], &[0, 1, 2, 3, 4, 5, 6, 7, 8]];
    for text in layouts.map(only).into_iter().chain([no_limits]) {
        assert_eq!(curve(&text), curve(CLEAN), "{text}");
    }
}

#[test]
fn other_tables_are_told_from_curves() {
    for curve in [CLEAN, "x,y\n1,2\noops", "My belt\n1 2 3"] {
        assert!(looks_like_curve(curve.as_bytes()), "{curve}");
    }
    for other in [
        "keys,en,ja\nHELLO,Hello,Yo",
        "keys,en,ja\nTEN,10,10",
        "level,xp,hp\n1,0,10",
        "keys,x,y\nA,b,c",
        "",
    ] {
        assert!(!looks_like_curve(other.as_bytes()), "{other}");
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    assert_eq!(message("0,0,0\n\n1,oops,0"), "line 3, column 2: \"oops\" is not a finite number");
    assert_eq!(message("0,0,NaN\n1,0,0"), "line 1, column 3: \"NaN\" is not a finite number");
    assert_eq!(
        message("0,0,0\n1,0"),
        "line 2, column 3: this row has 2 columns, and the first has 3"
    );
    assert!(message("#N/A,0,0\n1,0,0\n2,0,0").starts_with("line 1, column 1"));
    assert!(message("x,y,z\nabout 1,?,0\n1,0,0\n2,0,0").starts_with("line 2, column 1"));
    assert!(message("0\t0\t0\n1,200\t0.5\t0").contains("ambiguous"));
    assert!(message("0,0,0").contains("two different points"));
    assert!(message("0,0,0,0\n1,1,1,1").contains("Add a header"));
    assert!(
        message(&CLEAN.replace("\t2.5\n", "\t-1\n")).starts_with("line 2, column 10: the distance")
    );
    assert_eq!(read_text("just words"), Err(FileError::NoRows));
    assert_eq!(read_text(&"1,2,3\n".repeat(MAX_POINTS + 200)), Err(FileError::TooLarge));
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn written_positions_come_back(
        rows in prop::collection::vec(prop::array::uniform3(-1e4f32..1e4), 2..20),
        separator in prop::sample::select(vec!["\t", ",", ";", " "]),
    ) {
        let line = |row: &[f32; 3]| row.map(|x| f64::from(x).to_string()).join(separator) + "\n";
        let table = read_text(&rows.iter().map(line).collect::<String>()).unwrap();
        prop_assert_eq!(table.points.positions, rows.into_iter().map(Vec3::from).collect::<Vec<_>>());
    }

    #[test]
    fn garbage_is_refused_or_gives_finite_points(text in "[0-9xyzeN.,;\"# \t\n-]{0,80}") {
        if let Ok(table) = read_bytes(text.as_bytes()) {
            prop_assert!(table.points.positions.iter().all(|position| position.is_finite()));
        }
    }
}
