//! The materials of a species.

use godot::classes::base_material_3d::{CullMode, Feature, Flags, TextureParam, Transparency};
use godot::classes::{Material, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;
use shikake_core::mori::woods::paint::Foliage;
use shikake_core::mori::woods::{MAX_SPECIES, Species};

use super::species::{SpeciesSnapshot, to_color};
use crate::mori::weather::MoriWeather;
use crate::support::shaders;

/// Where each level begins to come and to go, as multiples of a tree's reach. At 0 it does not.
pub const RANGES: [Vector2; 3] =
    [Vector2::new(0.0, 1.0), Vector2::new(1.0, 3.2), Vector2::new(3.2, 0.0)];
/// How far the tip of a near card flutters, in metres.
const FLUTTER: f32 = 0.07;

/// What a tree is drawn with. Each has a material for its near, middle and far level.
#[derive(Clone, PartialEq)]
pub struct TreeLook {
    pub leaves: [Gd<Material>; 3],
    pub bark: [Gd<Material>; 3],
    /// For its fine shadow and its coarse one. Without them, its levels cast their own.
    pub shadows: Option<[Gd<Material>; 2]>,
    /// Whether they are Mori's own, which sway, fade, and draw falling leaves and far wood among the leaves.
    pub has_own_leaves: bool,
    pub has_own_bark: bool,
    /// A glTF file has no levels of detail.
    pub is_near_only: bool,
}

/// The materials of one species, and what they were last set up for.
struct SpeciesEntry {
    species_snapshot: Option<SpeciesSnapshot>,
    leaves: [Gd<ShaderMaterial>; 3],
    bark: [Gd<ShaderMaterial>; 3],
    shadows: [Gd<ShaderMaterial>; 2],
}

/// The materials of a village's or a forest's species. They stay the same objects as a species changes.
#[derive(Default)]
pub struct SpeciesMaterials(Vec<SpeciesEntry>);

impl SpeciesMaterials {
    /// All of them, for the weather to reach.
    pub fn materials(&self) -> impl Iterator<Item = &Gd<ShaderMaterial>> {
        self.0.iter().flat_map(|species_entry| {
            species_entry.leaves.iter().chain(&species_entry.bark).chain(&species_entry.shadows)
        })
    }

    /// Brings the materials up to date, and returns a look for each species.
    pub fn tree_looks(
        &mut self,
        species_snapshots: &[SpeciesSnapshot],
        weather: &Option<Gd<MoriWeather>>,
    ) -> Vec<TreeLook> {
        self.0.resize_with(species_snapshots.len().min(MAX_SPECIES), || {
            SpeciesEntry::new(weather.clone())
        });
        let tree_look =
            |(species_entry, species_snapshot): (&mut SpeciesEntry, &SpeciesSnapshot)| {
                species_entry.show(species_snapshot);
                let [leaves, bark] = [&species_entry.leaves, &species_entry.bark]
                    .map(|it| it.clone().map(Gd::upcast));
                let shadows = Some(species_entry.shadows.clone().map(Gd::upcast));
                TreeLook {
                    leaves,
                    bark,
                    shadows,
                    has_own_leaves: true,
                    has_own_bark: true,
                    is_near_only: false,
                }
            };
        self.0.iter_mut().zip(species_snapshots).map(tree_look).collect()
    }
}

impl SpeciesEntry {
    fn new(mut weather: Option<Gd<MoriWeather>>) -> Self {
        let mut material = |shader: &str| {
            let material = shaders::material(shader);
            if let Some(it) = &mut weather {
                it.bind_mut().add_material(material.clone(), true);
            }
            material
        };
        let [leaves, bark] = ["mori_foliage.gdshader", "mori_bark.gdshader"].map(|shader| {
            RANGES.map(|range| {
                let mut level = material(shader);
                level.set_shader_parameter("detail_range", &range.to_variant());
                level
            })
        });
        Self {
            species_snapshot: None,
            leaves,
            bark,
            shadows: ["mori_tree_shadow.gdshader"; 2].map(material),
        }
    }

    fn show(&mut self, species_snapshot: &SpeciesSnapshot) {
        if self.species_snapshot.replace(species_snapshot.clone()).as_ref()
            == Some(species_snapshot)
        {
            return;
        }
        let foliage = species_snapshot.foliage();
        let ([colors, normals], leaves) =
            (species_snapshot.bark_textures(), species_snapshot.leaf_textures());
        // Shadows use the textures of the two coarser levels.
        for (material, texture) in self.shadows.iter_mut().zip(&leaves[1..]) {
            material.set_shader_parameter("leaves", &texture.to_variant());
            material.set_shader_parameter(
                "evergreen",
                &species_snapshot.species.leaf.evergreen.to_variant(),
            );
        }
        for (material, texture) in self.leaves.iter_mut().zip(leaves) {
            material.set_shader_parameter("leaves", &texture.to_variant());
            describe_leaves(material, species_snapshot, foliage.leaf.mean_color());
        }
        // Only the near level flutters.
        self.leaves[0].set_shader_parameter("flutter", &FLUTTER.to_variant());
        let uniforms = [
            ("colors", colors.to_variant()),
            ("normals", normals.to_variant()),
            ("moss", species_snapshot.species.bark.moss.to_variant()),
        ];
        for material in &mut self.bark {
            shaders::set_uniforms(material, &uniforms);
        }
    }
}

/// `color` is the mean of their texture.
fn describe_leaves(
    material: &mut Gd<ShaderMaterial>,
    species_snapshot: &SpeciesSnapshot,
    color: glam::Vec3,
) {
    let leaf = &species_snapshot.species.leaf;
    let uniforms = [
        ("leaf_color", to_color(color).to_variant()),
        ("autumn_color", to_color(leaf.autumn_color).to_variant()),
        ("bark_color", to_color(species_snapshot.bark_color()).to_variant()),
        ("evergreen", leaf.evergreen.to_variant()),
        ("tip_share", Foliage::tip_share(leaf.size).to_variant()),
    ];
    shaders::set_uniforms(material, &uniforms);
}

/// For plants, and for trees that have no species.
pub fn plain_leaves() -> Gd<ShaderMaterial> {
    let (mut material, species_snapshot) = (
        shaders::material("mori_foliage.gdshader"),
        SpeciesSnapshot { species: Species::plain(), ..SpeciesSnapshot::default() },
    );
    material.set_shader_parameter("leaves", &species_snapshot.small_spray().to_variant());
    material.set_shader_parameter("flutter", &FLUTTER.to_variant());
    describe_leaves(&mut material, &species_snapshot, species_snapshot.species.leaf.color);
    material
}

impl TreeLook {
    /// A plainer likeness that glTF can carry.
    pub fn standard(species_snapshot: &SpeciesSnapshot) -> Self {
        let ([colors, normals], [spray, ..]) =
            (species_snapshot.bark_textures(), species_snapshot.leaf_textures());
        let [mut leaves, mut bark] =
            [("Leaves", Some(spray)), ("Bark", colors)].map(|(name, texture)| {
                let mut material = StandardMaterial3D::new_gd();
                material.set_name(name);
                material.set_texture(TextureParam::ALBEDO, texture.as_ref());
                material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
                material
            });
        leaves.set_transparency(Transparency::ALPHA_SCISSOR);
        leaves.set_alpha_scissor_threshold(0.2);
        leaves.set_cull_mode(CullMode::DISABLED);
        bark.set_feature(Feature::NORMAL_MAPPING, normals.is_some());
        bark.set_texture(TextureParam::NORMAL, normals.as_ref());
        let [leaves, bark] =
            [leaves, bark].map(|material| [(); 3].map(|()| material.clone().upcast()));
        Self {
            leaves,
            bark,
            shadows: None,
            has_own_leaves: false,
            has_own_bark: false,
            is_near_only: true,
        }
    }

    /// With the user's materials, where there are any.
    pub fn with(mut self, leaves: Option<Gd<Material>>, bark: Option<Gd<Material>>) -> Self {
        if let Some(leaves) = leaves {
            // The shadow cards show Mori's leaves, which would not match.
            self.shadows = None;
            (self.leaves, self.has_own_leaves) = ([(); 3].map(|()| leaves.clone()), false);
        }
        if let Some(bark) = bark {
            (self.bark, self.has_own_bark) = ([(); 3].map(|()| bark.clone()), false);
        }
        self
    }
}
