//! What `core` and `alloc` need of a program, and what `cargo kernels` calls.

use core::{
    alloc::{GlobalAlloc, Layout},
    mem::{MaybeUninit, transmute_copy},
    panic::{Location, PanicInfo, PanicMessage},
    sync::atomic::Ordering::Relaxed,
};

use super::{MOST_NUMBERS, OUT_OF_BOUNDS};
use crate::{
    atomic::{Scope, Scoped},
    grid, runtime,
};

/// One that is left unset is not stored.
type Number = MaybeUninit<u64>;

unsafe extern "C" {
    /// Ends this thread.
    safe fn __kernels_stop() -> !;
    /// Never defined: `cargo kernels` refuses a kernel that reaches it.
    safe fn __kernels_heap() -> *mut u8;
    /// The number of a `Location` in the bundle's table, or else 0.
    safe fn __kernels_place(location: *const ()) -> u32;
    /// Takes the two words of a `fmt::Arguments`. It becomes a call of `__kernels_record`, with their numbers.
    safe fn __kernels_record_formatted(place: u32, template: *const (), arguments: *const ());
}

/// `cargo kernels` leaves one call of this in each function, and then inlines it.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __kernels_record(site: u32, a: Number, b: Number, c: Number, d: Number, e: Number, f: Number, g: Number, h: Number) {
    // SAFETY: the host gave the buffer, and only the first thread to panic writes it.
    unsafe {
        let header = &raw mut (*runtime::report()).header;
        if Scoped::new(&raw mut (*header).panics, Scope::Device).fetch_add(1, Relaxed) != 0 {
            return;
        }
        let at = grid::thread();
        // Most launches have only x, and are compiled for that.
        if at.y | at.z != 0 {
            (*header).yz = [at.y as u32, at.z as u32];
        }
        ((*header).x, (*header).site, (*header).launch) = (at.x as u64, site, runtime::launch());
        let numbers = &mut *(&raw mut (*header).numbers).cast::<[Number; MOST_NUMBERS]>();
        (numbers[0], numbers[1], numbers[2], numbers[3]) = (a, b, c, d);
        (numbers[4], numbers[5], numbers[6], numbers[7]) = (e, f, g, h);
    }
}

#[inline(always)]
fn place(location: Option<&Location>) -> u32 {
    location.map_or(0, |location| __kernels_place(core::ptr::from_ref(location).cast()))
}

#[inline(always)]
fn record(place: u32, message: &str, [one, two]: [Number; 2]) {
    let (site, none) = (place | runtime::text(message.as_ptr(), message.len()) << 16, MaybeUninit::uninit());
    __kernels_record(site, one, two, none, none, none, none, none, none);
}

const NO_NUMBERS: [Number; 2] = [MaybeUninit::uninit(); 2];

/// Formatting a message here would put `core::fmt` in every kernel.
#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    const IS_KNOWN: bool = size_of::<PanicMessage>() == 8 && size_of::<core::fmt::Arguments>() == 16;
    let place = place(info.location());
    match info.message().as_str() {
        None if IS_KNOWN => {
            // SAFETY: a message is a reference to the arguments, and `cargo kernels` checks what the two words are.
            let [template, arguments] = unsafe { *transmute_copy::<_, &[*const (); 2]>(&info.message()) };
            __kernels_record_formatted(place, template, arguments);
        }
        message => record(place, message.unwrap_or(""), NO_NUMBERS),
    }
    __kernels_stop()
}

/// Takes the place of `core`'s function, whose arguments would have to be in memory.
#[unsafe(no_mangle)]
extern "C" fn __kernels_out_of_bounds(index: usize, len: usize, location: &Location) -> ! {
    record(place(Some(location)), OUT_OF_BOUNDS, [Number::new(len as u64), Number::new(index as u64)]);
    __kernels_stop()
}

/// Is called before each trap.
#[unsafe(no_mangle)]
extern "C" fn __kernels_abort() {
    record(0, "aborted, or ran out of stack for recursion", NO_NUMBERS);
}

/// Is called, in PTX, by a function whose frame is past the room that the host gave.
#[unsafe(no_mangle)]
extern "C" fn __kernels_out_of_stack() -> ! {
    record(0, "ran out of stack for recursion; `Module::set_stack_size` gives it more", NO_NUMBERS);
    __kernels_stop()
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
