use glam::Vec3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::notify::Node3DNotification;
use godot::classes::{MultiMesh, MultiMeshInstance3D, Path3D, QuadMesh};
use godot::prelude::*;
use shikake_core::curve::{Curve, CurvePoints};
use shikake_core::mori::{HANDRAIL_HEIGHT, Kind, Laid, Span};

use crate::mori::MoriGenerator;
use crate::mori::markers::MoriBridge;
use crate::mori::rides::MoriRailway;
use crate::mori::weather::MoriWeather;
use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, shaders};

const MAX_BULBS: usize = 200_000;

type Strings = Vec<Vec<Vec3>>;

/// Fairy lights, in one draw call and with no work for the CPU from frame to frame.
///
/// A bulb's colour depends on its place in the world and on the time, and on nothing else.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriLights {
    /// A MoriBridge, a MoriRailway or a Path3D, or a MoriGenerator for all its bridges and stairs. When unset, it is
    /// this node's parent. Without any of those there is a short string of bulbs.
    #[export]
    #[var(get, set)]
    source: Option<Gd<Node3D>>,
    /// About how far apart the bulbs are.
    #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.6)]
    spacing: f32,
    /// The radius of a bulb's glow. Far away it stays a few pixels.
    #[export(range = (0.01, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.16)]
    radius: f32,
    /// How bright they are.
    #[export(range = (0.0, 8.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.6)]
    energy: f32,
    /// How fast the colours play. At 0 they stand still, at `time_offset`.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    time_scale: f32,
    /// Seconds that are added to the colours' time.
    #[export]
    #[var(set)]
    time_offset: f32,
    /// The place in the world that waves spread from.
    #[export]
    #[var(set)]
    wave_center: Vector3,
    /// The wind that they swing in. When unset, it is that of the MoriGenerator that they hang in.
    #[export]
    #[var(set)]
    weather: Option<Gd<MoriWeather>>,

    bulbs: Option<Gd<MultiMeshInstance3D>>,
    is_pending: bool,
    base: Base<Node3D>,
}

accessors! {
    MoriLights,
    set {
        set_source(source: Option<Gd<Node3D>>) => _outdate;
        set_spacing(spacing: f32) in 0.01..=1000.0 => _outdate;
        set_radius(radius: f32) in 0.001..=100.0 => _outdate;
        set_energy(energy: f32) in 0.0..=1000.0 => _outdate;
        set_time_scale(time_scale: f32) in 0.0..=1000.0 => _outdate;
        set_time_offset(time_offset: f32) in -1e6..=1e6 => _outdate;
        set_wave_center(wave_center: Vector3) in -1e6..=1e6 => _outdate;
        set_weather(weather: Option<Gd<MoriWeather>>) => _outdate;
    }
    get {
        get_source(source: Node3D);
    }
}

#[godot_api]
impl INode3D for MoriLights {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for MoriLights {
    fn on_enter(&mut self) {
        self._outdate();
    }
}

#[godot_api(secondary)]
impl MoriLights {
    /// How many bulbs there are.
    #[func]
    fn get_bulb_count(&self) -> i64 {
        self.bulbs
            .as_ref()
            .and_then(|bulbs| bulbs.get_multimesh())
            .map_or(0, |many| many.get_instance_count().into())
    }

    /// Hangs the bulbs again. It follows changes to the source's shape by itself, but not the source
    /// moving away from this node.
    #[func]
    fn refresh(&mut self) {
        self.is_pending = false;
        if !self.base().is_inside_tree() {
            return;
        }
        let curves: Vec<Curve> = self
            .strings()
            .into_iter()
            .filter_map(|points| Curve::new(&CurvePoints::from_positions(points), false).ok())
            .collect();
        let count = |curve: &Curve| (curve.length() / f64::from(self.spacing)).round().max(1.0);
        if curves.iter().map(count).sum::<f64>() > MAX_BULBS as f64 {
            return scene::error(
                &self.to_gd().upcast(),
                format!("there would be over {MAX_BULBS} bulbs. Raise spacing"),
            );
        }
        // The shader reads how freely a bulb swings from the length of its X axis.
        let freedom = if self.is_on_rails() { 0.0 } else { 0.6 };
        let row = |curve: &Curve, bulb: u32| {
            let share = (f64::from(bulb) + 0.5) / count(curve);
            let at = curve.sample(share * curve.length()).position;
            let sway = 0.12 + freedom * (share * std::f64::consts::PI).sin() as f32;
            [1.0 + sway, 0.0, 0.0, at.x, 0.0, 1.0, 0.0, at.y, 0.0, 0.0, 1.0, at.z]
        };
        let rows =
            curves.iter().flat_map(|curve| (0..count(curve) as u32).map(|bulb| row(curve, bulb)));
        let rows: Vec<f32> = rows.flatten().collect();
        let (mut many, mut material) =
            (MultiMesh::new_gd(), shaders::material("mori_bulb.gdshader"));
        many.set_transform_format(TransformFormat::TRANSFORM_3D);
        many.set_mesh(&QuadMesh::new_gd());
        many.set_instance_count(rows.len() as i32 / 12);
        if !rows.is_empty() {
            many.set_buffer(&rows.into());
        }
        let uniforms = [
            ("radius", self.radius),
            ("energy", self.energy),
            ("time_scale", self.time_scale),
            ("time_offset", self.time_offset),
        ];
        shaders::set_uniforms(
            &mut material,
            &uniforms.map(|(name, value)| (name, value.to_variant())),
        );
        material.set_shader_parameter("center", &self.wave_center.to_variant());
        if let Some(mut it) = self.wind() {
            it.bind_mut().add_material(material.clone(), false);
        }
        let mut bulbs = self.bulbs.take().unwrap_or_else(|| {
            let mut bulbs = MultiMeshInstance3D::new_alloc();
            bulbs.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            bulbs.set_extra_cull_margin(1.0);
            scene::add_internal(&mut self.base_mut(), &bulbs);
            bulbs
        });
        bulbs.set_multimesh(&many);
        bulbs.set_material_override(&material);
        self.bulbs = Some(bulbs);
    }

