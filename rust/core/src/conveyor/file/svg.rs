//! SVG, where a curve is a plan seen from above.

use glam::{Vec3, vec3};
use kurbo::{BezPath, PathEl, Point, Shape};
use svgtypes::{Length, LengthUnit, ViewBox};
use usvg::roxmltree::{Document, Node as Element, ParsingOptions};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Group, Node};

use super::{FileError, MAX_POINTS, ReadError, Reading};

const MAX_BYTES: usize = 4 << 20;
const MAX_ELEMENTS: u32 = 50_000;
const MAX_DEPTH: usize = 64;
const METRES_PER_PIXEL: f64 = 0.0254 / 96.0;
/// How far the points may stray from the path, as a share of its size.
const TOLERANCE: f64 = 2e-5;

pub fn is_svg(start: &str) -> bool {
    start.trim_start().starts_with('<') && start.contains("<svg")
}

pub fn read(source: &str) -> Result<Reading, ReadError> {
    let damaged = |error: String| ReadError::content(format!("it is a damaged SVG file: {error}"));
    if source.len() > MAX_BYTES {
        return Err(ReadError::content("an SVG file may be 4 MiB. Save the curve on its own"));
    }
    // Illustrator writes a DTD.
    let parsing =
        ParsingOptions { allow_dtd: true, nodes_limit: MAX_ELEMENTS, ..Default::default() };
    let document = Document::parse_with_options(source.trim_start(), parsing)
        .map_err(|error| damaged(error.to_string()))?;
    let options = usvg::Options { max_depth: MAX_DEPTH as u32, ..Default::default() };
    // Pictures that it links to are never opened.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let resolvers = usvg::Resolvers { image_href };
    let tree = usvg::Tree::from_xmltree(&document, &options, &resolvers)
        .map_err(|error| damaged(error.to_string()))?;

    let (pixels, unit) = scale(document.root_element(), tree.size());
    let points = flatten(&the_path(tree.root())?)?;
    let place = |point: Point| -> Vec3 {
        let point = point.to_vec2() / pixels * unit;
        vec3(point.x as f32, 0.0, point.y as f32)
    };
    Reading::of_positions(points.into_iter().map(place).collect(), true, unit)
}

/// The drawing's own unit, in pixels and in metres. It is a metre unless the page has a real size.
fn scale(root: Element, size: usvg::Size) -> (f64, f64) {
    let view = root.attribute("viewBox").and_then(|text| text.parse::<ViewBox>().ok());
    let pixels = view.map_or(1.0, |view| {
        (f64::from(size.width()) / view.w).min(f64::from(size.height()) / view.h)
    });
    let width = root.attribute("width").and_then(|text| text.parse::<Length>().ok());
    let is_real = width.is_some_and(|width| {
        matches!(width.unit, LengthUnit::Mm | LengthUnit::Cm | LengthUnit::In)
    });
    (pixels, if is_real { pixels * METRES_PER_PIXEL } else { 1.0 })
}

/// The only outline, or else the only one that is stroked, as it may lie on a background.
fn the_path(root: &Group) -> Result<BezPath, ReadError> {
    let mut paths = Vec::new();
    collect(root, &mut paths);
    if paths.iter().any(|path| path.stroke().is_some()) {
        paths.retain(|path| path.stroke().is_some());
    }
    let outlines = |path: &&usvg::Path| {
        path.data().segments().filter(|segment| matches!(segment, PathSegment::MoveTo(_))).count()
    };
    match paths.iter().map(outlines).sum() {
        0 => Err(ReadError::content("it is an SVG file with no visible path")),
        1 => Ok(in_pixels(paths[0])),
        count => Err(ReadError::content(format!(
            "it has {count} separate paths. Join them, or hide all but the curve"
        ))),
    }
}

fn collect<'a>(group: &'a Group, paths: &mut Vec<&'a usvg::Path>) {
    for node in group.children() {
        match node {
            Node::Group(group) => collect(group, paths),
            Node::Path(path) if path.is_visible() => paths.push(path),
            _ => {}
        }
    }
}

/// With the transforms of all its groups applied.
fn in_pixels(path: &usvg::Path) -> BezPath {
    let point = |mut point: tiny_skia_path::Point| {
        path.abs_transform().map_point(&mut point);
        Point::new(point.x.into(), point.y.into())
    };
    let element = |segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(a, to) => PathEl::QuadTo(point(a), point(to)),
        PathSegment::CubicTo(a, b, to) => PathEl::CurveTo(point(a), point(b), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    };
    path.data().segments().map(element).collect()
}

fn flatten(path: &BezPath) -> Result<Vec<Point>, ReadError> {
    let size = path.control_box().size().to_vec2().length();
    if !path.is_finite() || size == 0.0 {
        return Err(ReadError::content("its path has no size, or is not finite"));
    }
    let mut points = Vec::new();
    kurbo::flatten(path.path_elements(0.0), size * TOLERANCE, |element| {
        if points.len() <= MAX_POINTS {
            // The element that closes a path has no point of its own.
            points.extend(element.end_point().or(points.first().copied()));
        }
    });
    if points.len() > MAX_POINTS { Err(FileError::TooLarge.into()) } else { Ok(points) }
}
