use std::fmt::Display;
use std::sync::Arc;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use shikake_core::conveyor::file::{self, ReadError, Reading};
use shikake_core::conveyor::source::{Axes, Table};
use shikake_core::curve::{Curve, CurvePoints};

use super::curve_table;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::files;

/// The version of what `_data` stores.
const FORMAT: i64 = 1;

/// The path of a ConveyorBody's belt, read from a table of points, from code, or from OBJ or SVG.
///
/// The native table has ten columns: position, forward, up, and distance along the curve. Up and
/// distance, or all but the position, may be left out, and a header may name the columns instead.
/// The points are saved with the resource, so a game does not need the file.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct ConveyorCurve {
    /// Joins the last point to the first. Loading sets it if the last point repeats the first.
    #[export]
    #[var(set)]
    closed: bool,
    /// The axes of the tool that the points come from.
    #[export(enum = (GodotOrHoudini = 0, Blender = 1, Unity = 2))]
    #[var(set)]
    source_axes: i64,
    /// The length of the points' unit: 0.01 for centimetres. At 1, a unit that the file states is used.
    #[export(range = (0.001, 1.0, 0.0001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.0)]
    source_unit: f32,
    #[var(rename = _data, get = _get_data, set = _set_data, usage_flags = [STORAGE, INTERNAL])]
    data: PhantomVar<VarDictionary>,

    #[init(val = Reading { table: Table::default(), unit: 1.0 })]
    reading: Reading,
    curve: Option<Arc<Curve>>,
    table_entry: curve_table::Entry,
    error_message: String,
    base: Base<Resource>,
}

#[godot_api]
impl ConveyorCurve {
    fn announce(&mut self) {
        let id = self.base().instance_id();
        self.table_entry.set(id, self.curve.as_ref());
        self.base_mut().emit_changed();
    }

    /// Godot's and Houdini's axes: right-handed, with Y up.
    #[constant]
    const AXES_GODOT: i64 = 0;
    /// Blender's axes: right-handed, with Z up.
    #[constant]
    const AXES_BLENDER: i64 = 1;
    /// Unity's axes: left-handed, with Y up.
    #[constant]
    const AXES_UNITY: i64 = 2;

    /// Reads a curve file of up to a million points. After an error the curve is as it was, and
    /// `get_error_message` tells the line, the column and the cause.
    #[func]
    pub fn load_file(&mut self, path: GString) -> Error {
        let reading = match files::read(&path, file::MAX_BYTES) {
            Ok(bytes) => file::read(bytes.as_slice()),
            Err((error, cause)) => {
                match (!FileAccess::file_exists(&path)).then(|| imported(&path)).flatten() {
                    Some(reading) => Ok(reading),
                    None => return self.refuse(error, format!("{path}: {cause}")),
                }
            }
        };
        self.load(reading, &format!("{path}: "))
    }

    /// Reads the contents of a curve file, as `load_file` does.
    #[func]
    fn load_text(&mut self, text: GString) -> Error {
        self.load(file::read(text.to_string().as_bytes()), "")
    }

    /// Why the last load failed, or an empty string if it did not.
    #[func]
    pub fn get_error_message(&self) -> GString {
        GString::from(&self.error_message)
    }

    /// The number of points, counting a repeated one once.
    #[func]
    fn get_point_count(&self) -> i64 {
        self.curve.as_ref().map_or(0, |curve| curve.point_count() as i64)
    }

    /// The length in metres.
    #[func]
    fn get_length(&self) -> f64 {
        self.curve.as_ref().map_or(0.0, |curve| curve.length())
    }

    /// The place `offset` metres along, with -Z forward and +Y up. The offset wraps on a closed
    /// curve, and is clamped on an open one.
    #[func]
    fn sample(&self, offset: f64) -> Transform3D {
        self.curve.as_ref().map_or(Transform3D::IDENTITY, |curve| curve.sample(offset).engine())
    }

    /// The offset of the point closest to `position`, which is in the curve's own space.
    #[func(gd_self)]
    fn get_closest_offset(this: Gd<Self>, position: Vector3) -> f64 {
        let curve = curve_table::find(this.instance_id_unchecked());
        curve.map_or(0.0, |curve| curve.closest_offset(position.core()))
    }

    #[func]
    fn set_closed(&mut self, closed: bool) {
        self.reinterpret(closed, self.source_axes, self.source_unit);
    }

    #[func]
    fn set_source_axes(&mut self, axes: i64) {
        self.reinterpret(self.closed, axes, self.source_unit);
    }

    #[func]
    fn set_source_unit(&mut self, unit: f32) {
        self.reinterpret(self.closed, self.source_axes, unit);
    }

