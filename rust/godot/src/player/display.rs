//! Turns on what a headset's picture needs. Whatever the game has set up for itself is left alone.

use godot::classes::viewport::{Msaa, VrsMode};
use godot::classes::{RenderingServer, Viewport, XrInterface};
use godot::prelude::*;

/// The highest. Being dynamic, it is reached only under load.
const FOVEATION_LEVEL: i64 = 3;

/// What the player's settings ask of the headset.
#[derive(Clone, Copy, PartialEq)]
pub struct DisplayOptions {
    pub foveation: bool,
    pub msaa: bool,
    pub refresh_rate: f32,
    /// A runtime lists its refresh rates only once its session has begun.
    pub has_session: bool,
}

struct Change {
    object: Gd<Object>,
    property: &'static str,
    old_value: Variant,
}

/// Remembers each setting that it has changed, so that it can put them back.
#[derive(Default)]
pub struct Display {
    applied: Option<DisplayOptions>,
    changed: Vec<Change>,
}

impl Display {
    pub fn apply(
        &mut self,
        display_options: DisplayOptions,
        viewport: Gd<Viewport>,
        mut openxr: Gd<XrInterface>,
    ) {
        if self.applied == Some(display_options) {
            return;
        }
        self.restore();
        self.applied = Some(display_options);
        if display_options.msaa && viewport.get_msaa_3d() == Msaa::DISABLED {
            self.change(&viewport, "msaa_3d", Msaa::MSAA_4X);
        }
        if display_options.foveation && ask(&mut openxr, "is_foveation_supported").booleanize() {
            if !openxr.get("foveation_level").booleanize() {
                self.change(&openxr, "foveation_dynamic", true);
                self.change(&openxr, "foveation_level", FOVEATION_LEVEL);
            }
            // Under Vulkan the runtime's foveation arrives as variable rate shading.
            let is_vulkan = RenderingServer::singleton().get_rendering_device().is_some();
            if is_vulkan && viewport.get_vrs_mode() == VrsMode::DISABLED {
                self.change(&viewport, "vrs_mode", VrsMode::XR);
            }
        }
        let offered = ask(&mut openxr, "get_available_display_refresh_rates");
        let offered = offered.try_to::<VarArray>().unwrap_or_default();
        let rates = offered.iter_shared().filter_map(|rate| rate.try_to::<f32>().ok());
        // A rate that is sold as 90 may be listed as 90.001.
        let best = rates.filter(|&rate| rate < display_options.refresh_rate + 0.5).reduce(f32::max);
        if let Some(rate) = best.filter(|_| display_options.refresh_rate > 0.0) {
            self.change(&openxr, "display_refresh_rate", rate);
        }
    }

    pub fn restore(&mut self) {
        self.applied = None;
        for Change { mut object, property, old_value } in self.changed.drain(..).rev() {
            if object.is_instance_valid() {
                object.set(property, &old_value);
            }
        }
    }

    fn change<T>(&mut self, object: &Gd<T>, property: &'static str, value: impl ToGodot)
    where
        T: Inherits<Object>,
    {
        let mut object = object.clone().upcast::<Object>();
        self.changed.push(Change {
            object: object.clone(),
            property,
            old_value: object.get(property),
        });
        object.set(property, &value.to_variant());
    }
}

/// By name, since Godot can be built without OpenXR's classes.
fn ask(openxr: &mut Gd<XrInterface>, method: &str) -> Variant {
    if openxr.has_method(method) { openxr.call(method, &[]) } else { Variant::nil() }
}
