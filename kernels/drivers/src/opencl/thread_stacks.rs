//! PoCL keeps the variables of a whole block on the stack of one worker thread, and does not check that they fit. It
//! starts its workers with the C library's default size, usually 8 MiB, which 1,024 threads of 8 KiB overflow.

/// Runs `start` with a larger default, and then restores the default. PoCL starts its workers at the first
/// [`super::devices`]. Only glibc has such a setting.
pub fn with_large_stacks<T>(start: impl FnOnce() -> T) -> T {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let start = || glibc::with_large_stacks(start);
    start()
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::sync::Mutex;

    /// 128 KiB for each of 1,024 threads. Only the pages that are used take memory.
    const STACK_BYTES: usize = 128 << 20;

    /// Room for a `pthread_attr_t`, which has at most 64 bytes.
    type Attributes = [u64; 16];

    unsafe extern "C" {
        fn pthread_getattr_default_np(attributes: *mut Attributes) -> i32;
        fn pthread_setattr_default_np(attributes: *const Attributes) -> i32;
        fn pthread_attr_getstacksize(attributes: *const Attributes, bytes: *mut usize) -> i32;
        fn pthread_attr_setstacksize(attributes: *mut Attributes, bytes: usize) -> i32;
        fn pthread_attr_destroy(attributes: *mut Attributes) -> i32;
    }

    pub fn with_large_stacks<T>(start: impl FnOnce() -> T) -> T {
        static TURN: Mutex<()> = Mutex::new(());
        let (_turn, mut attributes, mut usual) = (TURN.lock(), Attributes::default(), 0);
        // SAFETY: the first call initialises the attributes, and the last ends them.
        unsafe {
            if pthread_getattr_default_np(&mut attributes) != 0 {
                return start();
            }
            pthread_attr_getstacksize(&attributes, &mut usual);
            pthread_attr_setstacksize(&mut attributes, usual.max(STACK_BYTES));
            pthread_setattr_default_np(&attributes);
            let result = start();
            pthread_attr_setstacksize(&mut attributes, usual);
            pthread_setattr_default_np(&attributes);
            pthread_attr_destroy(&mut attributes);
            result
        }
    }
}
