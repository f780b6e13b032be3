use core::ops::{Deref, DerefMut};

use super::{Number, Parts, Plain};
use crate::abi::layout;

/// Makes any `bytemuck::Pod` type [`Plain`].
///
/// A kernel's parameters and the fields of a derived type take such a type without it. It is needed inside a tuple or
/// an `Option`, in shared memory, and for a generic parameter that is bound by `Plain`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Pod<T>(pub T);

impl<T> Deref for Pod<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Pod<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

// SAFETY: it is a transparent wrapper.
unsafe impl<T: bytemuck::Zeroable> bytemuck::Zeroable for Pod<T> {}
// SAFETY: the same.
unsafe impl<T: bytemuck::Pod> bytemuck::Pod for Pod<T> {}

/// Calls a function with the number that is as wide as the parts are aligned.
macro_rules! by_width {
    ($function:ident($($argument:expr),*)) => {
        match const { Self::PARTS.align } {
            1 => $function::<T, u8>($($argument),*),
            2 => $function::<T, u16>($($argument),*),
            4 => $function::<T, u32>($($argument),*),
            _ => $function::<T, u64>($($argument),*),
        }
    };
}

// SAFETY: any bits are a value of a `Pod`, so it holds no address that may be followed, and no layout can be unsound.
unsafe impl<T: bytemuck::Pod> Plain for Pod<T> {
    const LAYOUT: u64 = layout::<Self>("pod", &[]);
    const PARTS: Parts = Parts::same_as::<T>();

    #[inline(always)]
    unsafe fn store_parts(self, address: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { by_width!(store(self.0, address)) }
    }

    #[inline(always)]
    unsafe fn load_parts(address: *const u8) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { by_width!(load(address)) })
    }
}

#[inline(always)]
unsafe fn store<T: bytemuck::Pod, N: Number>(value: T, address: *mut u8) {
    for index in 0..size_of::<T>() / size_of::<N>() {
        // SAFETY: the value is made of such numbers, and the address can take them.
        unsafe { (&raw const value).cast::<N>().add(index).read().store_parts(address.add(index * size_of::<N>())) }
    }
}

#[inline(always)]
unsafe fn load<T: bytemuck::Pod, N: Number>(address: *const u8) -> T {
    let mut value = T::zeroed();
    for index in 0..size_of::<T>() / size_of::<N>() {
        // SAFETY: the value is made of such numbers, and the address has them.
        unsafe { (&raw mut value).cast::<N>().add(index).write(N::load_parts(address.add(index * size_of::<N>()))) }
    }
    value
}
