//! Orders a village from the worker, and shows and reports what comes back.

use std::collections::BTreeMap;
use std::time::Duration;

use godot::prelude::*;
use shikake_core::mori::{Span, Village};

use super::MoriGenerator;
use crate::mori::markers;
use crate::mori::survey::Survey;
use crate::mori::worker::{Order, Outcome};
use crate::support::{scene, signals};

/// What is wrong with a marker, and why.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    LeftOut(&'static str),
    /// Of a bridge or a ladder that has been built all the same.
    Hindered(&'static str),
}

impl MoriGenerator {
    pub(super) fn order(&mut self) -> Order {
        self.seen_edits = markers::edit_count();
        self.survey = if self.enabled { self.resurvey() } else { Survey::default() };
        if !self.preview_crowns && scene::is_editor() {
            self.survey.layout.crowns.clear();
        }
        let style = self.style(false);
        Order {
            layout: self.survey.layout.clone(),
            has_lamp_posts: style.lamp_scene.is_none(),
            max_triangles: self.max_triangles as u64,
            shown: self.output.shown(style),
        }
    }

    pub(super) fn accept(&mut self, outcome: Outcome) -> bool {
        let (village, prepared) = match outcome {
            Ok(built) => built,
            Err(error) => {
                scene::error(&self.to_gd().upcast(), error);
                return false;
            }
        };
        self.output.accept(&village, prepared);
        self.is_unannounced = true;
        self.report(&village);
        true
    }

    pub(super) fn show(&mut self, budget: Duration) {
        // A lamp's script may call back.
        let mut output = std::mem::take(&mut self.output);
        output.show(&mut self.base_mut(), budget);
        self.output = output;
        if !self.output.is_busy() {
            self.is_unannounced = false;
            signals::send(self.base().instance_id(), "generated");
        }
    }

    fn report(&mut self, village: &Village) {
        let spans = self.survey.bridges.iter().zip(&village.spans);
        let spans: BTreeMap<InstanceId, Span> = spans
            .filter_map(|(bridge, span)| Some((bridge.instance_id_unchecked(), (*span)?)))
            .collect();
        let faults = village.faults.iter();
        let left_out = faults.map(|it| (self.survey.id_of(it.marker), Trouble::LeftOut(it.cause)));
        let hindered =
            spans.iter().filter_map(|(&id, span)| Some((id, Trouble::Hindered(span.hindrance()?))));
        let faults: Vec<_> = left_out.chain(hindered).collect();
        let old_faults = std::mem::replace(&mut self.faults, faults.iter().copied().collect());
        let mended: Vec<_> = old_faults
            .keys()
            .filter(|id| !self.faults.contains_key(id))
            .map(|&id| (id, None))
            .collect();
        let new = faults.into_iter().filter(|(id, cause)| old_faults.get(id) != Some(cause));
        self.spans = spans;
        let bridges = if scene::is_editor() { self.survey.bridges.clone() } else { Vec::new() };
        // The editor asks each marker for its warnings, and each asks this node.
        let mut base = self.base_mut();
        base.update_configuration_warnings();
        for (id, cause) in new.map(|(id, cause)| (id, Some(cause))).chain(mended) {
            let Ok(mut node) = Gd::<Node>::try_from_instance_id(id) else { continue };
            node.update_configuration_warnings();
            match cause.filter(|_| !scene::is_editor()) {
                Some(Trouble::LeftOut(cause)) => {
                    scene::warn(&node, format!("left out, because {cause}"))
                }
                Some(Trouble::Hindered(cause)) => {
                    scene::warn(&node, format!("it cannot be walked, because {cause}"))
                }
                None => {}
            }
        }
        bridges
            .into_iter()
            .filter(Gd::is_instance_valid)
            .for_each(|mut bridge| bridge.update_gizmos());
    }
}
