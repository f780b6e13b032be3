//! Arrays, options and tuples.

use core::{array, mem::offset_of};

use super::{Cursor, Parts, Plain};
use crate::abi::{AsPlain, layout};

// SAFETY: the elements are `Plain`.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {
    const LAYOUT: u64 = layout::<Self>("array", &[N as u64, T::LAYOUT]);
    const PARTS: Parts = Parts { size: N * T::PARTS.size, ..T::PARTS };

    #[inline(always)]
    unsafe fn store_parts(self, address: *mut u8) {
        // SAFETY: the caller's promise.
        (0..N).for_each(|index| unsafe { self[index].store_parts(address.add(index * T::PARTS.size)) });
    }

    #[inline(always)]
    unsafe fn load_parts(address: *const u8) -> Self {
        // SAFETY: the caller's promise.
        array::from_fn(|index| unsafe { T::load_parts(address.add(index * T::PARTS.size)) })
    }
}

// SAFETY: the contents are `Plain`.
unsafe impl<T: Plain> Plain for Option<T> {
    const LAYOUT: u64 = layout::<Self>("option", &[T::LAYOUT]);
    const PARTS: Parts = <(bool, T)>::PARTS;

    #[inline(always)]
    unsafe fn store_parts(self, address: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Some(value) => (true, value).store_parts(address),
                None => false.store_parts(address),
            }
        }
    }

    #[inline(always)]
    unsafe fn load_parts(address: *const u8) -> Self {
        // SAFETY: the caller's promise.
        let (is_some, value) = unsafe { <(bool, T)>::load_parts(address) };
        is_some.then_some(value)
    }
}

// SAFETY: it holds nothing.
unsafe impl Plain for () {
    const LAYOUT: u64 = layout::<Self>("()", &[]);
    const PARTS: Parts = Parts::same_as::<Self>();

    unsafe fn store_parts(self, _: *mut u8) {}
    unsafe fn load_parts(_: *const u8) {}
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        tuples!(@impl $($done)* $name $index);
        tuples!([$($done)* $name $index] $($rest)*);
    };
    (@impl $($name:ident $index:tt)*) => {
        // SAFETY: the fields are `Plain`, and the layout covers each.
        unsafe impl<$($name: Plain),*> Plain for ($($name,)*) {
            const LAYOUT: u64 = layout::<Self>("tuple", &[$(offset_of!(Self, $index) as u64, $name::LAYOUT),*]);
            const PARTS: Parts = Parts::sequence(&[$($name::PARTS),*]);

            #[inline(always)]
            unsafe fn store_parts(self, address: *mut u8) {
                let mut cursor = Cursor::new(address);
                // SAFETY: the caller's promise.
                unsafe { $(cursor.store(AsPlain, self.$index);)* }
            }

            #[inline(always)]
            unsafe fn load_parts(address: *const u8) -> Self {
                let mut cursor = Cursor::new(address);
                // SAFETY: the caller's promise.
                unsafe { ($(cursor.load::<$name, _>(AsPlain),)*) }
            }
        }
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
