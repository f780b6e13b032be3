//! The functions that `cargo kernels` supplies, since stable Rust cannot name a GPU's instructions.

macro_rules! supplied {
    ($($safety:ident fn $name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        #[cfg(target_arch = "nvptx64")]
        unsafe extern "C" {
            $(#[link_name = concat!("__kernels_", stringify!($name))]
            pub $safety fn $name($($parameter: $ty),*) $(-> $result)?;)*
        }
        $(#[cfg(not(target_arch = "nvptx64"))]
        supplied!(@host $safety fn $name($(_: $ty),*) $(-> $result)?);)*
    };
    (@host safe $($signature:tt)*) => { pub $($signature)* { absent() } };
    (@host unsafe $($signature:tt)*) => { pub unsafe $($signature)* { absent() } };
}

#[cfg(not(target_arch = "nvptx64"))]
fn absent() -> ! {
    panic!("this function of kernels_device runs only on a device")
}

supplied! {
    safe fn thread_in_block(axis: u32) -> u32;
    safe fn block_size(axis: u32) -> u32;
    safe fn block_in_grid(axis: u32) -> u32;
    safe fn block_count(axis: u32) -> u32;
    safe fn barrier();
    safe fn shuffle(value: u32, lane: u32) -> u32;
    safe fn ballot(vote: u32) -> u32;
    safe fn dynamic_shared() -> *mut u8;
    unsafe fn load_u8(address: *const u8) -> u8;
    unsafe fn load_u16(address: *const u16) -> u16;
    unsafe fn load_u32(address: *const u32) -> u32;
    unsafe fn load_u64(address: *const u64) -> u64;
    unsafe fn load_f32(address: *const f32) -> f32;
    unsafe fn load_f64(address: *const f64) -> f64;
    safe fn fence(ordering: u32, scope: u32);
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
