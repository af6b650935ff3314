//! What a design's stairs, houses, look and species add to the cost of its layout.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Bill, Plot, TooCostly};
use crate::mori::deck::lift;
use crate::mori::design::{Design, House, Railing, Stair, StairKind};

/// Finding a stair's place takes as long as this many triangles.
const PER_STAIR: f32 = 20_000.0;
const PER_METRE_OF_STAIR: f32 = 260.0;
const PER_METRE_OF_WALL: f32 = 330.0;
const PER_CORNER_OF_ROOF: f32 = 600.0;
const PER_METRE_OF_DETAILS: f32 = 55.0;
const PER_METRE_OF_TIMBER_RAILING: f32 = 45.0;
const PER_METRE_OF_PROPS: f32 = 120.0;
const PER_METRE_OF_POSTS: f32 = 60.0;
const PER_CROWN_OF_SPECIES: f32 = 2_000.0;
const PER_TWIG: f32 = 6.0;
const PER_SPRAY: f32 = 2.5;
const PER_CORNER_TO_WALK: f32 = 30.0;

fn length_of(corners: &[Vec2]) -> f32 {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.distance(*b)).sum()
}

impl Design {
    /// About how many triangles it has, collision included, unless that is over `limit`.
    pub fn estimate_cost(&self, limit: u64) -> Result<u64, TooCostly> {
        let mut bill = Bill { limit, total: 0.0, largest: (0.0, "") };
        let plots = self.layout.add_to(&mut bill)?;
        bill.add("the houses", self.houses.iter().map(house_cost))?;
        bill.add(
            "the stairs",
            self.stairs.iter().filter_map(|stair| self.stair_cost(stair, &plots)),
        )?;
        bill.add("the crowns of species", self.species_costs())?;
        let look = &self.look;
        let if_on = |is_on: bool, cost: f32| if is_on { cost } else { 0.0 };
        let has_railings = self.layout.settings.railings;
        let per_metre = if_on(look.details, if has_railings { PER_METRE_OF_DETAILS } else { 10.0 })
            + if_on(
                has_railings && look.railing_style != Railing::Rope,
                PER_METRE_OF_TIMBER_RAILING,
            )
            + if_on(look.stand_on_terrain, PER_METRE_OF_POSTS)
            + look.prop_density * PER_METRE_OF_PROPS;
        let per_corner = if_on(look.use_navigation, PER_CORNER_TO_WALK);
        let cost = |plot: &Plot| {
            length_of(&plot.corners) * per_metre + plot.corners.len() as f32 * per_corner
        };
        bill.add("the floors' details, props, posts and navigation", plots.iter().map(cost))?;
        Ok(bill.total as u64)
    }

    fn species_costs(&self) -> impl Iterator<Item = f32> {
        let trees = self.woods.trees(&self.layout.joints);
        self.layout.crowns.iter().filter_map(move |crown| {
            let form = &self.woods.species[(*trees.get(crown.joint?)?)?.1].form;
            // A crown's clumps hold about half as many twigs as they are given attractors.
            let flatness = form.stretch.x / form.stretch.y * 1.75;
            let filled =
                form.clumps as f32 * form.clump_size.powi(3) * form.clump_height * flatness;
            let twigs =
                crown.attractors as f32 * (3.0 * filled).min(2.0) + form.clumps as f32 * 25.0;
            let sprays = 2.1 * form.leaf_density + (12.0 * form.strands).min(6.6);
            Some(PER_CROWN_OF_SPECIES + twigs * (PER_TWIG + PER_SPRAY * sprays * crown.leaves))
        })
    }

    fn stair_cost(&self, stair: &Stair, plots: &[Plot]) -> Option<f32> {
        let from = plots.get(stair.floors[0]?).filter(|plot| !plot.corners.is_empty())?;
        let (to, corners) = match stair.floors[1].and_then(|floor| plots.get(floor)) {
            Some(to) if !stair.to_ground => (to.height, to.corners.len()),
            _ => (self.scene.terrain.height(stair.floors[0]?, from.corners[0]), 0),
        };
        let run = (from.height - to).abs().min(60.0)
            * if stair.kind == StairKind::Ramp { 4.5 } else { 2.0 };
        Some(
            PER_STAIR * (1.0 + run / 30.0 + (from.corners.len() + corners) as f32 / 200.0)
                + (run + 10.0) * PER_METRE_OF_STAIR,
        )
    }
}

fn house_cost(house: &House) -> f32 {
    let place = |corner: &Vec2| house.transform.transform_vector3(lift(*corner, 0.0));
    let corners = house.shape.wall_corners();
    let corners: Vec<Vec2> = corners.iter().take(200).map(place).map(Vec3::xz).collect();
    length_of(&corners).min(2_000.0) * PER_METRE_OF_WALL + corners.len() as f32 * PER_CORNER_OF_ROOF
}
