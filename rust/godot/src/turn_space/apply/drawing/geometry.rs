//! One mesh, CSG shape, MultiMesh, emitter, label or sprite, which wears twins while it is cut.

use std::rc::Rc;

use godot::classes::World3D;
use godot::prelude::*;
use shikake_core::turn_space::Visibility;
use shikake_core::turn_space::world::Look;

use super::Hider;
use super::twins::{Seat, Twin, Twins};
use crate::support::convert::ToCore;
use crate::support::materials::claims::Claim;
use crate::support::materials::surfaces::{Slot, Surfaces};

pub struct Geometry {
    surfaces: Surfaces,
    hider: Hider,
    /// The twins that it is drawn with. There are none unless the seam crosses it.
    worn: Vec<(Slot, Rc<Twin>)>,
    /// Keeps the cloud from putting its own twins on it meanwhile.
    claim: Option<Claim>,
    /// The anchor and the mesh that the twins were put on for.
    worn_for: Option<(u32, Rid)>,
    /// Whether every material has a twin. If not, the object appears and disappears whole.
    can_be_cut: bool,
}

impl Geometry {
    /// `None` for a node that draws nothing.
    pub fn of(node: &Gd<Node>, twins: &mut Twins) -> Option<Self> {
        let mut surfaces = Surfaces::of(node)?;
        for (_, material) in surfaces.materials() {
            let material = material.unwrap_or_else(|| twins.fallback());
            twins.prepare(&material, node.instance_id());
        }
        let hider = Hider::new(node.clone().cast());
        Some(Self {
            surfaces,
            hider,
            worn: Vec::new(),
            claim: None,
            worn_for: None,
            can_be_cut: true,
        })
    }

    pub fn precompile(&mut self, world: &Gd<World3D>, twins: &mut Twins, has_air: bool) {
        for (material, layout) in self.surfaces.layouts() {
            let material = material.unwrap_or_else(|| twins.fallback());
            twins.precompile(world, (&material, layout), has_air, self.surfaces.node.instance_id());
        }
    }

    pub fn can_be_cut(&self) -> bool {
        self.can_be_cut
    }

    pub fn show(&mut self, look: Look, twins: &mut Twins) {
        if look.visibility != Visibility::Cut {
            self.undress();
        } else if self.worn_for.is_none_or(|(worn, _)| worn != look.anchor) {
            self.dress(look.anchor, twins, false);
        }
        self.hider.set_hidden(match look.visibility {
            Visibility::Cut => !self.can_be_cut && !look.is_seen,
            visibility => visibility == Visibility::Hidden,
        });
    }

    /// Notices new materials. `insists` also undoes a setting of the same ones, which cannot be noticed.
    pub fn recheck(&mut self, twins: &mut Twins, insists: bool) {
        if let Some((anchor, _)) = self.worn_for {
            self.dress(anchor, twins, insists);
        }
    }

    fn dress(&mut self, anchor: u32, twins: &mut Twins, insists: bool) {
        let instance_center = self.surfaces.instance_center().map(ToCore::core);
        let (seat, user) = (Seat { anchor, instance_center }, self.surfaces.node.instance_id());
        let wanted = self.surfaces.materials().into_iter().map(|(slot, material)| {
            let material = material.unwrap_or_else(|| twins.fallback());
            Some((slot, twins.twin(&material, seat, user)?))
        });
        // It is all or none, since an object of which only some surfaces were cut would look
        // broken.
        let wanted: Option<Vec<_>> = wanted.collect();
        self.can_be_cut = wanted.is_some();
        let wanted = wanted.unwrap_or_default();
        let worn_for = Some((anchor, self.surfaces.node.get_base()));

        let identify = |(slot, twin): &(Slot, Rc<Twin>)| (*slot, Rc::as_ptr(twin));
        if insists
            || self.worn_for != worn_for
            || !self.worn.iter().map(identify).eq(wanted.iter().map(identify))
        {
            self.undress();
            self.claim = (!wanted.is_empty()).then(|| Claim::seize(user));
            for (slot, twin) in &wanted {
                self.surfaces.put(*slot, Some(&twin.material.clone().upcast()));
            }
            (self.worn, self.worn_for) = (wanted, worn_for);
        }
    }

    fn undress(&mut self) {
        (self.worn_for, self.claim) = (None, None);
        for (slot, _twin) in std::mem::take(&mut self.worn) {
            self.surfaces.restore(slot);
        }
    }
}

impl Drop for Geometry {
    fn drop(&mut self) {
        if self.surfaces.node.is_instance_valid() {
            self.undress();
        }
    }
}
