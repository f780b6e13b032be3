//! Each case mixes a thread's input words into its output words. On a GPU target, each is also a kernel.

#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(abi_ptx, stdarch_nvptx))]

mod cases;

pub const WORDS: usize = 16;
pub type Words = [u32; WORDS];
pub type Case = fn(&Words) -> Words;

macro_rules! kernels {
    ($($name:ident)*) => {
        pub const CASES: &[(&str, Case)] = &[$((stringify!($name), cases::$name)),*];
        $(
            #[cfg(target_arch = "nvptx64")]
            #[unsafe(no_mangle)]
            unsafe extern "ptx-kernel" fn $name(input: *const Words, output: *mut Words) {
                // SAFETY: the launch is one block, and each buffer has an element for each of its threads.
                unsafe {
                    let thread = core::arch::nvptx::_thread_idx_x() as usize;
                    *output.add(thread) = cases::$name(&*input.add(thread));
                }
            }
        )*
    };
}

kernels! {
    sha2 blake2 xxhash crc aes chacha20 crypto_bigint libm fixed half glam
    core_fmt core_parse itoa_ryu httparse base64 miniz_oxide heapless rand
}

#[cfg(target_arch = "nvptx64")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: a trap has no precondition.
    unsafe { core::arch::nvptx::trap() }
}
