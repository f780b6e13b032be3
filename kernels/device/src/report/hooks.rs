//! What `core` and `alloc` need of a program, and what `cargo kernels` calls.

use core::{
    alloc::{GlobalAlloc, Layout},
    panic::{Location, PanicInfo},
    ptr,
    sync::atomic::Ordering::Relaxed,
};

use super::panic::{First, STATE};
use crate::{
    atomic::{AtomicExt, Scope},
    grid,
};

unsafe extern "C" {
    /// Ends this thread.
    safe fn __kernels_stop() -> !;
    /// Never defined: `cargo kernels` refuses a kernel that reaches it.
    safe fn __kernels_heap() -> *mut u8;
}

/// `cargo kernels` knows by this function's callers which kernels can panic.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __kernels_record(location: *const (), message: *const u8, message_len: usize, one: usize, two: usize) {
    if STATE.count.scoped(Scope::Device).fetch_add(1, Relaxed) == 0 {
        // SAFETY: this thread was first. A location is null or a constant.
        unsafe {
            let location = location.cast::<Location>().as_ref();
            *STATE.first.get() = First { thread: grid::thread(), location, message, message_len, numbers: [one, two] };
        }
    }
}

#[inline(always)]
fn stop(location: Option<&Location>, message: &'static str, [one, two]: [usize; 2]) -> ! {
    let location = location.map_or(ptr::null(), |location| ptr::from_ref(location).cast());
    __kernels_record(location, message.as_ptr(), message.len(), one, two);
    __kernels_stop()
}

/// Formatting a message would put `core::fmt` in every kernel.
#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    stop(info.location(), info.message().as_str().unwrap_or(""), [0; 2])
}

/// Takes the place of `core`'s function, whose message is formatted.
#[unsafe(no_mangle)]
extern "C" fn __kernels_out_of_bounds(index: usize, len: usize, location: &Location) -> ! {
    stop(Some(location), "index out of bounds: the len is {} but the index is {}", [len, index])
}

/// Is called before each trap.
#[unsafe(no_mangle)]
extern "C" fn __kernels_abort() {
    let message = "aborted, or ran out of stack for recursion";
    __kernels_record(ptr::null(), message.as_ptr(), message.len(), 0, 0);
}

/// Is called, in PTX, by a function whose frame is past the room that the host gave.
#[unsafe(no_mangle)]
extern "C" fn __kernels_out_of_stack() -> ! {
    stop(None, "ran out of stack for recursion; `Module::set_stack_size` gives it more", [0; 2])
}

/// Lets a crate that names `alloc` compile, as long as no kernel allocates.
struct NoHeap;

#[global_allocator]
static NO_HEAP: NoHeap = NoHeap;

// SAFETY: no code that calls it ever runs.
unsafe impl GlobalAlloc for NoHeap {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        __kernels_heap()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
