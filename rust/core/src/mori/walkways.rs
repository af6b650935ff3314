//! What a deck's part of the navigation mesh has to meet, and what it has to go round.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::design::Prop;
use super::fitout::Fitout;
use super::house;
use super::layout::Kind;
use super::navigation::{Obstacle, Strip, Tongue};
use super::span::Span;

pub fn is_walked(span: &Span) -> bool {
    span.kind == Kind::Bridge && span.hindrance().is_none()
}

pub fn tongues(fitout: &Fitout) -> Vec<Tongue> {
    let spans =
        fitout.neighbours.spans.iter().zip(&fitout.span_ends).filter(|(span, _)| is_walked(span));
    let spans = spans.map(|(span, &end)| {
        let arrival = span.arrival(end);
        Strip::of_span(span).tongue(end, arrival.inward, arrival.at.distance(span.ends[end]))
    });
    let stairs = fitout.down.iter().map(|way| (way, 0)).chain(fitout.up.iter().map(|way| (way, 1)));
    let stairs = stairs.filter(|(way, _)| way.hindrance().is_none());
    spans
        .chain(
            stairs.map(|(way, end)| {
                Strip::of_stair(way).tongue(end, way.arrivals()[end].inward, 0.0)
            }),
        )
        .collect()
}

pub fn obstacles(fitout: &Fitout) -> Vec<Obstacle> {
    let houses = fitout.neighbours.houses.iter().zip(&fitout.furniture.doors);
    let walls = houses.flat_map(|(house, doors)| house::solid_lengths(house, doors));
    let props = fitout.furniture.props.iter().filter(|it| it.prop != Prop::Banner).map(|it| {
        let Vec2 { x, y: radius } = it.prop.extent();
        let ends =
            [-1.0, 1.0].map(|side| it.place.transform_point3(Vec3::X * side * (x - radius)).xz());
        Obstacle { ends, radius }
    });
    let posts = fitout.posts.iter().map(|post| Obstacle { ends: [post.xz(); 2], radius: 0.15 });
    walls.map(|ends| Obstacle { ends, radius: 0.04 }).chain(props).chain(posts).collect()
}
