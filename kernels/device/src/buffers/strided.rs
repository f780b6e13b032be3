use core::marker::PhantomData;

use crate::runtime;

/// The elements that one thread owns, where several take turns. Each comes with its index.
pub struct Strided<'a, T> {
    all: *mut [T],
    next: usize,
    step: usize,
    borrow: PhantomData<&'a mut T>,
}

impl<T> Strided<'_, T> {
    /// # Safety
    /// The slice is part of a buffer, and `step` is a number of threads. No other thread reaches these elements.
    #[inline(always)]
    pub(super) unsafe fn new(all: *mut [T], first: usize, step: usize) -> Self {
        Self { all, next: first, step, borrow: PhantomData }
    }
}

impl<'a, T> Iterator for Strided<'a, T> {
    type Item = (usize, &'a mut T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.next;
        if index >= self.all.len() {
            return None;
        }
        // SAFETY: the index is in bounds, and is given out once.
        unsafe {
            self.next = runtime::index(1, self.step, index);
            Some((index, &mut *self.all.cast::<T>().add(index)))
        }
    }
}
