use core::ops::Add;

use crate::{abi::layout, runtime};

/// Data that means the same on the host and on a device. Derive it for a struct or an enum.
///
/// No `#[repr(C)]` is needed: one rustc lays the type out for both sides, and a launch checks that they agree.
///
/// # Safety
/// The type holds no address, and `LAYOUT` differs wherever the meaning of its bytes does.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot pass between host and device",
    note = "add `#[derive(Clone, Copy, Plain)]` to a type of your own; references and pointers cannot pass"
)]
pub unsafe trait Plain: Copy + 'static {
    /// A hash of the size, the alignment and the fields.
    const LAYOUT: u64;
}

macro_rules! primitives {
    ($($name:ty)*) => {$(
        // SAFETY: a primitive holds no address.
        unsafe impl Plain for $name {
            const LAYOUT: u64 = layout::<Self>(stringify!($name), &[]);
        }
    )*};
}

primitives!(() bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

// SAFETY: the elements are `Plain`.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {
    const LAYOUT: u64 = layout::<Self>("array", &[N as u64, T::LAYOUT]);
}

// SAFETY: the contents are `Plain`.
unsafe impl<T: Plain> Plain for Option<T> {
    const LAYOUT: u64 = layout::<Self>("option", &[T::LAYOUT]);
}

/// A primitive of at most 64 bits, for which any bits are a value. Shared memory and warps deal in these.
pub trait Number: Plain + PartialOrd + Add<Output = Self> + Bits {}

/// Not exported, so that no other type is a [`Number`].
pub trait Bits: Sized {
    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;
    /// Some fixed value, even if memory was never written or another thread was writing it.
    ///
    /// # Safety
    /// The address can be read.
    unsafe fn load_frozen(address: *const Self) -> Self;
}

macro_rules! numbers {
    ($($($name:ty)+ as $bits:ty: $load:ident;)*) => {$($(
        impl Number for $name {}

        impl Bits for $name {
            #[inline(always)]
            fn to_word(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }

            #[inline(always)]
            fn from_word(word: u64) -> Self {
                Self::from_ne_bytes((word as $bits).to_ne_bytes())
            }

            #[inline(always)]
            unsafe fn load_frozen(address: *const Self) -> Self {
                // SAFETY: the caller's promise.
                unsafe { runtime::$load(address.cast()) as Self }
            }
        }
    )+)*};
}

numbers! {
    u8 i8 as u8: load_u8;
    u16 i16 as u16: load_u16;
    u32 i32 as u32: load_u32;
    u64 i64 as u64: load_u64;
    f32 as u32: load_f32;
    f64 as u64: load_f64;
}
