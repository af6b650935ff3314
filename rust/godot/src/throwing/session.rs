//! What the headset's runtime says of its controllers and frames.

use godot::classes::{OpenXrApiExtension, OpenXrInterface, XrController3D, XrInterface, XrServer};
use godot::prelude::*;

/// The interface, if there is a session.
pub fn openxr() -> Option<Gd<XrInterface>> {
    XrServer::singleton().find_interface("OpenXR").filter(|xr| xr.is_initialized())
}

/// Whether a controller that is there has no pose: it is hidden, or the system menu is open. Its
/// inputs may then all read 0.
pub fn is_lost(controller: &XrController3D) -> bool {
    controller.get_is_active() && !controller.get_has_tracking_data()
}

/// The time for which this frame's poses are predicted, in seconds, if there is a session.
pub fn display_time() -> Option<f64> {
    openxr()?.try_cast::<OpenXrInterface>().ok()?;
    let nanoseconds = OpenXrApiExtension::new_gd().get_predicted_display_time();
    (nanoseconds > 0).then(|| nanoseconds as f64 / 1e9)
}
