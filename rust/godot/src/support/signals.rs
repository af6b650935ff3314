//! Every signal goes out through here, once none of our objects is borrowed.
//!
//! A handler may free the sender or its whole level, and freeing a borrowed object aborts the
//! process. So signals wait in a queue until the call or the notification that caused them is over.

use std::collections::VecDeque;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::globals;
use super::scene;

/// A signal that has not been emitted yet. Its sender is held by id, since it may be freed first.
struct Waiting {
    sender: InstanceId,
    signal: &'static str,
    argument: Option<Variant>,
    /// Whether it is still emitted, with null, if its argument has been freed.
    may_be_null: bool,
}

#[derive(Default)]
struct Outbox {
    queue: VecDeque<Waiting>,
    /// How many calls and notifications are under way, each with an object borrowed.
    depth: u32,
}

fn is_anything_borrowed() -> bool {
    globals::read(|outbox: &Outbox| outbox.depth > 0)
}

pub fn send(sender: InstanceId, signal: &'static str) {
    push(sender, signal, None, false);
}

/// It is dropped if `argument` is a node that an earlier handler frees.
pub fn send_with(sender: InstanceId, signal: &'static str, argument: &impl ToGodot) {
    push(sender, signal, Some(argument.to_variant()), false);
}

pub fn send_with_nullable<T: Inherits<Node>>(
    sender: InstanceId,
    signal: &'static str,
    node: Option<Gd<T>>,
) {
    push(sender, signal, Some(node.filter(Gd::is_instance_valid).to_variant()), true);
}

fn push(sender: InstanceId, signal: &'static str, argument: Option<Variant>, may_be_null: bool) {
    let waiting = Waiting { sender, signal, argument, may_be_null };
    globals::with(|outbox: &mut Outbox| outbox.queue.push_back(waiting));
    if !is_anything_borrowed() {
        flusher().call_deferred(&[]);
    }
}

/// Runs a method that a script called, and emits its signals before that call returns. The method
/// has to take `gd_self`, and to borrow its object only within `act`.
pub fn during_call<T>(act: impl FnOnce() -> T) -> T {
    let outcome = holding_back(act);
    flush();
    outcome
}

/// Runs a notification, whose object stays borrowed until it returns. Its signals follow the
/// engine's own signal `next`, or else come later in the frame.
pub fn during_notification(act: impl FnOnce(), next: impl FnOnce() -> Option<Signal>) {
    let count = || globals::read(|outbox: &Outbox| outbox.queue.len());
    let before = count();
    holding_back(act);
    if count() > before && !is_anything_borrowed() {
        // In the editor, gdext warns at exit of every closure that was ever connected.
        match next().filter(|_| !scene::is_editor()) {
            Some(signal) => _ = signal.connect_flags(&flusher(), ConnectFlags::ONE_SHOT),
            None => flusher().call_deferred(&[]),
        }
    }
}

fn holding_back<T>(act: impl FnOnce() -> T) -> T {
    /// Counts down after a panic too.
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            globals::with(|outbox: &mut Outbox| outbox.depth -= 1);
        }
    }
    globals::with(|outbox: &mut Outbox| outbox.depth += 1);
    let _leave = Leave;
    act()
}

fn flusher() -> Callable {
    Callable::from_sync_fn("emit_shikake_signals", |_| flush())
}

fn flush() {
    while !is_anything_borrowed()
        && let Some(waiting) = globals::with(|outbox: &mut Outbox| outbox.queue.pop_front())
    {
        let is_freed =
            |value: &Variant| value.get_type() == VariantType::OBJECT && !value.booleanize();
        let argument = match waiting.argument {
            Some(value) if is_freed(&value) && waiting.may_be_null => Some(Variant::nil()),
            Some(value) if is_freed(&value) => continue,
            argument => argument,
        };
        if let Ok(mut sender) = Gd::<Object>::try_from_instance_id(waiting.sender) {
            sender.emit_signal(waiting.signal, argument.as_slice());
        }
    }
}
