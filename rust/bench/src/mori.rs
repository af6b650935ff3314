//! The growth of a crown, and the union of real outlines.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Quat, Vec2, Vec3};
use serde_json::Value;
use shikake_core::mesh::Ring;
use shikake_core::mori::crown::Skeleton;
use shikake_core::mori::crown::growth::{Attractor, Grid, Node, Search};
use shikake_core::mori::outline::Outline;
use shikake_core::mori::{Crown, Floor, Layout, Part, Settings, Shape, Village};

use crate::compare;

/// In every round, each living attractor is measured against every node.
struct BruteForce(f32);

impl Search for BruteForce {
    fn new(attractors: &mut [Attractor], reach: f32) -> Self {
        // In the same order, pulls add up to the very same tree.
        Grid::new(attractors, reach);
        Self(reach)
    }

    // The baseline's speed must not depend on the code of the growth round it.
    #[inline(never)]
    fn update(&mut self, attractors: &mut [Attractor], living: &[u32], nodes: &[Node], _: usize) {
        for &index in living {
            let attractor = &mut attractors[index as usize];
            let mut nearest = (u32::MAX, self.0 * self.0);
            for (node, Node { position, .. }) in (0..).zip(nodes) {
                let gap = attractor.position.distance_squared(*position);
                if gap < nearest.1 {
                    nearest = (node, gap);
                }
            }
            (attractor.node, attractor.gap) = nearest;
        }
    }
}

pub fn run(data: Option<&Path>) -> Result<()> {
    let (ours, theirs) = (grow::<Grid>()?, grow::<BruteForce>()?);
    ensure!(ours.0 == theirs.0, "the two searches grew different crowns");
    compare(
        &format!("12,000 attractors and {} nodes in ms, against brute force", ours.0.len()),
        ours.1,
        theirs.1,
        1.0 / 50.0,
    );
    match data {
        Some(folder) => footprints(&folder.join("footprints"))?,
        None => println!("  no outlines checked: give --data a folder with `footprints` in it"),
    }
    Ok(())
}

/// The nodes, and the best of three times in milliseconds.
fn grow<S: Search>() -> Result<(Vec<Node>, f64)> {
    let transform = Affine3A::from_scale_rotation_translation(
        Vec3::new(10.0, 6.0, 10.0),
        Quat::IDENTITY,
        Vec3::Y * 5.0,
    );
    let (crown, foot) = (
        Crown { transform, attractors: 12_000, ..Crown::default() },
        Ring::new(Vec3::ZERO, Vec3::Y, 1.0),
    );
    let mut best = (Vec::new(), f64::MAX);
    for _ in 0..3 {
        let started = Instant::now();
        let skeleton =
            Skeleton::grow_by::<S>(&crown, &foot, 0, &|_, _| false).map_err(anyhow::Error::msg)?;
        best = (skeleton.nodes, best.1.min(started.elapsed().as_secs_f64() * 1000.0));
    }
    Ok(best)
}

/// A floor has one contour, so a polygon's holes are joined to its outer ring by a slit of no width.
fn floor_of(rings: &[Vec<Vec2>]) -> Floor {
    let area = |ring: &[Vec2]| {
        ring.iter()
            .zip(ring.iter().cycle().skip(1))
            .map(|(a, b)| (*a - ring[0]).perp_dot(*b - ring[0]))
            .sum::<f32>()
    };
    let mut corners = Vec::new();
    for (index, ring) in rings.iter().enumerate() {
        let mut closed = [&ring[..], &ring[..1]].concat();
        if (area(ring) > 0.0) != (index == 0) {
            closed.reverse();
        }
        corners.extend(closed.into_iter().chain([rings[0][0]]));
    }
    Floor { shape: Shape::Polygon(corners), ..Floor::default() }
}

fn footprints(folder: &Path) -> Result<()> {
    let read =
        |name: &str| fs::read(folder.join(name)).with_context(|| format!("cannot read {name}"));
    let polygons: Vec<Vec<Vec<Vec2>>> = serde_json::from_slice(&read("footprints.json")?)?;
    let expected: Value = serde_json::from_slice(&read("expected.json")?)?;
    let floors: Vec<Floor> = polygons.iter().map(|rings| floor_of(rings)).collect();
    let settings = Settings { railings: false, lamp_spacing: 0.0, ..Settings::default() };
    let village = Village::grow(&Layout { settings, floors, ..Layout::default() })?.merged();

    // Each outline is read back from the faces that were built at its band's height.
    let bands =
        [("union", &[0.09, -0.003][..]), ("inset_0.35", &[-0.003]), ("inset_1.5", &[-0.09])];
    for (name, heights) in bands {
        let faces = Part::ALL.iter().flat_map(|&part| village.mesh(part).faces());
        let level = faces.filter(|face| {
            face.iter().all(|corner| corner.y == face[0].y)
                && heights.iter().any(|y| (face[0].y - y).abs() < 1e-4)
        });
        let triangles: Vec<Outline> = level
            .map(|face| {
                Outline::of_polygon(face.map(|corner| Vec2::new(corner.x, corner.z))).inset(-1e-4)
            })
            .collect();
        let whole = Outline::union(&triangles);
        let is_hole = |ring: &Vec<Vec2>| Outline::of_polygon(ring.iter().copied()).area() > 0.01;
        let parts = whole.parts().len();
        let holes = whole.contours().filter(is_hole).count() - parts;
        let error = whole.area()
            / expected[name]["area"].as_f64().context("expected.json lacks an area")?
            - 1.0;
        let is_met = expected[name]["parts"] == parts
            && expected[name]["holes"] == holes
            && error.abs() < 1e-3;
        println!(
            "  {name}: {parts} parts, {holes} holes, area off by {:.4}% ({})",
            error * 100.0,
            if is_met { "met" } else { "MISSED" }
        );
    }
    Ok(())
}
