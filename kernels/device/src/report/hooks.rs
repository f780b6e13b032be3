//! What `core` and `alloc` need of a program, and what `cargo kernels` calls.

use core::{
    alloc::{GlobalAlloc, Layout},
    mem::transmute_copy,
    panic::{Location, PanicInfo, PanicMessage},
};

use super::OUT_OF_BOUNDS;
use crate::{block, grid, runtime};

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
extern "C" fn __kernels_record(site: u32, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64) {
    // SAFETY: the host gave the buffer, and only the first thread to panic writes these fields.
    unsafe {
        let header = &raw mut (*runtime::report()).header;
        if runtime::claim(&raw mut (*header).panics) != 0 {
            return;
        }
        let (block, thread) = (grid::block(), block::thread());
        ((*header).block_x, (*header).thread_x) = (block.x as u32, thread.x as u32);
        ((*header).site, (*header).launch) = (site, runtime::launch());
        // `cargo kernels` drops each of the other stores if its value is known to be zero.
        (*header).block_yz = (block.y | block.z << 16) as u32;
        (*header).thread_yz = (thread.y | thread.z << 16) as u32;
        let (low, high) = (&raw mut (*header).numbers[0], &raw mut (*header).numbers[1]);
        macro_rules! store {
            ($($index:literal $number:ident)*) => { $(((*low)[$index], (*high)[$index]) = ($number as u32, ($number >> 32) as u32);)* };
        }
        store!(0 a 1 b 2 c 3 d 4 e 5 f 6 g 7 h);
    }
}

#[inline(always)]
fn place(location: Option<&Location>) -> u32 {
    location.map_or(0, |location| __kernels_place(core::ptr::from_ref(location).cast()))
}

#[inline(always)]
fn record(place: u32, message: &str, [one, two]: [u64; 2]) {
    __kernels_record(place | runtime::text(message.as_ptr(), message.len()) << 16, one, two, 0, 0, 0, 0, 0, 0);
}

const NO_NUMBERS: [u64; 2] = [0; 2];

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
    record(place(Some(location)), OUT_OF_BOUNDS, [len as u64, index as u64]);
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
