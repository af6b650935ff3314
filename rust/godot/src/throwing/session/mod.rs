//! What the headset's runtime says of its frames.

mod clock;

use std::cell::Cell;

use godot::classes::{
    Engine, IOpenXrExtensionWrapper, OpenXrExtensionWrapper, XrInterface, XrServer,
};
use godot::prelude::*;
use shikake_core::throwing::MAX_POSE_LEAD;

use crate::support::globals;
use crate::support::scene;

/// The lead of a runtime that cannot tell the time, in frames. It is that of Meta's sample log.
const USUAL_LEAD: f64 = 2.7;
/// How much of each measurement goes into the lead. One late wake-up should not move it.
const SMOOTHING: f64 = 0.1;

/// The timing of one frame.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The time for which its poses are predicted, in seconds.
    pub display_time: f64,
    /// How long before that its inputs were read, in seconds.
    pub pose_lead: f64,
}

#[derive(Default)]
struct PresentFrame(Option<Frame>);

fn set_frame(frame: Option<Frame>) {
    globals::with(|PresentFrame(present)| *present = frame);
}

/// The interface, if there is a session.
pub fn openxr() -> Option<Gd<XrInterface>> {
    XrServer::singleton().find_interface("OpenXR").filter(|xr| xr.is_initialized())
}

/// The present frame, if a session is running.
pub fn frame() -> Option<Frame> {
    globals::read(|PresentFrame(frame)| *frame)
}

/// It has to be called as Godot starts, before OpenXR does.
pub fn watch_frames() {
    if !scene::is_editor() && !Engine::singleton().has_singleton("XRServer") {
        // Godot frees it. Without the upcast, a debug build asks ClassDB, which is not there yet.
        ShikakeFrameTimer::new_alloc()
            .upcast::<OpenXrExtensionWrapper>()
            .register_extension_wrapper();
    }
}

/// Times each frame against the runtime's own clock.
#[derive(GodotClass)]
#[class(init, internal, base = OpenXrExtensionWrapper)]
struct ShikakeFrameTimer {
    /// Godot writes through its address whether the runtime has the clock's extension.
    has_clock: Box<Cell<bool>>,
    clock: Option<clock::Clock>,
    base: Base<OpenXrExtensionWrapper>,
}

#[godot_api]
impl IOpenXrExtensionWrapper for ShikakeFrameTimer {
    fn get_requested_extensions(&mut self, _xr_version: u64) -> AnyDictionary {
        vdict! { clock::EXTENSION => self.has_clock.as_ptr() as i64 }.upcast_any_dictionary()
    }

    /// Godot calls it as `xrWaitFrame` returns, just before it reads the inputs.
    fn on_process(&mut self) {
        let Some(api) = self.base().get_openxr_api() else { return };
        if self.clock.is_none() && self.has_clock.get() {
            self.clock = clock::Clock::of(&api);
        }
        let seconds = |nanoseconds: i64| nanoseconds as f64 / 1e9;
        let shown = api.get_predicted_display_time();
        let lead = match self.clock.as_ref().and_then(clock::Clock::now) {
            Some(now) => seconds(shown - now),
            None => seconds(api.get_next_frame_time() - shown) * USUAL_LEAD,
        };
        let lead = lead.clamp(0.0, MAX_POSE_LEAD);
        let last = frame().map_or(lead, |last| last.pose_lead);
        let pose_lead = last + (lead - last) * SMOOTHING;
        set_frame((shown > 0).then_some(Frame { display_time: seconds(shown), pose_lead }));
    }

    fn on_state_stopping(&mut self) {
        set_frame(None);
    }

    fn on_session_destroyed(&mut self) {
        self.clock = None;
        set_frame(None);
    }
}
