//! What the code is being compiled for, and that target's own instructions.
//!
//! Each form in a bundle is compiled by itself. These answers are constants there, so a branch that is not taken is gone
//! before the target sees it, and serves as a fallback.
//!
//! ```
//! use kernels_device::target::{self, Api};
//!
//! fn reversed(x: u32) -> u32 {
//!     match target::api() {
//!         // SAFETY: both instructions take and give 32 bits, and have no effects.
//!         Api::Cuda => unsafe { target::ptx!("brev.b32 %0, %1;" as fn(u32) -> u32)(x) },
//!         Api::Vulkan => unsafe { target::spirv!("BitReverse" as fn(u32) -> u32)(x) },
//!         _ => x.reverse_bits(),
//!     }
//! }
//! assert_eq!(reversed(1), 1 << 31);
//! ```

use crate::runtime;
#[doc(inline)]
pub use crate::{__ptx as ptx, __spirv as spirv};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Api {
    Host,
    Cuda,
    OpenCl,
    Vulkan,
}

#[inline(always)]
pub fn api() -> Api {
    match if cfg!(target_arch = "nvptx64") { runtime::api() } else { 0 } {
        1 => Api::Cuda,
        2 => Api::OpenCl,
        3 => Api::Vulkan,
        _ => Api::Host,
    }
}

/// The architecture of the PTX, such as 80 for `--arch sm_80`. It is 0 for any other form.
#[inline(always)]
pub fn ptx_architecture() -> u32 {
    if cfg!(target_arch = "nvptx64") { runtime::ptx_architecture() } else { 0 }
}

/// A count of the processor's cycles, of which only differences within one thread mean anything. CUDA has one, and so
/// does Vulkan with `VK_KHR_shader_clock`.
#[inline(always)]
pub fn clock() -> Option<u64> {
    // SAFETY: the form has a clock.
    if cfg!(target_arch = "nvptx64") && runtime::has_clock() != 0 { Some(unsafe { runtime::clock() }) } else { None }
}

/// An unsafe function that is this PTX: `ptx!("add.cc.u32 %0, %1, %2;" as fn(u32, u32) -> u32)`.
///
/// `%0`, `%1` and so on are the results and then the arguments. Each is a number of 16 bits or more, or a pointer;
/// several results are an array of `u32` or `u64`. The code may have any effect.
#[doc(hidden)]
#[macro_export]
macro_rules! __ptx {
    ($text:literal as fn $($signature:tt)*) => { $crate::__native!(concat!("__kernels_ptx ", $text), $($signature)*) };
}

/// An unsafe function that is this instruction of SPIR-V, without its `Op`: `spirv!("BitCount" as fn(u32) -> u32)`. One
/// of OpenCL's maths library has the prefix `ocl_`.
#[doc(hidden)]
#[macro_export]
macro_rules! __spirv {
    ($name:literal as fn $($signature:tt)*) => { $crate::__native!(concat!("__spirv_", $name), $($signature)*) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __native {
    ($symbol:expr, ($($parameter:ty),*) $(-> $result:ty)?) => {{
        #[cfg(target_arch = "nvptx64")]
        #[allow(clashing_extern_declarations, improper_ctypes)]
        unsafe extern "C" {
            #[link_name = $symbol]
            fn instruction($(_: $parameter),*) $(-> $result)?;
        }
        #[cfg(not(target_arch = "nvptx64"))]
        unsafe fn instruction($(_: $parameter),*) $(-> $result)? {
            ::core::panic!("only a device has this instruction")
        }
        instruction
    }};
}
