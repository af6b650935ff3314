//! Shares the properties by which a game steers the systems. They send no signals, so they are compared.

use std::collections::BTreeMap;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::sharing::{Key, Replica, Value};

/// Seconds between comparisons.
const INTERVAL: f64 = 0.1;
/// A sea's waves are put right once they are out by this many seconds.
const DRIFT: f64 = 0.05;

/// A name that begins with an underscore stands for a pair of hidden methods, such as `_get_credit`.
const PROPERTIES: &[(&str, &[&str])] = &[
    ("ConveyorBody", &["speed", "running"]),
    ("ConveyorGate", &["open", "interval", "_credit", "_passing"]),
    ("ConveyorDiverter", &["mode"]),
    ("ConveyorSensor", &["count"]),
    ("ConveyorSpawner", &["running", "interval"]),
    ("CloudSea", &["time_scale", "time"]),
];
/// These follow from the host's simulation, so a guest's are simply overwritten.
const RESULTS: &[&str] = &["_passing", "count", "time"];
/// These have a `weather`.
const IN_WEATHER: &[&str] = &["MoriGenerator", "MoriForest", "MoriLights"];
const WEATHER: &[&str] = &[
    "snow",
    "fog_density",
    "fog_level",
    "fog_color",
    "season",
    "wind_strength",
    "wind_direction",
    "wind_gusts",
];

pub fn classes() -> impl Iterator<Item = &'static str> {
    PROPERTIES.iter().map(|(class, _)| *class).chain(IN_WEATHER.iter().copied())
}

/// One property of one node.
struct Setting {
    node: InstanceId,
    is_of_weather: bool,
    property: &'static str,
    /// As it last was here. `None` until it has been set from the session, or first told.
    known: Option<Value>,
}

impl Setting {
    fn holder(&self) -> Option<Gd<Object>> {
        let node = Gd::<Object>::try_from_instance_id(self.node).ok()?;
        if self.is_of_weather { node.get("weather").try_to().ok() } else { Some(node) }
    }

    /// The part of a sea's `time` that follows from the common clock. The rest is what is shared.
    fn clock_part(&self, holder: &Gd<Object>, now: f64) -> f64 {
        if self.property == "time" {
            now * holder.get("time_scale").try_to::<f64>().unwrap_or(1.0)
        } else {
            0.0
        }
    }

    fn read(&self, now: f64) -> Option<Value> {
        let mut holder = self.holder()?;
        let value = match self.property.starts_with('_') {
            true => holder.call(&format!("_get{}", self.property), &[]),
            false => holder.get(self.property),
        };
        Some(match value.get_type() {
            VariantType::BOOL => Value::Flag(value.to()),
            VariantType::INT => Value::Whole(value.try_to().ok()?),
            VariantType::FLOAT => Value::Number(value.to::<f64>() - self.clock_part(&holder, now)),
            _ => Value::Color(value.try_to().map(|it: Color| [it.r, it.g, it.b, it.a]).ok()?),
        })
    }

    /// It goes through the setter, which refuses what is out of range.
    fn write(&mut self, value: Value, now: f64) -> Option<()> {
        let (mut holder, own) = (self.holder()?, self.read(now)?);
        if std::mem::discriminant(&own) == std::mem::discriminant(&value) && !self.agree(own, value)
        {
            let variant = match value {
                Value::Flag(flag) => flag.to_variant(),
                Value::Whole(whole) => whole.to_variant(),
                Value::Number(number) => (number + self.clock_part(&holder, now)).to_variant(),
                Value::Color([r, g, b, a]) => Color { r, g, b, a }.to_variant(),
            };
            match self.property.starts_with('_') {
                true => _ = holder.call(&format!("_set{}", self.property), &[variant]),
                false => holder.set(self.property, &variant),
            }
        }
        self.known = self.read(now);
        Some(())
    }

    fn agree(&self, a: Value, b: Value) -> bool {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) if self.property == "time" => {
                (a - b).abs() < DRIFT
            }
            _ => a == b,
        }
    }
}

#[derive(Default)]
pub struct Settings {
    all: BTreeMap<Key, Setting>,
    compared_at: f64,
}

impl Settings {
    pub fn add(&mut self, key: Key, node: &Gd<Node>) {
        let is_of_weather = IN_WEATHER.iter().any(|class| node.is_class(*class));
        let own =
            PROPERTIES.iter().find(|(class, _)| node.is_class(*class)).map(|(_, names)| *names);
        for &property in if is_of_weather { WEATHER } else { own.unwrap_or_default() } {
            let setting =
                Setting { node: node.instance_id(), is_of_weather, property, known: None };
            self.all.insert(key.and(property), setting);
        }
    }

    /// For a value from another peer.
    pub fn apply(&mut self, key: Key, value: Value, replica: &mut Replica) {
        let Some(setting) = self.all.get_mut(&key) else { return };
        let is_result = RESULTS.contains(&setting.property);
        let is_changed_here =
            !is_result && setting.known.is_some() && setting.known != setting.read(replica.now());
        if is_changed_here || (is_result && replica.is_host()) {
            return;
        }
        setting.write(value, replica.now());
        if let Some(known) = setting.known.filter(|_| replica.is_host()) {
            replica.set_setting(key, known);
        }
    }

    /// Tells of what has been changed on this peer.
    pub fn compare(&mut self, replica: &mut Replica) {
        let now = replica.now();
        if (now - self.compared_at).abs() < INTERVAL {
            return;
        }
        self.compared_at = now;
        for (key, _) in self.all.extract_if(.., |_, setting| !setting.node.lookup_validity()) {
            if replica.is_host() {
                replica.remove_setting(key);
            }
        }
        let mut seen = FxHashSet::default();
        for (&key, setting) in &mut self.all {
            // A weather that several nodes have is shared through the first.
            if setting.holder().is_none_or(|it| !seen.insert((it.instance_id(), setting.property)))
            {
                continue;
            }
            let Some(value) = setting.read(now) else { continue };
            let may_tell = replica.is_host()
                || (setting.known.is_some() && !RESULTS.contains(&setting.property));
            if !may_tell {
                if let Some(shared) = replica.setting(key) {
                    setting.write(shared, now);
                }
            } else if setting.known.is_none_or(|known| !setting.agree(known, value)) {
                setting.known = Some(value);
                replica.set_setting(key, value);
            }
        }
    }
}
