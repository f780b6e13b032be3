use core::marker::PhantomData;

use super::plane::{Plane, sizes};

/// A buffer of rows that any thread may read. The host passes `buffer.as_rows(width)`.
#[repr(C)]
pub struct Input2d<'a, T>(Plane<T>, PhantomData<&'a [T]>);

impl<'a, T> Input2d<'a, T> {
    sizes!();

    /// The element in column `x` of row `y`, if there is one.
    #[inline(always)]
    pub fn get(&self, x: usize, y: usize) -> Option<&'a T> {
        // SAFETY: nothing writes the buffer during the launch.
        self.0.element(x, y).map(|element| unsafe { element.as_ref() })
    }

    /// The same, but it panics if there is none.
    #[inline(always)]
    #[track_caller]
    pub fn at(&self, x: usize, y: usize) -> &'a T {
        match self.get(x, y) {
            Some(element) => element,
            None => panic!(
                "position out of bounds: the size is {} by {} but x is {x} and y is {y}",
                self.0.width, self.0.height
            ),
        }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> Option<&'a [T]> {
        // SAFETY: as in `get`.
        self.0.row(y).map(|row| unsafe { row.as_ref() })
    }
}
