use core::ops::Add;

use super::{Fidelity, Parts, Plain};
use crate::{abi::layout, runtime};

/// A number of at most 64 bits, for which any bits are a value.
pub trait Number: Plain + PartialOrd + Add<Output = Self> + Bits {}

/// Not exported, so that no other type is a [`Number`].
pub trait Bits: Sized {
    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

macro_rules! numbers {
    ($($($name:ident)+, $bits:ty: $load:ident;)*) => {$($(
        // SAFETY: a number holds no address.
        unsafe impl Plain for $name {
            const LAYOUT: u64 = layout::<Self>(stringify!($name), &[]);
            const PARTS: Parts = Parts::same_as::<Self>();

            #[inline(always)]
            unsafe fn store_parts(self, address: *mut u8) {
                // SAFETY: the caller's promise.
                unsafe { address.cast::<Self>().write(self) }
            }

            #[inline(always)]
            unsafe fn load_parts(address: *const u8) -> Self {
                // SAFETY: the caller's promise.
                bytemuck::cast(unsafe { runtime::$load(address.cast()) })
            }
        }

        impl Number for $name {}

        impl Bits for $name {
            #[inline(always)]
            fn to_word(self) -> u64 {
                bytemuck::cast::<Self, $bits>(self).into()
            }

            #[inline(always)]
            fn from_word(word: u64) -> Self {
                bytemuck::cast(word as $bits)
            }
        }
    )+)*};
}

numbers! {
    u8 i8, u8: load_u8;
    u16 i16, u16: load_u16;
    u32 i32, u32: load_u32;
    u64 i64 usize isize, u64: load_u64;
    f32, u32: load_f32;
    f64, u64: load_f64;
}

#[cfg(feature = "half")]
use half::{bf16, f16};
#[cfg(feature = "half")]
numbers! { f16 bf16, u16: load_u16; }

/// The other primitives, each with the type that stands for it in shared memory and the conversions.
macro_rules! others {
    ($($name:ident as $stored:ty, $fidelity:ident: $to:expr, $from:expr;)*) => {$(
        // SAFETY: a primitive holds no address.
        unsafe impl Plain for $name {
            const LAYOUT: u64 = layout::<Self>(stringify!($name), &[]);
            const PARTS: Parts = <$stored>::PARTS.at_best(Fidelity::$fidelity);

            #[inline(always)]
            unsafe fn store_parts(self, address: *mut u8) {
                let stored: $stored = $to(self);
                // SAFETY: the caller's promise.
                unsafe { stored.store_parts(address) }
            }

            #[inline(always)]
            unsafe fn load_parts(address: *const u8) -> Self {
                // SAFETY: the caller's promise.
                $from(unsafe { <$stored>::load_parts(address) })
            }
        }
    )*};
}

others! {
    bool as u8, SomeBits: u8::from, |byte| byte != 0;
    char as u32, SomeBits: u32::from, |code| char::from_u32(code).unwrap_or_default();
    u128 as [u64; 2], AnyBits: bytemuck::cast, bytemuck::cast;
    i128 as [u64; 2], AnyBits: bytemuck::cast, bytemuck::cast;
}
