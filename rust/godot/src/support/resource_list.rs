//! An exported array of resources that also takes an untyped array, as those of Godot's own classes do.
//!
//! In `$Spawner.scenes = [crate]`, GDScript does not know the property's type, and so makes an untyped
//! array. gdext's `Array<T>` would refuse that.

use std::fmt;

use godot::builtin::AnyArray;
use godot::meta::ToArg;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

/// The inspector leaves a new entry empty.
type Typed<T> = Array<Option<Gd<T>>>;

pub struct ResourceList<T: GodotClass>(pub Typed<T>);

// Deriving these would ask the same of `T`.
impl<T: GodotClass> Default for ResourceList<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: GodotClass> Clone for ResourceList<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: GodotClass> fmt::Debug for ResourceList<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T: GodotClass> GodotConvert for ResourceList<T> {
    type Via = AnyArray;

    /// The inspector and typed scripts still see a typed array.
    fn godot_shape() -> GodotShape {
        Typed::<T>::godot_shape()
    }
}

impl<T: GodotClass> ToGodot for ResourceList<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> ToArg<'_, AnyArray, ByValue> {
        self.0.clone().upcast_any_array()
    }
}

impl<T: GodotClass> FromGodot for ResourceList<T> {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        let convert = |other: AnyArray| other.iter_shared().map(|entry| entry.try_to()).collect();
        array.try_cast_array().or_else(convert).map(Self)
    }
}

impl<T: GodotClass> SimpleVar for ResourceList<T> {}
impl<T: GodotClass> Export for ResourceList<T> {}
