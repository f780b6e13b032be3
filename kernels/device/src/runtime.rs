//! The functions that `cargo kernels` supplies, since stable Rust cannot name a GPU's instructions.

macro_rules! supplied {
    ($($(#[$attribute:meta])* $safety:ident fn $name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        #[cfg(target_arch = "nvptx64")]
        unsafe extern "C" {
            $($(#[$attribute])* #[link_name = concat!("__kernels_", stringify!($name))]
            pub $safety fn $name($($parameter: $ty),*) $(-> $result)?;)*
        }
        $(#[cfg(not(target_arch = "nvptx64"))]
        supplied!(@host $(#[$attribute])* $safety fn $name($(_: $ty),*) $(-> $result)?);)*
    };
    (@host $(#[$attribute:meta])* safe $($signature:tt)*) => { $(#[$attribute])* pub $($signature)* { absent() } };
    (@host $(#[$attribute:meta])* unsafe $($signature:tt)*) => { $(#[$attribute])* pub unsafe $($signature)* { absent() } };
}

#[cfg(not(target_arch = "nvptx64"))]
pub fn absent() -> ! {
    panic!("this function of kernels_device runs only on a device")
}

supplied! {
    safe fn thread_in_block(axis: u32) -> u32;
    safe fn block_size(axis: u32) -> u32;
    safe fn block_in_grid(axis: u32) -> u32;
    safe fn block_count(axis: u32) -> u32;
    safe fn thread_in_grid(axis: u32) -> usize;
    safe fn grid_size(axis: u32) -> usize;

    safe fn barrier();
    safe fn barrier_any(vote: u32) -> u32;
    /// The lanes that have not returned. It waits for them, unless all lanes are known to be here.
    safe fn present_lanes() -> u32;
    safe fn active_lanes() -> u32;
    // In these, the thread must be among the lanes.
    unsafe fn lanes_shuffle(lanes: u32, value: u32, source: u32) -> u32;
    unsafe fn lanes_shuffle_xor(lanes: u32, value: u32, mask: u32) -> u32;
    unsafe fn lanes_ballot(lanes: u32, vote: u32) -> u32;
    unsafe fn lanes_match_32(lanes: u32, value: u32) -> u32;
    unsafe fn lanes_match_64(lanes: u32, value: u64) -> u32;
    unsafe fn lanes_sync(lanes: u32);

    /// The arguments are constants. Each set of them names one array.
    #[allow(improper_ctypes, reason = "only the compiler reads it")]
    safe fn shared_array(site: *const u8, element: &core::any::TypeId, bytes: usize, alignment: usize) -> *mut u8;
    safe fn dynamic_shared() -> *mut u8;
    unsafe fn load_u8(address: *const u8) -> u8;
    unsafe fn load_u16(address: *const u16) -> u16;
    unsafe fn load_u32(address: *const u32) -> u32;
    unsafe fn load_u64(address: *const u64) -> u64;
    unsafe fn load_f32(address: *const f32) -> f32;
    unsafe fn load_f64(address: *const f64) -> f64;
    safe fn fence(ordering: u32, scope: u32);

    safe fn dot_u8(a: u32, b: u32, sum: u32) -> u32;
    safe fn dot_i8(a: u32, b: u32, sum: i32) -> i32;
    safe fn dot_u8_i8(a: u32, b: u32, sum: i32) -> i32;
    safe fn unroll(count: u32);

    // What the form that is being compiled has, and what needs that.
    safe fn api() -> u32;
    safe fn ptx_architecture() -> u32;
    safe fn has_clock() -> u32;
    unsafe fn clock() -> u64;
    #[cfg(feature = "half")]
    safe fn has_matrices() -> u32;
    #[cfg(feature = "half")]
    unsafe fn matrix_add_product(sum: *mut f32, a: *const u8, a_stride: u32, b: *const u8, b_stride: u32);
    #[cfg(feature = "half")]
    unsafe fn matrix_store(sum: *const f32, to: *mut u8, stride: u32);

    safe fn report() -> *mut crate::report::Report;
    /// Adds 1 to a count in the report, and gives what it was.
    #[cfg(target_arch = "nvptx64")]
    unsafe fn claim(count: *mut u32) -> u32;
    /// The number by which the host knows this launch.
    safe fn launch() -> u32;
    /// The number of a constant string in the bundle's table, or else 0.
    safe fn text(start: *const u8, len: usize) -> u32;
}

/// Takes an address, a value, an expected value, an ordering and a scope.
pub type Atomic = unsafe extern "C" fn(*mut u8, u64, u64, u32, u32) -> u64;

/// Each at 32 bits and at 64. The operation is in the name, where no optimisation can make it a run-time value.
macro_rules! atomics {
    ($($name:ident)*) => {$(
        #[cfg(target_arch = "nvptx64")]
        pub const $name: [Atomic; 2] = {
            unsafe extern "C" {
                #[link_name = concat!("__kernels_atomic_32_", stringify!($name))]
                fn narrow(address: *mut u8, value: u64, expected: u64, ordering: u32, scope: u32) -> u64;
                #[link_name = concat!("__kernels_atomic_64_", stringify!($name))]
                fn wide(address: *mut u8, value: u64, expected: u64, ordering: u32, scope: u32) -> u64;
            }
            [narrow, wide]
        };
        #[cfg(not(target_arch = "nvptx64"))]
        pub const $name: [Atomic; 2] = [absent_atomic; 2];
    )*};
}

#[cfg(not(target_arch = "nvptx64"))]
extern "C" fn absent_atomic(_: *mut u8, _: u64, _: u64, _: u32, _: u32) -> u64 {
    absent()
}

atomics!(LOAD STORE CMPXCHG XCHG ADD SUB AND OR XOR MIN MAX UMIN UMAX FADD);
