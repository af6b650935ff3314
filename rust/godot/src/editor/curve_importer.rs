//! Turns curve files in a project into `ConveyorCurve`s, which reload with them and are exported.

use godot::classes::file_access::ModeFlags;
use godot::classes::{ConfigFile, EditorImportPlugin, FileAccess, IEditorImportPlugin};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use shikake_core::conveyor::file;

use crate::conveyor::ConveyorCurve;
use crate::support::files;

const NAME: &str = "shikake.conveyor_curve";
/// How much of a file is read to tell whether it is a curve.
const SNIFFED_BYTES: i64 = 64 << 10;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorImportPlugin)]
pub struct ConveyorCurveImporter {
    base: Base<EditorImportPlugin>,
}

#[godot_api]
impl ConveyorCurveImporter {
    /// Godot picks an importer by extension alone. So just before a new table is first imported,
    /// this writes down the one that its contents call for: translations and meshes stay so,
    /// and other data stays as it is.
    #[func]
    fn _choose_importers(paths: PackedStringArray) {
        for path in paths.as_slice() {
            let (extension, settings) =
                (path.get_extension().to_lower().to_string(), format!("{path}.import"));
            if !["csv", "tsv", "obj"].contains(&extension.as_str())
                || FileAccess::file_exists(&settings)
            {
                continue;
            }
            let start = FileAccess::open(path, ModeFlags::READ)
                .map(|mut file| file.get_buffer(SNIFFED_BYTES));
            let is_curve = start.is_some_and(|bytes| match extension.as_str() {
                "obj" => file::looks_like_polyline(bytes.as_slice()),
                _ => file::looks_like_curve(bytes.as_slice()),
            });
            // No other importer takes a .tsv, so one that is no curve has to be marked to be kept.
            if is_curve || extension == "tsv" {
                let mut config = ConfigFile::new_gd();
                config.set_value(
                    "remap",
                    "importer",
                    &if is_curve { NAME } else { "keep" }.to_variant(),
                );
                report(
                    &settings,
                    files::write(
                        &GString::from(&settings),
                        config.encode_to_text().to_string().as_bytes(),
                    ),
                );
            }
        }
    }
}

#[godot_api]
impl IEditorImportPlugin for ConveyorCurveImporter {
    fn get_importer_name(&self) -> GString {
        NAME.into()
    }

    fn get_visible_name(&self) -> GString {
        "Conveyor Curve".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["csv", "tsv", "curve", "obj", "svg"].into_iter().map(GString::from).collect()
    }

    fn get_save_extension(&self) -> GString {
        "res".into()
    }

    fn get_resource_type(&self) -> GString {
        "ConveyorCurve".into()
    }

    /// Below that of translations, meshes and textures.
    fn get_priority(&self) -> f32 {
        0.5
    }

    fn can_import_threaded(&self) -> bool {
        false
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        "Default".into()
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        let option = |name: &str,
                      default: Variant,
                      hint: PropertyHint,
                      choices: &str|
         -> AnyDictionary {
            let option: VarDictionary = vdict! { "name" => name, "default_value" => &default, "property_hint" => hint.ord(), "hint_string" => choices };
            option.upcast_any_dictionary()
        };
        let options = [
            option(
                "source_axes",
                0.to_variant(),
                PropertyHint::ENUM,
                "Godot or Houdini,Blender,Unity",
            ),
            option(
                "source_unit",
                1.0.to_variant(),
                PropertyHint::RANGE,
                "0.001,1,0.0001,or_greater,suffix:m",
            ),
            option("ends", 0.to_variant(), PropertyHint::ENUM, "Closed If They Meet,Open,Closed"),
        ];
        options.into_iter().collect()
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        options: VarDictionary,
        _platforms: Array<GString>,
        _generated: Array<GString>,
    ) -> Error {
        let mut curve = ConveyorCurve::new_gd();
        for name in ["source_axes", "source_unit"] {
            if let Some(value) = options.get(name) {
                curve.set(name, &value);
            }
        }
        let error = curve.bind_mut().load_file(source);
        if error != Error::OK {
            godot_error!("{}", curve.bind().get_error_message());
            return error;
        }
        // At 0 the file decides.
        if let Some(ends @ 1..) = options.get("ends").and_then(|ends| ends.try_to::<i64>().ok()) {
            curve.set("closed", &(ends == 2).to_variant());
        }
        let path = format!("{save_path}.res");
        report(&path, files::save_resource(&GString::from(&path), &curve.upcast()))
    }
}

fn report(path: &str, outcome: Result<(), files::Failure>) -> Error {
    let Err((error, cause)) = outcome else { return Error::OK };
    godot_error!("{path}: {cause}.");
    error
}
