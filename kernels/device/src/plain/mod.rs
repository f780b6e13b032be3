//! The data that can pass between host and device, and between threads.

mod composites;
#[cfg(feature = "glam")]
mod glam;
mod numbers;
mod parts;
mod pod;

pub use numbers::Number;
pub use parts::{Cursor, Fidelity, Parts, field_layout, field_parts};
pub use pod::Pod;

/// Data that means the same on the host and on a device. Derive it for a struct or an enum.
///
/// No `#[repr(C)]` is needed: one rustc lays the type out for both sides, and a launch checks that they agree.
///
/// Threads that race in shared memory or through a `Scatter` can give a derived type any mixture of values for its
/// fields. Implement the trait by hand if unsafe code relies on more; such a type is refused in those two places.
///
/// # Safety
/// The type holds no address, and `LAYOUT` differs wherever the meaning of its bytes does.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot pass between host and device",
    note = "add `#[derive(Clone, Copy, Plain)]` to a type of your own; references and pointers cannot pass",
    note = "for `half` and `glam`, turn on that feature of kernels-device",
    note = "for a `bytemuck::Pod` type, use `Device::pod_buffer`, pass a value by reference, or wrap it in `Pod`"
)]
pub unsafe trait Plain: Copy + 'static {
    /// A hash of the size, the alignment and the fields.
    const LAYOUT: u64;

    #[doc(hidden)]
    const PARTS: Parts = Parts::UNKNOWN;

    /// # Safety
    /// The parts are known, and the address can take them.
    #[doc(hidden)]
    unsafe fn store_parts(self, _address: *mut u8) {
        unreachable!()
    }

    /// Some fixed value, even if the memory was never written or another thread is writing it.
    ///
    /// # Safety
    /// The parts are known, and can be read at the address.
    #[doc(hidden)]
    unsafe fn load_parts(_address: *const u8) -> Self {
        unreachable!()
    }
}
