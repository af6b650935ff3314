//! Loaded only by the test that proves that the runner notices a panic.

use godot::prelude::*;

struct Probe;

#[gdextension(entry_symbol = panic_probe_init)]
unsafe impl ExtensionLibrary for Probe {}

#[derive(GodotClass)]
#[class(init, base = Node)]
struct PanicProbe {}

#[godot_api]
impl INode for PanicProbe {
    // No script is waiting for this call, so nothing but the log shows the panic.
    fn process(&mut self, _delta: f64) {
        panic!("the probe panicked");
    }
}
