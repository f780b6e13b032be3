use core::marker::PhantomData;

use crate::threads::Share;

/// The elements that one thread owns, where several take turns. Each comes with its index.
pub struct Strided<'a, T> {
    start: *mut T,
    indices: Share,
    borrow: PhantomData<&'a mut T>,
}

impl<T> Strided<'_, T> {
    /// # Safety
    /// The slice is part of a buffer, and `step` is a number of threads. No other thread reaches these elements.
    #[inline(always)]
    pub(super) unsafe fn new(all: *mut [T], first: usize, step: usize) -> Self {
        Self { start: all.cast(), indices: Share::new(first, step, all.len()), borrow: PhantomData }
    }
}

impl<'a, T> Iterator for Strided<'a, T> {
    type Item = (usize, &'a mut T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: the index is in bounds, and is given out once.
        self.indices.next().map(|index| (index, unsafe { &mut *self.start.add(index) }))
    }
}
