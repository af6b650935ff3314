//! Setters that refuse bad values, and node references that survive their node.

use std::fmt::Display;
use std::ops::RangeInclusive;

use godot::prelude::*;

use super::scene;

/// A value whose every component can be held to a range.
pub trait Ranged: Display + Copy {
    fn components(self) -> impl IntoIterator<Item = f64>;
}

macro_rules! ranged {
    ($($type:ty: $components:expr;)*) => {$(
        impl Ranged for $type {
            fn components(self) -> impl IntoIterator<Item = f64> {
                $components(self).map(|component| component as f64)
            }
        }
    )*};
}

ranged! {
    i64: |value| [value];
    f32: |value| [value];
    f64: |value| [value];
    Vector2: |value: Vector2| value.to_array();
    Vector3: |value: Vector3| value.to_array();
    Color: |value: Color| [value.r, value.g, value.b, value.a];
}

/// Reports a value that is out of range or not a number.
pub fn accepts(
    owner: &Gd<Object>,
    property: &str,
    value: impl Ranged,
    range: RangeInclusive<f64>,
) -> bool {
    // The bounds are decimals, which a 32-bit value may miss by a rounding.
    let (low, high) = (*range.start(), *range.end());
    let widened = low - low.abs() * 1e-7..=high + high.abs() * 1e-7;
    let is_sound = value.components().into_iter().all(|component| widened.contains(&component));
    if !is_sound {
        let cause = format!("{property} has to be from {low} to {high}, so {value} was ignored");
        match owner.clone().try_cast::<Node>() {
            Ok(node) => scene::error(&node, cause),
            Err(resource) => godot_error!("{}: {cause}.", resource.get_class()),
        }
    }
    is_sound
}

/// Writes a class's primary `#[godot_api]` block, the only one in which gdext takes accessors and
/// signals. Methods go in a secondary block.
///
/// - `set { setter(field: Type) in range => method_to_call_afterwards; }` refuses what is out of range.
/// - `get { getter(field: Class); }` is for a node reference, which reads as null once it is freed.
macro_rules! accessors {
    (
        $class:ident,
        set { $($setter:ident($field:ident: $type:ty) $(in $range:expr)? $(=> $then:ident)?;)* }
        $(get { $($getter:ident($link:ident: $linked:ty);)* })?
        $(with { $($declarations:tt)* })?
    ) => {
        #[godot_api]
        impl $class {
            $(
                #[func]
                fn $setter(&mut self, value: $type) {
                    $(
                        let owner = self.to_gd().upcast();
                        if !$crate::support::properties::accepts(&owner, stringify!($field), value, $range) {
                            return;
                        }
                    )?
                    self.$field = value;
                    $($crate::support::threads::on_main(self, |this| this.$then());)?
                }
            )*
            $($(
                #[func]
                pub fn $getter(&self) -> Option<Gd<$linked>> {
                    self.$link.as_ref().filter(|node| node.is_instance_valid()).cloned()
                }
            )*)?
            $($($declarations)*)?
        }
    };
}

pub(crate) use accessors;
