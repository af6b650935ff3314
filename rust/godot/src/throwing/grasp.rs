//! Where a hand wants the body that it holds.

use godot::prelude::*;
use shikake_core::throwing::wielding;

use crate::support::convert::{ToCore, ToEngine};

/// A body glides into place in this many seconds, and takes this many more for each metre.
const GLIDE: f32 = 0.1;
const GLIDE_PER_METRE: f32 = 0.09;
/// A second hand slips off when it is this much further from the first than it began, in metres.
const MOST_STRETCH: f32 = 0.4;

pub struct Grasp {
    hand: Gd<Node3D>,
    /// The body's pose in the hand's space.
    offset: Transform3D,
    /// Whether that is a grab point's, and not how the body was found.
    is_snapped: bool,
    glide: Option<Glide>,
}

/// The way from another offset.
struct Glide {
    from: Transform3D,
    seconds: f32,
    progress: f32,
}

impl Grasp {
    pub fn as_found(hand: Gd<Node3D>, body: Transform3D) -> Self {
        let mut grasp = Self { hand, offset: body, is_snapped: false, glide: None };
        grasp.offset = grasp.offset_of(body);
        grasp
    }

    pub fn snapped(hand: Gd<Node3D>, body: Transform3D, point: Transform3D) -> Self {
        let offset = point.orthonormalized().affine_inverse() * body;
        Self { hand, offset, is_snapped: true, glide: None }
    }

    /// Has a body fly here from where it is. Without a grab point, `spot` on it comes to the hand.
    pub fn fetched(mut self, body: Transform3D, spot: Vector3) -> Self {
        if !self.is_snapped {
            self.offset.origin -= self.offset * spot;
        }
        self.glide_from(body);
        self
    }

    /// When the other hand has let go, the body does not jump.
    pub fn go_on_alone(&mut self, body: Transform3D) {
        if !self.hand.is_inside_tree() {
            return;
        }
        if self.is_snapped {
            self.glide_from(body);
        } else {
            (self.offset, self.glide) = (self.offset_of(body), None);
        }
    }

    pub fn hand_id(&self) -> InstanceId {
        self.hand.instance_id_unchecked()
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_some()
    }

    pub fn advance(&mut self, step: f32) {
        if let Some(glide) = &mut self.glide {
            glide.progress += step / glide.seconds;
        }
        self.glide.take_if(|glide| glide.progress >= 1.0);
    }

    fn glide_from(&mut self, body: Transform3D) {
        let from = self.offset_of(body);
        let seconds = GLIDE + GLIDE_PER_METRE * from.origin.distance_to(self.offset.origin);
        self.glide = Some(Glide { from, seconds, progress: 0.0 });
    }

    fn pose(&self) -> Transform3D {
        self.hand.get_global_transform().orthonormalized()
    }

    fn offset_of(&self, body: Transform3D) -> Transform3D {
        self.pose().affine_inverse() * body
    }

    fn present_offset(&self) -> Transform3D {
        self.glide.as_ref().map_or(self.offset, |Glide { from, progress, .. }| {
            from.interpolate_with(&self.offset, progress * progress * (3.0 - 2.0 * progress))
        })
    }
}

/// The body's pose in one hand or two.
pub fn goal(grasps: &[Grasp]) -> Transform3D {
    let [first, second] = grasps else { return grasps[0].pose() * grasps[0].present_offset() };
    let pair = [first, second]
        .map(|it| wielding::Grasp { hand: it.pose().core(), offset: it.present_offset().core() });
    // A grab point stays in the first hand, as a rifle's does, and the second only steers.
    wielding::between(pair, if first.is_snapped { 0.0 } else { 0.5 }).engine()
}

/// Whether two hands have been pulled too far apart for their body.
pub fn are_torn(grasps: &[Grasp]) -> bool {
    let [first, second] = grasps else { return false };
    let [near, far] = [first, second].map(|it| it.offset.affine_inverse().origin);
    let span = (first.offset.basis * (far - near)).length();
    first.pose().origin.distance_to(second.pose().origin) > span + MOST_STRETCH
}
