use core::ptr::NonNull;

/// A buffer of rows.
#[repr(C)]
pub struct Plane<T> {
    start: NonNull<T>,
    pub width: usize,
    pub height: usize,
}

impl<T> Plane<T> {
    #[inline(always)]
    pub fn element(&self, x: usize, y: usize) -> Option<NonNull<T>> {
        // SAFETY: the buffer has this many rows.
        if (x < self.width) & (y < self.height) { Some(unsafe { self.offset(x, y) }) } else { None }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> Option<NonNull<[T]>> {
        // SAFETY: the same.
        (y < self.height).then(|| NonNull::slice_from_raw_parts(unsafe { self.offset(0, y) }, self.width))
    }

    /// It points into the buffer, so that the memory of a choice between it and a row is known.
    #[inline(always)]
    pub fn no_row(&self) -> NonNull<[T]> {
        NonNull::slice_from_raw_parts(self.start, 0)
    }

    #[inline(always)]
    unsafe fn offset(&self, x: usize, y: usize) -> NonNull<T> {
        // SAFETY: the caller's promise that the element is in the buffer.
        unsafe { self.start.add(y.unchecked_mul(self.width).unchecked_add(x)) }
    }
}

/// Gives `width` and `height` to a type whose first field is a plane.
macro_rules! sizes {
    () => {
        #[inline(always)]
        pub fn width(&self) -> usize {
            self.0.width
        }

        #[inline(always)]
        pub fn height(&self) -> usize {
            self.0.height
        }
    };
}

pub(super) use sizes;
