//! Dot products of four bytes, each of which is one instruction on most GPUs. They wrap, and work on the host too.

use crate::runtime;

macro_rules! products {
    ($($name:ident($left:ty, $right:ty) -> $sum:ty;)*) => {$(
        /// `sum + a[0] * b[0] + ... + a[3] * b[3]`
        #[inline(always)]
        pub fn $name(a: [$left; 4], b: [$right; 4], sum: $sum) -> $sum {
            if cfg!(target_arch = "nvptx64") {
                return runtime::$name(bytemuck::cast(a), bytemuck::cast(b), sum);
            }
            a.into_iter().zip(b).fold(sum, |sum, (a, b)| sum.wrapping_add(<$sum>::from(a) * <$sum>::from(b)))
        }
    )*};
}

products! {
    dot_u8(u8, u8) -> u32;
    dot_i8(i8, i8) -> i32;
    dot_u8_i8(u8, i8) -> i32;
}
