//! The present moment in a runtime's own time. OpenXR gives it only by converting the system's.

use godot::classes::OpenXrApiExtension;
pub use system::EXTENSION;

type Convert = unsafe extern "system" fn(u64, *const system::Time, *mut i64) -> i32;

pub struct Clock {
    instance: u64,
    convert: Convert,
}

impl Clock {
    /// The runtime has to have `EXTENSION`, and the clock must not outlive its session.
    pub fn of(api: &OpenXrApiExtension) -> Option<Self> {
        let address = api.get_instance_proc_addr(system::FUNCTION) as usize;
        // SAFETY: the address is null, or that of a function to which OpenXR gives this signature.
        let convert = unsafe { std::mem::transmute::<usize, Option<Convert>>(address) }?;
        Some(Self { instance: api.get_instance(), convert })
    }

    /// In nanoseconds.
    pub fn now(&self) -> Option<i64> {
        let mut time = 0;
        // SAFETY: the instance is alive, and both pointers are valid for the call.
        let result = unsafe { (self.convert)(self.instance, &system::now(), &mut time) };
        (result == 0).then_some(time)
    }
}

#[cfg(unix)]
mod system {
    pub const EXTENSION: &str = "XR_KHR_convert_timespec_time";
    pub const FUNCTION: &str = "xrConvertTimespecTimeToTimeKHR";
    pub type Time = libc::timespec;

    pub fn now() -> Time {
        let mut time = Time { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is valid for the call.
        unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
        time
    }
}

#[cfg(windows)]
mod system {
    pub const EXTENSION: &str = "XR_KHR_win32_convert_performance_counter_time";
    pub const FUNCTION: &str = "xrConvertWin32PerformanceCounterToTimeKHR";
    pub type Time = i64;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        /// It cannot fail since Windows XP.
        safe fn QueryPerformanceCounter(count: &mut Time) -> i32;
    }

    pub fn now() -> Time {
        let mut time = 0;
        QueryPerformanceCounter(&mut time);
        time
    }
}
