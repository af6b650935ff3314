//! Shikake's Godot classes: thin layers over `shikake_core`.
//!
//! Doc comments on classes and their members become Godot's F1 help.

mod cloud_sea;
mod conveyor;
mod editor;
mod grab;
mod mori;
mod player;
mod sharing;
mod support;
mod throwing;
mod turn_space;
mod warm_up;

use godot::classes::Os;
use godot::init::InitStage;
use godot::prelude::*;

struct Shikake;

// SAFETY: other threads only create objects and set their properties, before they enter the tree.
#[gdextension(entry_symbol = shikake_init)]
unsafe impl ExtensionLibrary for Shikake {
    fn on_stage_init(stage: InitStage) {
        if matches!(stage, InitStage::Core | InitStage::Scene) {
            mute_help_warning(stage == InitStage::Core);
        }
        if stage == InitStage::Core {
            throwing::session::watch_frames();
        }
        if stage == InitStage::MainLoop {
            turn_space::watch_for_copies(true);
        }
    }

    fn on_main_loop_frame() {
        support::idle::read_gauges();
        support::precompile::advance();
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            turn_space::watch_for_copies(false);
            support::precompile::forget();
        }
        if stage == InitStage::Scene {
            support::globals::forget_all();
        }
    }
}

/// One library serves the editor and exports, so exports have its F1 help too. gdext warns players of
/// that as it starts, unless this variable says otherwise.
fn mute_help_warning(is_muted: bool) {
    const VARIABLE: &str = "GDRUST_SUPPRESSED_WARNINGS";
    const ENTRY: &str = ",RegisterDocsInExport";
    let os = Os::singleton();
    if os.has_feature("editor") {
        return;
    }
    let listed = os.get_environment(VARIABLE).to_string();
    match listed.trim_end_matches(ENTRY) {
        others if is_muted => os.set_environment(VARIABLE, &format!("{others}{ENTRY}")),
        "" => os.unset_environment(VARIABLE),
        others => os.set_environment(VARIABLE, others),
    }
}
