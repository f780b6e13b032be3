/// Declares statics in constant memory, whose cache is fastest where a warp's threads read the same element:
/// `constant! { static WEIGHTS: [f32; 3] = [0.25, 0.5, 0.25]; }`. CUDA has 64 KiB for all of a bundle's together.
/// Elsewhere they are ordinary statics.
#[macro_export]
macro_rules! constant {
    ($($(#[$attribute:meta])* $visibility:vis static $name:ident: $ty:ty = $value:expr;)*) => {$(
        $(#[$attribute])*
        #[cfg_attr(target_arch = "nvptx64", unsafe(link_section = ".kernels.constant"))]
        $visibility static $name: $ty = $value;
        const _: u64 = <$ty as $crate::Plain>::LAYOUT;
    )*};
}
