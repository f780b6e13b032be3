//! glam's types. The host's use SIMD and the device's do not, but their bytes agree, as a launch checks.

use glam::*;

use super::{Fidelity, Parts, Plain};
use crate::abi::layout;

macro_rules! through_arrays {
    ($($($name:ident)+: $array:ty, $to:ident, $from:expr;)*) => {$($(
        // SAFETY: it is made of numbers.
        unsafe impl Plain for $name {
            const LAYOUT: u64 = layout::<Self>(concat!("glam::", stringify!($name)), &[]);
            const PARTS: Parts = <$array>::PARTS.at_best(Fidelity::AnyBits);

            #[inline(always)]
            unsafe fn store_parts(self, address: *mut u8) {
                // SAFETY: the caller's promise.
                unsafe { self.$to().store_parts(address) }
            }

            #[inline(always)]
            unsafe fn load_parts(address: *const u8) -> Self {
                // SAFETY: the caller's promise.
                $from(unsafe { <$array>::load_parts(address) })
            }
        }
    )+)*};
}

macro_rules! vectors {
    ($($number:ty: $two:ident $($three:ident)+, $($four:ident)+;)*) => {$(
        through_arrays! {
            $two: [$number; 2], to_array, Self::from_array;
            $($three)+: [$number; 3], to_array, Self::from_array;
            $($four)+: [$number; 4], to_array, Self::from_array;
        }
    )*};
}

vectors! {
    f32: Vec2 Vec3 Vec3A, Vec4 Quat;
    f64: DVec2 DVec3, DVec4 DQuat;
    u8: U8Vec2 U8Vec3, U8Vec4;
    i8: I8Vec2 I8Vec3, I8Vec4;
    u16: U16Vec2 U16Vec3, U16Vec4;
    i16: I16Vec2 I16Vec3, I16Vec4;
    u32: UVec2 UVec3, UVec4;
    i32: IVec2 IVec3, IVec4;
    u64: U64Vec2 U64Vec3, U64Vec4;
    i64: I64Vec2 I64Vec3, I64Vec4;
}

macro_rules! matrices {
    ($($($name:ident)+: $array:ty;)*) => {
        through_arrays! { $($($name)+: $array, to_cols_array, |array| Self::from_cols_array(&array);)* }
    };
}

matrices! {
    Mat2: [f32; 4];
    Affine2: [f32; 6];
    Mat3 Mat3A: [f32; 9];
    Affine3A: [f32; 12];
    Mat4: [f32; 16];
    DMat2: [f64; 4];
    DAffine2: [f64; 6];
    DMat3: [f64; 9];
    DAffine3: [f64; 12];
    DMat4: [f64; 16];
}