    #[func]
    fn _get_data(&self) -> VarDictionary {
        let pack =
            |list: &[glam::Vec3]| list.iter().map(|v| v.engine()).collect::<PackedVector3Array>();
        vdict! {
            "format" => FORMAT,
            "is_map" => self.reading.table.is_map,
            "unit" => self.reading.unit,
            "positions" => &pack(&self.reading.table.points.positions),
            "forwards" => &pack(&self.reading.table.points.forwards),
            "ups" => &pack(&self.reading.table.points.ups),
            "distances" => &PackedFloat64Array::from(&self.reading.table.points.distances[..]),
        }
    }

    #[func]
    fn _set_data(&mut self, data: VarDictionary) {
        let outcome = match unpack(&data) {
            None => Err("it was saved by a newer Shikake, or is damaged".to_owned()),
            Some(reading) if reading.table == Table::default() => Ok(()),
            Some(reading) => self.adopt(reading, self.closed),
        };
        outcome.unwrap_or_else(|cause| self.complain(&cause));
    }
}

impl ConveyorCurve {
    pub fn curve(&self) -> Option<Arc<Curve>> {
        self.curve.clone()
    }

    fn load(&mut self, reading: Result<Reading, ReadError>, source: &str) -> Error {
        let outcome = reading.map_err(|error| error.to_string()).and_then(|reading| {
            let closed = reading
                .table
                .convert(Axes::Godot, scale(&reading, self.source_unit))
                .ends_where_it_starts();
            self.adopt(reading, closed)
        });
        match outcome {
            Ok(()) => Error::OK,
            Err(cause) => self.refuse(Error::ERR_PARSE_ERROR, format!("{source}{cause}")),
        }
    }

    fn adopt(&mut self, reading: Reading, closed: bool) -> Result<(), String> {
        self.curve = build(&reading, closed, self.source_axes, self.source_unit)?;
        (self.reading, self.closed) = (reading, closed);
        self.error_message.clear();
        self.announce();
        Ok(())
    }

    fn reinterpret(&mut self, closed: bool, axes: i64, unit: f32) {
        match build(&self.reading, closed, axes, unit) {
            Ok(curve) => {
                (self.curve, self.closed, self.source_axes, self.source_unit) =
                    (curve, closed, axes, unit);
                self.announce();
            }
            Err(cause) => self.complain(&format!("{cause}, so the change was ignored")),
        }
    }

    fn complain(&self, cause: &str) {
        godot_error!("ConveyorCurve \"{}\": {cause}.", self.base().get_path());
    }

    fn refuse(&mut self, error: Error, message: impl Display) -> Error {
        self.error_message = message.to_string();
        error
    }
}

/// `None` for a table with no points.
fn build(
    reading: &Reading,
    closed: bool,
    axes: i64,
    unit: f32,
) -> Result<Option<Arc<Curve>>, String> {
    let axes = match axes {
        ConveyorCurve::AXES_GODOT => Axes::Godot,
        ConveyorCurve::AXES_BLENDER => Axes::Blender,
        ConveyorCurve::AXES_UNITY => Axes::Unity,
        _ => return Err("source_axes has to be from 0 to 2".to_owned()),
    };
    if !(1e-6..=1e6).contains(&unit) {
        return Err("source_unit has to be from 0.000001 to 1000000".to_owned());
    }
    let curve = (!reading.table.points.positions.is_empty())
        .then(|| Curve::new(&reading.table.convert(axes, scale(reading, unit)), closed));
    Ok(curve.transpose().map_err(|error| error.to_string())?.map(Arc::new))
}

/// The points are in metres if their file stated a unit, and any `source_unit` but 1 replaces that.
fn scale(reading: &Reading, source_unit: f32) -> f32 {
    if source_unit == 1.0 { 1.0 } else { (f64::from(source_unit) / reading.unit) as f32 }
}

/// An exported game has only the imported form of a curve file.
fn imported(path: &GString) -> Option<Reading> {
    let exists = ResourceLoader::singleton().exists_ex(path).type_hint("ConveyorCurve").done();
    // Not from the cache, whose copy may be the very curve that is loading.
    let imported = exists.then(|| {
        ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE).done()
    })??;
    Some(imported.try_cast::<ConveyorCurve>().ok()?.bind().reading.clone())
}

fn unpack(data: &VarDictionary) -> Option<Reading> {
    let vectors = |key: &str| {
        let packed: PackedVector3Array = data.get(key)?.try_to().ok()?;
        Some(packed.as_slice().iter().map(|vector| vector.core()).collect())
    };
    data.get("format")?.try_to::<i64>().ok().filter(|&format| format == FORMAT)?;
    let points = CurvePoints {
        positions: vectors("positions")?,
        forwards: vectors("forwards")?,
        ups: vectors("ups")?,
        distances: data.get("distances")?.try_to::<PackedFloat64Array>().ok()?.to_vec(),
    };
    let unit = data.get("unit").map_or(Some(1.0), |unit| unit.try_to().ok())?;
    Some(Reading { table: Table { points, is_map: data.get("is_map")?.booleanize() }, unit })
}
