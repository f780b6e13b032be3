use core::ops::{AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::Number;

/// `f32`, `f64`, and with the feature `half`, `f16` and `bf16`: what a kernel needs to be generic over them.
pub trait Real:
    Number
    + Default
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// Rounds to the nearest.
    fn from_f32(value: f32) -> Self;
    fn to_f32(self) -> f32;
}

macro_rules! reals {
    ($($name:ty: $from:expr, $to:expr;)*) => {$(
        impl Real for $name {
            #[inline(always)]
            fn from_f32(value: f32) -> Self {
                $from(value)
            }

            #[inline(always)]
            fn to_f32(self) -> f32 {
                $to(self)
            }
        }
    )*};
}

reals! {
    f32: f32::from, f32::from;
    f64: f64::from, |value| value as f32;
}

#[cfg(feature = "half")]
reals! {
    half::f16: half::f16::from_f32, f32::from;
    half::bf16: half::bf16::from_f32, f32::from;
}

macro_rules! functions {
    ($($name:ident($($parameter:ident: $ty:ty),*) = $symbol:literal;)*) => {
        /// The methods of `f32` and `f64` that `core` lacks. On the host they are `std`'s; on a device they are its
        /// maths library's, whose last digits may differ.
        pub trait Float: Number {
            $(fn $name(self $(, $parameter: $ty)*) -> Self;)*
            fn fract(self) -> Self;
            fn sin_cos(self) -> (Self, Self);
            fn powi(self, exponent: i32) -> Self;
            fn log(self, base: Self) -> Self;
            fn div_euclid(self, divisor: Self) -> Self;
            fn rem_euclid(self, divisor: Self) -> Self;
        }
        functions!(@impl f32 "f" $($name($($parameter: $ty),*) = $symbol;)*);
        functions!(@impl f64 "" $($name($($parameter: $ty),*) = $symbol;)*);
    };
    (@impl $float:ident $suffix:literal $($name:ident($($parameter:ident: $ty:ty),*) = $symbol:literal;)*) => {
        impl Float for $float {$(
            #[cfg(target_arch = "nvptx64")]
            #[inline(always)]
            fn $name(self $(, $parameter: $ty)*) -> Self {
                unsafe extern "C" {
                    #[link_name = concat!("__nv_", $symbol, $suffix)]
                    safe fn function(x: $float $(, $parameter: $float)*) -> $float;
                }
                function(self $(, $parameter)*)
            }

            #[cfg(not(target_arch = "nvptx64"))]
            fn $name(self $(, $parameter: $ty)*) -> Self {
                <$float>::$name(self $(, $parameter)*)
            }
        )*
            #[inline(always)]
            fn fract(self) -> Self {
                self - Float::trunc(self)
            }

            #[inline(always)]
            fn sin_cos(self) -> (Self, Self) {
                (Float::sin(self), Float::cos(self))
            }

            #[inline(always)]
            fn log(self, base: Self) -> Self {
                Float::ln(self) / Float::ln(base)
            }

            #[inline(always)]
            fn div_euclid(self, divisor: Self) -> Self {
                let quotient = Float::trunc(self / divisor);
                if self % divisor < 0.0 { quotient - (1.0 as Self).copysign(divisor) } else { quotient }
            }

            #[inline(always)]
            fn rem_euclid(self, divisor: Self) -> Self {
                let remainder = self % divisor;
                if remainder < 0.0 { remainder + divisor.abs() } else { remainder }
            }

            #[inline(always)]
            fn powi(mut self, exponent: i32) -> Self {
                let (mut product, mut bits): (Self, _) = (1.0, exponent.unsigned_abs());
                while bits != 0 {
                    product *= if bits % 2 == 1 { self } else { 1.0 };
                    (self, bits) = (self * self, bits / 2);
                }
                if exponent < 0 { product.recip() } else { product }
            }
        }
    };
}

functions! {
    sqrt() = "sqrt";
    cbrt() = "cbrt";
    floor() = "floor";
    ceil() = "ceil";
    trunc() = "trunc";
    round() = "round";
    round_ties_even() = "rint";
    mul_add(factor: Self, term: Self) = "fma";
    hypot(other: Self) = "hypot";
    powf(exponent: Self) = "pow";
    exp() = "exp";
    exp2() = "exp2";
    exp_m1() = "expm1";
    ln() = "log";
    ln_1p() = "log1p";
    log2() = "log2";
    log10() = "log10";
    sin() = "sin";
    cos() = "cos";
    tan() = "tan";
    asin() = "asin";
    acos() = "acos";
    atan() = "atan";
    atan2(x: Self) = "atan2";
    sinh() = "sinh";
    cosh() = "cosh";
    tanh() = "tanh";
    asinh() = "asinh";
    acosh() = "acosh";
    atanh() = "atanh";
}
