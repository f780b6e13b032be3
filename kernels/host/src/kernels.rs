use std::ops::Deref;

/// A bundle that is known to come from `cargo kernels`. [`kernels!`](crate::kernels) gives this package's own.
#[derive(Clone, Copy)]
pub struct Kernels<'a>(&'a [u8]);

impl<'a> Kernels<'a> {
    /// For a `.kernels` file that is read at run time.
    ///
    /// # Safety
    /// `cargo kernels` wrote the bytes, from source that you trust as you would a dependency. A bundle is code, and a
    /// driver may run it in this process. Its checksum finds damage, but not forgery.
    pub const unsafe fn from_bytes(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }
}

impl Deref for Kernels<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0
    }
}

/// The [`Kernels`] that `kernels_build` or `cargo kernels` compiled for this package.
#[macro_export]
macro_rules! kernels {
    () => {
        // SAFETY: they were compiled from this program's own source.
        unsafe { $crate::Kernels::from_bytes($crate::bundle!()) }
    };
}

/// The bytes of [`kernels!`](crate::kernels).
#[macro_export]
macro_rules! bundle {
    () => {
        ::core::include_bytes!(::core::env!(
            "KERNELS_BUNDLE",
            "no kernels were compiled: use `cargo kernels run`, or call `kernels_build::build()` in build.rs"
        ))
    };
}
