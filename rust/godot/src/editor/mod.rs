//! What Shikake adds to the editor.

mod curve_importer;
mod exporter;
mod gizmos;
mod mori;

use curve_importer::ConveyorCurveImporter;
use exporter::ShikakeExporter;
use gizmos::ShikakeGizmos;
use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{
    DisplayServer, EditorInterface, EditorNode3DGizmoPlugin, EditorPlugin, GDScript, IEditorPlugin,
};
use godot::prelude::*;
use mori::{MoriGizmos, MoriToolbar};

const TOOLBAR: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;

/// What has been handed to the editor, and has to be taken back as the plugin leaves.
struct Parts {
    gizmos: [Gd<EditorNode3DGizmoPlugin>; 2],
    importer: Gd<ConveyorCurveImporter>,
    exporter: Gd<ShikakeExporter>,
    toolbar: Gd<MoriToolbar>,
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct ShikakeEditorPlugin {
    parts: Option<Parts>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ShikakeEditorPlugin {
    fn enter_tree(&mut self) {
        let parts = Parts {
            gizmos: [ShikakeGizmos::new_gd().upcast(), MoriGizmos::new_gd().upcast()],
            importer: ConveyorCurveImporter::new_gd(),
            exporter: ShikakeExporter::new_gd(),
            toolbar: MoriToolbar::new_alloc(),
        };
        let mut plugin = self.base_mut();
        for gizmos in &parts.gizmos {
            plugin.add_node_3d_gizmo_plugin(gizmos);
        }
        plugin.add_import_plugin(&parts.importer);
        plugin.add_export_plugin(&parts.exporter);
        plugin.add_control_to_container(TOOLBAR, &parts.toolbar);
        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            files.connect("resources_reimporting", &parts.importer.callable("_choose_importers"));
        }
        if let Some(mut selection) = EditorInterface::singleton().get_selection() {
            selection.connect("selection_changed", &plugin.callable("_reveal_selection"));
        }
        if DisplayServer::singleton().get_name() == "headless" {
            plugin.call_deferred("_wait_for_help", &[]);
        }
        drop(plugin);
        self.parts = Some(parts);
    }

    fn exit_tree(&mut self) {
        let Some(parts) = self.parts.take() else { return };
        let mut plugin = self.base_mut();
        plugin.remove_control_from_container(TOOLBAR, &parts.toolbar);
        parts.toolbar.free();
        plugin.remove_export_plugin(&parts.exporter);
        plugin.remove_import_plugin(&parts.importer);
        for gizmos in &parts.gizmos {
            plugin.remove_node_3d_gizmo_plugin(gizmos);
        }
    }
}

#[godot_api]
impl ShikakeEditorPlugin {
    /// What is being edited in turn space has to be seen.
    #[func]
    fn _reveal_selection(&self) {
        let selection = EditorInterface::singleton().get_selection();
        let first = selection.and_then(|selection| selection.get_selected_nodes().front());
        first.and_then(|node| crate::turn_space::reveal(&node));
    }

    /// On finding a new extension, Godot 4.6 loads its help on a thread, and crashes if it quits
    /// before that is done, as a first `--import` does. Any use of the help waits for the thread.
    #[func]
    fn _wait_for_help(&self) {
        let mut script = GDScript::new_gd();
        script.set_source_code("extends RefCounted");
        script.reload();
        if let Some(mut editor) = EditorInterface::singleton().get_script_editor() {
            editor.clear_docs_from_script(&script);
        }
    }
}
