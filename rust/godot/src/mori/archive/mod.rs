//! Between the markers below a generator and what a layout file holds.

mod nodes;
mod reconcile;

use godot::prelude::*;
pub use nodes::describe;
use shikake_core::mori::Design;
use shikake_core::mori::file::SavedNode;

use super::planting;
use super::woods::MoriSpecies;
use crate::support::names::Names;

pub fn plant(generator: &Gd<Node>, design: &Design) {
    restore(generator, design, &[]).expect("only saved nodes can be at fault");
}

/// Adds markers that amount to `design`, made as `saved` says wherever the two agree. Returns the
/// species of the trees that name none.
pub fn restore(
    generator: &Gd<Node>,
    design: &Design,
    saved: &[SavedNode],
) -> Result<Option<Gd<MoriSpecies>>, String> {
    // They are put together aside, so that a bad file changes nothing.
    let mut holder = Node3D::new_alloc().upcast::<Node>();
    let outcome = nodes::create(&holder, saved).map(|()| {
        let mut joints = reconcile::to_design(&holder, design);
        let species: Vec<_> = design.woods.species.iter().map(MoriSpecies::of).collect();
        for (&joint, &number) in &design.woods.joints {
            joints[joint].bind_mut().species = Some(species[number].clone());
        }
        let mut names = Names::default();
        let owner = generator.get_owner().unwrap_or_else(|| generator.clone());
        let children = holder.get_children();
        for child in children.iter_shared() {
            holder.remove_child(&child);
        }
        for child in children.iter_shared() {
            names.add_child(generator, &child);
            planting::give_to(&owner, &child);
        }
        design.woods.default.map(|number| species[number].clone())
    });
    holder.free();
    outcome
}
