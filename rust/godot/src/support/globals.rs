//! The one home of state that nodes share without knowing each other.
//!
//! Godot creates our nodes one by one, so there is no owner that could hand them a common context,
//! and the addon may not ask for an autoload. A module that needs such state declares a private type
//! for it, and reaches the one value of that type through [`with`]:
//!
//! ```ignore
//! #[derive(Default)]
//! struct Visitors(Vec<InstanceId>);
//!
//! globals::with(|Visitors(all)| all.push(id));
//! ```
//!
//! The value is made by `Default` when it is first asked for, and dropped as the engine shuts down.
//! Declare no `static` or `thread_local!` elsewhere: Rust would drop it after the engine has gone,
//! which crashes if it holds anything of Godot's.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

type ByType<Value> = FxHashMap<TypeId, Value>;

thread_local! {
    /// Each is a `RefCell` of the type that it is listed under.
    static VALUES: ManuallyDrop<RefCell<ByType<Rc<dyn Any>>>> =
        const { ManuallyDrop::new(RefCell::new(ByType::with_hasher(FxBuildHasher))) };
}

static VALUES_OF_ALL_THREADS: Mutex<ByType<Box<dyn Any + Send>>> =
    Mutex::new(ByType::with_hasher(FxBuildHasher));

/// The list is borrowed only while the cell is looked up, so that uses of different types may nest.
fn cell<T: Default + 'static>() -> Rc<RefCell<T>> {
    let found = VALUES.with(|values| values.borrow().get(&TypeId::of::<T>()).cloned());
    let value = found.unwrap_or_else(|| {
        let new: Rc<dyn Any> = Rc::new(RefCell::<T>::default());
        VALUES.with(|values| values.borrow_mut().insert(TypeId::of::<T>(), new.clone()));
        new
    });
    value.downcast().expect("a value is listed under its own type")
}

/// Changes the main thread's `T`. Another thread would get one of its own, which no node sees.
///
/// It panics if `change` asks for `T` again. So `change` must not run a script, which it would by
/// emitting a signal or by dropping a user's resource.
pub fn with<T: Default + 'static, R>(change: impl FnOnce(&mut T) -> R) -> R {
    change(&mut cell::<T>().borrow_mut())
}

/// Like [`with`], but `look` may read `T` again.
pub fn read<T: Default + 'static, R>(look: impl FnOnce(&T) -> R) -> R {
    look(&cell::<T>().borrow())
}

/// Like [`with`], for the few values that a loading thread or a script's thread reaches too.
///
/// They share one lock, so `change` has to be brief, and must not call this function.
pub fn with_lock<T: Default + Send + 'static, R>(change: impl FnOnce(&mut T) -> R) -> R {
    let mut values = VALUES_OF_ALL_THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    let value = values.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
    change(value.downcast_mut().expect("a value is listed under its own type"))
}

/// Drops the main thread's `T`, for one that needs a part of the engine that shuts down early.
pub fn forget<T: 'static>() {
    // Dropping a value may use another, so that comes after the list is let go.
    let _value = VALUES.with(|values| values.borrow_mut().remove(&TypeId::of::<T>()));
}

/// Drops all the main thread's values, while there is still an engine to take back what they hold.
pub fn forget_all() {
    let _values = VALUES.with(|values| values.take());
}
