//! What Shikake adds to the editor.

mod curve_importer;
mod gizmos;
mod mori;
mod photo_exporter;

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use curve_importer::ConveyorCurveImporter;
use gizmos::ShikakeGizmos;
use mori::{MoriGizmos, MoriToolbar};
use photo_exporter::MoriPhotoExporter;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct ShikakeEditorPlugin {
    added: Option<(Gd<ShikakeGizmos>, Gd<ConveyorCurveImporter>)>,
    mori: Option<(Gd<MoriGizmos>, Gd<MoriToolbar>)>,
    exporter: Option<Gd<MoriPhotoExporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ShikakeEditorPlugin {
    fn enter_tree(&mut self) {
        let (gizmos, importer) =
            self.added.insert((ShikakeGizmos::new_gd(), ConveyorCurveImporter::new_gd())).clone();
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        self.base_mut().add_import_plugin(&importer);
        let (gizmos, toolbar) =
            self.mori.insert((MoriGizmos::new_gd(), MoriToolbar::new_alloc())).clone();
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        self.base_mut()
            .add_control_to_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &toolbar);
        let exporter = self.exporter.insert(MoriPhotoExporter::new_gd()).clone();
        self.base_mut().add_export_plugin(&exporter);
        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            files.connect("resources_reimporting", &importer.callable("_choose_importers"));
        }
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
        if let Some((gizmos, toolbar)) = self.mori.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
            self.base_mut().remove_control_from_container(
                CustomControlContainer::SPATIAL_EDITOR_MENU,
                &toolbar,
            );
            toolbar.free();
        }
        if let Some((gizmos, importer)) = self.added.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}
