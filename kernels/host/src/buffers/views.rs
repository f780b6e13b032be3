//! Borrowed parts of buffers. Each holds a `Buffer` that shares the memory, and never lends that mutably.

use std::{
    marker::PhantomData,
    ops::{Deref, RangeBounds},
};

use super::Buffer;
use crate::Result;

/// Part of a buffer, to read. It has the methods of a `&Buffer`, and is passed to a kernel in the same places.
pub struct View<'a, T>(Buffer<T>, PhantomData<&'a Buffer<T>>);

/// Part of a buffer, to read and write. It has the methods of a `&mut Buffer`, and is passed in the same places.
pub struct ViewMut<'a, T>(Buffer<T>, PhantomData<&'a mut Buffer<T>>);

/// A buffer as rows of one width, for a kernel's `Output2d`, rows or tiles.
pub struct Rows<'a, T> {
    pub(crate) buffer: ViewMut<'a, T>,
    pub(crate) width: usize,
}

/// A buffer as rows of one width, for a kernel's `Input2d`.
pub struct InputRows<'a, T> {
    pub(crate) buffer: &'a Buffer<T>,
    pub(crate) width: usize,
}

macro_rules! views {
    ($($view:ident)*) => {$(
        impl<'a, T> $view<'a, T> {
            pub(super) fn new(part: Buffer<T>) -> Self {
                Self(part, PhantomData)
            }

            /// The same bytes as another type. They must make whole elements, and start at a multiple of its alignment.
            pub fn cast<U: bytemuck::Pod>(self) -> Result<$view<'a, U>>
            where
                T: bytemuck::Pod,
            {
                self.0.cast().map($view::new)
            }
        }

        impl<T> Deref for $view<'_, T> {
            type Target = Buffer<T>;

            fn deref(&self) -> &Buffer<T> {
                &self.0
            }
        }
    )*};
}

views!(View ViewMut);

macro_rules! writable {
    ($($ty:ty),*) => {$(
        impl<T> $ty {
            /// Part of it, to read and write. Panics if the range is out of bounds.
            #[track_caller]
            pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> ViewMut<'_, T> {
                ViewMut::new(self.part(range))
            }

            /// The parts before and from an index. Panics if that is out of bounds.
            #[track_caller]
            pub fn split_at_mut(&mut self, index: usize) -> (ViewMut<'_, T>, ViewMut<'_, T>) {
                (ViewMut::new(self.part(..index)), ViewMut::new(self.part(index..)))
            }

            /// It as rows of one width, for a kernel's `Output2d`, rows or tiles.
            pub fn rows(&mut self, width: usize) -> Rows<'_, T> {
                Rows { buffer: self.slice_mut(..), width }
            }
        }

        impl<T: Copy> $ty {
            /// Replaces the contents with as many other values.
            pub fn write(&mut self, values: &[T]) -> Result<()> {
                self.write_from(values)
            }

            /// Replaces the contents with those of a buffer of the same length, on the device.
            pub fn copy_from(&mut self, source: &Buffer<T>) -> Result<()> {
                self.copy_in(self.device.blocking(), source)
            }

            pub fn fill(&mut self, value: T) -> Result<()> {
                self.fill_in(self.device.blocking(), value)
            }
        }

        impl<'a, T> From<&'a mut $ty> for ViewMut<'a, T> {
            fn from(whole: &'a mut $ty) -> Self {
                whole.slice_mut(..)
            }
        }
    )*};
}

writable!(Buffer<T>, ViewMut<'_, T>);