    #[func]
    fn _outdate(&mut self) {
        if self.base().is_inside_tree() && !std::mem::replace(&mut self.is_pending, true) {
            self.base_mut().call_deferred("refresh", &[]);
        }
    }
}

impl MoriLights {
    fn hung_from(&self) -> Option<Gd<Node>> {
        let source = self.get_source().map(Gd::upcast).or_else(|| self.base().get_parent());
        source.filter(|source| source.is_inside_tree())
    }

    /// Whether they hang from handrails or a railway's rope, which stay still.
    fn is_on_rails(&self) -> bool {
        let is_rail = |node: Gd<Node>| {
            ["MoriGenerator", "MoriBridge", "MoriRailway"].iter().any(|it| node.is_class(*it))
        };
        self.hung_from().is_some_and(is_rail)
    }

    fn wind(&self) -> Option<Gd<MoriWeather>> {
        self.weather.clone().or_else(|| {
            let source = self.hung_from()?;
            let mut village = source
                .clone()
                .try_cast::<MoriGenerator>()
                .ok()
                .or_else(|| scene::ancestor_of_type(&source))?;
            self.follow(&mut village, "generated");
            village.bind().weather.clone()
        })
    }

    fn follow(&self, node: &mut Node, signal: &str) {
        let outdate = self.base().callable("_outdate");
        if !node.is_connected(signal, &outdate) {
            node.connect(signal, &outdate);
        }
    }

    /// In this node's space.
    fn strings(&self) -> Strings {
        let Some(Route { mut owner, signal, strings }) = self.hung_from().and_then(route_of) else {
            return vec![
                (-8..=8)
                    .map(|step| step as f32 / 4.0)
                    .map(|x| Vec3::new(x, 0.1 * x * x, 0.0))
                    .collect(),
            ];
        };
        self.follow(&mut owner, signal);
        let place = self.base().get_global_transform().core().inverse()
            * owner.get_global_transform().core();
        strings
            .into_iter()
            .map(|string| string.into_iter().map(|point| place.transform_point3(point)).collect())
            .collect()
    }
}

/// The lines that something offers to hang bulbs along.
struct Route {
    /// The node in whose space they are.
    owner: Gd<Node3D>,
    /// It sends this when they change.
    signal: &'static str,
    strings: Strings,
}

fn route_of(source: Gd<Node>) -> Option<Route> {
    let handrails = |spans: Vec<Span>, stairs: Vec<&Laid>| {
        let rail = |span: &Span, side: f32| {
            span.points()
                .iter()
                .map(|point| {
                    point + span.right * span.width * side + Vec3::Y * (HANDRAIL_HEIGHT - 0.07)
                })
                .collect()
        };
        spans
            .iter()
            .filter(|span| span.kind == Kind::Bridge)
            .flat_map(|span| [rail(span, -0.5), rail(span, 0.5)])
            .chain(
                stairs
                    .into_iter()
                    .flat_map(|laid| laid.way.handrails())
                    .map(|rail| rail.iter().map(|top| top - Vec3::Y * 0.1).collect()),
            )
            .collect()
    };
    match_class! { source,
        village @ MoriGenerator => {
            let strings = handrails(village.bind().spans().collect(), village.bind().stairs().collect());
            Some(Route { owner: village.upcast(), signal: "generated", strings })
        },
        bridge @ MoriBridge => {
            let village = scene::ancestor_of_type::<MoriGenerator>(&bridge)?;
            let spans = village.bind().span_of(bridge.instance_id()).into_iter().collect();
            let strings = handrails(spans, village.bind().stair_of(bridge.instance_id()).into_iter().collect());
            Some(Route { owner: village.upcast(), signal: "generated", strings })
        },
        railway @ MoriRailway => {
            let string = railway.bind().rope().iter().map(|point| point + Vec3::Y * 0.06).collect();
            Some(Route { owner: railway.upcast(), signal: "rebuilt", strings: vec![string] })
        },
        path @ Path3D => {
            let points = path.get_curve().map(|curve| curve.get_baked_points()).unwrap_or_default();
            let string = points.as_slice().iter().map(|point| point.core()).collect();
            Some(Route { owner: path.upcast(), signal: "curve_changed", strings: vec![string] })
        },
        _ => None,
    }
}
