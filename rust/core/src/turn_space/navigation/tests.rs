use glam::vec3;
use proptest::prelude::*;

use super::*;

const SIDE: usize = 8;
const CLEARANCE: f32 = 0.6;

/// A room of square metres, centred a little off the axis. Each set bit of `walls` leaves one out,
/// but never next to the pillar.
fn room(turn: i64, walls: u64) -> Region {
    let mut polygons = Vec::new();
    for (column, row) in (0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE)) {
        let is_central = (2..6).contains(&column) && (2..6).contains(&row);
        if is_central || walls >> (row * SIDE + column) & 1 == 0 {
            let corner = vec3(column as f32 - 4.2, 0.0, row as f32 - 3.7);
            let square = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Z, Vec3::Z].map(|it| corner + it);
            polygons.push(square.to_vec());
        }
    }
    Region { turn: Some(turn), polygons, ..Region::default() }
}

fn place(turns: f64, radius: f32) -> Place {
    let point = Vec3::X.rotate_y((turns * std::f64::consts::TAU) as f32) * radius;
    Place { point, turns: Turns::new(turns) }
}

/// Points along a way, each with its net angle.
fn walk(from: Place, way: &[Waypoint]) -> Vec<Place> {
    let mut places = vec![from];
    for pair in way.windows(2) {
        for step in 1..=40 {
            let point = pair[0].point.lerp(pair[1].point, step as f32 / 40.0);
            let turns = places[places.len() - 1].turns.towards(angle_of(point).unwrap());
            places.push(Place { point, turns });
        }
    }
    places
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn a_way_keeps_to_each_rooms_floor_and_ends_on_the_right_turn(
        walls: [(u64, u64); 3],
        (from, from_radius) in (0.0..3.0, 0.7..1.6f32),
        (to, to_radius) in (-6.0..6.0, 0.7..1.6f32),
    ) {
        let rooms: Vec<Region> = (0..3).zip(walls).map(|(turn, it)| room(turn, it.0 & it.1)).collect();
        let (from, to) = (place(from, from_radius), place(to, to_radius));
        let way = Map::new(rooms.clone(), CLEARANCE).find_way(from, to, 3, |_| true);

        let places = walk(from, &way);
        for Place { point, turns } in &places {
            prop_assert!(point.length() > CLEARANCE - 1e-3);
            let is_on = |turn: i64| {
                let floor = rooms[turn.rem_euclid(3) as usize].polygons.iter();
                let mut floor = floor.filter_map(|it| Polygon::new(it.clone(), 0));
                floor.any(|polygon| polygon.nearest_point(*point).distance(*point) < 1e-2)
            };
            prop_assert!([-1e-3, 1e-3].iter().any(|&it| is_on(turns.plus(it).whole)), "{point}");
        }
        let last = places[places.len() - 1];
        prop_assert!(last.point.distance(to.point) < 1e-3 && last.turns.meets(to.turns, 3));
        // It hugs the pillar, and takes the shorter way round.
        let length: f32 = way.windows(2).map(|it| it[0].point.distance(it[1].point)).sum();
        let round = from.turns.distance(to.turns, 3) as f32 * 6.7 * CLEARANCE;
        prop_assert!(length < round + from_radius + to_radius - CLEARANCE, "{length} m");
    }
}

#[test]
fn a_link_leads_to_an_island_and_without_it_the_way_ends_at_the_shore() {
    let corners = [(8.0, -1.0), (9.0, -1.0), (9.0, -2.0), (8.0, -2.0)];
    let island = vec![corners.map(|(x, z)| vec3(x, 1.0, z)).to_vec()];
    let ends = [vec3(3.5, 0.0, -1.5), vec3(8.2, 1.0, -1.5)];
    let regions = vec![
        room(1, 0),
        Region { turn: Some(1), polygons: island, ..Region::default() },
        Region { turn: Some(1), link: Some(Link { ends, is_two_way: false }), ..Region::default() },
    ];
    let map = Map::new(regions, CLEARANCE);
    let (shore, far) =
        (place(1.2, 2.0), Place { point: vec3(8.5, 1.0, -1.5), turns: Turns::new(1.03) });
    let regions = |way: Vec<Waypoint>| way.iter().map(|it| it.region).collect::<Vec<_>>();
    assert!(regions(map.find_way(shore, far, 3, |_| true)).ends_with(&[0, 2, 2, 1]));
    assert_eq!(regions(map.find_way(far, shore, 3, |_| true)), [1, 1]);
    let stopped = map.find_way(shore, far, 3, |region| region != 2);
    assert!(stopped[stopped.len() - 1].point.abs_diff_eq(vec3(3.8, 0.0, -1.5), 1e-3));
    assert_eq!(map.find_way(place(0.5, 2.0), far, 3, |_| true), []);
}
