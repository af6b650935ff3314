//! Orders a village from the worker, and shows and reports what comes back.

use std::time::Duration;

use godot::prelude::*;
use shikake_core::mori::Report;

use super::MoriGenerator;
use crate::mori::markers::FaultFinder;
use crate::mori::survey::Survey;
use crate::mori::worker::{Order, Outcome};
use crate::support::idle::Topic;
use crate::support::{scene, signals};

/// How long a frame may spend on showing what was built in the background.
const FRAME_BUDGET: Duration = Duration::from_millis(6);

/// What is wrong with a marker, and why.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    LeftOut(&'static str),
    /// Of a way that has been built all the same.
    Hindered(&'static str),
}

impl MoriGenerator {
    /// A frame's share: collects what is finished, shows some of it, and orders the next village if
    /// the markers have changed.
    pub(super) fn work_in_background(&mut self) {
        if let Some((outcome, prepared)) = self.worker.poll() {
            self.output.queue(prepared);
            self.accept(outcome);
        }
        if self.is_unannounced {
            self.show(FRAME_BUDGET);
        }
        self.painter.advance();
        let is_wanted = self.auto_update
            || self.is_first_due
            || (scene::is_editor() && self.survey.design.layout == Default::default());
        if !is_wanted || self.is_working() || self.seen_edits == Topic::Village.count() {
            return;
        }
        let survey = self.wanted_survey();
        // A new species' textures have to be painted first. A later frame comes back here.
        if self.painter.begin(&survey.species_snapshots) {
            return;
        }
        let (is_forced, last) = (self.seen_edits == 0, std::mem::take(&mut self.survey.design));
        let order = self.order_of(survey);
        // Edits are counted for all villages together, so this one may be just as it was.
        if is_forced || order.design != last {
            self.worker.start(order);
        }
    }

    pub(super) fn is_working(&self) -> bool {
        self.painter.is_busy() || self.worker.progress().is_some() || self.output.is_busy()
    }

    fn wanted_survey(&self) -> Survey {
        if self.enabled { self.resurvey() } else { Survey::default() }
    }

    pub(super) fn order(&mut self) -> Order {
        self.order_of(self.wanted_survey())
    }

    fn order_of(&mut self, mut survey: Survey) -> Order {
        (self.seen_edits, self.is_first_due) = (Topic::Village.count(), false);
        if !self.preview_crowns && scene::is_editor() {
            survey.design.layout.crowns.clear();
        }
        self.add_surroundings(&mut survey.design);
        let style = self.style(false, &survey.species_snapshots);
        self.painter.let_go();
        self.survey = survey;
        Order {
            design: self.survey.design.clone(),
            max_triangles: self.max_triangles as u64,
            shown: self.output.shown(style),
        }
    }

    /// Returns whether it was built. If not, the last village stays.
    pub(super) fn accept(&mut self, outcome: Outcome) -> bool {
        let report = outcome.map_err(|error| scene::error(&self.to_gd().upcast(), error));
        let Ok(report) = report else { return false };
        self.output.keep_only(&report.keys);
        self.is_unannounced = true;
        self.report(&report);
        true
    }

    /// Sends chunks to the engine until `budget` is spent, and `generated` after the last.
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

    /// Notes where the ways were laid, and what is wrong with each marker. Only a fault that is new
    /// is logged.
    fn report(&mut self, report: &Report) {
        fn by_id<'a, N: GodotClass, T>(
            nodes: &'a [Gd<N>],
            values: impl Iterator<Item = Option<T>> + 'a,
        ) -> impl Iterator<Item = (InstanceId, T)> + 'a {
            nodes
                .iter()
                .zip(values)
                .filter_map(|(node, value)| Some((node.instance_id_unchecked(), value?)))
        }
        let survey = &self.survey;
        self.spans = by_id(&survey.bridges, report.spans.iter().copied()).collect();
        self.stairs =
            by_id(&survey.stairs, report.stairs.iter().map(|it| it.clone().ok())).collect();
        let left_out = (report.faults.iter().map(|it| (survey.id_of(it.marker), it.cause)))
            .chain(by_id(&survey.stairs, report.stairs.iter().map(|it| it.as_ref().err().copied())))
            .chain(by_id(&survey.houses, report.houses.iter().copied()))
            .map(|(id, cause)| (id, Trouble::LeftOut(cause)));
        let hindered = (self.spans.iter().map(|(id, span)| (id, span.hindrance())))
            .chain(self.stairs.iter().map(|(id, laid)| (id, laid.way.hindrance())))
            .filter_map(|(&id, cause)| Some((id, Trouble::Hindered(cause?))));
        let faults: Vec<_> = left_out.chain(hindered).collect();
        let old_faults = std::mem::replace(&mut self.faults, faults.iter().copied().collect());
        let mended: Vec<_> = old_faults
            .keys()
            .filter(|id| !self.faults.contains_key(id))
            .map(|&id| (id, None))
            .collect();
        let new = faults.into_iter().filter(|(id, cause)| old_faults.get(id) != Some(cause));
        let bridges = if scene::is_editor() {
            [&self.survey.bridges[..], &self.survey.stairs].concat()
        } else {
            Vec::new()
        };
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
        for mut bridge in bridges.into_iter().filter(Gd::is_instance_valid) {
            bridge.update_gizmos();
        }
    }
}

#[godot_dyn]
impl FaultFinder for MoriGenerator {
    fn faults_of(&self, marker: InstanceId) -> PackedStringArray {
        let message = |trouble: &Trouble| match trouble {
            Trouble::LeftOut(cause) => {
                GString::from(&format!("This marker was left out: {cause}."))
            }
            Trouble::Hindered(cause) => {
                GString::from(&format!("This way cannot be walked: {cause}."))
            }
        };
        self.faults.get(&marker).map(message).into_iter().collect()
    }
}
