use crate::{Plain, plain::Fidelity};

/// A buffer in which any thread may write any element, and none may read. The host passes `&mut buffer`.
///
/// An element that several threads write gets the bytes of any of them, perhaps mixed. So any bits must be a value of
/// `T`: it cannot hold a `bool`, a `char` or an enum.
#[repr(C)]
pub struct Scatter<T> {
    start: *mut T,
    len: usize,
}

impl<T> Scatter<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Panics if the index is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn set(&self, index: usize, value: T)
    where
        T: Plain,
    {
        const {
            let is_safe = matches!(T::PARTS.fidelity, Fidelity::Same | Fidelity::AnyBits);
            assert!(is_safe, "racing writes could leave an invalid value of this type in a `Scatter`: use numbers");
        }
        // SAFETY: that was just checked.
        unsafe { self.write(index, value) }
    }

    /// [`Self::set`], for a type that is `bytemuck::Pod`.
    #[inline(always)]
    #[track_caller]
    pub fn set_pod(&self, index: usize, value: T)
    where
        T: bytemuck::Pod,
    {
        // SAFETY: that is what `Pod` promises.
        unsafe { self.write(index, value) }
    }

    /// # Safety
    /// Any bits are a value of `T`.
    #[inline(always)]
    #[track_caller]
    unsafe fn write(&self, index: usize, value: T) {
        // SAFETY: the slice is only a place, through which Rust checks the index. Nothing reads it in this launch.
        unsafe { (&raw mut (*core::ptr::slice_from_raw_parts_mut(self.start, self.len))[index]).write(value) }
    }
}
