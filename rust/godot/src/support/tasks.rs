//! Work in the background that calls the engine.
//!
//! It has to run on Godot's own threads. On Android, Godot attaches a thread that opens a file to
//! Java, and detaches only its own, so a thread of Rust's would abort the app as it ended.

use std::sync::mpsc::{self, Receiver};

use godot::classes::WorkerThreadPool;
use godot::prelude::*;

pub struct Task<T> {
    id: i64,
    result: Receiver<T>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(name: &'static str, work: impl FnOnce() -> T + Send + Sync + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let mut work = Some(work);
        let run = Callable::from_sync_fn(name, move |_| {
            if let Some(work) = work.take() {
                // The receiver lasts until the task is over.
                let _ = sender.send(work());
            }
        });
        Self { id: WorkerThreadPool::singleton().add_task(&run), result }
    }

    pub fn is_finished(&self) -> bool {
        WorkerThreadPool::singleton().is_task_completed(self.id)
    }

    /// `None` if the work is not finished, or has panicked.
    pub fn into_result(self) -> Option<T> {
        self.result.try_recv().ok()
    }
}

/// The pool keeps a task until it is waited for, and the library may be unloaded next.
impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        WorkerThreadPool::singleton().wait_for_task_completion(self.id);
    }
}
