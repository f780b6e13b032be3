//! Advice to the optimiser. On the host these do nothing.

/// Unrolls the innermost loop around the call wholly, if its count is known: `for k in 0..16 { hint::unroll(); ... }`.
#[inline(always)]
pub fn unroll() {
    unroll_by::<0>();
}

/// Unrolls the innermost loop around the call `N` times. With 1, it stays rolled.
#[inline(always)]
pub fn unroll_by<const N: u32>() {
    if cfg!(target_arch = "nvptx64") {
        crate::runtime::unroll(N);
    }
}
