use super::*;

fn with_houses(houses: Vec<House>) -> Design {
    let mut design = Design::from(with_floors(vec![square(Vec3::ZERO, 16.0)]));
    design.houses = houses;
    design
}

fn house(x: f32, z: f32, shape: Shape) -> House {
    House { transform: Affine3A::from_translation(vec3(x, 0.0, z)), shape, ..House::default() }
}

#[test]
fn every_roof_covers_every_shape_and_has_eaves() {
    let bent = [(-2.0, -2.0), (3.0, -2.0), (3.0, 1.0), (1.0, 1.0), (1.0, 3.0), (-2.0, 3.0)];
    let shapes = [
        Shape::Circle { radius: 3.0 },
        Shape::Rectangle { size: vec2(6.0, 4.0) },
        Shape::Sector { radius: 4.0, angle: 4.0 },
        Shape::Polygon(bent.map(Vec2::from).into()),
    ];
    for (shape, roof) in shapes.iter().flat_map(|shape| Roof::ALL.map(|roof| (shape, roof))) {
        let house = House { roof, ..house(0.0, 0.0, shape.clone()) };
        let (piece, report) = built(&with_houses(vec![house.clone()]));
        assert_eq!(report.houses, [None]);
        for surface in Surface::ALL {
            piece.mesh(surface).assert_sound();
        }
        let walls = outline::Outline::of_polygon(shape.wall_corners());
        for at in walls.inset(-0.5).grid(0.21, 99).filter(|&at| walls.depth(at) > -0.45) {
            let tops =
                [Surface::Roof, Surface::Trim].map(|it| heights_at(piece.mesh(it), at)).concat();
            let top = tops.into_iter().fold(0.0, f32::max);
            assert!(
                (2.3..house.peak(8.0) + 0.1).contains(&top),
                "{roof:?} on {shape:?} is {top} high at {at}"
            );
        }
    }
}

#[test]
fn houses_that_touch_have_no_wall_or_eaves_between_them() {
    let shape = Shape::Rectangle { size: vec2(4.0, 4.0) };
    let (piece, _) =
        built(&with_houses(vec![house(0.0, 0.0, shape.clone()), house(0.5, 4.0, shape)]));
    for at in (0..40).map(|step| vec2(0.21, step as f32 * 0.1 + 0.003)) {
        for mesh in [&piece.collision, piece.mesh(Surface::Roof), piece.mesh(Surface::Trim)] {
            assert!(!heights_at(mesh, at).iter().any(|it| (0.2..2.55).contains(it)), "at {at}");
        }
    }
}

#[test]
fn a_trunk_goes_through_the_roof() {
    let mut design = with_houses(vec![House {
        roof: Roof::Hip,
        ..house(0.0, 0.0, Shape::Circle { radius: 4.0 })
    }]);
    design.layout.joints = trunk(vec3(1.0, -9.0, 0.0), vec3(1.0, 15.0, 0.0));
    let (piece, _) = built(&design);
    let is_roofed = |x: f32| !heights_at(piece.mesh(Surface::Roof), vec2(x, 0.1)).is_empty();
    assert_eq!([-0.1, 1.0, 2.1].map(is_roofed), [true, false, true]);
}

#[test]
fn a_house_that_cannot_stand_says_why() {
    for (house, cause) in [
        (house(20.0, 0.0, Shape::Circle { radius: 2.0 }), "on a floor"),
        (house(0.0, 0.0, Shape::Circle { radius: 0.4 }), "too small"),
        (house(0.0, 0.0, Shape::Circle { radius: 40.0 }), "60 m"),
        (house(f32::NAN, 0.0, Shape::Circle { radius: 2.0 }), "not a number"),
    ] {
        assert!(built(&with_houses(vec![house])).1.houses[0].unwrap().contains(cause));
    }
}

#[test]
fn a_file_needs_version_2_only_for_what_version_1_lacks() {
    let mut document = file::Document::default();
    assert!(file::write_document(&document).contains("\"version\": 1"));
    document.design = with_houses(vec![House::default()]);
    let text = file::write_document(&document);
    assert!(text.contains("\"version\": 2"));
    assert_eq!(file::read_document(text.as_bytes()).unwrap().design, document.design);
    let error = file::read_document(text.replace("0.55", "55").as_bytes()).unwrap_err();
    assert!(error.to_string().contains("houses[0].eaves has to be"), "{error}");
}
